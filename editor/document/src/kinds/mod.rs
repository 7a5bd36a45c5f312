//! The kinds of item. Each is described and compiled in one place, and registered here.

/// Describes kinds that have nothing to add to their fields but a name.
macro_rules! named {
    ($($kind:ty),*) => {$(
        impl Describe for $kind {
            fn name(&self) -> Option<&str> {
                Some(&self.name)
            }
        }
    )*};
}

mod acceptance;
mod assets;
mod blend;
mod blend_space;
mod clip;
mod clip_curve;
mod compiler;
mod conflict;
mod dataset_blend;
mod driven;
mod events;
mod float;
mod float_spring;
mod floor;
mod footwork;
mod game_slots;
mod ik;
mod layers;
mod logic;
mod machine;
mod masks;
mod matching;
mod matrix;
mod modifiers;
mod one_shot;
mod parameters;
mod preview;
mod ragdoll;
mod ragdoll_bodies;
mod selector;
mod socket;
mod spatial;
mod springs;
mod state_values;
mod subgraph;
mod transition;
mod warps;

use serde::{Deserialize, Serialize};

use crate::reflect::{Access, Category, Field, KindInfo, PinType, Record, reflect_enum, walk};
use crate::{Key, Part};

pub use self::acceptance::*;
pub use self::assets::*;
pub use self::blend::*;
pub use self::blend_space::*;
pub use self::clip::*;
pub use self::clip_curve::*;
pub(crate) use self::compiler::{Compiled, Compiler, Constant, IntoCompiled};
pub use self::conflict::*;
pub use self::dataset_blend::*;
pub use self::driven::*;
pub use self::events::*;
pub use self::float::*;
pub use self::float_spring::*;
pub use self::floor::*;
pub use self::footwork::*;
pub use self::game_slots::*;
pub use self::ik::*;
pub use self::layers::*;
pub use self::logic::*;
pub use self::machine::*;
pub use self::masks::*;
pub use self::matching::*;
pub use self::matrix::*;
pub use self::modifiers::*;
pub use self::one_shot::*;
pub use self::parameters::*;
pub use self::preview::*;
pub use self::ragdoll::*;
pub use self::selector::*;
pub use self::socket::*;
pub use self::spatial::*;
pub use self::springs::*;
pub use self::state_values::*;
pub use self::subgraph::*;
pub use self::transition::*;
pub use self::warps::*;
pub use crate::rig::Bends;

/// What a kind can ask about the other items of its graph.
pub(crate) trait Lookup {
    fn kind(&self, key: &Key) -> Option<&Kind>;
    /// The name that the user has given an item, unless it is empty.
    fn name(&self, key: &Key) -> Option<&str>;
    fn title(&self, key: &Key) -> String;
    /// The type of an item, if it is a parameter.
    fn parameter_type(&self, key: &Key) -> Option<PinType>;
}

/// What a kind does beyond its description.
pub(crate) trait Describe {
    /// The name that the user has given it.
    fn name(&self) -> Option<&str> {
        None
    }

    /// The heading of its node, if that is neither its name nor its kind's.
    fn title(&self, _document: &dyn Lookup) -> Option<String> {
        None
    }

    /// The type of its output, if that depends on its settings.
    fn output(&self, _document: &dyn Lookup) -> Option<PinType> {
        None
    }

    /// The type of its pins that take any type.
    fn any_pin(&self) -> PinType {
        PinType::Float
    }

    /// Its canvases.
    fn parts(&self) -> &'static [Part] {
        &[]
    }

    /// Compiles a node that has an output. `None` is a node with no pose, or one that has reported an error.
    fn compile(&self, _compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        None
    }
}

/// The settings struct of one kind.
pub trait Variant: Into<Kind> + Clone + 'static {
    /// The settings, if `kind` is of this kind.
    fn of(kind: &Kind) -> Option<&Self>;
}

macro_rules! kinds {
    ($($variant:ident($settings:ident),)*) => {
        /// An item's kind, with its settings. Files use the variants' names.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Kind {$(
            #[doc = concat!("See [`", stringify!($settings), "`].")]
            $variant($settings),
        )*}

        impl Kind {
            /// One of each kind, with default settings, in the order of the palette.
            pub fn all() -> Vec<Kind> {
                vec![$(Self::$variant($settings::default()),)*]
            }

            /// The kind's name, category and help.
            pub fn info(&self) -> &'static KindInfo {
                match self {
                    $(Self::$variant(_) => &$settings::INFO,)*
                }
            }

            /// The kind's name in a file.
            pub fn tag(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => stringify!($variant),)*
                }
            }

            /// Takes one field's value from another item of the same kind.
            pub fn copy_field(&mut self, from: &Kind, name: &str) {
                match (self, from) {
                    $((Self::$variant(ours), Self::$variant(theirs)) => ours.copy_field(theirs, name),)*
                    _ => {}
                }
            }

            pub(crate) fn describe(&self) -> &dyn Describe {
                match self {
                    $(Self::$variant(settings) => settings,)*
                }
            }
        }

        reflect_enum!(Kind { $($variant(settings)),* });

        impl Record for Kind {
            fn fields(&mut self) -> Vec<Field<'_>> {
                match self {
                    $(Self::$variant(settings) => settings.fields(),)*
                }
            }
        }

        $(
            impl From<$settings> for Kind {
                fn from(settings: $settings) -> Self {
                    Self::$variant(settings)
                }
            }

            impl Variant for $settings {
                fn of(kind: &Kind) -> Option<&Self> {
                    if let Kind::$variant(settings) = kind { Some(settings) } else { None }
                }
            }
        )*
    };
}

