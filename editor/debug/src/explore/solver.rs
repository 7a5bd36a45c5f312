//! Finding inputs that make a condition hold. It guesses where it cannot work a value back, and is simply tried again.

use std::collections::{BTreeMap, BTreeSet};

use limber_runtime::parts::{Comparison, LogicDef, Program, ValueIx, ValueOp};
use limber_runtime::{Id, Instance, ParameterKind, Value};
use rand::RngExt;

use super::controls::{Controls, Dice, SlotControl, constant, pick};
use crate::chart::parameters_under;
use crate::script::{Setting, Step};

/// Gathers the inputs for one frame. A later wish overrules an earlier one.
pub(super) struct Solver<'a> {
    program: &'a Program,
    controls: &'a Controls,
    instance: &'a Instance,
    dice: &'a mut Dice,
    parameters: BTreeMap<usize, Step>,
    slots: BTreeMap<&'a str, Step>,
    /// Conditions share nodes, and each is looked at once in a wish.
    visited: BTreeSet<ValueIx>,
}

impl<'a> Solver<'a> {
    pub fn new(controls: &'a Controls, instance: &'a Instance, dice: &'a mut Dice) -> Self {
        let (parameters, slots, visited) = Default::default();
        Self { program: instance.graph().program(), controls, instance, dice, parameters, slots, visited }
    }

    pub fn wish(&mut self, condition: ValueIx, holds: bool) {
        self.visited.clear();
        self.solve(condition, holds);
    }

    /// A state whose slot is empty has no pose, and so cannot be entered.
    pub fn fill_the_slots(&mut self) {
        for slot in self.controls.graph_slots.iter().chain(&self.controls.pose_slots) {
            self.fill(slot, true);
        }
    }

    pub fn steps(self) -> Vec<Step> {
        self.slots.into_values().chain(self.parameters.into_values()).collect()
    }

    fn solve(&mut self, value: ValueIx, holds: bool) {
        if !self.visited.insert(value) {
            return;
        }
        let program = self.program;
        let logic = match &program.values[value.at()].op {
            &ValueOp::Parameter(index) => return self.switch(index as usize, holds),
            ValueOp::Logic(logic) => logic,
            _ => return self.guess(value),
        };
        match *logic {
            LogicDef::And(ref inputs) | LogicDef::Or(ref inputs) => {
                if matches!(logic, LogicDef::And(_)) == holds {
                    inputs.iter().for_each(|&input| self.solve(input, holds));
                } else if let Some(&input) = pick(self.dice, inputs) {
                    self.solve(input, holds);
                }
            }
            LogicDef::Not(input) => self.solve(input, !holds),
            LogicDef::Compare(a, comparison, b) => match [a, b].map(|side| constant(program, side)) {
                [_, Some(level)] => self.number(a, level, |it| comparison.holds(it, level.into()) == holds),
                [Some(level), _] => self.number(b, level, |it| comparison.holds(level.into(), it) == holds),
                _ => self.guess(value),
            },
            LogicDef::InRange { value, min, max }
                if let [Some(min), Some(max)] = [min, max].map(|end| constant(program, end)) =>
            {
                let is_inside = |it| {
                    Comparison::AtLeast.holds(it, min.into()) && Comparison::AtMost.holds(it, max.into())
                };
                self.number(value, min.midpoint(max), |it| is_inside(it) == holds);
            }
            LogicDef::IdIs(id, ref ids) => self.name(id, |it| ids.contains(&it) == holds),
            LogicDef::GraphSlotFilled(slot) => self.fill(&self.controls.graph_slots[slot as usize], holds),
            LogicDef::PoseSlotFilled(slot) => self.fill(&self.controls.pose_slots[slot as usize], holds),
            _ => self.guess(value),
        }
    }

    fn switch(&mut self, index: usize, on: bool) {
        let control = &self.controls.parameters[index];
        match (control.info.kind, on) {
            (ParameterKind::Trigger, true) => {
                self.parameters.insert(index, Step::Fire(control.info.name.clone()))
            }
            (ParameterKind::Trigger, false) => self.parameters.remove(&index),
            _ => self.parameters.insert(index, control.set(Setting::Bool(on))),
        };
    }

    fn fill(&mut self, slot: &'a SlotControl, is_filled: bool) {
        let graph = self.instance.graph();
        // Plugging a graph in again would start it again.
        if is_filled && graph.graph_slot(&slot.name).is_ok_and(|slot| self.instance.plugged(slot).is_some()) {
            self.slots.remove(slot.name.as_str());
            return;
        }
        let step = if is_filled { slot.fill.clone() } else { Some(Step::Empty(slot.name.clone())) };
        self.slots.extend(step.map(|step| (slot.name.as_str(), step)));
    }

    /// Gives some of the parameters under a value any input.
    fn guess(&mut self, value: ValueIx) {
        for index in parameters_under(self.program, value) {
            self.guess_parameter(index);
        }
    }

    fn guess_parameter(&mut self, index: usize) {
        let step = self.controls.parameters[index].any(self.dice).filter(|_| self.dice.random_bool(0.7));
        self.parameters.extend(step.map(|step| (index, step)));
    }

    /// A parameter's value with the inputs so far.
    fn planned(&self, index: usize) -> Option<Value> {
        let info = &self.controls.parameters[index].info;
        match self.parameters.get(&index) {
            Some(Step::Set(_, setting)) => setting.value(info.kind).ok(),
            _ => self.instance.value(&info.name),
        }
    }

    fn number(&mut self, value: ValueIx, level: f32, fits: impl Fn(f64) -> bool) {
        const DRAWS: usize = 40;
        let is_direct = matches!(self.program.values[value.at()].op, ValueOp::Parameter(_));
        for index in parameters_under(self.program, value) {
            let control = &self.controls.parameters[index];
            // A computed value often follows its parameter, as an eased one does.
            if !control.is_number() || (!is_direct && self.dice.random_bool(0.5)) {
                self.guess_parameter(index);
                continue;
            }
            let fits_already = match self.planned(index) {
                Some(Value::Float(number)) => fits(number.into()),
                Some(Value::Int(whole)) => fits(whole.into()),
                _ => false,
            };
            if !fits_already || self.dice.random_bool(0.2) {
                let found =
                    (0..DRAWS).map(|_| control.number_near(level, self.dice)).find(|&it| fits(it.into()));
                self.parameters.extend(found.map(|number| (index, control.set_number(number))));
            }
        }
    }

    fn name(&mut self, value: ValueIx, fits: impl Fn(Id) -> bool) {
        let ValueOp::Parameter(index) = self.program.values[value.at()].op else { return self.guess(value) };
        let (index, control) = (index as usize, &self.controls.parameters[index as usize]);
        if matches!(self.planned(index), Some(Value::Id(id)) if fits(id)) {
            return;
        }
        let names: Vec<&String> = control.names.iter().filter(|name| fits(Id::new(name))).collect();
        let name = pick(self.dice, &names).map(|&name| name.clone()).unwrap_or_default();
        self.parameters.insert(index, control.set(Setting::Name(name)));
    }
}
