//! The node that plays a graph: its properties, and what scripts call.

mod clock;
mod frame;
mod properties;

use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use limber_runtime::{Graph, Id, Instance, Pose, RootMotion, SnapshotError};

use crate::graph::LimberGraph;
use crate::parameters::{self, Parameters};
use crate::rig::Rig;
use crate::{events, math};

#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum CallbackMode {
    Physics,
    #[default]
    Idle,
    Manual,
}

#[derive(GodotConvert, Var, Export, Clone, Copy, Debug, Default)]
#[godot(via = i64)]
pub enum Detail {
    #[default]
    Full,
    NoPhysics,
    NoIk,
    NoPose,
    FewerJoints,
    Far,
}

/// Plays a [LimberGraph] on a model's skeleton and blend shapes.
///
/// Each of the graph's parameters is a property, such as `parameters/speed`. In each frame it updates the graph, moves
/// [member root_motion_target], sends the graph's events as signals, and then writes the pose.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct LimberAnimator {
    /// The export. Assign another dataset or another graph at any time: the character carries on.
    #[export]
    #[var(set = set_graph)]
    pub graph: Option<Gd<LimberGraph>>,
    /// The root of the model's scene. Its space is the character's, which faces +Z.
    #[export(node_path = ("Node3D"))]
    #[init(val = "..".into())]
    model: NodePath,
    /// The node that root motion moves and turns, which should be the model or lie above it. A [CharacterBody3D] slides
    /// and keeps its vertical speed, so do not call `move_and_slide` yourself.
    #[export(node_path = ("Node3D"))]
    root_motion_target: NodePath,
    /// Whether it plays by itself.
    #[export]
    #[init(val = true)]
    active: bool,
    /// When it plays. Choose Physics to move a [CharacterBody3D], and Manual to call [method advance] yourself.
    #[export]
    callback_mode_process: CallbackMode,
    /// Multiplies the passing of time.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    speed_scale: f64,
    /// How much of the pose to compute. States, events and root motion do not depend on it.
    #[export]
    detail: Detail,
    /// The seed of the graph's random choices. Give each member of a crowd its own. Setting it restarts the graph.
    #[export]
    #[var(set = set_random_seed)]
    random_seed: i64,

    instance: Option<Instance>,
    /// The resource's graph as it last was. The instance may have moved on, to one that the editor pushed.
    source: Option<Arc<Graph>>,
    parameters: Parameters,
    /// The values that were set before there was a graph, as happens while a scene loads.
    waiting: Vec<(String, Variant)>,
    lasting: events::Lasting,
    /// It may have been freed, unless the path still leads to it.
    last_model: Option<Gd<Node3D>>,
    rig: Rig,
    /// The last pose, for sockets.
    pose: Pose,
    /// The last warning about the model, which is not repeated.
    misfit: Option<String>,
    /// Its path in the tree without its usual name, for messages and for the editor.
    name: String,
    clock: Option<Gd<clock::LimberClock>>,
    base: Base<Node>,
}

#[godot_api]
impl LimberAnimator {
    /// It plays in each physics step.
    #[constant]
    const CALLBACK_MODE_PHYSICS: i64 = CallbackMode::Physics as i64;
    /// It plays in each frame that is drawn.
    #[constant]
    const CALLBACK_MODE_IDLE: i64 = CallbackMode::Idle as i64;
    /// It plays only in [method advance].
    #[constant]
    const CALLBACK_MODE_MANUAL: i64 = CallbackMode::Manual as i64;
    /// The whole pose.
    #[constant]
    const DETAIL_FULL: i64 = Detail::Full as i64;
    /// The pose without spring bones.
    #[constant]
    const DETAIL_NO_PHYSICS: i64 = Detail::NoPhysics as i64;
    /// The pose without spring bones and IK.
    #[constant]
    const DETAIL_NO_IK: i64 = Detail::NoIk as i64;
    /// No pose, for a character that nobody sees.
    #[constant]
    const DETAIL_NO_POSE: i64 = Detail::NoPose as i64;
    /// The pose without spring bones, IK and the joints that far characters go without.
    #[constant]
    const DETAIL_FEWER_JOINTS: i64 = Detail::FewerJoints as i64;
    /// The same, only so many times a second. Give each member of a crowd its own [member random_seed].
    #[constant]
    const DETAIL_FAR: i64 = Detail::Far as i64;