kinds! {
    Clip(Clip),
    RangeBlend(RangeBlend),
    VelocityBlend(VelocityBlend),
    BlendSpace(BlendSpace),
    DatasetBlend(DatasetBlend),
    MotionMatching(MotionMatching),
    StateMachine(StateMachine),
    Pose(Pose),
    DrivenClip(DrivenClip),
    Crossfade(Crossfade),
    Selector(Selector),
    RandomSelector(RandomSelector),
    BehaviourMatrix(BehaviourMatrix),
    SpeedScale(SpeedScale),
    RootMotion(RootMotion),
    Emit(Emit),
    LayerBlend(LayerBlend),
    Layer(Layer),
    OneShot(OneShot),
    Subgraph(Subgraph),
    GraphSlot(GraphSlot),
    PoseSlot(PoseSlot),

    LookAt(LookAt),
    TwoBoneIk(TwoBoneIk),
    JointOffset(JointOffset),
    FootPlacement(FootPlacement),
    Floor(Floor),
    FootLock(FootLock),
    StrideWarp(StrideWarp),
    OrientationWarp(OrientationWarp),
    TargetWarp(TargetWarp),
    PoweredRagdoll(PoweredRagdoll),
    SpringBones(SpringBones),

    State(State),
    Conduit(Conduit),
    Transition(Transition),
    EntryOverride(EntryOverride),

    Parameter(Parameter),
    Number(Number),
    Clock(Clock),
    ClipCurve(ClipCurve),
    Name(IdConstant),
    IsFilled(IsFilled),

    Compare(Compare),
    And(And),
    Or(Or),
    Not(Not),
    InRange(InRange),
    Crossing(Crossing),
    IdIs(IdIs),
    IdToFloat(IdToFloat),
    SelectFloat(SelectFloat),
    Select(Select),

    Add(Add),
    Subtract(Subtract),
    Multiply(Multiply),
    Divide(Divide),
    Min(Min),
    Max(Max),
    Abs(Abs),
    Round(Round),
    Remainder(Remainder),
    Clamp(Clamp),
    Remap(Remap),
    Curve(Curve),
    WrapAngle(WrapAngle),
    Ease(Ease),
    FloatSpring(FloatSpring),
    Hold(Hold),

    MakeVector(MakeVector),
    SplitVector(SplitVector),
    VectorLength(VectorLength),
    VectorAngle(VectorAngle),
    TargetIsSet(TargetIsSet),
    TargetDistance(TargetDistance),
    TargetAngle(TargetAngle),
    TargetPoint(TargetPoint),
    OffsetTarget(OffsetTarget),
    PointTarget(PointTarget),
    JointTarget(JointTarget),

    NamedMask(NamedMask),
    BlendMasks(BlendMasks),
    ScaleMask(ScaleMask),
    SelectMask(SelectMask),

    Finished(Finished),
    TimeInState(TimeInState),
    TimeRemaining(TimeRemaining),
    FractionPlayed(FractionPlayed),
    FullyIn(FullyIn),
    SyncId(SyncId),

    EventPresent(EventPresent),
    EventFraction(EventFraction),

    Float(FloatParameter),
    Bool(BoolParameter),
    Trigger(TriggerParameter),
    Id(IdParameter),
    Request(RequestParameter),
    Int(IntParameter),
    Vector(VectorParameter),
    Target(TargetParameter),
    Virtual(VirtualParameter),

    Graph(Graph),
    Slot(Slot),
    Mask(Mask),
    Ragdoll(Ragdoll),
    Dataset(Dataset),
    Preset(Preset),
    Preview(PreviewSettings),
    Accepted(Acceptance),
    Conflict(Conflict),
    Comment(Comment),
}

impl Kind {
    /// The name that the user has given the item, for kinds that have one.
    pub fn name(&self) -> Option<&str> {
        self.describe().name()
    }

    /// Changes the item's name, if its kind has one.
    pub fn rename(&mut self, name: &str) {
        walk(self, &mut |field, _, access| match access {
            Access::Text(text) if field.name == "name" => name.clone_into(text),
            _ => {}
        });
    }

    /// Changes each path of a file that the item holds.
    pub(crate) fn map_paths(&mut self, map: impl Fn(&str) -> String) {
        walk(self, &mut |field, _, access| match access {
            Access::Text(path) if (field.hint.graph_file || field.hint.model_file) && !path.is_empty() => {
                *path = map(path)
            }
            _ => {}
        });
    }

    /// The item's own canvases.
    pub fn parts(&self) -> &'static [Part] {
        self.describe().parts()
    }

    /// Whether the order of such items in their scope means something.
    pub fn is_ordered(&self) -> bool {
        matches!(self, Self::Conduit(_) | Self::Transition(_) | Self::EntryOverride(_) | Self::Dataset(_))
            || self.info().category == Category::Parameter
    }

    /// Whether it has an output pin, and so counts only when something is wired from it.
    pub fn is_node(&self) -> bool {
        use Category::{Asset, Machine, Note, Parameter};
        !matches!(self.info().category, Machine | Parameter | Asset | Note)
    }

    /// Whether it reads a state's time or events, which a virtual parameter cannot.
    pub(crate) fn needs_state(&self) -> bool {
        matches!(self.info().category, Category::State | Category::Event) || matches!(self, Self::Hold(_))
    }
}
