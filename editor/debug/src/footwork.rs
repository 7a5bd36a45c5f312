//! Why a foot lock holds a foot or not, and what a stride warp does.

use limber_runtime::parts::{Grip, LockedFoot};
use limber_runtime::{Id, Instance};

use super::{Outcome, Verdict, number};

/// The verdicts on the foot lock or the stride warp with this key, for a character that has played a frame.
pub(super) fn verdicts(instance: &Instance, node: Id) -> Vec<Verdict> {
    let feet = instance.locked_feet().into_iter().filter(|foot| foot.key == node);
    let mut verdicts: Vec<Verdict> = feet.map(|foot| of_foot(instance, &foot)).collect();
    for stride in instance.warped_strides().into_iter().filter(|stride| stride.key == node) {
        let reason =
            format!("it is {} times as long as animated, at full weight", number(stride.scale.into()));
        verdicts.push(Verdict {
            title: "The stride".into(),
            outcome: Outcome::Applied,
            reason,
            nearest: None,
        });
    }
    if verdicts.is_empty() {
        let reason = "the node is not running, or has only just started".into();
        verdicts.push(Verdict {
            title: "The correction".into(),
            outcome: Outcome::NotApplied,
            reason,
            nearest: None,
        });
    }
    verdicts
}

fn of_foot(instance: &Instance, &LockedFoot { contact, pin, is_posed, .. }: &LockedFoot) -> Verdict {
    let curve = instance.name_of(contact).unwrap_or_default();
    let (value, away) = (number(instance.curve(contact).into()), number(pin.offset.shift.length().into()));
    let held =
        |by: &str| format!("{curve} is {value}, and its {by} is pinned {away} m from its animated place");
    let (outcome, reason) = match pin.grip {
        _ if !is_posed => {
            (Outcome::NotApplied, "the frame had no pose with IK, or the node no weight".into())
        }
        Grip::Heel => (Outcome::Applied, held("heel")),
        Grip::Ball => (Outcome::Applied, held("ball")),
        Grip::Dragged => {
            (Outcome::NotApplied, format!("it was dragged past Max drag, and has {away} m to go back"))
        }
        Grip::Free => (Outcome::NotApplied, format!("{curve} is {value}, so the foot is off the ground")),
    };
    let title = format!("The lock of {}", curve.strip_suffix(" contact").unwrap_or(curve));
    Verdict { title, outcome, reason, nearest: None }
}
