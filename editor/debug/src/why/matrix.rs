//! Why a behaviour matrix is in its state.

use limber_runtime::parts::{Cause, MatrixDef, Note, PoseOp};
use limber_runtime::{Graph, Id};

use super::{Inquiry, Verdict};
use crate::lanes::notes_of_guest;
use crate::{FrameIx, Outcome};

impl Inquiry<'_> {
    /// The verdicts of the latest decision up to `frame`, the chosen state first. `slot` names the graph slot that the
    /// matrix is in, if any.
    pub(super) fn matrix(&mut self, node: Id, slot: Option<&str>, frame: FrameIx) -> Vec<Verdict> {
        let decided = self.lanes_in(slot).and_then(|lanes| lanes.decisions(node).rfind(|&at| at <= frame));
        let seen = decided.and_then(|at| self.replay.seek(self.recording, at, &[]));
        let found = seen.and_then(|(playhead, notes)| {
            let Some(slot) = slot else { return verdicts(playhead.instance.graph(), node, &notes) };
            let (index, guest) = super::guest::running(&playhead.instance, slot)?;
            verdicts(guest.graph(), node, &notes_of_guest(&notes, index))
        });
        let none =
            || vec![("A state".into(), Outcome::NotChosen, "the matrix has not run up to this frame".into())];
        let verdict = |(title, outcome, reason)| Verdict { title, outcome, reason, nearest: decided };
        found.unwrap_or_else(none).into_iter().map(verdict).collect()
    }
}

fn verdicts(graph: &Graph, node: Id, notes: &[Note]) -> Option<Vec<(String, Outcome, String)>> {
    let program = graph.program();
    let PoseOp::Matrix(def) = &program.poses.iter().find(|pose| pose.key == node)?.op else { return None };
    let name = |index: usize| &program.states[def.machine.first_state.0 as usize + index].name;
    let (to, cause) = notes.iter().rev().find_map(|note| match note {
        Note::Behaved { node: key, to, cause } if *key == node => Some((*to, cause)),
        _ => None,
    })?;
    let reason = match cause {
        Cause::Start => "it is the start state",
        Cause::Hook => "the pins Pressed, Dragged and Landed asked for it",
        Cause::Rest => "it is the rest state, which follows a hook",
        Cause::Next => "Next was set, and it is the next enabled state",
        Cause::Previous => "Previous was set, and it is the previous enabled state",
        Cause::Draw { from, weights } => {
            let columns = [to].into_iter().chain((0..weights.len()).filter(|&column| column != to));
            let verdict = |column: usize| {
                let outcome = if column == to { Outcome::Chosen } else { Outcome::NotChosen };
                (name(column).clone(), outcome, of_draw(def, weights, [*from, to, column], name(*from)))
            };
            return Some(columns.map(verdict).collect());
        }
    };
    Some(vec![(name(to).clone(), Outcome::Chosen, reason.into())])
}

/// What a draw from the row of `from`, which is called `source`, has made of one column.
fn of_draw(def: &MatrixDef, weights: &[Option<f64>], [from, to, column]: [usize; 3], source: &str) -> String {
    let total: f64 = weights.iter().flatten().sum();
    let after = if weights[from].is_some() {
        format!("after {source}")
    } else {
        format!("after {source}, which is disabled,")
    };
    match weights[column] {
        None => "it is disabled, or has no pose".into(),
        Some(weight) if weight > 0.0 => {
            let fell = if column == to { "it" } else { "another" };
            format!("{after} its chance was {:.1}%, and the draw fell on {fell}", 100.0 * weight / total)
        }
        Some(_) if column == to => format!("{after} no enabled state has any weight"),
        Some(_) if def.behaviours[from].weights[column] == 0.0 => format!("its weight after {source} is 0"),
        Some(_) => "its scale, or the activation, makes its weight 0".into(),
    }
}
