//! Turning several joints that lead to each other, such as a spine, in one change of the pose.
//!
//! Each joint moves rigidly with all that it holds, so where the next one ends up follows without working out any
//! transform again, and a joint that several of them carry is moved once.

use glam::{Affine3A, Quat, Vec3A};

use super::Rig;
use super::rotation::unit;
use crate::portable;

/// How a joint of the chain moves in the character's space: it turns by `turn`, and its origin goes from `from` to `to`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    joint: u16,
    turn: Quat,
    from: Vec3A,
    to: Vec3A,
}

impl Link {
    /// The motion of what is below the chain.
    pub const STILL: Self = Self { joint: 0, turn: Quat::IDENTITY, from: Vec3A::ZERO, to: Vec3A::ZERO };

    #[inline(always)]
    fn moved(&self, point: Vec3A) -> Vec3A {
        self.to + portable::rotate(self.turn, point - self.from)
    }
}

/// The turns so far. The pose stays as it was until they are [applied](Self::apply).
pub(super) struct Chain<'r, 'a> {
    rig: &'r mut Rig<'a>,
    length: usize,
    last: Link,
}

impl<'r, 'a> Chain<'r, 'a> {
    /// `None` unless turning each of `joints`, from the lowest, turns those after it by just as much.
    #[inline]
    pub fn new(rig: &'r mut Rig<'a>, joints: impl Iterator<Item = u16>) -> Option<Self> {
        let (skeleton, mut below) = (rig.skeleton, None);
        for joint in joints.map(usize::from) {
            let holds_parent = |holder| skeleton.parent(joint).is_some_and(|it| skeleton.holds(holder, it));
            let follows = |lower| holds_parent(lower) && skeleton.holds(lower, joint);
            if holds_parent(joint) || !below.replace(joint).is_none_or(follows) {
                return None;
            }
        }
        (!rig.is_sheared(below? as u16)).then_some(Self { rig, length: 0, last: Link::STILL })
    }

    /// Where the turns so far take the next joint.
    #[inline(always)]
    pub fn position(&self, joint: u16) -> Vec3A {
        self.last.moved(self.rig.model(joint).translation)
    }

    /// Adds the next joint, with the whole of its turn in the character's space.
    #[inline(always)]
    pub fn push(&mut self, joint: u16, turn: Quat) {
        self.last = Link { joint, turn, from: self.rig.model(joint).translation, to: self.position(joint) };
        self.rig.links[self.length] = self.last;
        self.length += 1;
    }

    pub fn apply(self) {
        let Self { rig, length, .. } = self;
        let (all, skeleton) = (std::mem::take(&mut rig.links), rig.skeleton);
        let links = &all[..length];
        let holder = |joint: usize| links.iter().rposition(|link| skeleton.holds(link.joint.into(), joint));
        let motion = |holder: Option<usize>| holder.map_or(&Link::STILL, |at| &links[at]);

        // Every change is worked out from the transforms as they were, so none is forgotten until the end.
        for group in skeleton.carried() {
            rig.parent_model(group.first());
        }
        let mut below = Quat::IDENTITY;
        for link in links {
            rig.write_turn(link.joint, rig.in_parent_frame(link.joint, below.conjugate() * link.turn));
            below = link.turn;
        }
        let mut has_carried = false;
        for group in skeleton.carried() {
            let (parent, carrier) = (group.parent.and_then(holder), holder(group.carrier));
            if parent == carrier {
                continue;
            }
            let (parent, carrier) = (motion(parent), motion(carrier));
            let back = parent.turn.conjugate();
            let origin = parent.from + portable::rotate(back, carrier.moved(Vec3A::ZERO) - parent.to);
            let turn = back * carrier.turn;
            let change =
                rig.change_in_parent_frame(group, Affine3A::from_rotation_translation(turn, origin.into()));
            let turn = unit(rig.in_parent_frame(group.first(), turn));
            group.runs.iter().for_each(|run| rig.write_carried(run.clone(), change, turn));
            has_carried = true;
        }
        if has_carried {
            rig.models.forget_all();
        }
        links.iter().for_each(|link| rig.models.forget(skeleton, link.joint.into()));
        rig.links = all;
    }
}
