//! The live preview. It plays the very bytes that export writes, through the runtime.

mod attachment;
mod audition;
mod debugger;
mod driver;
mod footing;
mod guests;
mod herd;
mod past;
mod rehearsal;
mod twin;
mod warp_path;
mod watch;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec3Swizzles};
use limber_document::kinds::{Driver, Kind, PreviewSettings};
use limber_document::{Build, Key, Project, Rehearsal, Scope, Spot};
use limber_import::Model;
use limber_runtime::parts::{Activity, NodeActivity};
use limber_runtime::{Detail, EventKind, Id, Instance, Scratch, Target, Value};

pub use self::attachment::Attachment;
pub use self::audition::Audition;
use self::debugger::Debugger;
pub use self::debugger::{DebugControl, Pause, Source};
pub use self::driver::Touch;
use self::driver::{Hands, Wiring, bearing, tell};
use self::footing::{Footing, Land, Tick};
pub use self::guests::Guest;
use self::guests::Guests;
pub use self::herd::Herd;
pub use self::past::Ghost;
use self::past::Past;
pub use self::rehearsal::{Plan, Trial};
use self::rehearsal::{Rehearsing, loaded};
pub use self::twin::Twin;
use self::warp_path::WarpPath;
use self::watch::Watch;

const FRAME: f32 = 1.0 / 60.0;
const TRAIL_POINTS: usize = 1200;
/// How long an instant event stays on show, in seconds.
const EVENT_GLOW: f32 = 0.7;

/// A request to the preview. None of them changes the document.
pub enum Control {
    Set(Key, Value),
    SetGuest {
        slot: Key,
        parameter: String,
        value: Value,
    },
    /// Plugs a graph slot's preview graph in, or takes it out.
    Plug(Key, bool),
    Dataset(Key),
    /// Shows a second character with this dataset, or none.
    Compare(Option<Key>),
    /// Plays one thing by itself, or the whole graph again.
    Rehearse(Option<Rehearsal>),
    Rate(f32),
    Detail(Detail),
    /// Shows one task's pose in place of the final one.
    ShowTask(Option<usize>),
    /// Pauses the auditioned clip at this time.
    Scrub(f32),
    PlayAudition(bool),
    EndAudition,
    HighlightJoint(usize),
    /// Chooses one of a ragdoll's bodies, by its index.
    SelectBody(Key, usize),
    Touch(Touch),
    Debug(DebugControl),
    MoveThreat {
        index: usize,
        to: Vec2,
        held: bool,
    },
}

/// An event that has been reported lately.
pub struct Heard {
    pub name: String,
    /// From 1 when it is reported down to 0.
    pub glow: f32,
}

pub struct Preview {
    pub dataset: Key,
    pub playing: bool,
    pub rate: f32,
    pub detail: Detail,
    pub shown_task: Option<usize>,
    pub highlighted_joint: Option<usize>,
    /// The graph has errors, and the last good one is playing.
    pub stale: bool,
    pub audition: Option<Audition>,
    pub rehearsing: Option<Rehearsing>,
    pub twin: Option<Twin>,
    /// Changes with the graph, the dataset and the parameters.
    pub revision: u64,
    pub instance: Option<Instance>,
    pub model: Option<Arc<Model>>,
    pub joints: Vec<Mat4>,
    pub world: Affine3A,
    pub trail: Vec<Vec3>,
    /// How fast root motion is carrying the character, smoothed for reading.
    pub speed: f32,
    pub heard: Vec<Heard>,
    pub activity: Activity,
    pub settings: PreviewSettings,
    pub wiring: Wiring,
    pub land: Land,
    pub hands: Hands,
    pub herd: Option<Herd>,
    pub warp_path: WarpPath,
    pub debugger: Debugger,
    pub ghost: Option<Ghost>,
    past: Past,
    footing: Footing,
    selected_body: Option<(Key, usize)>,
    guests: Guests,
    /// What the sliders have been set to. By key, so that a value outlives a rename.
    inputs: HashMap<Key, Value>,
    values: HashMap<Id, Value>,
    watch: Watch,

    scratch: Option<Scratch>,
}