    /// A moment in a clip has passed, such as a footstep. The value is null, a float, or the [StringName] of an ID or a
    /// joint. The weight is the clip's share of the blend.
    #[signal]
    fn event_fired(name: StringName, value: Variant, weight: f32);

    /// An event that lasts has begun, such as a state's tag or a stretch of a clip. While several states or clips have
    /// it, it begins with the first and ends with the last.
    #[signal]
    fn event_began(name: StringName, value: Variant, weight: f32);

    /// An event that lasts has stopped, however it stopped.
    #[signal]
    fn event_ended(name: StringName, value: Variant);

    /// The bones have been written.
    #[signal]
    fn pose_applied();

    /// Plays one frame of `delta` seconds, which [member speed_scale] does not multiply.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, delta: f64) {
        Self::play(this, delta, 1.0);
    }

    /// Sets a parameter. An ID takes a [StringName]. A target takes a [Vector3] or a [Transform3D] in the world, a
    /// [Node3D] or a [NodePath] to follow, or null.
    #[func]
    fn set_parameter(&mut self, name: StringName, value: Variant) {
        self.write(&name.to_string(), value);
    }

    /// A parameter's present value.
    #[func]
    fn get_parameter(&self, name: StringName) -> Variant {
        let name = &name.to_string();
        if let Some(Err(error)) =
            self.instance.as_ref().map(|instance| parameters::find(instance.graph(), name))
        {
            self.complain(error);
        }
        self.read(name).unwrap_or_default()
    }

    /// Sets a trigger, which clears itself.
    #[func]
    fn fire(&mut self, trigger: StringName) {
        self.set_parameter(trigger, true.to_variant());
    }

    /// Starts the graph again. The parameters keep their values.
    #[func]
    fn restart(&mut self) {
        let Some(old) = &self.instance else { return };
        let mut new = Instance::with_seed(old.graph().clone(), self.random_seed as u64);
        for parameter in old.graph().parameters() {
            if let Some(value) = old.value(&parameter.name) {
                new.set_value(&parameter.name, value).ok();
            }
        }
        self.instance = Some(new);
    }

    /// How far the last frame moved the character, in its own space at the start of that frame.
    #[func]
    fn get_root_motion_position(&self) -> Vector3 {
        math::vector3(self.root_motion().translation())
    }

    /// How far the last frame turned the character.
    #[func]
    fn get_root_motion_rotation(&self) -> Quaternion {
        math::quaternion(self.root_motion().rotation())
    }

    /// The last frame's events, those that go on lasting included. Each has `name`, `value`, `weight`, `count`,
    /// `fraction`, `instant`, `began`, `ended` and `outgoing`.
    #[func]
    fn get_events(&self) -> Array<VarDictionary> {
        let Some(instance) = &self.instance else { return Array::new() };
        instance.events().iter().map(|event| events::dictionary(instance, event)).collect()
    }

    /// Whether the last frame had this event, such as a state's tag, from a state that is not being left.
    #[func]
    fn has_event(&self, name: StringName) -> bool {
        let id = Id::new(&name.to_string());
        self.instance.iter().flat_map(Instance::events).any(|it| it.id == id && !it.ended && !it.outgoing)
    }

    /// The current state of each machine, outermost first, as a path such as `Ground/Move`.
    #[func]
    fn get_states(&self) -> PackedStringArray {
        self.instance.iter().flat_map(Instance::states).map(|path| GString::from(&path)).collect()
    }

    /// Whether [method get_states] has this path.
    #[func]
    fn is_in_state(&self, path: GString) -> bool {
        self.instance.as_ref().is_some_and(|instance| instance.is_in_state(&path.to_string()))
    }

    /// A curve's value. It is 0 while no clip that plays has the curve.
    #[func]
    fn get_curve(&self, name: StringName) -> f32 {
        self.instance.as_ref().map_or(0.0, |instance| instance.curve(Id::new(&name.to_string())))
    }

    /// Where a socket is in the world. A [LimberSocket3D] follows one by itself.
    #[func]
    fn get_socket_transform(&self, name: StringName) -> Transform3D {
        self.socket(&name).inspect_err(|error| self.complain(error)).unwrap_or_default()
    }

    /// The character's whole state, for a saved game or a rollback. Where its nodes stand is not part of it.
    #[func]
    fn save_snapshot(&self) -> PackedByteArray {
        let Some(instance) = &self.instance else { return PackedByteArray::new() };
        let mut bytes = PackedByteArray::new();
        bytes.resize(instance.snapshot_size());
        let length = instance.save(bytes.as_mut_slice()).inspect_err(|error| self.complain(error));
        bytes.resize(length.unwrap_or(0));
        bytes
    }

    /// Goes back to a snapshot of the same export, and shows its pose. On an error nothing changes.
    #[func(gd_self)]
    fn restore_snapshot(mut this: Gd<Self>, snapshot: PackedByteArray) -> Error {
        let Some(reports) = this.bind_mut().restore(snapshot.as_slice()) else {
            return Error::ERR_INVALID_DATA;
        };
        Self::show(this, reports);
        Error::OK
    }

    #[func]
    fn set_graph(&mut self, graph: Option<Gd<LimberGraph>>) {
        self.graph = graph;
        self.follow_resource();
    }

    #[func]
    fn set_random_seed(&mut self, seed: i64) {
        self.random_seed = seed;
        self.restart();
    }
}

