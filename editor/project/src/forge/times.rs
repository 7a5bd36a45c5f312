//! Time values as value nodes.
//!
//! A named value of the clock becomes a virtual parameter. One of any other input is written out in place.

use std::collections::{HashMap, HashSet};

use limber_document::kinds::{
    Add, Clock, Divide, FloatParameter, Kind, Max, Min, Multiply, Number, Remainder, Round, Rounding,
    Subtract, ValueKind, VirtualParameter,
};
use limber_document::reflect::Input;
use limber_document::{Key, Part, Scope};
use limber_import::forge::{Clip, Operator, STATE_PARAMETER, Time};
use limber_runtime::parts::MAX_VALUE_DEPTH;

use super::{Builder, TooDeep};

/// The longest chain of operators. Each parameter on the way counts as two more.
pub(super) const MAX_STEPS: usize = MAX_VALUE_DEPTH - 16;

/// What a time value comes to. Only a `Node` is tied to a canvas.
#[derive(Clone, PartialEq)]
pub(super) enum Operand {
    Number(f32),
    Clock,
    /// A parameter, and the length of the chain of nodes behind it.
    Parameter(Key, usize),
    /// A node, and the same.
    Node(Key, usize),
}

impl Operand {
    fn steps(&self) -> usize {
        match *self {
            Self::Number(_) | Self::Clock => 0,
            Self::Parameter(_, steps) | Self::Node(_, steps) => steps,
        }
    }
}

/// The parameters that have been made so far.
#[derive(Default)]
pub(super) struct Values {
    clock: Option<Key>,
    hosts: HashMap<String, Key>,
    named: HashMap<usize, Operand>,
    virtual_names: HashSet<String>,
}

