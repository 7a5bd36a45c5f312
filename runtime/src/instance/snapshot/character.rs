//! What a snapshot holds of a character beside its nodes. Loading checks whatever playing relies on.

use limber_format::snapshot::{Clock, FrozenPose, Results};
use limber_format::{EventValue, Id, Joint, Plain, SliceSink, Value};
use limber_pose::{Pose, Transform};

use super::load::Load;
use crate::clip::RootMotion;
use crate::graph::{Character, Event, Frame, Instance, Plan};
use crate::tasks::{CurveValues, Fill, FrozenPoses, Lane};

/// Nothing here takes more bytes in a snapshot than in memory.
pub(super) fn most_bytes(Instance { graph, character, frame, .. }: &Instance) -> usize {
    let joints = graph.skeleton().len();
    let poses =
        graph.plan.frozen_poses + character.supplied.len() + usize::from(character.last_pose.is_some());
    let pose =
        joints * (size_of::<Joint>() + size_of::<f32>()) + size_of::<FrozenPose>() + size_of::<RootMotion>();
    let curves =
        character.curves.values.len() * size_of::<(Id, f32)>() + size_of_val(&*character.curves.frozen);
    let events = (frame.events.capacity() + character.holding.capacity()) * size_of::<Event>();
    character.parameters.len() * size_of::<Value>() + poses * pose + curves + events
}

pub(super) fn save_clock(character: &Character, to: &mut SliceSink<'_>) {
    let Character { world, seed, stamp: update, starts: runs, time, time_before, started, .. } = *character;
    Clock { world, seed, update, runs, time, time_before, started }.write(to);
}

/// Returns the number of the last update.
pub(super) fn load_clock(character: &mut Character, from: &mut &[u8], load: Load) -> Option<u32> {
    let clock = Clock::read(from)?;
    if load.applies {
        character.world = clock.world;
        character.seed = clock.seed;
        character.stamp = clock.update;
        character.starts = clock.runs;
        character.time = clock.time;
        character.time_before = clock.time_before;
        character.started = clock.started;
    }
    let is_finite = clock.world.is_finite() && clock.time.is_finite() && clock.time_before.is_finite();
    (is_finite && clock.update > 0).then_some(clock.update)
}

pub(super) fn save_parameters(plan: &Plan, character: &Character, to: &mut SliceSink<'_>) {
    for ((info, value), wait) in plan.parameters.iter().zip(&character.parameters).zip(&character.buffers) {
        value.write(to);
        if info.waits() {
            wait.write(to);
        }
    }
}

pub(super) fn load_parameters(
    plan: &Plan,
    character: &mut Character,
    from: &mut &[u8],
    load: Load,
) -> Option<()> {
    for ((info, value), wait) in
        plan.parameters.iter().zip(&mut character.parameters).zip(&mut character.buffers)
    {
        load.store(value, Value::read(from).filter(|&value| info.kind.accepts(value) && value.is_finite())?);
        load.store(wait, if info.waits() { f64::read(from)? } else { 0.0 });
    }
    load.store(&mut character.has_fleeting, true);
    Some(())
}

fn save_joints(joints: impl Iterator<Item = Transform>, to: &mut SliceSink<'_>) {
    for Transform { translation, rotation, scale } in joints {
        Joint { translation, rotation, scale }.write(to);
    }
}

/// Hands each of so many joints to `set`, in the pass that applies them.
fn load_joints(
    count: usize,
    from: &mut &[u8],
    load: Load,
    mut set: impl FnMut(usize, Transform),
) -> Option<()> {
    for joint in 0..count {
        let Joint { translation, rotation, scale } = Joint::read(from)?;
        if load.applies {
            set(joint, Transform { translation, rotation, scale });
        }
    }
    Some(())
}

fn load_pose(pose: &mut Pose, from: &mut &[u8], load: Load) -> Option<()> {
    load_joints(pose.len(), from, load, |joint, transform| pose.set_joint(joint, transform))
}

pub(super) fn save_frozen_poses(frozen: &FrozenPoses, to: &mut SliceSink<'_>) {
    for (index, &fill) in frozen.fills.iter().enumerate().filter(|&(_, &fill)| fill != Fill::Missing) {
        FrozenPose { index: index as u32, is_due: fill == Fill::Due }.write(to);
        let (joints, mask) = frozen.get(index);
        save_joints(joints, to);
        mask.is_some().write(to);
        mask.unwrap_or_default().iter().for_each(|weight| weight.write(to));
    }
}