impl Default for Preview {
    fn default() -> Self {
        Self {
            dataset: Key::default_dataset(),
            playing: true,
            rate: 1.0,
            detail: Detail::Full,
            shown_task: None,
            highlighted_joint: None,
            stale: false,
            audition: None,
            instance: None,
            rehearsing: None,
            twin: None,
            revision: 0,
            model: None,
            joints: Vec::new(),
            world: Affine3A::IDENTITY,
            trail: Vec::new(),
            speed: 0.0,
            heard: Vec::new(),
            activity: Activity::default(),
            settings: PreviewSettings::default(),
            wiring: Wiring::default(),
            land: Land::default(),
            hands: Hands::default(),
            herd: None,
            warp_path: WarpPath::default(),
            debugger: Debugger::default(),
            ghost: None,
            past: Past::default(),
            footing: Footing::default(),
            selected_body: None,
            guests: Guests::default(),
            inputs: HashMap::new(),
            values: HashMap::new(),
            watch: Watch::default(),

            scratch: None,
        }
    }
}

impl Preview {
    /// Changes to the latest build and carries on. If it has errors, the last good one plays on.
    pub fn load(&mut self, project: &Project, build: &Build) {
        self.leave_past();
        let document = project.document();
        if document.item(&self.dataset).is_none() {
            self.dataset = Key::default_dataset();
        }
        let model = project.assets().ok().map(|assets| assets.model());
        if model.map(Arc::as_ptr) != self.model.as_ref().map(Arc::as_ptr) {
            self.scratch = model.map(|model| Scratch::new(&model.skeleton));
            self.joints = vec![Mat4::IDENTITY; model.map_or(0, |model| model.skeleton.len())];
            self.instance.take_if(|instance| {
                model.is_none_or(|model| model.skeleton.names() != instance.graph().skeleton().names())
            });
            self.model = model.cloned();
        }
        self.audition = self.audition.take().and_then(|audition| audition.reloaded(project));

        self.revision += 1;
        self.twin.take_if(|twin| document.item(&twin.dataset).is_none());
        self.watch = Watch::default();
        let whole = build.loaded(&self.dataset);
        let part = self
            .rehearsing
            .as_ref()
            .and_then(|rehearsing| loaded(build.rehearse(&self.dataset, &rehearsing.what)));

        self.rehearsing.take_if(|_| whole.is_some() && part.is_none());
        let graph = part.or(whole);
        self.stale = graph.is_none();
        match (graph, &mut self.instance) {
            (None, _) => return,
            (Some(graph), Some(instance)) => {
                instance.set_dataset(graph.clone()).unwrap_or_else(|_| instance.reload(graph))
            }
            (Some(graph), None) => {
                self.instance = Some(Instance::new(graph));
                self.debugger.restart();
            }
        }
        self.instance.iter().for_each(|instance| self.debugger.set_graph(instance.graph().clone()));
        if self.debugger.game().is_some_and(|game| game.pushes_edits) {
            self.push(project, build).ok();
        }
        self.connect(project);
        self.set_scene(project);
        if !self.playing && self.activity.nodes.is_empty() {
            self.update(0.0);
        }
        self.pair(build);
    }

    /// The datasets that are playing.
    pub fn datasets(&self) -> impl Iterator<Item = &Key> {
        [&self.dataset].into_iter().chain(self.twin.as_ref().map(|twin| &twin.dataset))
    }

    /// Follows the graph's preview settings.
    fn set_scene(&mut self, project: &Project) {
        let (document, Some(instance)) = (project.document(), &self.instance) else { return };
        self.settings = document.preview_settings();
        self.wiring = Wiring::new(document, &self.settings);
        self.land = Land::new(document, instance.graph().skeleton(), self.settings.ground);
        self.herd = (self.settings.driver == Driver::Flee).then(|| self.herd.take().unwrap_or_default());
        self.herd
            .iter_mut()
            .for_each(|herd| herd.arrange(&self.settings, instance, self.world.translation.xz()));
    }

    /// The body of this ragdoll that is chosen.
    pub fn body_of(&self, ragdoll: &Key) -> Option<usize> {
        self.selected_body.as_ref().filter(|chosen| chosen.0 == *ragdoll).map(|chosen| chosen.1)
    }

