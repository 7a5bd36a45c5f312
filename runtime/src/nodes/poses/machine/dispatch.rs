//! Global transitions that one ID parameter chooses between, as a table. A character with a state for each of its
//! clips then checks one of them in an update, and not all.

use limber_format::Id;
use limber_format::program::{LogicDef, Program, TransitionDef, ValueIx, ValueOp};

use crate::graph::Run;

/// Fewer transitions are checked as quickly one by one.
const FEWEST: usize = 8;

#[derive(Debug)]
pub(super) struct Dispatch {
    /// A node that reads the parameter.
    id: ValueIx,
    /// Each ID with the index of a transition that it starts, in order.
    ways: Box<[(u64, u32)]>,
}

impl Dispatch {
    /// `None` unless every condition only compares the same parameter with some IDs.
    pub fn of(globals: &[TransitionDef], program: &Program) -> Option<Self> {
        let comparison = |way: &TransitionDef| {
            let ValueOp::Logic(LogicDef::IdIs(id, any)) = &program.values[way.condition.at()].op else {
                return None;
            };
            let ValueOp::Parameter(parameter) = program.values[id.at()].op else { return None };
            Some((*id, parameter, any))
        };
        let (id, parameter, _) = comparison(globals.get(FEWEST - 1)?)?;
        let mut ways = Vec::with_capacity(globals.len());
        for (way, index) in globals.iter().zip(0..) {
            let (_, _, any) = comparison(way).filter(|it| it.1 == parameter)?;
            ways.extend(any.iter().map(|id: &Id| (id.to_bits(), index)));
        }
        ways.sort_unstable();
        Some(Self { id, ways: ways.into() })
    }

    /// The indices of the transitions whose conditions hold, in the order of checking.
    pub fn holding(&self, run: &mut Run<'_>) -> impl Iterator<Item = usize> + use<'_> {
        let id = run.id(self.id).to_bits();
        let from = &self.ways[self.ways.partition_point(|way| way.0 < id)..];
        from.iter().take_while(move |way| way.0 == id).map(|way| way.1 as usize)
    }
}
