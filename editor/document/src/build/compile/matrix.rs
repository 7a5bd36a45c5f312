//! Compiles a behaviour matrix into a machine, and the table that chooses its states.

use limber_runtime::parts;
use limber_runtime::parts::{MachineDef, MatrixDef, PoseOp, StateDef, StateIx};

use super::Compiler;
use crate::Code;
use crate::kinds::{Behaviour, BehaviourMatrix, Behaviours, Compiled, Mobility};

impl Compiler<'_> {
    pub fn matrix(&mut self, matrix: &BehaviourMatrix) -> Option<Compiled> {
        self.check_table(&matrix.states)?;
        let hooks = [
            ("Click start", &matrix.click_start),
            ("Click end", &matrix.click_end),
            ("Drop", &matrix.drop),
            ("Drag", &matrix.drag),
        ];
        let (key, own) = (self.key().clone(), matrix.states.iter().map(|state| (&*state.name, &state.pose)));
        let state = |(index, (name, wire)): (usize, (&str, _))| StateDef {
            key: BehaviourMatrix::state_id(&key, name, index >= matrix.states.len()),
            name: name.to_owned(),
            pose: self.pose(wire),
            ..StateDef::default()
        };
        let states: Vec<StateDef> = own.chain(hooks).enumerate().map(state).collect();
        if matrix.states.iter().all(|state| state.pose.get().is_none()) {
            self.warn(Code::NoPose, "No state has a pose. Wire a clip to each.");
        }

        let (first, state_count) = (self.logic.program.states.len() as u32, states.len() as u32);
        self.logic.state_keys.extend(states.iter().map(|_| key.clone()));
        self.logic.program.states.extend(states);
        let behaviour = |state: &Behaviour| parts::Behaviour {
            enabled: self.input(state.enabled.as_ref().unwrap_or(&true.into())),
            scale: self.input(state.scale.as_ref().unwrap_or(&1.0.into())),
            mobility: match state.mobility {
                Mobility::Still => 0,
                Mobility::Left => -1,
                Mobility::Right => 1,
            },
            weights: state.weights.0.clone(),
        };
        let def = MatrixDef {
            behaviours: matrix.states.iter().map(behaviour).collect(),
            machine: MachineDef {
                first_state: StateIx(first),
                state_count,
                entry: StateIx(first + matrix.states.start() as u32),
                entry_overrides: Vec::new(),
                globals: Vec::new(),
            },
            rest: matrix.states.rest() as u16,
            activation: self.input(&matrix.activation),
            min_hold: matrix.min_hold,
            blend: matrix.blend,
            next: self.input(&matrix.next),
            previous: self.input(&matrix.previous),
            pressed: self.input(&matrix.pressed),
            dragged: self.input(&matrix.dragged),
            landed: self.input(&matrix.landed),
        };
        Some(Compiled::Pose(PoseOp::Matrix(def.into())))
    }

    /// `None` if the number of states leaves nothing to compile.
    fn check_table(&mut self, states: &Behaviours) -> Option<()> {
        let (count, most) = (states.len(), MatrixDef::MAX_BEHAVIOURS);
        if !(1..=most).contains(&count) {
            self.error(Code::OverLimit, format!("The matrix has {count} states. Give it from 1 to {most}."));
            return None;
        }
        for (row, Behaviour { name, weights, pose, .. }) in states.iter().enumerate() {
            if weights.0.len() != count {
                let found = weights.0.len();
                self.error(Code::BadSetting, format!("The row of {name} has {found} weights, and there are {count} states. Give it one for each."));
            }
            let cells = || weights.0.iter().zip(states.iter());
            for (weight, to) in cells().filter(|(weight, _)| !(0.0..f32::INFINITY).contains(*weight)) {
                self.error(
                    Code::BadSetting,
                    format!(
                        "The weight from {name} to {} is {weight}. Set it to a finite number, 0 or more.",
                        to.name
                    ),
                );
            }
            if pose.get().is_some()
                && count > 1
                && cells().all(|(&weight, to)| weight == 0.0 || to.pose.get().is_none())
            {
                self.warn(
                    Code::DeadEnd,
                    format!(
                        "Nothing can follow {name}, so it is never left by itself. Give its row a weight."
                    ),
                );
            }
            if states[..row].iter().any(|other| other.name == *name) {
                self.error(Code::Duplicate, format!("Two states are called `{name}`. Rename one."));
            }
        }
        let marked = |mark: fn(&Behaviour) -> bool| states.iter().filter(|state| mark(state)).count();
        for (field, count) in [("start", marked(|state| state.start)), ("rest", marked(|state| state.rest))] {
            if count > 1 {
                self.error(Code::BadSetting, format!("{count} states are the {field} state. Choose one."));
            }
        }
        Some(())
    }
}
