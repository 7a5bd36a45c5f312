//! A snapshot: what a character is. It names nodes by their places in the export, and holds nothing of how a
//! runtime lays them out.
//!
//! The content is a `Lineup` section, and then the other sections for each character, each guest after its host.
//! Their bodies are in the [`Plain`](crate::Plain) encoding, so that they are written and read without allocating.
//!
//! | Section | Body |
//! |---|---|
//! | `Lineup` | The export's identity, and for each graph slot whether it is filled, and then its guest's lineup |
//! | `Clock` | A [`Clock`] |
//! | `Parameters` | Each one's value, and after that of a trigger or a buffered request the seconds that it may still wait, as `f64` |
//! | `NodeStates` | In order of their keys, a [`StateKey`] and the fields of each part that is not as it began |
//! | `Values` | In order, the index and the value of each node that the last update computed |
//! | `FrozenPoses` | For each, a [`FrozenPose`], its joints, whether it has a mask, and then each joint's weight |
//! | `Curves` | In order of their IDs, each one's ID, its value, and three floats for each pose that can be frozen |
//! | `GamePoses` | For each pose slot whether it is filled, its motion and its joints. Then the last pose's joints, if a value can read them. |
//! | `Results` | A [`Results`], the list of [`Event`]s, and that of the events that last. If any has a value, then the optional value of each. |
//! | `Recipe` | A list of [`MaskTerm`]s, and then each [`Task`] after its inputs |

#![allow(missing_docs, reason = "the runtime's types of the same names describe the fields")]

use std::borrow::Cow;

use glam::Affine3A;

use crate::container::{self, SNAPSHOT_MAGIC, Sealed};
use crate::program::{Easing, LayerMode, PoseIx, RootMotionFrom, SlotIx};
use crate::{Error, FORMAT_VERSION, Id, Identity, Motion, Sections, Sink, SliceSink, plain, v1};

/// The bytes before the content.
pub const HEADER: usize = SNAPSHOT_MAGIC.len() + 12;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub world: Affine3A,
    pub seed: u64,
    /// The number of the last update, from 1.
    pub update: u32,
    /// How many clips and states have started.
    pub runs: u32,
    pub time: f64,
    pub time_before: f64,
    pub started: bool,
}

/// Names one part of what a node remembers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StateKey {
    pub owner: StateOwner,
    /// The owner's place in the export.
    pub index: u32,
    /// The parts count from 0, in the order in which their node declares them.
    pub part: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StateOwner {
    Graph,
    State,
    PoseNode,
    ValueNode,
}

#[derive(Clone, Copy, Debug)]
pub struct FrozenPose {
    /// Its machine's place among those of the export that can freeze.
    pub index: u32,
    /// The recipe has still to replace it.
    pub is_due: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Results {
    pub motion: Motion,
    pub dt: f32,
    pub mobility: Option<i8>,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub id: Id,
    pub kind: EventKind,
    pub weight: f32,
    pub count: u32,
    pub fraction: f32,
    pub outgoing: bool,
    pub began: bool,
    pub ended: bool,
    pub source: Id,
}

/// Where an event comes from. All but `Instant` last, and are reported in each update while they hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// A moment in a clip.
    Instant,
    /// A stretch of a clip.
    Ranged,
    /// A state is blending in.
    Entry,
    /// A state has blended in.
    FullyIn,
    /// A state is blending out.
    Exit,
    /// A state's elapsed or remaining time is above or below a value.
    Timed,
    /// A state is current.
    Tag,
}

/// A bone mask. Terms are numbered from 1, and 0 is the whole body.
#[derive(Clone, Copy, Debug)]
pub enum MaskTerm {
    Named(u32),
    /// Two earlier terms, each with its factor.
    Sum([(u32, f32); 2]),
}

/// One step towards a pose. A `Modify` or a `Drive` is followed by the length and the bytes of its node's goals.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    /// The way to the graph that `op` refers to: a byte for each graph slot passed, plus one.
    pub guest: u64,
    /// Its second input is listed before its first.
    pub reversed: bool,
    pub op: TaskOp,
}