    fn give_inputs(&self, project: &Project, instance: &mut Instance) {
        for (key, item) in project.document().children(&Scope::Parameters) {
            if let Some(info) = item
                .kind
                .control_parameter()
                .filter(|info| info.kind != limber_runtime::ParameterKind::Trigger)
            {
                let at_first = match &item.kind {
                    Kind::Target(target) if let Some(at) = target.preview => Value::Target(Target::at(at)),
                    _ => info.default,
                };
                instance.set_value(&info.name, self.inputs.get(key).copied().unwrap_or(at_first)).ok();
            }
        }
    }

    /// Gives the instance its parameters' values, and its guests.
    fn connect(&mut self, project: &Project) {
        let Some(mut instance) = self.instance.take() else { return };
        self.give_inputs(project, &mut instance);
        self.guests.connect(project, &mut instance);
        self.instance = Some(instance);
    }

    /// Starts the graph afresh where the character stands.
    fn start_again(&mut self, project: &Project) {
        self.instance = self.instance.take().map(|old| Instance::new(old.graph().clone()));
        self.debugger.restart();
        self.connect(project);
        if let Some(twin) = &mut self.twin {
            let graph = twin.instance.take().map(|old| old.graph().clone());
            twin.instance = self
                .instance
                .clone()
                .zip(graph)
                .and_then(|(mut new, graph)| new.set_dataset(graph).is_ok().then_some(new));
        }
        self.update(0.0);
    }

    pub fn restart(&mut self, project: &Project) {
        self.leave_past();
        if matches!(self.debugger.source, Source::File(_)) {
            return self.debugger.seek(0);
        }
        (self.world, self.speed, self.audition) = (Affine3A::IDENTITY, 0.0, None);
        self.trail.clear();
        (self.footing, self.hands, self.warp_path, self.herd) = Default::default();
        self.twin.iter_mut().for_each(|twin| (twin.world, twin.footing) = Default::default());
        self.set_scene(project);
        self.guests.reread();
        self.rehearsing.iter_mut().for_each(Rehearsing::rewind);
        self.start_again(project);
    }

    /// The error says why the preview cannot do that.
    pub fn control(&mut self, project: &Project, build: &Build, control: Control) -> Result<(), String> {
        self.leave_past();
        if !self.debugger.is_live() && self.control_elsewhere(project, &control)? {
            return Ok(());
        }
        match control {
            Control::Set(key, value) => {
                let Some(info) = project.document().item(&key).and_then(|item| item.kind.control_parameter())
                else {
                    return Ok(());
                };
                for instance in
                    self.instance.iter_mut().chain(self.twin.iter_mut().flat_map(|twin| &mut twin.instance))
                {
                    instance.set_value(&info.name, value).ok();
                }
                self.revision += 1;
                if !info.is_request() {
                    self.inputs.insert(key, value);
                }
                self.audition = None;
            }
            Control::SetGuest { slot, parameter, value } => {
                if let Some(instance) = &mut self.instance {
                    self.guests.set(instance, &slot, &parameter, value);
                }
            }
            Control::Plug(slot, plugged) => {
                self.guests.set_plugged(slot, plugged);
                self.connect(project);
            }
            Control::Dataset(dataset) => {
                (self.dataset, self.audition) = (dataset, None);
                self.load(project, build);
            }
            Control::Compare(dataset) => {
                self.twin = dataset.map(|dataset| Twin::new(dataset, self.world));
                self.pair(build);
            }
            Control::Rehearse(what) => self.rehearse(project, build, what)?,
            Control::Rate(rate) => self.rate = rate,
            Control::Detail(detail) => self.detail = detail,
            Control::ShowTask(task) => self.shown_task = task,
            Control::Scrub(time) => self.audition.iter_mut().for_each(|audition| audition.scrub(time)),
            Control::PlayAudition(playing) => {
                self.audition.iter_mut().for_each(|audition| audition.playing = playing)
            }
            Control::EndAudition => self.audition = None,
            Control::SelectBody(ragdoll, index) => self.selected_body = Some((ragdoll, index)),
            Control::Touch(touch) => {
                self.hands.touch(touch, &self.wiring, &mut self.world, &mut self.footing)
            }
            Control::MoveThreat { index, to, held } => {
                if let Some(threat) = self.herd.as_mut().and_then(|herd| herd.threats.get_mut(index)) {
                    (threat.position, threat.held) = (to, held);
                }
            }
            Control::Debug(request) => self.debug(project, build, request)?,
            Control::HighlightJoint(joint) => self.highlighted_joint = Some(joint),
        }
        Ok(())
    }

