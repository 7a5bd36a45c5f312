//! What an update gives: root motion, events and curves.

use limber_runtime::glam::Mat4;
use limber_runtime::{Event, EventKind, EventValue, Id, RootMotion};

use crate::instance::{LimberInstance, playing};
use crate::math::{LimberMatrix, LimberVec3};
use crate::names::LimberId;
use crate::pointers::{give, read};
use crate::status::{Failure, LimberStatus};

/// A move and a turn, in the character's own frame at the start of the move.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberRootMotion {
    /// In metres.
    pub translation: LimberVec3,
    /// The turn about +Y, in radians. Positive is to the character's left.
    pub yaw: f32,
}

impl From<LimberRootMotion> for RootMotion {
    fn from(motion: LimberRootMotion) -> Self {
        Self::new(motion.translation.into(), motion.yaw)
    }
}

/// How far the last update moved the character.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_root_motion(
    instance: *const LimberInstance,
    out: *mut LimberRootMotion,
) -> LimberStatus {
    call!({
        let motion = playing(instance)?.root_motion();
        give(out, LimberRootMotion { translation: motion.translation().into(), yaw: motion.yaw() })
    })
}

/// Moves and turns a character's world transform by root motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_apply_root_motion(
    motion: LimberRootMotion,
    world: *mut LimberMatrix,
) -> LimberStatus {
    call!({
        let moved = read(world, "world")?.checked()? * RootMotion::from(motion).to_affine();
        if !moved.is_finite() {
            return Err(Failure::invalid("the motion is not finite"));
        }
        give(world, Mat4::from(moved).into())
    })
}

/// The seconds that all updates so far add up to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_time(
    instance: *const LimberInstance,
    out: *mut f64,
) -> LimberStatus {
    call!(give(out, playing(instance)?.time()))
}

/// The way that a behaviour matrix asks the game to walk the character: -1 for left, 1 for right, and otherwise 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_mobility(
    instance: *const LimberInstance,
    out: *mut f32,
) -> LimberStatus {
    call!(give(out, playing(instance)?.mobility().unwrap_or(0.0)))
}

/// One of the `LIMBER_EVENT_` constants. All but an instant event last, and are reported in each update meanwhile.
pub type LimberEventKind = u32;

/// A moment in a clip.
pub const LIMBER_EVENT_INSTANT: LimberEventKind = 0;
/// A stretch of a clip.
pub const LIMBER_EVENT_RANGED: LimberEventKind = 1;
/// A state is blending in.
pub const LIMBER_EVENT_ENTRY: LimberEventKind = 2;
/// A state has blended in.
pub const LIMBER_EVENT_FULLY_IN: LimberEventKind = 3;
/// A state is blending out.
pub const LIMBER_EVENT_EXIT: LimberEventKind = 4;
/// A state's elapsed or remaining time is above or below a value.
pub const LIMBER_EVENT_TIMED: LimberEventKind = 5;
/// A state is current.
pub const LIMBER_EVENT_TAG: LimberEventKind = 6;

/// One of the `LIMBER_EVENT_VALUE_` constants: which field of an event holds what it carries.
pub type LimberEventValueKind = u8;

/// It carries nothing.
pub const LIMBER_EVENT_VALUE_NONE: LimberEventValueKind = 0;
/// It carries `value_number`.
pub const LIMBER_EVENT_VALUE_NUMBER: LimberEventValueKind = 1;
/// It carries `value_id`.
pub const LIMBER_EVENT_VALUE_ID: LimberEventValueKind = 2;
/// It carries `value_joint`.
pub const LIMBER_EVENT_VALUE_JOINT: LimberEventValueKind = 3;

