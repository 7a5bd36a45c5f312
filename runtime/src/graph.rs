//! A loaded export, shared by all the characters that play it.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::path::Path;

use crate::clip::{Clip, Playback};
use crate::export::Export;
use crate::program::layout::{Layout, Outlook, Presence, Room};
use crate::program::validate::validate;
use crate::program::{PoseIx, Program, SlotIx};
use crate::sync::SyncTrack;
use crate::{Id, LoadError, NameError, Parameter, ParameterInfo, ParameterValue, Skeleton, curves};

/// A compiled graph with one dataset's clips and the skeleton. It never changes once loaded.
#[derive(Debug)]
pub struct Graph {
    pub(crate) program: Program,
    pub(crate) layout: Layout,
    pub(crate) outlooks: Vec<Outlook>,
    pub(crate) parameter_ids: Vec<Id>,
    /// The same IDs in sorted order, each with its parameter's index.
    sorted_parameters: Vec<(Id, usize)>,
    /// Those that its clips have or its nodes read.
    pub(crate) curves: Vec<curves::Entry>,
    /// Equal for all the datasets of one graph.
    pub(crate) fingerprint: Id,
    /// Equal only for equal exports.
    pub(crate) identity: Id,
    export_size: usize,
    skeleton: Skeleton,
    dataset: String,
    slots: Vec<Option<u32>>,
    clips: Vec<Clip>,
    /// For each clip: once and looping, each forwards and in reverse.
    tracks: Vec<[[SyncTrack; 2]; 2]>,
    names: BTreeMap<Id, String>,
}

/// A handle to a place where another graph can be plugged in, from [`Graph::graph_slot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GraphSlot(pub(crate) Id);

/// A handle to a place where the game supplies a pose, from [`Graph::pose_slot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PoseSlot(pub(crate) Id);

