//! Machines that cannot behave as drawn: unreachable states, shadowed transitions and endless hops.

use foldhash::{HashMap, HashSet};
use limber_runtime::parts::{MachineDef, PoseOp, StateDef, StateIx, TransitionDef, ValueIx, ValueOp};
use limber_runtime::{Id, Value};

use crate::build::compile::Logic;
use crate::kinds::{Conduit, State, Transition};
use crate::{Code, Document, Key, Part, Problem};

/// How many earlier transitions of a sort each is compared with, which keeps the check linear.
const RIVALS: usize = 16;

pub(crate) fn flow(document: &Document, logic: &Logic, problems: &mut Vec<Problem>) {
    for (pose, key) in logic.program.poses.iter().zip(&logic.pose_keys) {
        let PoseOp::Machine(def) = &pose.op else { continue };
        let machine = Machine { document, logic, def, key };
        machine.unreachable(problems);
        machine.shadowed(problems);
        machine.without_conditions(problems);
        machine.idle_conduits(problems);
    }
}

struct Machine<'a> {
    document: &'a Document,
    logic: &'a Logic,
    def: &'a MachineDef,
    key: &'a Key,
}

impl<'a> Machine<'a> {
    fn state(&self, state: StateIx) -> &'a StateDef {
        &self.logic.program.states[state.0 as usize]
    }

    fn constant(&self, condition: ValueIx) -> Option<bool> {
        let ValueOp::Constant(Value::Bool(holds)) = self.logic.program.values[condition.0 as usize].op else {
            return None;
        };
        // A constant also stands in for a faulty condition, which has its own error.
        let typed_into = self.document.item(&self.logic.value_keys[condition.0 as usize])?;
        typed_into.survey.pins.first().is_none_or(|pin| pin.source.is_none()).then_some(holds)
    }

    fn is_certain(&self, way: &TransitionDef) -> bool {
        way.window.is_none() && self.constant(way.condition) == Some(true)
    }

    fn applies(&self, global: &TransitionDef, from: StateIx) -> bool {
        global.applies_from(from, self.state(from))
    }

    fn idle_conduits(&self, problems: &mut Vec<Problem>) {
        // For each target of a global transition, whether one also leads there from the target itself.
        let mut restarts: HashMap<Option<&Key>, bool> = HashMap::default();
        for (_, global) in self.document.all::<Transition>(&self.key.scope(Part::Global)) {
            *restarts.entry(global.to.get()).or_default() |= global.restart;
        }
        for (key, conduit) in self.document.all::<Conduit>(&self.key.scope(Part::States)) {
            let blocks = restarts
                .get(&conduit.to.get())
                .is_some_and(|&restarts| restarts || conduit.from != conduit.to);
            if !blocks && self.document.all::<Transition>(&key.scope(Part::Logic)).next().is_none() {
                let message = "The conduit has no transitions, and no global transition to block. Add one, or delete it.";
                problems.push(Problem::warning(Code::Unused, key, message));
            }
        }
    }

    fn unreachable(&self, problems: &mut Vec<Problem>) {
        let possible = |condition| self.constant(condition) != Some(false);
        let overrides = self.def.entry_overrides.iter().filter(|way| possible(way.0));
        let mut waiting: Vec<StateIx> = overrides.map(|way| way.1).chain([self.def.entry]).collect();
        let mut globals: Vec<&TransitionDef> =
            self.def.globals.iter().filter(|way| possible(way.condition)).collect();
        let mut reached = HashSet::default();
        while let Some(state) = waiting.pop() {
            if reached.insert(state) {
                waiting.extend(
                    self.state(state)
                        .transitions
                        .iter()
                        .filter(|way| possible(way.condition))
                        .map(|way| way.target),
                );
                waiting.extend(
                    globals.extract_if(.., |global| self.applies(global, state)).map(|global| global.target),
                );
            }
        }
        if self.def.states().all(|state| reached.contains(&state)) {
            return;
        }
        let conduits = self.def.states().flat_map(|state| &self.state(state).transitions);
        let targets = conduits.chain(&self.def.globals).map(|way| way.target);
        let led_to: HashSet<StateIx> =
            targets.chain(self.def.entry_overrides.iter().map(|way| way.1)).collect();
        for state in self.def.states().filter(|state| !reached.contains(state)) {
            let message = if led_to.contains(&state) {
                "Nothing that can start leads to this state. Give the way to it a condition, or see that the state before it is reached."
            } else {
                "Nothing leads to this state. Draw a conduit to it, or give it a global transition or an entry override."
            };
            problems.push(Problem::warning(
                Code::Unreachable,
                &self.logic.state_keys[state.0 as usize],
                message,
            ));
        }
    }

    fn shadowed(&self, problems: &mut Vec<Problem>) {
        if self.def.globals.len() < 2
            && self.def.states().all(|state| self.state(state).transitions.len() < 2)
        {
            return;
        }
        let conduits = self
            .document
            .all::<Conduit>(&self.key.scope(Part::States))
            .map(|(key, _)| key.scope(Part::Logic));
        let scopes = conduits.chain([self.key.scope(Part::Global)]);
        let authored: HashMap<Id, (&Key, &Transition)> = scopes
            .flat_map(|scope| self.document.all::<Transition>(&scope))
            .map(|way| (way.0.id(), way))
            .collect();
        let mut report = |ways: &[TransitionDef], rivals: &dyn Fn(&TransitionDef, &TransitionDef) -> bool| {
            let mut certain: Vec<&TransitionDef> = Vec::new();
            let mut by_text: HashMap<String, Vec<&TransitionDef>> = HashMap::default();
            for way in ways.iter().filter(|_| ways.len() > 1) {
                let (key, settings) = authored[&way.key];
                let same_text = by_text.entry(self.document.condition_text(&settings.condition)).or_default();
                let same = same_text.iter().rev().take(RIVALS).filter(|earlier| {
                    let (a, b) = (&authored[&earlier.key].1.condition.source, &settings.condition.source);
                    a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| self.document.same_logic(a, b))
                });
                // While their target is still blending out, only a forced transition can start.
                let outranks =
                    |earlier: &TransitionDef| way.forced && !earlier.forced && way.target == earlier.target;
                let shadows = |earlier: &TransitionDef| !outranks(earlier) && rivals(earlier, way);
                if let Some(earlier) =
                    certain.iter().take(RIVALS).chain(same).find(|earlier| shadows(earlier))
                {
                    let target = &self.state(earlier.target).name;
                    let message = format!(
                        "It never starts, because an earlier transition to {target} holds whenever it does. \
                         Change a condition, or their order."
                    );
                    problems.push(Problem::warning(Code::Unreachable, key, message));
                }
                if self.is_certain(way) {
                    certain.push(way);
                } else if way.window.is_none() {
                    same_text.push(way);
                }
            }
        };
        self.def.states().for_each(|state| report(&self.state(state).transitions, &|_, _| true));
        // An earlier global transition leaves room for a later one wherever it does not apply itself.
        let mut replaced_in: HashMap<StateIx, Vec<StateIx>> = HashMap::default();
        for from in self.def.states() {
            self.state(from)
                .replaces
                .iter()
                .for_each(|&target| replaced_in.entry(target).or_default().push(from));
        }
        report(&self.def.globals, &|earlier, later| {
            let mut exceptions =
                replaced_in.get(&earlier.target).into_iter().flatten().chain([&earlier.target]);
            exceptions.all(|&from| self.applies(earlier, from) || !self.applies(later, from))
        });
    }

    /// Transitions that always start: each cycle of them, and any other that cuts a state short.
    fn without_conditions(&self, problems: &mut Vec<Problem>) {
        let globals: Vec<&TransitionDef> =
            self.def.globals.iter().filter(|way| self.is_certain(way)).collect();
        let certain = |from: StateIx| {
            let own = self.state(from).transitions.iter().find(|way| self.is_certain(way));
            own.or_else(|| globals.iter().copied().find(|global| self.applies(global, from)))
        };
        if self.def.states().all(|state| certain(state).is_none()) {
            return;
        }
        let next = |from: StateIx| certain(from).map(|way| way.target);
        let (mut seen, mut restless) = (HashSet::default(), HashSet::default());
        for start in self.def.states() {
            let path: Vec<StateIx> = std::iter::successors(Some(start), |&state| next(state))
                .take_while(|&state| seen.insert(state))
                .collect();
            let back = path.last().and_then(|&last| next(last));
            if let Some(from) = path.iter().position(|&state| Some(state) == back) {
                restless.extend(path[from..].iter().copied());
                let names: Vec<&str> =
                    path[from..].iter().chain(&back).map(|&state| self.state(state).name.as_str()).collect();
                let message = format!(
                    "{} is a cycle of transitions without conditions, so it never rests. Give one a condition.",
                    names.join(" to ")
                );
                problems.push(Problem::warning(
                    Code::Cycle,
                    &self.logic.state_keys[path[from].0 as usize],
                    message,
                ));
            }
        }

        // A graph may start by blending out of its entry state, and a cut passes through a state on purpose.
        let ways =
            self.def.states().flat_map(|state| &self.state(state).transitions).chain(&self.def.globals);
        let entered: HashSet<StateIx> = ways.map(|way| way.target).collect();
        let is_nested =
            self.document.ancestors(self.key).any(|key| self.document.get::<State>(key).is_some());
        let is_cut = |way: &TransitionDef| {
            matches!(self.logic.program.values[way.length.at()].op, ValueOp::Constant(Value::Float(0.0)))
        };
        let mut reported = HashSet::default();
        for state in self
            .def
            .states()
            .filter(|state| (is_nested || entered.contains(state)) && !restless.contains(state))
        {
            let Some(way) = certain(state).filter(|way| !is_cut(way) && reported.insert(way.key)) else {
                continue;
            };
            let message = format!(
                "It has no condition, so {} is left as soon as it is entered. Give it a condition or a window.",
                self.state(state).name
            );
            let key = self.logic.transition_key(self.document, way).unwrap_or(self.key);
            problems.push(Problem::warning(Code::NoCondition, key, message));
        }
    }
}
