//! Float curves: named numbers that clips carry, blended as their poses are.
//!
//! They are worked out in the update, in a pass over tasks recorded for that purpose, so they do not depend on
//! whether the game asks for a pose. A graph without curves never enters that pass.

mod blend;
mod keys;
mod values;

use serde::{Deserialize, Serialize};

pub(crate) use self::blend::CurveRoom;
pub use self::keys::{Curve, line_value};
use self::values::listed;
pub(crate) use self::values::{CurveValues, Entry};
use crate::clip::Clip;
use crate::program::Program;
use crate::run::Run;
use crate::values::Compute;
use crate::values::defs::ValueOp;
use crate::{Id, Instance, Value};

/// The value node that reads a curve, as the last update left it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CurveDef(pub Id);

impl Compute for CurveDef {
    fn compute(&self, run: &mut Run<'_>, _: usize) -> Value {
        Value::Float(run.character.curves.value(self.0))
    }
}

/// The curves that a graph's clips have or its nodes read.
pub(crate) fn of_graph(program: &Program, clips: &[Clip]) -> Vec<Entry> {
    let read = program.values.iter().filter_map(|value| match value.op {
        ValueOp::Curve(CurveDef(id)) => Some((id, None)),
        _ => None,
    });
    listed(clips.iter().flat_map(|clip| &clip.curves).map(|curve| (curve.id, curve.joint)).chain(read))
}

impl Instance {
    /// A curve's value after the last update, blended as the pose is: `hero.curve(Id::new("blink"))`.
    ///
    /// It is 0 while no clip that plays has the curve. It needs no [`pose`](Self::pose), and does not allocate.
    pub fn curve(&self, id: Id) -> f32 {
        self.character.curves.value(id)
    }

    /// Every curve of this graph and of those plugged into it, with its value. [`name_of`](Self::name_of) gives
    /// the names. The order is arbitrary, and stays the same until the graph or its guests change.
    pub fn curves(&self) -> impl ExactSizeIterator<Item = (Id, f32)> {
        self.character.curves.iter()
    }

    /// Starts a reload with the old instance's curves too, since its guests have yet to move here.
    pub(crate) fn take_curves(&mut self, old: &Self) {
        let old = &old.character.curves;
        let entries = listed(self.graph.curves.iter().chain(old.entries()).copied());
        self.character.curves = CurveValues::starting_from(old, entries, self.graph.layout.cached_poses);
    }

    /// Call when the graph or its guests have changed.
    pub(crate) fn fit_curves(&mut self) {
        let tasks = self.frame.tasks.all.capacity();
        let of_guests = self.character.guests().flat_map(|guest| guest.character.curves.entries());
        let entries = listed(self.graph.curves.iter().chain(of_guests).copied());
        self.frame.curves.make_room(entries.len(), tasks, self.graph.skeleton().len());
        self.character.curves.change_to(entries, self.graph.layout.cached_poses);
    }
}
