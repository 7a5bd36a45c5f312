//! `limber run`.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, DQuat, DVec3, Mat4};
use limber_rapier::RapierPhysics;
use limber_runtime::{Detail, EventKind, Graph, Instance, RootMotion, Scratch, Skeleton};
use serde::Serialize;

use super::input::{self, FileKind};
use super::output::{self, JointPositions};
use super::{Assignment, Error, Schedule};

#[derive(clap::Args)]
pub struct Run {
    /// A graph file or an export
    #[arg(value_name = "GRAPH|EXPORT")]
    file: PathBuf,
    /// The dataset to play [default: default]
    #[arg(long, value_name = "NAME")]
    dataset: Option<String>,
    /// How many frames to play
    #[arg(long, value_name = "N", default_value_t = 60)]
    frames: u64,
    /// The seconds in a frame, as a number or a fraction
    #[arg(long, value_name = "S", default_value = "1/60", allow_negative_numbers = true, value_parser = parse_step)]
    dt: f64,
    /// The seed of the graph's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Set a parameter before a frame's update (frame 0 if not given); vectors and targets are x,y,z
    #[arg(long = "set", value_name = "NAME=VALUE[@FRAME]")]
    assignments: Vec<Assignment>,
    /// Print the world positions of these joints
    #[arg(long, value_name = "all|A,B")]
    joints: Option<String>,
    /// How much of the pose to compute
    #[arg(long, value_enum, default_value_t = Lod::Full)]
    lod: Lod,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Lod {
    Full,
    NoPhysics,
    NoIk,
    NoPose,
}

impl From<Lod> for Detail {
    fn from(lod: Lod) -> Self {
        match lod {
            Lod::Full => Self::Full,
            Lod::NoPhysics => Self::NoPhysics,
            Lod::NoIk => Self::NoIk,
            Lod::NoPose => Self::NoPose,
        }
    }
}

fn parse_step(text: &str) -> Result<f64, &'static str> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let step = above.parse::<f64>().ok().zip(below.parse::<f64>().ok()).map(|(above, below)| above / below);
    step.filter(|&step| step >= 0.0 && (step as f32).is_finite())
        .ok_or("give a number of seconds that is not negative, such as 0.02 or 1/30")
}

impl Run {
    pub fn execute(self) -> Result<(), Error> {
        let graph = Arc::new(self.load()?);
        let skeleton = graph.skeleton();
        let schedule = Schedule::new(&self.assignments, &graph, &self.file)?;
        let joints = self.joints.as_deref().map(|list| self.find_joints(list, skeleton)).transpose()?;
        if let Some(late) = schedule.last_frame().filter(|&frame| frame >= self.frames) {
            output::warn(format_args!("the run ends before frame {late} of a --set. Raise --frames."));
        }
        if joints.is_some() && self.lod == Lod::NoPose {
            output::warn("--lod no-pose computes no joints, so none are printed.");
        }

        let mut instance = Instance::with_seed(graph.clone(), self.seed);
        let mut scratch = Scratch::new(skeleton);
        let mut matrices = vec![Mat4::IDENTITY; skeleton.len()];
        let mut place = Place::default();
        let mut physics = RapierPhysics::with_ground();
        for frame in 0..self.frames {
            let refused = |error| Error::in_file(&self.file, format!("frame {frame}: {error}. Lower --dt."));
            schedule.apply(frame, &mut instance)?;
            instance.update(self.dt as f32).map_err(refused)?;
            place.advance(instance.root_motion());
            let world = place.to_affine();
            instance.set_world_transform(world).map_err(refused)?;

            instance.before_physics(&mut scratch, &mut physics, self.lod.into());
            if instance.has_ragdolls() {
                physics.step(self.dt as f32);
            }
            instance.after_physics(&physics);

            // The pose is computed even if it is not printed, since conditions can read its joints.
            let pose = instance.pose(&mut scratch, self.lod.into());
            let joints = pose.zip(joints.as_ref()).map(|(pose, joints)| {
                pose.model_matrices(skeleton, &mut matrices);
                let position = |joint: usize| world.transform_point3(matrices[joint].w_axis.truncate());
                let named = |&joint: &usize| (skeleton.names()[joint].as_str(), position(joint).to_array());
                JointPositions(joints.iter().map(named).collect())
            });
            output::json(&Line::new(frame, self.dt, &instance, world, joints))?;
        }
        Ok(())
    }

