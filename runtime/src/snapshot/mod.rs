//! Saving an instance to bytes, and putting it back.
//!
//! A snapshot is the magic, then the version, the content's length and its CRC-32 as little-endian `u32`s,
//! then the content: which graphs play, and each one's state and last frame.

mod frame;
mod load;
mod state;

use std::fmt;

use self::load::Load;
use crate::plain::{Plain, Sink};
use crate::{Id, Instance, Pose};

const MAGIC: &[u8; 4] = b"\x89LSN";
const VERSION: u32 = 1;
const HEADER: usize = 16;

/// A snapshot could not be saved or restored. The instance is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The buffer is too small for the snapshot, which has this many bytes.
    NoRoom(usize),
    /// The bytes are not a snapshot, are cut short, or have been changed.
    Damaged,
    /// The snapshot comes from a later version of Limber, and has this format version.
    Newer(u32),
    /// The snapshot is of another export: another graph, another dataset, or an edit of either.
    OtherGraph,
    /// Other graphs were plugged in when the snapshot was saved.
    OtherGuests,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRoom(bytes) => {
                write!(f, "the snapshot needs {bytes} bytes; size the buffer with `snapshot_size`")
            }
            Self::Damaged => write!(f, "the snapshot is damaged or cut short; start a new instance instead"),
            Self::Newer(version) => {
                write!(
                    f,
                    "the snapshot has format version {version}, and this runtime reads up to {VERSION}; update Limber"
                )
            }
            Self::OtherGraph => {
                write!(f, "the snapshot is of another export; restore it on that one, then `reload`")
            }
            Self::OtherGuests => {
                write!(f, "other graphs were plugged in when the snapshot was saved; plug those in first")
            }
        }
    }
}

impl std::error::Error for SnapshotError {}

/// Fills a slice, and goes on counting when that is full.
struct Filling<'a> {
    buffer: &'a mut [u8],
    length: usize,
}

impl Sink for Filling<'_> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        if let Some(place) = self.buffer.get_mut(self.length..self.length + bytes.len()) {
            place.copy_from_slice(bytes);
        }
        self.length += bytes.len();
    }
}

impl Instance {
    /// A size of buffer that holds any snapshot of this instance, until its graph or its guests change.
    /// Most snapshots are several times smaller.
    pub fn snapshot_size(&self) -> usize {
        let guests: usize = self.character.guests().map(Self::snapshot_size).sum();
        let (poses, lists) = self.pose_and_list_bytes();
        let mut now = Filling { buffer: &mut [], length: HEADER };
        self.write_lineup(&mut now);
        state::save(self.view(), &mut now);
        // No part grows by more than the memory that it takes.
        now.length + state::most_growth(self.view()) + poses + lists + size_of::<Self>() + guests
    }

    /// Writes the whole state to the start of `buffer`, and returns how many bytes that took. It does not allocate.
    ///
    /// That is the parameters, states, clocks, cached and supplied poses, random generators, plugged-in graphs,
    /// and the last update's events, root motion and tasks. Equal states give equal bytes.
    ///
    /// A ragdoll's bodies are in the game's physics world, and are not saved: only where they were last read.
    pub fn save(&self, buffer: &mut [u8]) -> Result<usize, SnapshotError> {
        let mut to = Filling { buffer, length: HEADER };
        self.write_lineup(&mut to);
        self.write_state(&mut to);
        let length = to.length;
        let content = buffer.get(HEADER..length).ok_or(SnapshotError::NoRoom(length))?;
        let header = [VERSION, content.len() as u32, crc32fast::hash(content)];
        let mut to = Filling { buffer, length: 0 };
        to.put(MAGIC);
        header.write(&mut to);
        Ok(length)
    }

    /// Goes back to a snapshot from [`save`](Self::save), of this instance or of any other that plays the same
    /// export with the same graphs plugged in. Bytes after the snapshot are ignored. It does not allocate.
    ///
    /// The same inputs then give the same bits as they did before. Ragdoll bodies stay where the physics world
    /// has them, so roll that back too, or call [`remove_ragdolls`](Self::remove_ragdolls) to have them made anew.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), SnapshotError> {
        let mut content = checked(snapshot)?;
        if Id::read(&mut { content }) != Some(self.graph.identity) {
            return Err(SnapshotError::OtherGraph);
        }
        self.read_lineup(&mut content).ok_or(SnapshotError::OtherGuests)?;
        // The first pass only checks, so that a refusal leaves the instance whole.
        for applies in [false, true] {
            let mut load = Load { from: content, applies };
            self.read_state(&mut load).filter(|()| load.from.is_empty()).ok_or(SnapshotError::Damaged)?;
        }
        self.character.jump();
        Ok(())
    }

    /// The bytes that this instance keeps for poses, and those reserved for its lists of events and tasks.
    #[cfg_attr(feature = "unstable-tools", visibility::make(pub), doc(hidden))]
    pub(crate) fn pose_and_list_bytes(&self) -> (usize, usize) {
        fn reserved<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        let (character, tasks) = (&self.character, &self.frame.tasks);
        let poses = character.supplied.len() + usize::from(character.last_pose.is_some());
        let floats = poses * Pose::float_count(self.graph.skeleton().len());
        let events = reserved(&self.frame.events) + reserved(&character.holding);
        (
            floats * size_of::<f32>() + character.caches.bytes() + reserved(&character.supplied),
            events
                + reserved(&tasks.all)
                + reserved(&tasks.order)
                + reserved(&tasks.goals)
                + reserved(&tasks.masks.terms),
        )
    }

    fn write_lineup(&self, to: &mut impl Sink) {
        self.graph.identity.write(to);
        for guest in &self.character.guests {
            guest.is_some().write(to);
            guest.iter().for_each(|guest| guest.write_lineup(to));
        }
    }

    fn read_lineup(&self, from: &mut &[u8]) -> Option<()> {
        (Id::read(from)? == self.graph.identity).then_some(())?;
        self.character.guests.iter().try_for_each(|guest| match (guest, bool::read(from)?) {
            (Some(guest), true) => guest.read_lineup(from),
            (None, false) => Some(()),
            _ => None,
        })
    }

    fn write_state(&self, to: &mut impl Sink) {
        state::save(self.view(), to);
        frame::save(&self.frame, to);
        self.character.guests().for_each(|guest| guest.write_state(to));
    }

    fn read_state(&mut self, load: &mut Load<'_>) -> Option<()> {
        state::load(&self.graph, &mut self.character, load)?;
        frame::load(&mut self.frame, load)?;
        self.character.guests_mut().try_for_each(|guest| guest.read_state(load))
    }
}

fn checked(snapshot: &[u8]) -> Result<&[u8], SnapshotError> {
    let mut rest = snapshot.strip_prefix(MAGIC).ok_or(SnapshotError::Damaged)?;
    let [version, length, checksum]: [u32; 3] = Plain::read(&mut rest).ok_or(SnapshotError::Damaged)?;
    if version > VERSION {
        return Err(SnapshotError::Newer(version));
    }
    let content = rest.get(..length as usize);
    content
        .filter(|content| version > 0 && crc32fast::hash(content) == checksum)
        .ok_or(SnapshotError::Damaged)
}

fn save_all<T: Plain>(items: &[T], to: &mut impl Sink) {
    items.iter().for_each(|item| item.write(to));
}

fn save_pose(pose: &Pose, to: &mut impl Sink) {
    pose.iter().for_each(|joint| joint.write(to));
}
