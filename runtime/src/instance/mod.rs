//! The calls that a game makes on an [`Instance`].

mod crowd;
mod curves;
mod far;
mod inputs;
#[cfg(feature = "rayon")]
pub mod parallel;
mod ragdolls;
mod reload;
mod slots;
mod snapshot;
mod states;

use std::sync::Arc;

use limber_format::recording::Detail;
use limber_format::{EventValue, Id};
use limber_pose::Pose;

#[cfg(feature = "record")]
pub(crate) use self::ragdolls::Driven;
use crate::clip::RootMotion;
use crate::error::InputError;
use crate::graph::{Character, Event, Frame, Graph, Instance, Step, event};
use crate::tasks::{Op, Ragdolls, Scratch};

impl Instance {
    /// A character that will start in its first update, with the seed 0.
    pub fn new(graph: Arc<Graph>) -> Self {
        Self::with_seed(graph, 0)
    }

    /// The same, with a seed for the graph's random choices. Give each member of a crowd its own.
    pub fn with_seed(graph: Arc<Graph>, seed: u64) -> Self {
        let character = Character::new(&graph, seed);
        let frame = Frame { spare: character.block.spare(), ..Frame::default() };
        let mut instance = Self { character, frame, ragdolls: Ragdolls::default(), graph };
        instance.reserve();
        instance
    }

    /// The graph being played.
    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// Advances by `dt` seconds, which may be 0. It computes no pose, and does not allocate.
    pub fn update(&mut self, dt: f32) -> Result<(), InputError> {
        if !(0.0..f32::INFINITY).contains(&dt) {
            return Err(InputError::TimeStep);
        }
        self.frame.dt = dt;
        self.frame.mobility = None;
        let dt = f64::from(dt);
        if cfg!(feature = "record") {
            self.frame.entered = Id::NONE;
            self.frame.used.detail = None;
            self.frame.used.simulated = false;
        }
        self.frame.events.clear();
        self.frame.tasks.clear();
        self.character.begin_update(dt, self.character.world);

        let mut run = self.run();
        let moved = run.graph.plan.root.and_then(|root| {
            run.start_once(root);
            run.advance(root, Step { dt, sync: None, weight: 1.0, outgoing: false, starting: false })
        });
        self.frame.motion =
            moved.map(|moved| moved.of).filter(|motion| motion.is_finite()).unwrap_or_default();
        self.record();

        event::publish(&mut self.frame.events, &mut self.character.holding);
        self.character.end_update(&self.graph, dt);
        if self.character.nesting > 0 {
            // A guest that was updated on its own has computed its masks in a frame that is not its host's.
            self.expire_values();
        }
        Ok(())
    }

    /// The seconds that all updates so far add up to, which is what a Clock node gives.
    pub fn time(&self) -> f64 {
        self.character.time
    }

    /// How far the last update moved the character, in its own frame at the start of that update.
    pub fn root_motion(&self) -> RootMotion {
        self.frame.motion
    }

    /// The way that a behaviour matrix asks the game to walk the character: -1 for left, 1 for right, or 0.
    /// `None` if no matrix ran in the last update. Of several, the first that walks counts.
    pub fn mobility(&self) -> Option<f32> {
        self.frame.mobility.map(f32::from)
    }

    /// The events of the last update, those of plugged-in graphs included.
    pub fn events(&self) -> &[Event] {
        &self.frame.events
    }

    /// The text of an ID that this graph, or one plugged into it, uses.
    pub fn name_of(&self, id: Id) -> Option<&str> {
        let from_guests = || self.character.guests().find_map(|guest| guest.name_of(id));
        let former =
            || self.character.former_names.iter().find(|name| name.0 == id).map(|name| name.1.as_str());
        self.graph.name_of(id).or_else(from_guests).or_else(former)
    }

