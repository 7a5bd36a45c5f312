//! The fixed facts about kinds and their fields.

use limber_runtime::parts::ValueType;

use crate::Part;

/// What a kind of item is called, and what it is for.
#[derive(Clone, Copy, Debug)]
pub struct KindInfo {
    /// The name in the palette.
    pub name: &'static str,
    /// Where it stands in the palette and the manual.
    pub category: Category,
    /// Its picture.
    pub icon: Icon,
    /// The type of its output pin, if it has one that does not depend on its settings.
    pub output: Option<PinType>,
    pub(crate) doc: &'static str,
}

impl KindInfo {
    /// What it does, for a tooltip.
    pub fn help(&self) -> &'static str {
        self.doc.trim()
    }
}

/// The families of kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "`title` says what each is")]
pub enum Category {
    Pose,
    Procedural,
    Machine,
    Input,
    Logic,
    Float,
    Spatial,
    Mask,
    State,
    Event,
    Parameter,
    Asset,
    Note,
}

impl Category {
    /// Whether its nodes lie on pose canvases.
    pub fn gives_poses(self) -> bool {
        matches!(self, Self::Pose | Self::Procedural)
    }

    /// The heading in the palette and the manual.
    pub fn title(self) -> &'static str {
        match self {
            Self::Pose => "Poses",
            Self::Procedural => "IK, warps and ragdolls",
            Self::Machine => "State machines",
            Self::Input => "Inputs",
            Self::Logic => "Logic",
            Self::Float => "Floats",
            Self::Spatial => "Vectors and targets",
            Self::Mask => "Masks",
            Self::State => "State values",
            Self::Event => "Events",
            Self::Parameter => "Parameters",
            Self::Asset => "Slots, masks, ragdolls and datasets",
            Self::Note => "Notes",
        }
    }
}

/// The pictures in `icons/nodes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named after its file")]
pub enum Icon {
    Clip,
    Pose,
    Blend,
    Velocity,
    BlendSpace,
    Matching,
    Selector,
    Speed,
    RootMotion,
    Machine,
    State,
    Off,
    Layers,
    Layer,
    Subgraph,
    GraphSlot,
    PoseSlot,
    Transition,
    Conduit,
    Global,
    Entry,
    Output,
    Parameter,
    Virtual,
    Logic,
    Compare,
    Math,
    Curve,
    Hold,
    Vector,
    Target,
    Mask,
    Time,
    Event,
    Id,
    Dataset,
    Slot,
    Comment,
    LookAt,
    TwoBone,
    Offset,
    Feet,
    FootLock,
    Stride,
    OneShot,
    Turn,
    Warp,
    Ragdoll,
    Spring,
    Dice,
    Matrix,
}

/// What a wire carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "`name` says what each is")]
pub enum PinType {
    Pose,
    Layer,
    Bool,
    Int,
    Float,
    Id,
    Vector,
    Target,
    Mask,
}

impl PinType {
    /// The type in a sentence: "takes a float".
    pub fn name(self) -> &'static str {
        match self {
            Self::Pose => "a pose",
            Self::Layer => "a layer",
            Self::Bool => "a bool",
            Self::Int => "an int",
            Self::Float => "a float",
            Self::Id => "an ID",
            Self::Vector => "a vector",
            Self::Target => "a target",
            Self::Mask => "a mask",
        }
    }

    /// Whether an input of this type can be wired from an output of the other.
    pub fn accepts(self, output: Self) -> bool {
        self == output || (self, output) == (Self::Float, Self::Int)
    }

    /// The runtime's type, for all but poses and layers, which feed one input each.
    pub fn value_type(self) -> Option<ValueType> {
        Some(match self {
            Self::Pose | Self::Layer => return None,
            Self::Bool => ValueType::Bool,
            Self::Int => ValueType::Int,
            Self::Float => ValueType::Float,
            Self::Id => ValueType::Id,
            Self::Vector => ValueType::Vector,
            Self::Target => ValueType::Target,
            Self::Mask => ValueType::Mask,
        })
    }
}

/// What a reference can point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A slot.
    Slot,
    /// A control or virtual parameter.
    Parameter,
    /// A bone mask.
    Mask,
    /// A ragdoll definition.
    Ragdoll,
    /// A dataset.
    Dataset,
    /// A state of the machine that the item is, or lies in.
    State,
    /// A graph slot node or a pose slot node, anywhere in the graph.
    GameSlot,
}

impl Target {
    /// The target in a sentence: "choose a slot".
    pub fn name(self) -> &'static str {
        match self {
            Self::Slot => "slot",
            Self::Parameter => "parameter",
            Self::Mask => "mask",
            Self::Ragdoll => "ragdoll",
            Self::Dataset => "dataset",
            Self::State => "state of this machine",
            Self::GameSlot => "graph slot or pose slot",
        }
    }
}

