//! What can end the playing of each pose node.

use limber_runtime::parts::{MachineDef, PoseOp, Program, StateIx, TransitionDef, ValueOp};

/// The ways out of a state, of which the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    None,
    /// Only global transitions, by which the game says what to play next.
    Global,
    /// A conduit or a selector that waits for parameters.
    Input,
    /// Something that goes by the state's time or its events.
    Time,
}

/// Whether any transition leads from a state to another.
pub(super) fn has_exit(program: &Program, machine: &MachineDef, state: StateIx) -> bool {
    let def = &program.states[state.at()];
    let globals = machine.globals.iter().filter(|way| way.applies_from(state, def));
    def.transitions.iter().chain(globals).any(|way| way.target != state)
}

/// For each pose node, the greatest way out of the states and selectors around it.
pub(super) fn exits_around(program: &Program) -> Vec<Exit> {
    let mut tells_time: Vec<bool> = Vec::with_capacity(program.values.len());
    for value in &program.values {
        let mut tells = matches!(value.op, ValueOp::State(_) | ValueOp::Event(_) | ValueOp::Curve(_));
        value.op.inputs(&mut |input| tells |= tells_time[input.at()]);
        tells_time.push(tells);
    }
    let is_timed = |way: &&TransitionDef| way.window.is_some() || tells_time[way.condition.at()];

    let mut exits = vec![Exit::None; program.poses.len()];
    for (index, pose) in program.poses.iter().enumerate().rev() {
        let around = match pose.op {
            PoseOp::Selector(_) | PoseOp::Switch(_) => exits[index].max(Exit::Input),
            PoseOp::Matrix(_) => Exit::Time,
            _ => exits[index],
        };
        pose.op.each_input(program, &mut |input| exits[input.at()] = around);
        match &pose.op {
            PoseOp::Machine(machine) => {
                let timed: Vec<&TransitionDef> = machine.globals.iter().filter(is_timed).collect();
                for state in machine.states() {
                    let def = &program.states[state.at()];
                    let own = if def.transitions.iter().any(|way| is_timed(&way))
                        || timed.iter().any(|way| way.applies_from(state, def))
                    {
                        Exit::Time
                    } else if !has_exit(program, machine, state) {
                        Exit::None
                    } else if def.transitions.is_empty() {
                        Exit::Global
                    } else {
                        Exit::Input
                    };
                    def.pose.inspect(|pose| exits[pose.at()] = around.max(own));
                }
            }
            // A synchronised layer starts again with its base.
            PoseOp::Layers(def) => {
                def.layers.iter().filter(|it| it.synced).for_each(|it| exits[it.source.at()] = Exit::Time);
            }
            _ => {}
        }
    }
    exits
}
