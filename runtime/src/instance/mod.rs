//! One character playing a graph.

pub(crate) mod cells;
mod inputs;
mod ragdolls;
pub(crate) mod reload;
mod slots;
mod states;

use std::sync::Arc;

use self::cells::Character;
use self::ragdolls::Ragdolls;
use crate::run::{Frame, Run, Step, View};
use crate::tasks::{self, GuestPath, Op};
use crate::{Detail, Event, Graph, Id, InputError, Pose, RootMotion, Scratch, event};

/// One character's parameters, states and clocks, with the results of its last update.
///
/// Each frame: set the parameters, [`update`](Self::update), apply the
/// [`root_motion`](Self::root_motion), handle the [`events`](Self::events), and, if the character can
/// be seen, ask for its [`pose`](Self::pose).
#[derive(Clone, Debug)]
pub struct Instance {
    pub(crate) graph: Arc<Graph>,
    pub(crate) character: Character,
    pub(crate) frame: Frame,
    ragdolls: Ragdolls,
}

impl Instance {
    /// A character that will start in its first update, with the seed 0.
    pub fn new(graph: Arc<Graph>) -> Self {
        Self::with_seed(graph, 0)
    }

    /// The same, with a seed for the graph's random choices. Give each member of a crowd its own.
    pub fn with_seed(graph: Arc<Graph>, seed: u64) -> Self {
        let character = Character::new(&graph, seed);
        let mut instance = Self { character, frame: Frame::default(), ragdolls: Ragdolls::default(), graph };
        instance.make_room();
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
        (self.frame.dt, self.frame.mobility) = (dt, None);
        let dt = f64::from(dt);
        if cfg!(feature = "record") {
            (self.frame.used.detail, self.frame.used.simulated) = (None, false);
        }
        self.frame.events.clear();
        self.frame.tasks.clear();
        self.character.begin_update(dt, self.character.world);

        let mut run = self.run();
        let moved = run.graph.program.root.and_then(|root| {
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

    /// Runs the last update's tasks and returns the pose, or `None` at [`Detail::NoPose`].
    ///
    /// Before the first update it is the rest pose. It does not allocate.
    pub fn pose<'s>(&mut self, scratch: &'s mut Scratch, detail: Detail) -> Option<&'s Pose> {
        if detail == Detail::NoPose {
            return None;
        }
        let all = 0..self.frame.tasks.order.len();
        let pose =
            tasks::execute(&self.graph, &mut self.character, &mut self.frame.tasks, all, scratch, detail);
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
        // A recording has room for one pose in a frame.
        if used.detail.replace(detail).is_some_and(|first| first != detail || used.world != character.world) {
            character.jump();
        }
        used.world = character.world;
    }

    /// The plugged-in instance that a task belongs to, or this one.
    pub(crate) fn guest_at(&self, path: GuestPath) -> Option<&Self> {
        path.slots().try_fold(self, |host, slot| host.character.guests.get(slot)?.as_deref())
    }

    pub(crate) fn view(&self) -> View<'_> {
        View { graph: &self.graph, character: &self.character }
    }

    pub(crate) fn run(&mut self) -> Run<'_> {
        Run {
            graph: &self.graph,
            character: &mut self.character,
            frame: &mut self.frame,
            path: GuestPath::default(),
        }
    }

    /// Records the pose's tasks from the nodes' present state, in place of any recorded before.
    fn record(&mut self) {
        self.frame.tasks.clear_pose();
        let mut run = self.run();
        if run.frame.curves.is_used {
            run.update_curves();
        }
        let root = run.graph.program.root.filter(|_| run.character.started);
        let task = root.and_then(|root| run.record(root)?.of);
        let task = task.unwrap_or_else(|| run.frame.tasks.push(run.path, Op::Rest, []));
        self.frame.tasks.schedule(task);
    }

    /// Call before a graph goes away: its lasting events are reported once more, and need their names.
    fn keep_event_names(&mut self) {
        let events = self.frame.events.iter().chain(self.character.holding.iter());
        let names = events.filter_map(|event| Some((event.id, self.name_of(event.id)?.to_owned())));
        self.character.former_names = names.collect();
    }

    fn make_room(&mut self) {
        let room = self.character.room(&self.graph);
        // Events held over from before a change are reported as ended beside the new ones.
        let held = room.events.max(self.character.holding.len());
        self.character.holding.make_room(held);
        self.frame.events.make_room(room.events + held);
        self.frame.tasks.all.make_room(self.frame.tasks.all.len().min(room.tasks) + room.tasks);
        self.frame.tasks.order.make_room(self.frame.tasks.order.len().min(room.tasks) + room.tasks);
        self.frame.tasks.masks.terms.make_room(room.mask_terms);
        self.frame.tasks.goals.make_room(self.frame.tasks.goals.len().min(room.goals) + room.goals);
        // New bodies are made before the old ones go.
        let ragdolls = self.ragdolls.0.len() + 2 * self.character.ragdoll_nodes();
        self.ragdolls.0.make_room(ragdolls);
        self.fit_curves();
    }
}