    /// Runs the last update's tasks and returns the pose, or `None` at [`Detail::NoPose`] and between the turns of
    /// [`Detail::Far`].
    ///
    /// Before the first update it is the rest pose. It does not allocate.
    pub fn pose<'s>(&mut self, scratch: &'s mut Scratch, detail: Detail) -> Option<&'s Pose> {
        if !self.gives_pose(detail) {
            return None;
        }
        // A recording then says what was computed, and replays alike at any rate.
        let detail = if detail == Detail::Far { Detail::FewerJoints } else { detail };
        let pose = self.execute(0..self.frame.tasks.order.len(), scratch, detail);
        self.character.remember_pose(pose);
        if cfg!(feature = "record") {
            self.note_use(detail);
        }
        Some(pose)
    }

    /// How many tasks the last update recorded.
    pub fn task_count(&self) -> usize {
        self.frame.tasks.order.len()
    }

    /// How many pose buffers those tasks need at once.
    pub fn buffer_count(&self) -> usize {
        self.frame.tasks.scheduled().map(|task| usize::from(task.buffers)).max().unwrap_or(0)
    }

    #[inline]
    fn note_use(&mut self, detail: Detail) {
        let (used, character) = (&mut self.frame.used, &mut self.character);
        // A recording holds one pose in a frame.
        if used.detail.replace(detail).is_some_and(|first| first != detail || used.world != character.world) {
            character.jump();
        }
        used.world = character.world;
    }

    /// Records the pose's tasks from the nodes' present state, in place of any recorded before.
    fn record(&mut self) {
        self.frame.tasks.clear_pose();
        let mut run = self.run();
        if run.frame.curves.is_used {
            run.update_curves();
        }
        let root = run.graph.plan.root.filter(|_| run.character.started);
        let task = root.and_then(|root| run.record(root)?.of);
        let task = task.unwrap_or_else(|| run.push(Op::Rest, []));
        self.frame.tasks.schedule(task);
    }

    /// Call before a graph goes away: its lasting events are reported once more, and need their names.
    fn keep_event_names(&mut self) {
        let events = self.frame.events.iter().chain(self.character.holding.iter());
        let ids = events.flat_map(|event| [Some(event.id), event.value.and_then(EventValue::id)]).flatten();
        let names = ids.filter_map(|id| Some((id, self.name_of(id)?.to_owned())));
        self.character.former_names = names.collect();
    }

    /// Sizes every list for the worst update. Call it when the graph or its guests have changed.
    fn reserve(&mut self) {
        let budget = self.character.budget(&self.graph);
        // Events held over from before a change are reported as ended beside the new ones.
        let held = (budget.events as usize).max(self.character.holding.len());
        self.character.holding.reserve_total(held);
        self.frame.events.reserve_total(held.saturating_add(budget.events as usize));
        let tasks = &mut self.frame.tasks;
        tasks.all.reserve_again(budget.tasks as usize);
        tasks.order.reserve_again(budget.tasks as usize);
        tasks.goals.reserve_again(budget.goal_bytes as usize);
        tasks.masks.terms.reserve_total(budget.mask_terms as usize);
        self.reserve_for_ragdolls();
        self.fit_curves();
    }

    /// The bytes that this instance keeps for poses, and those that it has only reserved: for its lists of events
    /// and tasks, and for checking a snapshot.
    #[cfg_attr(feature = "unstable-tools", visibility::make(pub), doc(hidden))]
    pub(crate) fn pose_and_list_bytes(&self) -> (usize, usize) {
        fn reserved<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        let (character, tasks) = (&self.character, &self.frame.tasks);
        let poses = character.supplied.len() + usize::from(character.last_pose.is_some());
        let floats = poses * Pose::float_count(self.graph.skeleton().len());
        let pose_bytes = floats * size_of::<f32>() + character.frozen.bytes() + reserved(&character.supplied);
        let events = reserved(&self.frame.events) + reserved(&character.holding);
        let tasks = reserved(&tasks.all)
            + reserved(&tasks.order)
            + reserved(&tasks.goals)
            + reserved(&tasks.masks.terms);
        (pose_bytes, events + tasks + reserved(&self.ragdolls.placements) + character.block.bytes().len())
    }
}