#[derive(Clone, Copy, Debug)]
pub enum TaskOp {
    Rest,
    Sample { slot: SlotIx, time: f32 },
    Supplied { slot: u32 },
    Frozen { index: u32 },
    Freeze { index: u32 },
    Mask { term: u32 },
    Blend { weight: f32 },
    Slerp { weight: f32 },
    Layer { mode: LayerMode, weight: f32 },
    Modify { node: PoseIx, weight: f32 },
    Drive { node: PoseIx },
    BlendByJoint { weight: f32, mask: u32, early: f32 },
}

plain!(Clock { world, seed, update, runs, time, time_before, started });
plain!(StateKey { owner, index, part });
plain!(enum StateOwner { 0 => Graph, 1 => State, 2 => PoseNode, 3 => ValueNode });
plain!(FrozenPose { index, is_due });
plain!(Results { motion, dt, mobility });
plain!(Event { id, kind, weight, count, fraction, outgoing, began, ended, source });
plain!(enum EventKind { 0 => Instant, 1 => Ranged, 2 => Entry, 3 => FullyIn, 4 => Exit, 5 => Timed, 6 => Tag });
plain!(enum LayerMode { 0 => Override, 1 => ModelSpace, 2 => Additive, 3 => ModelAdditive });
plain!(enum MaskTerm { 0 => Named(mask), 1 => Sum(parts) });
plain!(enum Easing { 0 => Linear, 1 => Smooth, 2 => In, 3 => Out });
plain!(enum RootMotionFrom { 0 => Blend, 1 => Source, 2 => Target });
plain!(Task { guest, reversed, op });
plain!(enum TaskOp {
    0 => Rest,
    1 => Sample { slot, time },
    2 => Supplied { slot },
    3 => Frozen { index },
    4 => Freeze { index },
    5 => Mask { term },
    6 => Blend { weight },
    7 => Slerp { weight },
    8 => Layer { mode, weight },
    9 => Modify { node, weight },
    10 => Drive { node },
    11 => BlendByJoint { weight, mask, early },
});

/// Writes a snapshot with the sections that `content` writes, and returns its length. If the buffer is too small,
/// that is the error.
pub fn write(buffer: &mut [u8], content: impl FnOnce(&mut SliceSink<'_>)) -> Result<usize, usize> {
    let mut to = SliceSink::new(buffer);
    to.put(&[0; HEADER]);
    content(&mut to);
    let length = to.position();
    let (header, content) = buffer.get_mut(..length).ok_or(length)?.split_at_mut(HEADER);
    container::write_header(SNAPSHOT_MAGIC, FORMAT_VERSION, content, &mut SliceSink::new(header));
    Ok(length)
}

/// Why a snapshot cannot be opened.
#[derive(Debug)]
pub enum Refusal {
    Unreadable(Error),
    /// It is of an earlier version, and of none of the exports at hand.
    OtherGraph,
    /// The same, for one of its guests.
    OtherGuests,
}

/// A snapshot's content, in the current version.
#[derive(Debug)]
pub struct Content<'a>(Cow<'a, [u8]>);

impl<'a> Content<'a> {
    /// Checks a snapshot's header. Only one of an earlier version allocates, and asks for the exports that play.
    pub fn open<'e>(bytes: &'a [u8], exports: impl FnOnce() -> Vec<&'e Identity>) -> Result<Self, Refusal> {
        let sealed = Sealed::open(SNAPSHOT_MAGIC, bytes).map_err(Refusal::Unreadable)?;
        if sealed.version == FORMAT_VERSION {
            return Ok(Self(sealed.content.into()));
        }
        match v1::migrate_snapshot(sealed.content, exports().iter().filter_map(|export| export.v1.as_ref())) {
            Ok(content) => Ok(Self(content.into())),
            Err(v1::Refusal::OtherGraph) => Err(Refusal::OtherGraph),
            Err(v1::Refusal::OtherGuests) => Err(Refusal::OtherGuests),
            Err(v1::Refusal::Damaged) => Err(Refusal::Unreadable(Error::damaged("its state cannot be read"))),
        }
    }

    pub fn sections(&self) -> Result<Sections<'_>, Error> {
        Sections::new(&self.0)
    }
}
