//! A snapshot of version 1 lists a character's memory: the cells of each kind of node, then its other fields, then
//! its last frame. Each guest follows its host.

mod cells;
mod frame;

use std::collections::BTreeSet;

use self::cells::Cells;
use super::{Layout, Reader, section};
use crate::Section;

/// The most graphs that lie inside each other, with the outermost.
const MAX_DEPTH: usize = 9;
const JOINT: usize = 40;
const EVENT: usize = 32;

/// An export, and what is plugged into its slots.
struct Lineup<'a> {
    layout: &'a Layout,
    guests: Vec<Option<Lineup<'a>>>,
}

impl<'a> Lineup<'a> {
    fn migrate(
        from: &mut Reader<'_>,
        to: &mut Vec<u8>,
        find: &impl Fn(u64) -> Option<&'a Layout>,
        depth: usize,
    ) -> Option<Self> {
        let layout = find(from.u64()?).filter(|_| depth < MAX_DEPTH)?;
        to.extend(layout.next_identity.to_le_bytes());
        let mut guests = Vec::new();
        for _ in 0..layout.graph_slots {
            let is_filled = from.flag()?;
            to.push(is_filled.into());
            guests.push(if is_filled { Some(Self::migrate(from, to, find, depth + 1)?) } else { None });
        }
        Some(Self { layout, guests })
    }

    /// A character has its guests' curves too.
    fn curves(&self) -> BTreeSet<u64> {
        let of_guests = self.guests.iter().flatten().flat_map(Self::curves);
        self.layout.curves.iter().copied().chain(of_guests).collect()
    }
}

/// Why a snapshot cannot be migrated.
pub(crate) enum Refusal {
    OtherGraph,
    OtherGuests,
    Damaged,
}

/// Turns the content into that of version 2. `layouts` has those of the exports at hand.
pub(crate) fn migrate_snapshot<'a>(
    content: &[u8],
    layouts: impl Iterator<Item = &'a Layout> + Clone,
) -> Result<Vec<u8>, Refusal> {
    let find = |identity| layouts.clone().find(|layout| layout.identity == identity);
    Reader(content).u64().and_then(find).ok_or(Refusal::OtherGraph)?;
    let (from, mut body, mut to) = (&mut Reader(content), Vec::new(), Vec::new());
    let lineup = Lineup::migrate(from, &mut body, &find, 0).ok_or(Refusal::OtherGuests)?;
    section(Section::Lineup, &mut to, &body);
    character(from, &lineup, &mut to).filter(|()| from.0.is_empty()).ok_or(Refusal::Damaged)?;
    Ok(to)
}

fn character<'a>(from: &mut Reader<'a>, lineup: &Lineup<'a>, to: &mut Vec<u8>) -> Option<()> {
    let layout = lineup.layout;
    let mut cells = Cells::read(from, layout)?;
    let parameters = parameters(from, layout)?;
    let place_and_seed = from.bytes(48 + 8)?;
    cells.read_streams(from)?;
    let update = from.u32()?;
    let runs_times_and_start = from.bytes(4 + 8 + 8 + 1)?;
    let lasting_events = from.list(|from| from.bytes(EVENT))?;
    let frozen_poses = frozen_poses(from, layout)?;
    let curves = curves(from, lineup)?;
    let supplied = from.bytes(layout.pose_slots * (1 + 16 + layout.joints * JOINT))?;
    cells.read_bodies(from)?;
    let last_pose = from.bytes(if layout.reads_joints { layout.joints * JOINT } else { 0 })?;
    let motion_and_step = from.bytes(16 + 4)?;
    let mobility = from.option(1, 0)?;
    let events = from.list(|from| from.bytes(EVENT))?;
    let recipe = frame::recipe(from, lineup)?;

    section(Section::Clock, to, &[place_and_seed, &update.to_le_bytes(), runs_times_and_start].concat());
    section(Section::Parameters, to, &parameters);
    section(Section::NodeStates, to, &cells.node_states());
    section(Section::Values, to, &cells.values(update));
    section(Section::FrozenPoses, to, &frozen_poses);
    section(Section::Curves, to, &curves);
    section(Section::GamePoses, to, &[supplied, last_pose].concat());
    section(Section::Results, to, &[motion_and_step, mobility, events, lasting_events].concat());
    section(Section::Recipe, to, &recipe);
    lineup.guests.iter().flatten().try_for_each(|guest| character(from, guest, to))
}

/// All the values came first, and then a time for each. Now only a trigger has one, after its value.
fn parameters(from: &mut Reader<'_>, layout: &Layout) -> Option<Vec<u8>> {
    let values: Vec<&[u8]> = layout.triggers.iter().map(|_| from.value()).collect::<Option<_>>()?;
    let mut to = Vec::new();
    for (value, &is_trigger) in values.into_iter().zip(&layout.triggers) {
        let wait = from.bytes(8)?;
        to.extend(value);
        if is_trigger {
            to.extend(wait);
        }
    }
    Some(to)
}

/// A pose lay in blocks of eight joints, each with ten rows: rotation, translation and scale.
fn frozen_poses(from: &mut Reader<'_>, layout: &Layout) -> Option<Vec<u8>> {
    let (mut to, padded) = (Vec::new(), layout.joints.next_multiple_of(8));
    for index in 0..layout.frozen_poses as u32 {
        let is_due = match from.byte()? {
            0 => continue,
            1 => true,
            2 => false,
            _ => return None,
        };
        to.extend(index.to_le_bytes());
        to.push(is_due.into());
        let floats = from.bytes(padded * JOINT)?.as_chunks::<4>().0;
        for joint in 0..layout.joints {
            for row in [4, 5, 6, 0, 1, 2, 3, 7, 8, 9] {
                to.extend(floats[joint / 8 * 80 + row * 8 + joint % 8]);
            }
        }
        let has_mask = from.u32()? != 0;
        let mask = from.bytes(padded * 4)?;
        to.push(has_mask.into());
        if has_mask {
            to.extend(&mask[..layout.joints * 4]);
        }
    }
    Some(to)
}

/// The curves had no names, and their values came before those of each frozen pose.
fn curves(from: &mut Reader<'_>, lineup: &Lineup<'_>) -> Option<Vec<u8>> {
    let (ids, mut to) = (lineup.curves(), Vec::new());
    let values = from.bytes(ids.len() * 4)?;
    let frozen = from.bytes(ids.len() * lineup.layout.frozen_poses * 12)?.as_chunks::<12>().0;
    for (index, (id, value)) in ids.iter().zip(values.chunks(4)).enumerate() {
        to.extend(id.to_le_bytes());
        to.extend(value);
        to.extend(frozen.iter().skip(index).step_by(ids.len()).flatten());
    }
    Some(to)
}
