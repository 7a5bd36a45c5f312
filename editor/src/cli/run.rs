//! `limber run`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Affine3A;
use limber_debug::HeadlessCharacter;
use limber_files::Output;
use limber_runtime::{EventKind, EventValue, Graph, Instance, Skeleton};
use serde::Serialize;

use super::drive::{Drive, Lod};
use super::input::FileKind;
use super::output::JointPositions;
use super::{Error, input, output};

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
    #[command(flatten)]
    drive: Drive,
    /// Print the world positions of these joints
    #[arg(long, value_name = "all|A,B")]
    joints: Option<String>,
    /// Also write the run as a recording, which the editor opens
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl Run {
    pub fn execute(self) -> Result<(), Error> {
        self.record.iter().try_for_each(|path| Output::Recording.check_target(path))?;
        let graph = Arc::new(self.load()?);
        let skeleton = graph.skeleton();
        let joints = self.joints.as_deref().map(|list| self.find_joints(list, skeleton)).transpose()?;
        if joints.is_some() && self.drive.lod == Lod::NoPose {
            output::warn("--lod no-pose computes no joints, so none are printed.");
        }
        let print = |frame, character: &HeadlessCharacter| {
            let named =
                |&joint: &usize| Some((skeleton.names()[joint].as_str(), character.joint(joint)?.to_array()));
            let joints =
                joints.as_ref().and_then(|joints| joints.iter().map(named).collect()).map(JointPositions);
            match output::json(&Line::new(
                frame,
                self.drive.dt,
                &character.instance,
                character.place(),
                joints,
            )) {
                Err(Error::OutputClosed) if self.record.is_some() => Ok(()),
                printed => printed,
            }
        };
        self.drive.warn_of_late_inputs(self.frames);
        let recording =
            self.drive.play((&self.file, graph.clone()), self.frames, self.record.is_some(), print)?;
        self.record.iter().try_for_each(|path| output::write(Output::Recording, path, &recording.to_bytes()))
    }

    /// A graph file is played through the bytes of its export, so that the two cannot differ.
    fn load(&self) -> Result<Graph, Error> {
        let (file, dataset) = (&self.file, self.dataset.as_deref());
        if FileKind::among(file, &[FileKind::Graph, FileKind::Export])? == FileKind::Graph {
            let project = input::project(file)?;
            let export = input::compile(file, &project, &input::dataset(&project, dataset)?)?;
            return Graph::from_bytes(&export).map_err(|error| Error::in_file(file, error));
        }
        let graph = input::export(file)?;
        match dataset.filter(|wanted| wanted.to_lowercase() != graph.dataset().to_lowercase()) {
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
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    curves: BTreeMap<&'a str, f32>,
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
            curves: instance
                .curves()
                .map(|(id, value)| (instance.name_of(id).unwrap_or_default(), value))
                .collect(),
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
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Carried<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Carried<'a> {
    Number(f32),
    Id(&'a str),
    Joint(&'a str),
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
            value: event.value.and_then(|value| match value {
                EventValue::Number(number) => Some(Carried::Number(number)),
                EventValue::Id(id) => Some(Carried::Id(instance.name_of(id).unwrap_or_default())),
                _ => Some(Carried::Joint(instance.graph().skeleton().names().get(value.joint()?)?)),
            }),
        }
    }
}
