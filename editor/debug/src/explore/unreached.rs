//! Tracing the states and transitions that were never reached to the few that keep the others from it.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use limber_runtime::Id;

use super::ledger::Ledger;
use crate::chart::Chart;

/// A stuck state, or a state or a transition that was never reached, with what it keeps from being reached.
pub(super) struct Blockage {
    pub cause: Id,
    pub behind: Vec<Id>,
    /// The reached state from which it should have been reached.
    pub source: Option<Id>,
    /// The search has ended before it could aim at this.
    pub is_untried: bool,
}

/// A transition, and the state that it leaves unless it is a global one.
#[derive(Clone, Copy)]
struct Way {
    key: Id,
    from: Option<Id>,
    to: Id,
}

struct Tracer {
    /// What is unreached, and has no cause yet.
    open: BTreeSet<Id>,
    /// For each item, those that wait for it to be reached.
    dependents: HashMap<Id, Vec<Id>>,
}

/// One for each of the `stuck` states, in their order, and then the other causes.
pub(super) fn blockages(chart: &Chart<'_>, ledger: &Ledger, stuck: &[Id]) -> Vec<Blockage> {
    let (program, mut ways) = (chart.program(), Vec::new());
    let mut dependents: HashMap<Id, Vec<Id>> = HashMap::default();
    let states: Vec<Id> =
        program.states.iter().map(|it| it.key).filter(|&it| chart.key(it).is_some()).collect();
    for machine in program.poses.iter().filter_map(|node| node.op.machine()) {
        let own = machine.states().map(|state| &program.states[state.at()]);
        let own = own.flat_map(|state| state.transitions.iter().map(|way| (Some(state.key), way)));
        let all = own.chain(machine.globals.iter().map(|way| (None, way)));
        ways.extend(all.map(|(from, way)| Way { key: way.key, from, to: chart.target(way) }));
    }
    let mut ways_to: HashMap<Id, Vec<Way>> = HashMap::default();
    for way in &ways {
        ways_to.entry(way.to).or_default().push(*way);
        dependents.entry(way.key).or_default().push(way.to);
        if let Some(holder) = way.from.or_else(|| chart.states_around(way.key).next()) {
            dependents.entry(holder).or_default().push(way.key);
        }
    }
    for &state in &states {
        if let Some(outer) = chart.states_around(state).next() {
            dependents.entry(outer).or_default().push(state);
        }
    }
    let open = chart.states_and_transitions().filter(|&id| !ledger.has_reached(id)).collect();
    let mut tracer = Tracer { open, dependents };

    // A machine that is stuck in each of the states that it has reached cannot start its global transitions either.
    let is_stuck: HashSet<Id> = stuck.iter().copied().collect();
    let mut found = Vec::new();
    for &state in stuck {
        let machine = chart.machine_of(state).into_iter().flat_map(|it| it.1.states());
        let is_frozen = machine
            .map(|it| program.states[it.at()].key)
            .all(|it| is_stuck.contains(&it) || !ledger.has_reached(it));
        let own: HashSet<Id> =
            chart.state(state).into_iter().flat_map(|it| &it.transitions).map(|it| it.key).collect();
        let exits = chart.exits(state).map(|way| way.key).filter(|way| is_frozen || own.contains(way));
        found.push(Blockage {
            cause: state,
            behind: tracer.absorb(exits.collect()),
            source: Some(state),
            is_untried: false,
        });
    }

    let runs = |item: Id| chart.states_around(item).next().is_none_or(|outer| ledger.has_reached(outer));
    let was_checked = |way: &Way| way.from.map_or_else(|| runs(way.key), |from| ledger.has_reached(from));
    let entrances = |state: Id| ways_to.get(&state).map_or(&[][..], Vec::as_slice);
    let is_first = |&state: &Id| {
        runs(state) && (entrances(state).is_empty() || entrances(state).iter().any(was_checked))
    };
    let firsts: Vec<Id> =
        states.iter().copied().filter(is_first).filter(|it| tracer.open.remove(it)).collect();
    // States that lead only to each other have no first one.
    let islands = states.iter().copied().filter(|&state| runs(state));
    for (state, is_first) in firsts.into_iter().map(|it| (it, true)).chain(islands.map(|it| (it, false))) {
        if is_first || tracer.open.remove(&state) {
            let checked = || entrances(state).iter().filter(|way| was_checked(way));
            let source = checked().find_map(|way| way.from).or_else(|| chart.states_around(state).next());
            let mut next: Vec<Id> = checked().map(|way| way.key).collect();
            let is_untried = next.iter().any(|&way| ledger.is_untried(way));
            next.extend(tracer.dependents.get(&state).into_iter().flatten());
            found.push(Blockage { cause: state, behind: tracer.absorb(next), source, is_untried });
        }
    }
    for way in ways.iter().filter(|way| tracer.open.contains(&way.key)) {
        let source = way.from.or_else(|| chart.states_around(way.key).next());
        found.push(Blockage {
            cause: way.key,
            behind: Vec::new(),
            source,
            is_untried: ledger.is_untried(way.key),
        });
    }
    found
}

impl Tracer {
    /// Gives these items a cause, and all that wait for them.
    fn absorb(&mut self, mut waiting: Vec<Id>) -> Vec<Id> {
        let mut absorbed = Vec::new();
        while let Some(item) = waiting.pop() {
            if self.open.remove(&item) {
                absorbed.push(item);
                waiting.extend(self.dependents.get(&item).into_iter().flatten());
            }
        }
        absorbed
    }
}