    pub fn is_moving(&self) -> bool {
        let is_working = self.debugger.is_behind || self.debugger.game().is_some_and(Attachment::is_calling);
        is_working
            || self
                .audition
                .as_ref()
                .map_or(self.playing && self.instance.is_some(), |audition| audition.playing)
    }

    /// Moves on by `dt` seconds of real time, if playing.
    pub fn tick(&mut self, project: &Project, dt: f32) {
        self.leave_past();
        let is_live = self.debugger.is_live();
        if !is_live {
            self.tick_past(dt * self.rate);
        }
        match &mut self.audition {
            Some(audition) => audition.advance(dt * self.rate),
            None if self.playing && is_live => {
                self.repeat(project);
                self.time_rehearsal(dt * self.rate);
                self.update(dt * self.rate);
                let frames = self.debugger.recording().frames();
                self.playing = self.debugger.pause_in(frames.end.saturating_sub(1)..frames.end).is_none();
            }
            None => {}
        }
    }

    pub fn step(&mut self) {
        self.leave_past();
        if self.audition.is_none() && !self.debugger.is_live() && self.step_through_past(true) {
            return;
        }
        match &mut self.audition {
            Some(audition) => audition.scrub(audition.time + FRAME),
            None => {
                self.playing = false;
                self.time_rehearsal(FRAME);
                self.update(FRAME);
            }
        }
    }

    /// Plays a frame of every character. Returns false if the first one had to be put back at the origin.
    fn advance_characters(&mut self, dt: f32) -> bool {
        let (Some(instance), Some(scratch)) = (&mut self.instance, &mut self.scratch) else { return true };
        let tick = &mut Tick { dt, land: &self.land, detail: self.detail, scratch, debugger: None };
        let facing = bearing(self.world.transform_vector3(Vec3::Z));
        let (steer, mut told) = match &mut self.herd {
            Some(herd) => {
                herd.think(self.settings.chase_speed, dt);
                herd.steer(0, self.world, &self.wiring, dt)
            }
            None => (
                self.hands.steer((&self.settings, &self.wiring), instance, facing, &mut self.footing, dt),
                Vec::new(),
            ),
        };
        told.append(&mut self.hands.pending);

        if let Some(Twin { instance: Some(instance), world, joints, footing, .. }) = &mut self.twin {
            tell(instance, &told);
            self.guests.feed(instance, 0.0);
            self.land.feel(instance, *world, joints);
            footing.advance(instance, world, steer, tick);
        }
        tell(instance, &told);
        self.herd.iter_mut().for_each(|herd| herd.advance_others(instance, &self.wiring, tick));
        self.guests.feed(instance, dt);
        self.land.feel(instance, self.world, &self.joints);
        tick.debugger = Some(&mut self.debugger);
        let stayed = self.footing.advance(instance, &mut self.world, steer, tick);
        self.hands.deliver_push(&mut self.footing, &self.wiring);
        stayed
    }

