//! A state machine's settings.

use serde::{Deserialize, Serialize};

use super::PoseSettings;
use crate::Id;
use crate::program::{Limits, PoseIx, Program, StateIx, ValueIx};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MachineDef {
    pub first_state: StateIx,
    pub state_count: u32,
    pub entry: StateIx,
    pub entry_overrides: Vec<(ValueIx, StateIx)>,
    pub globals: Vec<TransitionDef>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StateDef {
    pub key: Id,
    pub name: String,
    pub pose: Option<PoseIx>,
    /// The state has no pose on purpose, and fades its layer out.
    pub off: bool,
    pub layer_weight: Option<ValueIx>,
    pub mask: Option<ValueIx>,
    pub events: Vec<(Id, StateMoment)>,
    /// What each of those carries, or empty. They are stored in the section `EventValues`.
    #[serde(skip)]
    pub event_values: Vec<Option<crate::EventValue>>,
    /// Those of all its conduits, in order.
    pub transitions: Vec<TransitionDef>,
    /// The targets of its conduits, to which global transitions do not apply from here.
    pub replaces: Vec<StateIx>,
}

/// When a state emits an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StateMoment {
    Tag,
    Entry,
    FullyIn,
    Exit,
    ElapsedBelow(f32),
    ElapsedAbove(f32),
    RemainingBelow(f32),
    RemainingAbove(f32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TransitionDef {
    pub key: Id,
    pub target: StateIx,
    pub condition: ValueIx,
    pub length: ValueIx,
    /// Cut the length to the source's remaining time.
    pub cut_to_source: bool,
    /// The fractions of the source between which it may start.
    pub window: Option<[f32; 2]>,
    pub easing: Easing,
    pub start: StartAt,
    pub sync_offset: i16,
    pub synced: bool,
    pub root_motion: RootMotionFrom,
    pub forced: bool,
    /// A global transition that also leads from its target to itself.
    pub restart: bool,
    /// The buffered triggers and the requests that the condition reads, which starting the transition uses up.
    pub triggers: Vec<u32>,
}

/// How a transition blends. The default is a crossfade of the whole body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlendStyle {
    pub inertial: bool,
    pub early: Option<EarlyJoints>,
}

/// The joints that arrive before the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlyJoints {
    /// An index into [`Program::masks`].
    pub mask: u32,
    /// The share of the blend's length that they take.
    pub share: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Easing {
    #[default]
    Linear,
    Smooth,
    In,
    Out,
}

impl Easing {
    #[inline]
    pub fn apply(self, t: f32) -> f32 {
        match self {
            Self::Linear => t,
            Self::Smooth => t * t * (3.0 - 2.0 * t),
            Self::In => t * t,
            Self::Out => t * (2.0 - t),
        }
    }
}

/// Where a transition's target starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartAt {
    Beginning,
    Fraction,
    SyncIndex { keep_fraction: bool },
    SyncId { keep_fraction: bool },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RootMotionFrom {
    #[default]
    Blend,
    Source,
    Target,
}

impl TransitionDef {
    /// Whether this global transition is checked while `from`, defined by `state`, is current.
    pub fn applies_from(&self, from: StateIx, state: &StateDef) -> bool {
        (self.target != from || self.restart) && !state.replaces.contains(&self.target)
    }
}

impl MachineDef {
    /// The machine's own states, in order.
    pub fn states(&self) -> impl Iterator<Item = StateIx> + use<> {
        (self.first_state.0..self.first_state.0 + self.state_count).map(StateIx)
    }

    /// Whether any transition can freeze a pose.
    pub fn can_freeze(&self, program: &Program) -> bool {
        self.globals.iter().any(|global| global.forced || global.restart)
            || self.states().any(|state| {
                program.states[state.at()].transitions.iter().any(|way| way.forced || way.target == state)
            })
    }
}

impl PoseSettings for MachineDef {
    fn inputs(&self, program: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.states().filter_map(|state| program.states[state.at()].pose).for_each(visit);
    }

    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        let Some(end) = self.first_state.0.checked_add(self.state_count) else { return false };
        let ours = |state: StateIx| (self.first_state.0..end).contains(&state.0);
        let transition = |way: &TransitionDef| {
            ours(way.target)
                && limits.value(way.condition)
                && limits.value(way.length)
                && way.triggers.iter().all(|&trigger| (trigger as usize) < limits.program.parameters.len())
        };
        let state = |state: &StateDef| {
            limits.value(state.layer_weight)
                && limits.value(state.mask)
                && state.transitions.iter().all(transition)
        };
        ours(self.entry)
            && self.entry_overrides.iter().all(|&(condition, state)| limits.value(condition) && ours(state))
            && self.globals.iter().all(transition)
            && limits
                .program
                .states
                .get(self.first_state.at()..end as usize)
                .is_some_and(|states| states.iter().all(state))
    }
}