/// A field's name and help.
#[derive(Clone, Copy, Debug)]
pub struct FieldInfo {
    /// The name in the file.
    pub name: &'static str,
    /// How to show and check it.
    pub hint: Hint,
    pub(crate) doc: &'static str,
}

impl FieldInfo {
    /// What it does, for a tooltip.
    pub fn help(&self) -> &'static str {
        self.doc.trim()
    }

    /// The name for people: `sync_offset` gives "Sync offset".
    pub fn label(&self) -> String {
        let mut label = self.name.replace('_', " ");
        label[..1].make_ascii_uppercase();
        let words = label.split(' ').map(|word| match word {
            "Id" | "id" => "ID",
            "Ids" | "ids" => "IDs",
            word => word,
        });
        words.collect::<Vec<_>>().join(" ")
    }
}

/// The fields that a panel shows or hides together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// What only a clip that loops has.
    Loop,
    /// Whether and how fast a clip carries the character.
    Travel,
    /// Which of a clip's movement is root motion.
    RootMotion,
    /// Whether a clip is additive.
    Additive,
    /// The frame that an additive clip is the difference from.
    ReferenceFrame,
    /// The preview's ground and driver.
    Stage,
    /// The parameters that a driver sets from its motion.
    Motion,
    /// What only the keyboard driver has.
    Keyboard,
    /// The keyboard driver's jump and gravity.
    Jump,
    /// The speed of the keyboard driver and of a behaviour matrix.
    Walking,
    /// The flee driver's characters and threats.
    Herd,
    /// The parameters that the pointer sets.
    Pointer,
}

/// How to show and check a field.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    /// The least and the greatest value of a number.
    pub range: [f32; 2],
    /// Shown after a number.
    pub unit: &'static str,
    /// It must be wired, chosen or filled in.
    pub required: bool,
    /// A setting that is shown on the node, and not only in the inspector.
    pub on_node: bool,
    /// A pin that is wired inside this canvas of the item, at its result node.
    pub inside: Option<Part>,
    /// It means something only for an item that lies in this kind of canvas.
    pub only_in: Option<Part>,
    /// A panel of its own edits it.
    pub hidden: bool,
    /// A list whose pins are on the node, and whose other settings a view of its own edits.
    pub own_view: bool,
    /// Text by which the pins of its row in a list are labelled.
    pub names_row: bool,
    /// Text that is a clip's name.
    pub clip: bool,
    /// Text that is a joint's name.
    pub joint: bool,
    /// Text that is a curve's name.
    pub curve: bool,
    /// Text that is a graph file's path.
    pub graph_file: bool,
    /// Text that is a model file's path.
    pub model_file: bool,
    /// Text of several lines.
    pub lines: bool,
    /// What a row of a list is known by in every version of that list. Of several such fields, the first that
    /// matches counts.
    pub row_id: bool,
    /// Two rows of a list should not have the same value here.
    pub unique: bool,
    /// A list whose order means nothing.
    pub unordered: bool,
    /// It means something only together with the field before it.
    pub with_previous: bool,
    /// The upper end of a range whose lower end is the field before it.
    pub upper_end: bool,
    /// A pin whose wired nodes can be put in words.
    pub condition: bool,
    /// A list that can be set for several items at once.
    pub shared: bool,
    /// Where a panel with sections shows it.
    pub section: Option<Section>,
}

macro_rules! flags {
    ($($flag:ident),*) => {$(
        pub(crate) const fn $flag(self) -> Self {
            Self { $flag: true, ..self }
        }
    )*};
}

impl Hint {
    /// No hint at all.
    pub const NONE: Self = Self {
        range: [f32::MIN, f32::MAX],
        unit: "",
        required: false,
        on_node: false,
        inside: None,
        only_in: None,
        hidden: false,
        own_view: false,
        names_row: false,
        clip: false,
        joint: false,
        curve: false,
        graph_file: false,
        model_file: false,
        lines: false,
        row_id: false,
        unique: false,
        unordered: false,
        with_previous: false,
        upper_end: false,
        condition: false,
        shared: false,
        section: None,
    };

    flags!(required, on_node, hidden, own_view, names_row, clip, joint, curve, graph_file, model_file, lines);
    flags!(row_id, unique, unordered, with_previous, upper_end, condition, shared);

    pub(crate) const fn section(self, section: Section) -> Self {
        Self { section: Some(section), ..self }
    }

    pub(crate) const fn range(self, min: f32, max: f32) -> Self {
        Self { range: [min, max], ..self }
    }

    pub(crate) const fn at_least(self, min: f32) -> Self {
        self.range(min, f32::MAX)
    }

    pub(crate) const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub(crate) const fn seconds(self) -> Self {
        self.at_least(0.0).unit(" s")
    }

    pub(crate) const fn inside(self, part: Part) -> Self {
        Self { inside: Some(part), ..self }
    }

    pub(crate) const fn only_in(self, part: Part) -> Self {
        Self { only_in: Some(part), ..self }
    }
}
