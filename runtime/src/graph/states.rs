//! The states of machines: their settings, and how far each has come. Value nodes read them too.

use std::ops::{Index, IndexMut};

use limber_format::Id;
use limber_format::program::{
    BlendStyle, Easing, PoseIx, Program, RootMotionFrom, StartAt, StateDef, StateIx, StateMoment,
    TIME_TOLERANCE, TransitionDef, ValueIx,
};

use super::clock::Clock;
use super::{Presence, View};
use crate::state::{Block, Flag, Slot, from_tag, state};

#[derive(Debug, Default)]
pub(crate) struct MachineState {
    pub key: Id,
    pub name: String,
    pub pose: Option<PoseIx>,
    /// The state has no pose on purpose, and fades its layer out.
    pub off: bool,
    /// Whether it has a pose, or is meant to have none.
    pub presence: Presence,
    pub layer_weight: Option<ValueIx>,
    pub mask: Option<ValueIx>,
    pub events: Box<[(Id, StateMoment)]>,
    /// What each of those carries, or empty.
    pub event_values: Box<[Option<limber_format::EventValue>]>,
    /// Those of all its conduits, in order.
    pub transitions: Box<[Transition]>,
    /// The targets of its conduits, to which global transitions do not apply from here.
    pub replaces: Box<[StateIx]>,
}

#[derive(Debug)]
pub(crate) struct Transition {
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
    pub triggers: Box<[u32]>,
    pub style: BlendStyle,
}

impl MachineState {
    pub fn new(def: &StateDef, presence: Presence, program: &Program) -> Self {
        Self {
            key: def.key,
            name: def.name.clone(),
            event_values: def.event_values.as_slice().into(),
            pose: def.pose,
            off: def.off,
            presence,
            layer_weight: def.layer_weight,
            mask: def.mask,
            events: def.events.as_slice().into(),
            transitions: def.transitions.iter().map(|way| Transition::new(way, program)).collect(),
            replaces: def.replaces.as_slice().into(),
        }
    }
}

impl Transition {
    pub fn new(def: &TransitionDef, program: &Program) -> Self {
        Self {
            key: def.key,
            target: def.target,
            condition: def.condition,
            length: def.length,
            cut_to_source: def.cut_to_source,
            window: def.window,
            easing: def.easing,
            start: def.start,
            sync_offset: def.sync_offset,
            synced: def.synced,
            root_motion: def.root_motion,
            forced: def.forced,
            restart: def.restart,
            triggers: def.triggers.as_slice().into(),
            style: program.blend_styles.get(&def.key).copied().unwrap_or_default(),
        }
    }
}

state! {
    pub(crate) struct StateProgress {
        /// Seconds since the state started.
        pub elapsed: f64,
        /// How many seconds the blend is behind `elapsed`, which only a reload that changes its length can cause.
        pub blend_lag: f32,
        /// The lower half of the key of the transition that led here.
        pub via: u32,
        /// The length of the blend, while it lasts, and then 0.
        pub blend_length: f32,
        /// The state's share of the final pose, before its layer weight.
        pub weight: f32,
        /// Where the state's events begin in the frame of the update `stamp`.
        pub events_from: u32,
        pub stamp: u32,
        /// New at each start, so that the events of a restarted state are new events.
        pub run: u32,
        /// The tags of an [`Easing`] and a [`RootMotionFrom`].
        pub easing: u8,
        pub root_motion: u8,
        /// It runs on one clock with the state under it.
        pub synced: Flag,
        /// It has reported its entry, which lasts at least one update.
        pub announced: Flag,
        /// Its nodes are being started, so its clock cannot be read yet.
        pub starting: Flag,
        pub leaving: Flag,
        /// A reload has taken the blend away, so it ends in the next update.
        pub cut_short: Flag,
    }
}

impl Index<StateIx> for Block {
    type Output = StateProgress;

    #[inline(always)]
    fn index(&self, state: StateIx) -> &StateProgress {
        &self[Slot::FIRST.nth(state.at())]
    }
}

impl IndexMut<StateIx> for Block {
    #[inline(always)]
    fn index_mut(&mut self, state: StateIx) -> &mut StateProgress {
        &mut self[Slot::FIRST.nth(state.at())]
    }
}

impl StateProgress {
    /// Returns whether the blend ended in this step.
    pub fn advance(&mut self, dt: f64) -> bool {
        self.elapsed += dt;

        let ends = self.is_blending()
            && (self.cut_short.get() || self.blended() >= f64::from(self.blend_length) - TIME_TOLERANCE);
        if ends {
            self.blend_length = 0.0;
            self.synced = Flag::OFF;
        }
        ends
    }

    pub fn came_by(&self, way: &Transition) -> bool {
        self.via == way.key.to_bits() as u32
    }

    fn blended(&self) -> f64 {
        self.elapsed - f64::from(self.blend_lag)
    }

    pub fn is_blending(&self) -> bool {
        self.blend_length > 0.0
    }

    pub fn blend_progress(&self) -> f32 {
        if self.is_blending() { (self.blended() as f32 / self.blend_length).clamp(0.0, 1.0) } else { 1.0 }
    }

    /// The state's weight over everything under it.
    pub fn blend_weight(&self) -> f32 {
        from_tag::<Easing>(self.easing).apply(self.blend_progress())
    }
}

impl<'a> View<'a> {
    pub fn state_clock(self, state: StateIx) -> Clock<'a> {
        self.clock_of(self.graph.plan.states[state.at()].pose)
    }

    /// Whether a state has a pose, or is meant to have none.
    #[inline]
    pub fn can_show(self, state: StateIx) -> bool {
        let state = &self.graph.plan.states[state.at()];
        match state.presence {
            Presence::Never => false,
            Presence::Always => true,
            Presence::IfFilled => state.pose.is_some_and(|pose| self.has_pose(pose)),
        }
    }
}
