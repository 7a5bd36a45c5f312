//! What a node is given, and can ask for, while it is made from its stored settings.

use std::sync::Arc;

use limber_format::Id;
use limber_format::program::{PoseIx, Program, SlotIx};
use limber_format::snapshot::StateOwner;

use super::{Bounds, Budget, Node, Plan, Presence, StateProgress};
use crate::clip::{Clip, MatchIndex, Playback};
use crate::state::{Slot, Slots, State, Stream};
use crate::tasks::{Assets, PoseTask, TaskHandle};

/// A plan in the making. Pose nodes are lowered after their inputs, and value nodes after all of those.
pub(crate) struct Lowering<'a> {
    /// It has been validated.
    pub program: &'a Program,
    pub plan: Plan,
    pub assets: Assets,
    pub match_indices: &'a [Arc<MatchIndex>],
    /// The key of the node being lowered.
    pub key: Id,
    /// Those of the pose node being lowered. They start as those of a node that runs any one of its inputs.
    pub bounds: Bounds,
    owner: (StateOwner, u32),
    earlier: Vec<Bounds>,
    /// For each slot: once and looping, each forwards and in reverse.
    playbacks: Vec<[[Option<Arc<Playback>>; 2]; 2]>,
}

impl<'a> Lowering<'a> {
    pub fn new(
        program: &'a Program,
        mut plan: Plan,
        assets: Assets,
        match_indices: &'a [Arc<MatchIndex>],
    ) -> Self {
        plan.nodes.reserve_exact(program.poses.len());
        plan.keys.reserve_exact(program.poses.len());
        plan.presences.reserve_exact(program.poses.len());
        // Most pose nodes have one part, and most value nodes none.
        plan.layout.reserve(program.states.len() * 2 + program.poses.len());
        // These come first in the block, so that a state's index is enough to find its progress.
        for index in 0..program.states.len() as u32 {
            plan.layout.add(StateOwner::State, index, 1, StateProgress::default());
        }
        plan.states.resize_with(program.states.len(), Default::default);
        let mut lowering = Self {
            program,
            plan,
            playbacks: vec![Default::default(); assets.slots.len()],
            assets,
            match_indices,
            key: Id::NONE,
            bounds: Bounds::default(),
            owner: (StateOwner::Graph, 0),
            earlier: Vec::with_capacity(program.poses.len()),
        };
        lowering.stream();
        lowering
    }

    /// Adds the next pose node, which `lower` makes.
    pub fn add_node(&mut self, lower: impl FnOnce(&mut Self) -> Box<dyn Node>) {
        let index = self.plan.nodes.len();
        let def = &self.program.poses[index];
        self.begin(StateOwner::PoseNode, index as u32, def.key);
        let mut bounds = Bounds::default();
        def.op.each_input(self.program, &mut |input| bounds = bounds.either(self.bounds_of(input)));
        self.bounds = bounds;

        let node = lower(self);
        self.plan.nodes.push(node);
        self.plan.keys.push(def.key);
        self.plan.presences.push(self.bounds.presence);
        self.earlier.push(self.bounds);
    }

    /// Says whose state is asked for from now on.
    pub fn begin(&mut self, owner: StateOwner, index: u32, key: Id) {
        self.owner = (owner, index);
        self.key = key;
    }

    /// The index of the pose node being lowered.
    pub fn index(&self) -> PoseIx {
        PoseIx(self.owner.1)
    }

    /// Gives the node state, which a new character has as `initial`.
    pub fn state<T: State>(&mut self, initial: T) -> Slot<T> {
        self.states(1, initial).at(0)
    }

    /// The same for a list. Its length must not depend on the dataset.
    pub fn states<T: State>(&mut self, count: usize, initial: T) -> Slots<T> {
        let (owner, index) = self.owner;
        self.plan.layout.add(owner, index, count, initial)
    }

    /// Gives the node a random stream, which the character's seed and the node's key start.
    pub fn stream(&mut self) -> Slot<Stream> {
        let stream = self.state(Stream::default());
        self.plan.streams.push((self.key, stream));
        stream
    }

    /// Gives the node a pose to freeze, and returns its index among the character's.
    pub fn frozen_pose(&mut self) -> u32 {
        self.plan.frozen_poses += 1;
        self.plan.frozen_poses as u32 - 1
    }

    /// Gives the node its own task, which it may record once with up to so many goals.
    pub fn task<T: PoseTask>(&mut self, task: T, goals: usize) -> TaskHandle<T::Goal> {
        self.reserve(Budget::task_with_goals::<T::Goal>(goals));
        self.assets.tasks.add(self.index(), task)
    }

    /// Says what the node adds to an update's lists, beyond its inputs.
    pub fn reserve(&mut self, budget: Budget) {
        self.bounds = self.bounds.plus(budget);
    }

    pub fn bounds_of(&self, input: PoseIx) -> Bounds {
        self.earlier[input.at()]
    }

    /// Says that the node samples the clip in a slot and may report its events, and returns that clip.
    pub fn samples(&mut self, slot: SlotIx) -> Option<Arc<Clip>> {
        self.reserve_for_clip(slot);
        self.assets.slots[slot.at()].clone()
    }

    fn reserve_for_clip(&mut self, slot: SlotIx) {
        let clip = &self.assets.slots[slot.at()];
        let presence = if clip.is_some() { Presence::Always } else { Presence::Never };
        let events = clip.as_ref().map_or(0, |clip| clip.events.len());
        self.bounds = Bounds::leaf(presence, Budget::events(events) + Budget::tasks(1));
    }

    /// As [`samples`](Self::samples), for a node that plays it. `looping` replaces the clip's own setting.
    pub fn plays(&mut self, slot: SlotIx, looping: Option<bool>, reverse: bool) -> Option<Arc<Playback>> {
        self.reserve_for_clip(slot);
        let clip = self.assets.slots[slot.at()].as_ref()?;
        let looping = looping.unwrap_or(clip.looping) && clip.length() > 0.0;
        let shared = &mut self.playbacks[slot.at()][usize::from(looping)][usize::from(reverse)];
        Some(shared.get_or_insert_with(|| Arc::new(Playback::new(clip.clone(), looping, reverse))).clone())
    }
}