const OTHER_EXPORT: &str = "the snapshot is of another export. Set Graph to that one, restore the snapshot, and then set Graph again";
const NO_GRAPH: &str = "it has no graph. Set Graph to a .limber file";

impl LimberAnimator {
    fn complain(&self, error: impl std::fmt::Display) {
        let file = self.graph.as_ref().map(|graph| format!(" ({})", graph.get_path())).unwrap_or_default();
        godot_error!("{}{file}: {error}", if self.name.is_empty() { "LimberAnimator" } else { &self.name });
    }

    /// Returns the signals that this calls for.
    fn restore(&mut self, snapshot: &[u8]) -> Option<Vec<events::Report>> {
        self.follow_resource();
        let outcome = match self.instance.as_mut().map(|instance| instance.restore(snapshot)) {
            Some(Err(SnapshotError::OtherGraph)) => Err(OTHER_EXPORT.into()),
            Some(outcome) => outcome.map_err(|error| error.to_string()),
            None => Err(NO_GRAPH.into()),
        };
        if let Err(error) = outcome {
            self.complain(error);
            return None;
        }
        Some(self.lasting.changes(self.instance.as_ref(), false))
    }

    fn root_motion(&self) -> RootMotion {
        self.instance.as_ref().map(Instance::root_motion).unwrap_or_default()
    }

    fn node_at(&self, path: &NodePath) -> Option<Gd<Node3D>> {
        (!path.is_empty()).then(|| self.base().try_get_node_as(path))?
    }

    /// Starts on the resource's graph, or carries on with it. Another resource and a reload both show as another graph.
    fn follow_resource(&mut self) {
        let graph = self.graph.as_ref().and_then(|resource| resource.bind().loaded().cloned());
        if graph.as_ref().map(Arc::as_ptr) == self.source.as_ref().map(Arc::as_ptr) {
            return;
        }
        self.source.clone_from(&graph);
        match (graph, &mut self.instance) {
            (None, _) => self.drop_instance(),
            (Some(graph), None) => self.instance = Some(Instance::with_seed(graph, self.random_seed as u64)),
            (Some(graph), Some(instance)) => {
                instance.set_dataset(graph.clone()).unwrap_or_else(|_| instance.reload(graph));
            }
        }
        // The last pose may be of another skeleton.
        self.pose = Pose::default();
        for (name, value) in std::mem::take(&mut self.waiting) {
            self.write(&name, value);
        }
        self.base_mut().call_deferred("notify_property_list_changed", &[]);
        self.base_mut().update_configuration_warnings();
    }

    /// In the world.
    pub fn socket(&self, name: &StringName) -> Result<Transform3D, String> {
        let graph = self.instance.as_ref().ok_or(NO_GRAPH)?.graph();
        let (socket, skeleton) =
            (graph.socket(&name.to_string()).map_err(|it| it.to_string())?, graph.skeleton());
        let pose = if self.pose.len() == skeleton.len() { &self.pose } else { skeleton.rest_pose() };
        Ok(self.world() * math::transform_3d(socket.model_transform(pose, skeleton)))
    }

    fn world(&self) -> Transform3D {
        let model = self.node_at(&self.model).filter(|model| model.is_inside_tree());
        model.map(|model| model.get_global_transform()).unwrap_or_default()
    }
}