impl Builder<'_> {
    /// Adds the numbers that the game supplies before any virtual parameter, so that they keep their names.
    pub(super) fn declare_inputs(&mut self) {
        let machine = &self.block.machine;
        let mut clips = Vec::from_iter(machine.states.iter().rev().map(|state| &machine.clips[state.clip].1));
        let mut times = Vec::new();
        while let Some(clip) = clips.pop() {
            match clip {
                Clip::Rest | Clip::Armature(_) => {}
                Clip::Named(index) => clips.push(&machine.clips[*index].1),
                Clip::Apply(clip, time) | Clip::Trigger(clip, time, _) => {
                    clips.push(clip);
                    times.push(time);
                }
                Clip::Slerp { clips: both, time, weight } => {
                    clips.extend(both.iter());
                    times.extend([time, weight]);
                }
            }
        }
        let mut names = HashSet::new();
        while let Some(time) = times.pop() {
            match time {
                Time::Number(_) | Time::Identity => {}
                Time::Host(name) => drop(names.insert(name)),
                Time::Parameter(index) => times.push(&machine.parameters[*index].1),
                Time::Compose(outer, inner) => times.extend([&**outer, inner]),
                Time::Chain(steps) => times.extend(steps.iter().map(|step| &step.1)),
            }
        }
        let mut names = Vec::from_iter(names);
        names.sort();
        for name in names {
            let float =
                FloatParameter { name: name.clone(), default: 1.0, max: 10.0, ..FloatParameter::default() };
            self.values.hosts.insert(name.clone(), self.draft.add(&Scope::Parameters, name, float));
        }
    }

    /// The value of `time` for the input `x`, with any nodes that it needs added to `scope`.
    pub(super) fn time(&mut self, scope: &Scope, time: &Time, x: &Operand) -> Result<Operand, TooDeep> {
        match time {
            Time::Number(number) => Ok(Operand::Number(*number)),
            Time::Identity => Ok(x.clone()),
            Time::Host(name) => Ok(Operand::Parameter(self.values.hosts[name].clone(), 0)),
            Time::Parameter(index) if *x == Operand::Clock || !self.reads_input(time) => self.named(*index),
            Time::Parameter(index) => self.time(scope, &self.block.machine.parameters[*index].1, x),
            Time::Compose(outer, inner) => {
                let inner = self.time(scope, inner, x)?;
                self.time(scope, outer, &inner)
            }
            Time::Chain(steps) => steps.iter().try_fold(x.clone(), |value, (operator, operand)| {
                let operand = self.time(scope, operand, x)?;
                self.operation(scope, &value, *operator, &operand)
            }),
        }
    }

    /// What to put in a pin on the canvas `scope` for it to have this value.
    pub(super) fn pin(&mut self, scope: &Scope, value: &Operand) -> Input<f32> {
        let parameter = match value {
            Operand::Number(number) => return (*number).into(),
            Operand::Node(node, _) => return Input::wired(node.clone()),
            Operand::Parameter(parameter, _) => parameter.clone(),
            Operand::Clock => self.clock(),
        };
        Input::wired(self.draft.reader(scope, &parameter))
    }

    fn reads_input(&self, time: &Time) -> bool {
        match time {
            Time::Number(_) | Time::Host(_) => false,
            Time::Identity | Time::Chain(_) => true,
            Time::Parameter(index) => self.reads_input(&self.block.machine.parameters[*index].1),
            Time::Compose(outer, inner) => self.reads_input(outer) && self.reads_input(inner),
        }
    }

    /// A parameter, so that the Parameters panel shows the time that a game would store.
    fn clock(&mut self) -> Key {
        self.values.clock.clone().unwrap_or_else(|| {
            let parameter = self.declare_virtual("clock");
            let node = self.draft.node(&parameter.scope(Part::Logic), Clock {});
            self.define_virtual(&parameter, node);
            self.values.clock.insert(parameter).clone()
        })
    }

    fn named(&mut self, index: usize) -> Result<Operand, TooDeep> {
        if let Some(value) = self.values.named.get(&index) {
            return Ok(value.clone());
        }
        let (name, time) = &self.block.machine.parameters[index];
        if self.reads_input(time) {
            // It is listed before the values that are made from it.
            self.clock();
        }
        let parameter = self.declare_virtual(name);
        let logic = parameter.scope(Part::Logic);
        let value = self.time(&logic, time, &Operand::Clock)?;
        let Input { source, constant } = self.pin(&logic, &value);
        let node = source.unwrap_or_else(|| self.draft.node(&logic, Number { value: constant }));
        self.define_virtual(&parameter, node);
        let value = Operand::Parameter(parameter, deeper(value.steps(), 2)?);
        self.values.named.insert(index, value.clone());
        Ok(value)
    }

    fn declare_virtual(&mut self, name: &str) -> Key {
        let is_taken = |name: &str| {
            name == STATE_PARAMETER
                || self.values.hosts.contains_key(name)
                || self.values.virtual_names.contains(name)
        };
        let name = limber_document::free_name(name, ' ', |name| !is_taken(name));
        self.values.virtual_names.insert(name.clone());
        let parameter =
            VirtualParameter { name: name.clone(), gives: ValueKind::Float, ..VirtualParameter::default() };
        self.draft.add(&Scope::Parameters, &name, parameter)
    }

    fn define_virtual(&mut self, parameter: &Key, node: Key) {
        let name = self.draft.document.title(parameter);
        self.draft.set(
            parameter,
            VirtualParameter {
                name,
                gives: ValueKind::Float,
                value: node.into(),
                ..VirtualParameter::default()
            },
        );
    }

    fn operation(
        &mut self,
        scope: &Scope,
        left: &Operand,
        operator: Operator,
        right: &Operand,
    ) -> Result<Operand, TooDeep> {
        if operator == Operator::Shortfall {
            let above = self.operation(scope, left, Operator::RoundUp, right)?;
            return self.operation(scope, &above, Operator::Subtract, left);
        }
        let steps = deeper(left.steps().max(right.steps()), 1)?;
        let (a, b) = (self.pin(scope, left), self.pin(scope, right));
        let kind: Kind = match operator {
            Operator::Add => Add { a, b }.into(),
            Operator::Subtract | Operator::Shortfall => Subtract { a, b }.into(),
            Operator::Multiply => Multiply { a, b }.into(),
            Operator::Divide => Divide { a, b, unbounded: true }.into(),
            Operator::Min => Min { a, b }.into(),
            Operator::Max => Max { a, b }.into(),
            Operator::RoundDown => Round { value: a, step: b, way: Rounding::Down }.into(),
            Operator::RoundUp => Round { value: a, step: b, way: Rounding::Up }.into(),
            Operator::Remainder => Remainder { value: a, step: b }.into(),
        };
        Ok(Operand::Node(self.draft.node(scope, kind), steps))
    }
}

fn deeper(steps: usize, more: usize) -> Result<usize, TooDeep> {
    Some(steps + more).filter(|&steps| steps <= MAX_STEPS).ok_or(TooDeep)
}