    /// A graph file is played through the bytes of its export, so that the two cannot differ.
    fn load(&self) -> Result<Graph, Error> {
        let (file, dataset) = (&self.file, self.dataset.as_deref());
        if FileKind::among(file, &[FileKind::Graph, FileKind::Export])? == FileKind::Graph {
            let project = input::project(file)?;
            let exports = input::compile(file, &project, &[input::dataset(&project, dataset)?])?;
            return Graph::from_bytes(&exports[0]).map_err(|error| Error::in_file(file, error));
        }
        let graph = input::export(file)?;
        match dataset.filter(|&wanted| wanted != graph.dataset()) {
            None => Ok(graph),
            Some(wanted) => Err(Error::in_file(
                file,
                format!(
                    "the export holds the dataset `{}`, not `{wanted}`. Run the graph instead.",
                    graph.dataset()
                ),
            )),
        }
    }

    fn find_joints(&self, list: &str, skeleton: &Skeleton) -> Result<Vec<usize>, Error> {
        if list == "all" {
            return Ok((0..skeleton.len()).collect());
        }
        let mut joints = Vec::new();
        for name in list.split(',') {
            let joint = skeleton.find(name).or_else(|| skeleton.find(name.trim())).ok_or_else(|| {
                let choices = output::choices(skeleton.names().iter().map(String::as_str));
                Error::in_file(&self.file, format!("the skeleton has no joint `{name}`. {choices}"))
            })?;
            if !joints.contains(&joint) {
                joints.push(joint);
            }
        }
        Ok(joints)
    }
}

/// Where root motion has taken the character. Doubles keep a long run from drifting.
#[derive(Default)]
struct Place {
    position: DVec3,
    yaw: f64,
}

impl Place {
    fn advance(&mut self, motion: RootMotion) {
        self.position += DQuat::from_rotation_y(self.yaw) * motion.translation().as_dvec3();
        self.yaw += f64::from(motion.yaw());
    }

    fn to_affine(&self) -> Affine3A {
        Affine3A::from_rotation_translation(
            DQuat::from_rotation_y(self.yaw).as_quat(),
            self.position.as_vec3(),
        )
    }
}

/// What is printed for a frame.
#[derive(Serialize)]
struct Line<'a> {
    frame: u64,
    time: f64,
    states: Vec<String>,
    events: Vec<Event<'a>>,
    root_motion: Motion,
    position: [f32; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    mobility: Option<f32>,
    tasks: usize,
    buffers: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    joints: Option<JointPositions<'a>>,
}

#[derive(Serialize)]
struct Motion {
    translation: [f32; 3],
    rotation: [f32; 4],
}

impl<'a> Line<'a> {
    fn new(
        frame: u64,
        dt: f64,
        instance: &'a Instance,
        world: Affine3A,
        joints: Option<JointPositions<'a>>,
    ) -> Self {
        let motion = instance.root_motion();
        Self {
            frame,
            time: ((frame + 1) as f64 * dt * 1e6).round() / 1e6,
            states: instance.states(),
            events: instance.events().iter().map(|event| Event::new(event, instance)).collect(),
            root_motion: Motion {
                translation: motion.translation().into(),
                rotation: motion.rotation().into(),
            },
            position: world.translation.into(),
            mobility: instance.mobility(),
            tasks: instance.task_count(),
            buffers: instance.buffer_count(),
            joints,
        }
    }
}

/// An event, without the fields that have their usual value.
#[derive(Serialize)]
struct Event<'a> {
    id: &'a str,
    weight: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fraction: Option<f32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    outgoing: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    began: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ended: bool,
}

impl<'a> Event<'a> {
    fn new(event: &limber_runtime::Event, instance: &'a Instance) -> Self {
        let kind = match event.kind {
            EventKind::Ranged => Some("ranged"),
            EventKind::Entry => Some("entry"),
            EventKind::FullyIn => Some("fully_in"),
            EventKind::Exit => Some("exit"),
            EventKind::Timed => Some("timed"),
            EventKind::Tag => Some("tag"),
            _ => None,
        };
        Self {
            id: instance.name_of(event.id).unwrap_or_default(),
            weight: event.weight,
            kind,
            count: (event.count != 1).then_some(event.count),
            fraction: (event.kind == EventKind::Ranged).then_some(event.fraction),
            outgoing: event.outgoing,
            began: event.began,
            ended: event.ended,
        }
    }
}
