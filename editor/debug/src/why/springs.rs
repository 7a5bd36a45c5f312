//! Why spring bones did or did not swing in a frame.

use limber_runtime::parts::{SpringOutcome, TaskKind};
use limber_runtime::{Id, Instance};

use crate::Outcome;

/// `instance` is as the frame left it.
pub(super) fn of(instance: &Instance, node: Id) -> (Outcome, &'static str) {
    let has_task = || {
        instance
            .tasks()
            .iter()
            .any(|task| matches!(task.kind, TaskKind::Solve { node: it, .. } if it == node))
    };
    match instance.spring_outcome(node) {
        Some(SpringOutcome::Swung) => (Outcome::Swung, "they moved on from their last pose"),
        Some(SpringOutcome::Teleported) => (
            Outcome::Swung,
            "the character moved or turned further than the teleport limits, so they did not feel that",
        ),
        Some(SpringOutcome::Started) => {
            (Outcome::NotSwung, "they were put at rest, since this is their first pose or Reset was true")
        }
        Some(SpringOutcome::Restarted) => {
            (Outcome::NotSwung, "they were put at rest, since their last pose was over 0.3 s before")
        }
        None if has_task() => (
            Outcome::NotSwung,
            "the node has no chains, or the frame was not posed at the full level of detail",
        ),
        None => (Outcome::NotSwung, "the node is not running, has no weight, or has no pose to change"),
    }
}