impl Graph {
    /// Loads an export file. The error names the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let loaded = std::fs::read(path).map_err(LoadError::Io).and_then(|bytes| Self::from_bytes(&bytes));
        loaded.map_err(|error| LoadError::File(path.to_owned(), Box::new(error)))
    }

    /// Loads an export from memory. Every index and size is checked here, so no file can cause a panic later.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let (export, [fingerprint, identity]) = Export::with_fingerprints(bytes)?;
        validate(&export)?;
        let Export { program, skeleton, dataset, slots, clips, names } = export;

        let tracks = |clip: &Clip| {
            [false, true].map(|looping| {
                [false, true].map(|reverse| SyncTrack::new(&clip.markers, clip.length(), looping, reverse))
            })
        };
        let parameter_ids: Vec<Id> =
            program.parameters.iter().map(|parameter| Id::new(&parameter.name)).collect();
        let mut sorted_parameters: Vec<(Id, usize)> = parameter_ids.iter().copied().zip(0..).collect();
        sorted_parameters.sort_unstable();
        let mut graph = Self {
            layout: Layout::new(&program),
            outlooks: Vec::with_capacity(program.poses.len()),
            parameter_ids,
            sorted_parameters,
            curves: curves::of_graph(&program, &clips),
            fingerprint,
            identity,
            export_size: bytes.len(),
            tracks: clips.iter().map(tracks).collect(),
            names: names.into_iter().map(|name| (Id::new(&name), name)).collect(),
            program,
            skeleton,
            dataset,
            slots,
            clips,
        };
        for index in 0..graph.program.poses.len() {
            let (node, here) = graph.here(PoseIx(index as u32));
            let outlook = node.outlook(&graph, here);
            graph.outlooks.push(outlook);
        }
        Ok(graph)
    }

    /// The skeleton that the graph animates.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The name of the dataset that was exported.
    pub fn dataset(&self) -> &str {
        &self.dataset
    }

    /// The name and the length in seconds of each clip in the export.
    pub fn clips(&self) -> impl Iterator<Item = (&str, f32)> {
        self.clips.iter().map(|clip| (clip.name.as_str(), clip.keys.duration()))
    }

    /// The graph's inputs, in the editor's order.
    pub fn parameters(&self) -> &[ParameterInfo] {
        &self.program.parameters
    }

    /// Resolves a parameter's name to a typed handle. Do it once, and keep the handle.
    pub fn parameter<T: ParameterValue>(&self, name: &str) -> Result<Parameter<T>, NameError> {
        let index = find(self.parameters().iter().map(|parameter| &parameter.name), name)?;
        match self.parameters()[index].kind {
            kind if kind == T::KIND => {
                Ok(Parameter { index: index as u32, name: Id::new(name), of: PhantomData })
            }
            actual => Err(NameError::WrongType { name: name.to_owned(), actual }),
        }
    }

    /// A parameter's place among [`parameters`](Self::parameters).
    #[cfg_attr(feature = "unstable-tools", visibility::make(pub), doc(hidden))]
    pub(crate) fn parameter_index(&self, name: Id) -> Option<usize> {
        let first = self.sorted_parameters.partition_point(|&(id, _)| id < name);
        self.sorted_parameters.get(first).filter(|&&(id, _)| id == name).map(|&(_, index)| index)
    }

    /// Resolves a graph slot's name to a handle.
    pub fn graph_slot(&self, name: &str) -> Result<GraphSlot, NameError> {
        find(self.program.graph_slots.iter(), name).map(|_| GraphSlot(Id::new(name)))
    }

    /// Resolves a pose slot's name to a handle.
    pub fn pose_slot(&self, name: &str) -> Result<PoseSlot, NameError> {
        find(self.program.pose_slots.iter(), name).map(|_| PoseSlot(Id::new(name)))
    }

    /// The text of an ID that this graph or its clips use.
    pub fn name_of(&self, id: Id) -> Option<&str> {
        self.names.get(&id).map(String::as_str)
    }

    #[cfg(feature = "record")]
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut names: Vec<String> = self.names.values().cloned().collect();
        names.sort();
        let (skeleton, dataset) = (self.skeleton.clone(), self.dataset.clone());
        Export {
            program: &self.program,
            skeleton,
            dataset,
            slots: self.slots.clone(),
            clips: self.clips.clone(),
            names,
        }
        .to_bytes()
    }

    pub(crate) fn clip(&self, slot: SlotIx) -> Option<&Clip> {
        self.slots.get(slot.at())?.map(|clip| &self.clips[clip as usize])
    }

    pub(crate) fn playback(
        &self,
        slot: SlotIx,
        looping: Option<bool>,
        reverse: bool,
    ) -> Option<Playback<'_>> {
        let index = self.slots[slot.at()]? as usize;
        let clip = &self.clips[index];
        let looping = looping.unwrap_or(clip.looping) && clip.length() > 0.0;
        let track = &self.tracks[index][usize::from(looping)][usize::from(reverse)];
        Some(Playback { clip, track, looping, reverse })
    }

    pub(crate) fn slot_presence(&self, slot: SlotIx) -> Presence {
        if self.slots[slot.at()].is_some() { Presence::Always } else { Presence::Never }
    }

    pub(crate) fn outlook(&self, node: PoseIx) -> Outlook {
        self.outlooks[node.at()]
    }

    /// The room that an update needs, not counting plugged-in graphs.
    pub(crate) fn room(&self) -> Room {
        let nodes = self.program.root.map_or(Room::default(), |root| self.outlook(root).running);
        // Each machine around a mask can restart it once in an update, and so compute it again.
        nodes + Room { mask_terms: self.layout.mask_values * (self.layout.depth + 1), ..Room::tasks(1) }
    }

    /// Whether poses of the two graphs mean the same: the same joints, in the same hierarchy.
    #[cfg_attr(feature = "unstable-tools", visibility::make(pub), doc(hidden))]
    pub(crate) fn shares_skeleton(&self, other: &Graph) -> bool {
        let (ours, theirs) = (&self.skeleton, &other.skeleton);
        ours.names() == theirs.names()
            && (0..ours.len()).all(|joint| ours.parent(joint) == theirs.parent(joint))
    }
}

#[cfg(feature = "unstable-tools")]
#[doc(hidden)]
impl Graph {
    /// The compiled logic.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Whether both were loaded from the same bytes.
    pub fn is_same_export(&self, other: &Graph) -> bool {
        self.identity == other.identity
    }

    /// The names of the events that its clips, states and nodes can report, some more than once.
    pub fn event_names(&self) -> impl Iterator<Item = &str> {
        let of_clips = self.clips.iter().flat_map(|clip| &clip.events).map(|event| event.id);
        let of_states = self.program.states.iter().flat_map(|state| &state.events).map(|event| event.0);
        let of_nodes = self.program.poses.iter().filter_map(|pose| match &pose.op {
            crate::nodes::PoseOp::Emit(emit) if !emit.private => Some(emit.id),
            _ => None,
        });
        of_clips.chain(of_states).chain(of_nodes).filter_map(|id| self.name_of(id))
    }

    /// The size of the export that it was loaded from.
    pub fn export_size(&self) -> usize {
        self.export_size
    }
}

fn find<'a>(names: impl Iterator<Item = &'a String> + Clone, name: &str) -> Result<usize, NameError> {
    let found = names.clone().position(|known| known == name);
    found.ok_or_else(|| NameError::Unknown { name: name.to_owned(), known: names.cloned().collect() })
}
