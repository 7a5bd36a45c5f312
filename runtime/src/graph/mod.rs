//! A loaded graph, a character that plays it, and what their nodes are written against.
//!
//! The [`Plan`] is the running form of a graph. It is private and never stored, so it is free to change. This module
//! knows no kind of node: it calls each through [`Node`], and `nodes` has the kinds.

mod budget;
mod character;
pub(crate) mod clock;
mod curves;
pub(crate) mod event;
mod lowering;
mod node;
mod parameter;
mod plan;
mod results;
mod run;
mod socket;
mod states;
pub(crate) mod trace;
mod values;

use std::marker::PhantomData;
use std::sync::Arc;

use limber_format::program::Program;
use limber_format::{BlendShapeDef, Id, Identity, ParameterInfo};
use limber_pose::Skeleton;

pub(crate) use self::budget::{Bounds, Budget, Presence};
pub use self::character::Instance;
pub(crate) use self::character::{Character, Frame};
pub use self::event::Event;
pub(crate) use self::lowering::Lowering;
pub(crate) use self::node::{Moved, Node, Previous, Share, Shown, Step};
pub use self::parameter::{Parameter, ParameterValue, Trigger};
pub(crate) use self::plan::{IdMap, Plan};
pub(crate) use self::results::{ResultSlot, finite};
pub(crate) use self::run::{Run, View};
pub use self::socket::Socket;
pub(crate) use self::states::{MachineState, StateProgress, Transition};
pub(crate) use self::values::{Compute, Computed, Hold, HoldState, ValueGroup, ValueNode};
use crate::clip::Clip;
use crate::error::NameError;
use crate::tasks::Assets;

/// A compiled graph with one dataset's clips and the skeleton. It never changes once loaded.
#[derive(Debug)]
pub struct Graph {
    pub(crate) plan: Plan,
    pub(crate) assets: Assets,
    pub(crate) identity: Identity,
    pub(crate) dataset: String,
    pub(crate) clips: Vec<Arc<Clip>>,
    pub(crate) names: IdMap<String>,
    pub(crate) import_scale: f32,
    pub(crate) sockets: Vec<Socket>,
    pub(crate) blend_shapes: Vec<BlendShapeDef>,
    /// How many poses a far character gets in a second.
    pub(crate) far_rate: f32,
    pub(crate) source: Source,
}

/// What a graph was loaded from, for the tools. Playing needs none of it.
#[derive(Debug, Default)]
pub(crate) struct Source {
    pub size: usize,
    /// The export, for recordings to hold. It is empty without the `record` feature.
    pub bytes: Vec<u8>,
    /// It is empty without the `unstable-tools` feature.
    pub program: Program,
}

/// A handle to a place where another graph can be plugged in, from [`Graph::graph_slot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GraphSlot(pub(crate) Id);

/// A handle to a place where the game supplies a pose, from [`Graph::pose_slot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PoseSlot(pub(crate) Id);

impl Graph {
    /// The skeleton that the graph animates.
    pub fn skeleton(&self) -> &Skeleton {
        &self.assets.skeleton
    }

    /// The metres in one unit of the model file, with its import settings applied. Poses have it in their translations,
    /// and a [`Skin`](crate::Skin) applies it to a mesh. It is 1 in an export of Limber 0.1.0, which does not store it.
    pub fn import_scale(&self) -> f32 {
        self.import_scale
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
        &self.plan.parameters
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
        self.plan.parameter_indices.get(&name).copied()
    }

    /// Resolves a graph slot's name to a handle.
    pub fn graph_slot(&self, name: &str) -> Result<GraphSlot, NameError> {
        find(self.plan.graph_slots.iter(), name).map(|_| GraphSlot(Id::new(name)))
    }

    /// Resolves a pose slot's name to a handle.
    pub fn pose_slot(&self, name: &str) -> Result<PoseSlot, NameError> {
        find(self.plan.pose_slots.iter(), name).map(|_| PoseSlot(Id::new(name)))
    }

    /// The sockets of the dataset that was exported.
    pub fn sockets(&self) -> &[Socket] {
        &self.sockets
    }

    /// The socket with exactly this name. Finding one allocates nothing.
    ///
    /// Another dataset can have it elsewhere, so ask the graph that the character plays now.
    pub fn socket(&self, name: &str) -> Result<&Socket, NameError> {
        find(self.sockets.iter().map(|socket| &socket.name), name).map(|index| &self.sockets[index])
    }

    /// The text of an ID that this graph or its clips use.
    pub fn name_of(&self, id: Id) -> Option<&str> {
        self.names.get(&id).map(String::as_str)
    }

    /// Whether poses of the two graphs mean the same: the same joints, in the same hierarchy.
    #[cfg_attr(feature = "unstable-tools", visibility::make(pub), doc(hidden))]
    pub(crate) fn shares_skeleton(&self, other: &Graph) -> bool {
        let (ours, theirs) = (self.skeleton(), other.skeleton());
        ours.names() == theirs.names()
            && (0..ours.len()).all(|joint| ours.parent(joint) == theirs.parent(joint))
    }
}

#[cfg(feature = "unstable-tools")]
#[doc(hidden)]
impl Graph {
    /// The compiled logic.
    pub fn program(&self) -> &Program {
        &self.source.program
    }

    /// Whether both were loaded from the same export, in any version of the format.
    pub fn is_same_export(&self, other: &Graph) -> bool {
        self.identity.export == other.identity.export
    }

    /// The names of the events that its clips, states and nodes can report, some more than once.
    pub fn event_names(&self) -> impl Iterator<Item = &str> {
        let of_clips = self.clips.iter().flat_map(|clip| &clip.events).map(|event| event.id);
        let of_program = self.program().events().filter_map(|(id, is_heard)| is_heard.then_some(id));
        of_clips.chain(of_program).filter_map(|id| self.name_of(id))
    }

    /// The size of the export that it was loaded from.
    pub fn export_size(&self) -> usize {
        self.source.size
    }
}

fn find<'a>(names: impl Iterator<Item = &'a String> + Clone, name: &str) -> Result<usize, NameError> {
    let found = names.clone().position(|known| known == name);
    found.ok_or_else(|| NameError::Unknown { name: name.to_owned(), known: names.cloned().collect() })
}