    pub fn update(&mut self, dt: f32) {
        let before = self.world.translation;
        if !self.advance_characters(dt) || self.hands.is_airborne() {
            self.trail.clear();
        }
        let Some(instance) = &self.instance else { return };
        self.warp_path.follow(instance, self.world);
        let moved = match instance.mobility().is_some() || self.herd.is_some() {
            true => before.xz().distance(self.world.translation.xz()),
            false => instance.root_motion().translation().length(),
        };
        if dt > 0.0 {
            self.speed += (moved / dt - self.speed) * (dt * 8.0).min(1.0);
        }
        let here = Vec3::from(self.world.translation);
        if self.trail.last().is_none_or(|last| last.distance(here) > 0.02) {
            self.trail.push(here);
            self.trail.drain(..self.trail.len().saturating_sub(TRAIL_POINTS));
        }

        self.heard.iter_mut().for_each(|heard| heard.glow -= dt / EVENT_GLOW);
        self.heard.retain(|heard| heard.glow > 0.0);
        for event in instance.events().iter().filter(|event| event.kind == EventKind::Instant || !event.ended)
        {
            let name = instance.name_of(event.id).unwrap_or_default();
            match self.heard.iter_mut().find(|heard| heard.name == name) {
                Some(heard) => heard.glow = 1.0,
                None => self.heard.push(Heard { name: name.to_owned(), glow: 1.0 }),
            }
        }
    }

    /// Computes what this frame shows: the pose, what is running, and the values on these canvases.
    pub fn observe<'a>(
        &mut self,
        project: &Project,
        build: &Build,
        canvases: impl Iterator<Item = &'a Scope>,
        inspected: Option<&Spot>,
    ) {
        self.debugger.work(project.document(), build, inspected);
        self.enter_past();
        self.pose();
        let Some(instance) = &self.instance else { return (self.activity, self.values) = Default::default() };
        self.activity = instance.activity();
        for (subgraph, result) in build.subgraphs() {
            let nodes = &mut self.activity.nodes;
            nodes.get(result).copied().map(|running| nodes.insert(*subgraph, running));
        }
        self.values = self.watch.values(project, build, instance, canvases.chain([&Scope::Parameters]));
    }

    fn pose(&mut self) {
        let (Some(model), Some(scratch)) = (&self.model, &mut self.scratch) else { return };
        if let Some(Twin { instance: Some(instance), joints, .. }) = &mut self.twin
            && instance.graph().skeleton().len() == model.skeleton.len()
        {
            instance.pose(scratch, self.detail).inspect(|pose| pose.model_matrices(&model.skeleton, joints));
        }
        let members = self.herd.iter_mut().flat_map(|herd| &mut herd.others);
        for member in
            members.filter(|member| member.instance.graph().skeleton().len() == model.skeleton.len())
        {
            member.joints.resize(model.skeleton.len(), Mat4::IDENTITY);
            member
                .instance
                .pose(scratch, self.detail)
                .inspect(|pose| pose.model_matrices(&model.skeleton, &mut member.joints));
        }
        let pose = match (&mut self.audition, &mut self.instance) {
            (Some(audition), _) => Some(audition.pose()),
            (None, None) => Some(model.skeleton.rest_pose()),
            (None, Some(instance)) => match self.shown_task.filter(|&task| task < instance.task_count()) {
                None => instance.pose(scratch, self.detail),
                Some(task) => {
                    // The whole list still runs, so that cached poses are filled.
                    instance.pose(scratch, Detail::Full);
                    instance.task_pose(task, scratch)
                }
            },
        };
        pose.inspect(|pose| pose.model_matrices(&model.skeleton, &mut self.joints));
    }

    /// How a pose node, a layer or a state is playing, if it is.
    pub fn running(&self, key: &Key) -> Option<NodeActivity> {
        self.activity.nodes.get(&key.id()).copied()
    }

    /// The value of a parameter, or of a value node on an open canvas.
    pub fn value(&self, key: &Key) -> Option<Value> {
        self.values.get(&key.id()).or(self.inputs.get(key)).copied()
    }

    /// A value for people.
    pub fn describe(&self, value: Value) -> String {
        match value {
            Value::Bool(holds) => holds.to_string(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => format!("{number:.2}"),
            Value::Id(id) => {
                self.instance.as_ref().and_then(|instance| instance.name_of(id)).unwrap_or("other").to_owned()
            }
            Value::Vector(vector) => format!("{:.1}, {:.1}, {:.1}", vector.x, vector.y, vector.z),
            Value::Target(limber_runtime::Target::Unset) => "unset".into(),
            Value::Target(_) => "set".into(),
            _ => String::new(),
        }
    }

    pub fn guests(&self) -> impl Iterator<Item = (&Key, &Guest)> {
        self.guests.graphs()
    }
}
