//! Where items lie.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use crate::Key;

/// A list at the top of the graph, or a canvas that belongs to an item.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub enum Scope {
    /// Holds only the item that stands for the graph itself.
    Top,
    /// The control and virtual parameters.
    Parameters,
    /// The slots that datasets fill with clips.
    Slots,
    /// The bone masks.
    Masks,
    /// The ragdoll definitions.
    Ragdolls,
    /// The datasets.
    Datasets,
    /// The named sets of parameter values for the preview.
    Presets,
    /// Holds at most the preview's settings.
    Preview,
    /// The findings of exploring that are meant.
    Accepted,
    /// What a merge has left to decide.
    Conflicts,
    /// One of an item's canvases.
    In(Key, Part),
}

/// Which of an item's canvases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// The pose graph of a state, or of the whole graph.
    Pose,
    /// A state's layer weight and mask.
    Layer,
    /// A machine's states and conduits.
    States,
    /// A machine's entry overrides.
    Entry,
    /// A machine's global transitions.
    Global,
    /// The value graph of a conduit, a selector or a virtual parameter.
    Logic,
    /// The parameters of a subgraph node's file, and the item that stands for its graph. It is never drawn or saved.
    File,
}

impl Part {
    /// The parts that are drawn and saved, in the order of a graph file.
    pub const CANVASES: [Self; 6] =
        [Self::Pose, Self::Layer, Self::States, Self::Entry, Self::Global, Self::Logic];

    fn name(self) -> &'static str {
        match self {
            Self::Pose => "pose",
            Self::Layer => "layer",
            Self::States => "states",
            Self::Entry => "entry",
            Self::Global => "global",
            Self::Logic => "logic",
            Self::File => "file",
        }
    }
}

impl Scope {
    /// The pose graph at the top of the graph.
    pub fn root() -> Self {
        Self::In(Key::root(), Part::Pose)
    }

    /// The item whose canvas this is.
    pub fn owner(&self) -> Option<&Key> {
        if let Self::In(owner, _) = self { Some(owner) } else { None }
    }

    /// Which of its owner's canvases this is.
    pub fn part(&self) -> Option<Part> {
        if let Self::In(_, part) = self { Some(*part) } else { None }
    }
}

impl Key {
    /// One of this item's canvases.
    pub fn scope(&self, part: Part) -> Scope {
        Scope::In(self.clone(), part)
    }

    /// Everything of this item's that can have a position: the boxes of its canvases, and itself.
    pub fn spots(&self) -> impl Iterator<Item = Spot> + use<> {
        Part::CANVASES.map(|part| Spot::Box(self.scope(part))).into_iter().chain([self.clone().into()])
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Top => f.write_str("top"),
            Self::Parameters => f.write_str("parameters"),
            Self::Slots => f.write_str("slots"),
            Self::Masks => f.write_str("masks"),
            Self::Ragdolls => f.write_str("ragdolls"),
            Self::Preview => f.write_str("preview"),
            Self::Datasets => f.write_str("datasets"),
            Self::Presets => f.write_str("presets"),
            Self::Accepted => f.write_str("accepted"),
            Self::Conflicts => f.write_str("conflicts"),
            Self::In(owner, part) => write!(f, "{owner}/{}", part.name()),
        }
    }
}

impl FromStr for Scope {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text.split_once('/').and_then(|(owner, part)| {
            Some(Self::In(
                owner.parse().ok()?,
                Part::CANVASES.into_iter().find(|known| known.name() == part)?,
            ))
        });
        let parts = Part::CANVASES.map(Part::name).join(", ");
        parsed
            .ok_or_else(|| format!("{text:?} is not a canvas. Write an item's key, `/`, and one of {parts}"))
    }
}

impl TryFrom<String> for Scope {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// Something that has a position on a canvas.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub enum Spot {
    /// A node, a state or a comment.
    Item(Key),
    /// The box that stands for a canvas: its result node, or a machine's Entry or Global Transitions box.
    Box(Scope),
}

impl Spot {
    /// The item, if this is one.
    pub fn key(&self) -> Option<&Key> {
        if let Self::Item(key) = self { Some(key) } else { None }
    }
}

impl From<Key> for Spot {
    fn from(key: Key) -> Self {
        Self::Item(key)
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(key) => key.fmt(f),
            Self::Box(scope) => scope.fmt(f),
        }
    }
}

impl TryFrom<String> for Spot {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.contains('/') { text.parse().map(Self::Box) } else { text.parse().map(Self::Item) }
    }
}