/// Something that a clip or a state reported in an update.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberEvent {
    /// Its name.
    pub id: LimberId,
    /// Where it comes from.
    pub kind: LimberEventKind,
    /// The blend weight of its clip or state. It is 0 once the event has ended.
    pub weight: f32,
    /// How many times an instant event was passed in this update; otherwise 1.
    pub count: u32,
    /// How far through its range a ranged event is, from 0 to 1; otherwise 0.
    pub fraction: f32,
    /// Its state is being left.
    pub outgoing: bool,
    /// The first report of an event that lasts.
    pub began: bool,
    /// The one report after a lasting event has stopped, however it stopped.
    pub ended: bool,
    /// Which of the next three fields holds its value. The others are 0.
    pub value_kind: LimberEventValueKind,
    /// A number, such as the damage of a hit.
    pub value_number: f32,
    /// A name, such as that of a surface.
    pub value_id: LimberId,
    /// The index of a joint, such as the socket of an effect.
    pub value_joint: u32,
    /// Room for the fields of later versions. Do not read it.
    pub reserved: [u8; 4],
}

impl From<&Event> for LimberEvent {
    fn from(&Event { id, kind, weight, count, fraction, outgoing, began, ended, value, .. }: &Event) -> Self {
        let kind = match kind {
            EventKind::Instant => LIMBER_EVENT_INSTANT,
            EventKind::Ranged => LIMBER_EVENT_RANGED,
            EventKind::Entry => LIMBER_EVENT_ENTRY,
            EventKind::FullyIn => LIMBER_EVENT_FULLY_IN,
            EventKind::Exit => LIMBER_EVENT_EXIT,
            EventKind::Timed => LIMBER_EVENT_TIMED,
            EventKind::Tag => LIMBER_EVENT_TAG,
            other => unreachable!("the C API has no constant for the event kind {other:?}"),
        };
        let value_kind = match value {
            None => LIMBER_EVENT_VALUE_NONE,
            Some(EventValue::Number(_)) => LIMBER_EVENT_VALUE_NUMBER,
            Some(EventValue::Id(_)) => LIMBER_EVENT_VALUE_ID,
            Some(EventValue::Joint(_)) => LIMBER_EVENT_VALUE_JOINT,
            Some(other) => unreachable!("the C API has no constant for the value {other:?}"),
        };
        Self {
            id: id.to_bits(),
            kind,
            weight,
            count,
            fraction,
            outgoing,
            began,
            ended,
            value_kind,
            value_number: value.and_then(EventValue::number).unwrap_or(0.0),
            value_id: value.and_then(EventValue::id).map_or(0, Id::to_bits),
            value_joint: value.and_then(EventValue::joint).unwrap_or(0) as u32,
            reserved: [0; _],
        }
    }
}

/// The number of events in the last update, those of guests included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_event_count(
    instance: *const LimberInstance,
    out: *mut usize,
) -> LimberStatus {
    call!(give(out, playing(instance)?.events().len()))
}

/// One of those events.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_event(
    instance: *const LimberInstance,
    index: usize,
    out: *mut LimberEvent,
) -> LimberStatus {
    call!({
        let events = playing(instance)?.events();
        give(out, events.get(index).ok_or_else(|| Failure::beyond(index, events.len(), "event"))?.into())
    })
}

/// A curve's value after the last update, such as a morph target's weight. It is 0 while no clip has the curve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_curve(
    instance: *const LimberInstance,
    id: LimberId,
    out: *mut f32,
) -> LimberStatus {
    call!(give(out, playing(instance)?.curve(Id::from_bits(id))))
}

/// The number of curves that the graph and its guests have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_curve_count(
    instance: *const LimberInstance,
    out: *mut usize,
) -> LimberStatus {
    call!(give(out, playing(instance)?.curves().len()))
}

/// The ID of one of those curves. Their order stays the same until the graph or its guests change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_instance_curve_id(
    instance: *const LimberInstance,
    index: usize,
    out: *mut LimberId,
) -> LimberStatus {
    call!({
        let mut curves = playing(instance)?.curves();
        let count = curves.len();
        give(out, curves.nth(index).ok_or_else(|| Failure::beyond(index, count, "curve"))?.0.to_bits())
    })
}
