//! What a game does around one update.

use crate::{Id, Joint, Motion, Placement, Value, plain};

/// How much of a character's pose to compute. States, events and root motion do not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Detail {
    /// Everything.
    #[default]
    Full,
    /// Everything but ragdolls and spring bones.
    NoPhysics,
    /// Everything but ragdolls, spring bones and IK.
    NoIk,
    /// No pose at all.
    NoPose,
    /// As `NoIk`, and the joints that the editor leaves out of far characters keep their rest transforms.
    FewerJoints,
    /// As `FewerJoints`, but with a pose only so many times a second. In between, keep showing the last one.
    Far,
}

/// An input. Everything goes by name, so that it also fits an edited graph.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Sets a parameter.
    Set(Id, Value),
    /// The columns of the world transform.
    Place([f32; 12]),
    /// Fills a pose slot.
    Supply(Id, Vec<Joint>, Motion),
    /// Empties one.
    Withdraw(Id),
    /// The changes up to the matching `Leave` are for the guest in this slot.
    Enter(Id),
    /// Goes back to the host.
    Leave,
}

/// One update, with what was changed since the one before.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs {
    /// In order.
    pub changes: Vec<Change>,
    /// The time step.
    pub dt: f32,
}

/// How a frame ended: what its update gave, and what the game then did. Conditions can read joints, and a frozen
/// pose is made by tasks, so later updates depend on that.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameEnd {
    /// A hash of the update's results, unless something other than inputs has changed the character since.
    pub digest: Option<u32>,
    /// Where the character stood for its pose, if that is not where it stood for the update.
    pub place: Option<[f32; 12]>,
    /// If the physics step ran ragdolls: where their bodies came to be.
    pub bodies: Option<Vec<Reading>>,
    /// How the pose was computed, if it was.
    pub posed: Option<Detail>,
}

/// A ragdoll's guest path and key, and its bodies in the character's space.
pub type Reading = ((u64, Id), Vec<Placement>);

plain!(enum Change {
    0 => Set(name, value),
    1 => Place(columns),
    2 => Supply(slot, pose, motion),
    3 => Withdraw(slot),
    4 => Enter(slot),
    5 => Leave,
});
plain!(enum Detail { 0 => Full, 1 => NoPhysics, 2 => NoIk, 3 => NoPose, 4 => FewerJoints, 5 => Far });

impl Inputs {
    /// The parameters that it sets on the character itself, or on the guest in one of its own slots.
    pub fn settings(&self, guest: Option<Id>) -> impl Iterator<Item = (Id, Value)> {
        let mut inside = Vec::new();
        self.changes.iter().filter_map(move |change| {
            match *change {
                Change::Enter(slot) => inside.push(slot),
                Change::Leave => drop(inside.pop()),
                Change::Set(name, value) if inside == guest.as_slice() => return Some((name, value)),
                _ => {}
            }
            None
        })
    }
}

impl FrameEnd {
    /// That of a frame of which nothing more is known.
    pub const POSED: Self = Self { digest: None, place: None, bodies: None, posed: Some(Detail::Full) };
}