pub(super) fn load_frozen_poses(
    frozen: &mut FrozenPoses,
    joints: usize,
    from: &mut &[u8],
    load: Load,
) -> Option<()> {
    if load.applies {
        frozen.fills.fill(Fill::Missing);
    }
    while !from.is_empty() {
        let FrozenPose { index, is_due } = FrozenPose::read(from)?;
        let at = Some(index as usize).filter(|&at| at < frozen.fills.len())?;
        if load.applies {
            frozen.set_fill(index, if is_due { Fill::Due } else { Fill::Done });
            frozen.clear(at);
        }
        load_joints(joints, from, load, |joint, transform| frozen.set_joint(at, joint, transform))?;
        if bool::read(from)? {
            let mut weights = from.split_off(..joints * size_of::<f32>())?;
            if load.applies {
                frozen.add_mask(at).fill_with(|| f32::read(&mut weights).unwrap_or_default());
            }
        }
    }
    Some(())
}

pub(super) fn save_curves(curves: &CurveValues, to: &mut SliceSink<'_>) {
    for (index, curve) in curves.iter().enumerate() {
        curve.write(to);
        for lane in curves.frozen.iter().skip(index).step_by(curves.values.len()) {
            lane.write(to);
        }
    }
}

pub(super) fn load_curves(curves: &mut CurveValues, from: &mut &[u8], load: Load) -> Option<()> {
    let count = curves.values.len();
    for index in 0..count {
        let (id, value): (Id, f32) = Plain::read(from)?;
        if id != curves.entries()[index].id || !value.is_finite() {
            return None;
        }
        load.store(&mut curves.values[index], value);
        for lane in curves.frozen.iter_mut().skip(index).step_by(count) {
            load.store(lane, Lane::read(from).filter(Lane::is_finite)?);
        }
    }
    Some(())
}

pub(super) fn save_game_poses(character: &Character, to: &mut SliceSink<'_>) {
    for supplied in &character.supplied {
        (supplied.filled, supplied.motion.to_stored()).write(to);
        save_joints(supplied.pose.iter(), to);
    }
    if let Some(pose) = &character.last_pose {
        save_joints(pose.iter(), to);
    }
}

pub(super) fn load_game_poses(character: &mut Character, from: &mut &[u8], load: Load) -> Option<()> {
    for supplied in &mut character.supplied {
        load.store(&mut supplied.filled, bool::read(from)?);
        load.store(&mut supplied.motion, RootMotion::from_stored(Plain::read(from)?));
        load_pose(&mut supplied.pose, from, load)?;
    }
    character.last_pose.as_mut().map_or(Some(()), |pose| load_pose(pose, from, load))
}

pub(super) fn save_results(character: &Character, frame: &Frame, to: &mut SliceSink<'_>) {
    Results { motion: frame.motion.to_stored(), dt: frame.dt, mobility: frame.mobility }.write(to);
    for events in [&frame.events, &character.holding] {
        (events.len() as u32).write(to);
        events.iter().for_each(|event| event.to_stored().write(to));
    }
    let events = || frame.events.iter().chain(character.holding.iter());
    if events().any(|event| event.value.is_some()) {
        events().for_each(|event| event.value.write(to));
    }
}

pub(super) fn load_results(
    character: &mut Character,
    frame: &mut Frame,
    from: &mut &[u8],
    load: Load,
) -> Option<()> {
    let Results { motion, dt, mobility } = Results::read(from)?;
    let motion = RootMotion::from_stored(motion);
    if !motion.is_finite() || !(0.0..f32::INFINITY).contains(&dt) {
        return None;
    }
    load.store(&mut frame.motion, motion);
    load.store(&mut frame.dt, dt);
    load.store(&mut frame.mobility, mobility);
    let mut count = 0;
    for events in [&mut frame.events, &mut character.holding] {
        count += load.list(events, from, |_, event| Some(Event::from_stored(event)))? as usize;
    }
    if from.is_empty() {
        return Some(());
    }
    let mut events = frame.events.iter_mut().chain(character.holding.iter_mut());
    for _ in 0..count {
        let value = Option::<EventValue>::read(from)?;
        if value.and_then(EventValue::number).is_some_and(|number| !number.is_finite()) {
            return None;
        }
        if load.applies {
            events.next()?.value = value;
        }
    }
    Some(())
}
