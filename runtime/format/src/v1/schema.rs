//! The types of an export of version 1, in the postcard encoding, where an enum's variants count from 0.

#![allow(dead_code, clippy::enum_variant_names, reason = "most fields are read only to find where they end")]

use serde::Deserialize;

pub type Id = u64;
pub type PoseIx = u32;
pub type ValueIx = u32;
pub type StateIx = u32;
pub type SlotIx = u32;
pub type Vec3 = [f32; 3];
pub type Quat = [f32; 4];

#[derive(Deserialize)]
pub struct Joint {
    pub name: String,
    pub parent: Option<u16>,
    pub rest: [f32; 10],
}

#[derive(Deserialize)]
pub struct Keys<'a> {
    pub joints: u16,
    pub duration: f32,
    pub spans: Vec<(f32, f32, f32, u32, u32)>,
    pub base: &'a [u8],
    pub animated: Vec<[bool; 3]>,
    pub units: &'a [u8],
    pub float_keys: bool,
    pub keys: &'a [u8],
}

#[derive(Deserialize)]
pub struct Clip<'a> {
    pub name: String,
    #[serde(borrow)]
    pub keys: Keys<'a>,
    pub root: Vec<(f32, Vec3, f32)>,
    pub looping: bool,
    pub markers: Vec<Marker>,
    pub events: Vec<ClipEvent>,
    pub curves: Vec<Curve>,
}

#[derive(Deserialize)]
pub enum PoseOp {
    Clip(ClipDef),
    Frame(FrameDef),
    Blend(BlendDef),
    Selector(SelectorDef),
    Speed(SpeedDef),
    RootOverride(RootOverrideDef),
    Machine(MachineDef),
    Layers(LayersDef),
    GraphSlot(GraphSlotDef),
    PoseSlot(PoseSlotDef),
    Ik(IkDef),
    Warp(WarpDef),
    Ragdoll(RagdollDef),
    Random(RandomDef),
    Matrix(MatrixDef),
    Driven(DrivenDef),
    Crossfade(CrossfadeDef),
    Emit(EmitDef),
}

#[derive(Deserialize)]
pub struct ValueDef {
    pub key: Id,
    pub kind: ValueType,
    pub owner: Owner,
    pub op: ValueOp,
}

#[derive(Clone, Copy, Deserialize)]
pub enum ValueType {
    Bool,
    Int,
    Float,
    Id,
    Vector,
    Target,
    Mask,
}

#[derive(Deserialize)]
pub enum Owner {
    Graph,
    State(StateIx),
    Machine(StateIx),
}

#[derive(Deserialize)]
pub enum ValueOp {
    Constant(Value),
    Parameter(u32),
    Logic(LogicDef),
    Float(FloatDef),
    Ease(EaseDef),
    Hold(HoldDef),
    Spatial(SpatialDef),
    Mask(MaskDef),
    State(StateValueDef),
    Event(EventDef),
    Clock(ClockDef),
    Crossing(CrossingDef),
    Curve(CurveDef),
}

#[derive(Deserialize)]
pub struct ClipDef {
    pub slot: SlotIx,
    pub speed: f32,
    pub reverse: bool,
    pub looping: Option<bool>,
    pub random_start: bool,
}

#[derive(Deserialize)]
pub struct FrameDef {
    pub slot: SlotIx,
    pub time: ValueIx,
    pub in_seconds: bool,
}

#[derive(Deserialize)]
pub struct DrivenDef {
    pub slot: SlotIx,
    pub time: ValueIx,
    pub since: Option<ValueIx>,
    pub looping: bool,
    pub private: Vec<Id>,
}

#[derive(Deserialize)]
pub struct GraphSlotDef {
    pub slot: u32,
}

#[derive(Deserialize)]
pub struct PoseSlotDef {
    pub slot: u32,
}

#[derive(Deserialize)]
pub struct BlendDef {
    pub value: ValueIx,
    pub inputs: Vec<PoseIx>,
    pub spacing: Spacing,
    pub synced: bool,
}

#[derive(Deserialize)]
pub enum Spacing {
    Thresholds { thresholds: Vec<f32>, period: Option<f32> },
    Velocity { slowest: f32, fastest: f32 },
}

#[derive(Deserialize)]
pub struct CrossfadeDef {
    pub inputs: [PoseIx; 2],
    pub weight: ValueIx,
}

#[derive(Deserialize)]
pub struct LayersDef {
    pub base: PoseIx,
    pub layers: Vec<LayerDef>,
}

#[derive(Deserialize)]
pub struct LayerDef {
    pub key: Id,
    pub source: PoseIx,
    pub mode: LayerMode,
    pub weight: ValueIx,
    pub mask: Option<ValueIx>,
    pub synced: bool,
    pub root_motion: bool,
}

#[derive(Deserialize)]
pub enum LayerMode {
    Override,
    ModelSpace,
    Additive,
}

#[derive(Deserialize)]
pub struct SelectorDef {
    pub options: Vec<(ValueIx, PoseIx)>,
}

#[derive(Deserialize)]
pub struct RandomDef {
    pub options: Vec<(ValueIx, PoseIx)>,
    pub avoid_repeats: bool,
}

#[derive(Deserialize)]
pub struct SpeedDef {
    pub input: PoseIx,
    pub scale: ValueIx,
}

#[derive(Deserialize)]
pub struct RootOverrideDef {
    pub input: PoseIx,
    pub axes: [bool; 3],
    pub direction: Option<ValueIx>,
    pub speed: Option<ValueIx>,
    pub speed_scale: ValueIx,
    pub max_speed: Option<ValueIx>,
    pub turn_scale: ValueIx,
    pub facing: Option<ValueIx>,
    pub max_turn_rate: Option<ValueIx>,
}

#[derive(Deserialize)]
pub struct EmitDef {
    pub input: PoseIx,
    pub when: ValueIx,
    pub id: Id,
    pub private: bool,
}

#[derive(Deserialize)]
pub struct Gate {
    pub input: PoseIx,
    pub weight: ValueIx,
    pub off_during: Option<Id>,
    pub fade: f32,
}

#[derive(Deserialize)]
pub struct WarpDef {
    pub gate: Gate,
    pub event: Id,
    pub aim: WarpAim,
}

#[derive(Deserialize)]
pub enum WarpAim {
    Direction { degrees: ValueIx, target: Option<ValueIx> },
    Landing(Landing),
}

#[derive(Deserialize)]
pub struct Landing {
    pub target: ValueIx,
    pub facing: Facing,
    pub match_height: bool,
    pub at_event_end: bool,
    pub max_shift: f32,
    pub max_turn: f32,
}

#[derive(Deserialize)]
pub enum Facing {
    AsTarget,
    AlongTheWay,
    AsClip,
}

#[derive(Deserialize)]
pub struct RagdollDef {
    pub gate: Gate,
    pub bodies: Vec<Body>,
    pub shape: Id,
    pub strength: ValueIx,
    pub support: ValueIx,
    pub impulse: ValueIx,
    pub impulse_in_world: bool,
    pub push: ValueIx,
    pub pushed_body: u16,
}

#[derive(Deserialize)]
pub struct IkDef {
    pub gate: Gate,
    pub solver: Solver,
}

#[derive(Deserialize)]
pub enum Solver {
    LookAt(LookAtDef),
    TwoBone(TwoBoneDef),
    Offset(OffsetDef),
    Feet(FeetDef),
}

#[derive(Deserialize)]
pub struct LookAtDef {
    pub target: ValueIx,
    pub spine: Vec<(u16, f32)>,
    pub head: u16,
    pub forward: Vec3,
    pub up: Vec3,
    pub eye: Vec3,
    pub sideways: f32,
    pub upwards: f32,
    pub downwards: f32,
    pub near: f32,
}

#[derive(Deserialize)]
pub struct TwoBoneDef {
    pub limb: Limb,
    pub target: ValueIx,
    pub offset: ValueIx,
    pub pole: Option<ValueIx>,
    pub rotation: EndRotation,
}

#[derive(Deserialize)]
pub enum EndRotation {
    WithLimb,
    AsAnimated,
    AsTarget,
}

#[derive(Deserialize)]
pub struct Limb {
    pub joints: [u16; 3],
    pub folds: Vec3,
    pub home: Vec3,
    pub max_bend: f32,
}

#[derive(Deserialize)]
pub struct OffsetDef {
    pub joint: u16,
    pub shift: ValueIx,
    pub degrees: ValueIx,
    pub own_axes: bool,
    pub with_children: bool,
}

#[derive(Deserialize)]
pub struct FeetDef {
    pub hips: u16,
    pub feet: Vec<FootDef>,
    pub in_world: bool,
    pub max_step: f32,
    pub max_tilt: f32,
    pub smoothing: f32,
}

#[derive(Deserialize)]
pub struct FootDef {
    pub leg: Limb,
    pub height: ValueIx,
    pub normal: ValueIx,
    pub ankle: f32,
}

#[derive(Deserialize)]
pub struct MachineDef {
    pub first_state: StateIx,
    pub state_count: u32,
    pub entry: StateIx,
    pub entry_overrides: Vec<(ValueIx, StateIx)>,
    pub globals: Vec<TransitionDef>,
}

#[derive(Deserialize)]
pub struct StateDef {
    pub key: Id,
    pub name: String,
    pub pose: Option<PoseIx>,
    pub off: bool,
    pub layer_weight: Option<ValueIx>,
    pub mask: Option<ValueIx>,
    pub events: Vec<(Id, StateMoment)>,
    pub transitions: Vec<TransitionDef>,
    pub replaces: Vec<StateIx>,
}

#[derive(Deserialize)]
pub enum StateMoment {
    Tag,
    Entry,
    FullyIn,
    Exit,
    ElapsedBelow(f32),
    ElapsedAbove(f32),
    RemainingBelow(f32),
    RemainingAbove(f32),
}

#[derive(Deserialize)]
pub struct TransitionDef {
    pub key: Id,
    pub target: StateIx,
    pub condition: ValueIx,
    pub length: ValueIx,
    pub cut_to_source: bool,
    pub window: Option<[f32; 2]>,
    pub easing: Easing,
    pub start: StartAt,
    pub sync_offset: i16,
    pub synced: bool,
    pub root_motion: RootMotionFrom,
    pub forced: bool,
    pub restart: bool,
    pub triggers: Vec<u32>,
}

#[derive(Deserialize)]
pub enum Easing {
    Linear,
    Smooth,
    In,
    Out,
}

#[derive(Deserialize)]
pub enum StartAt {
    Beginning,
    Fraction,
    SyncIndex { keep_fraction: bool },
    SyncId { keep_fraction: bool },
}

#[derive(Deserialize)]
pub enum RootMotionFrom {
    Blend,
    Source,
    Target,
}

#[derive(Deserialize)]
pub struct MatrixDef {
    pub machine: MachineDef,
    pub behaviours: Vec<Behaviour>,
    pub rest: u16,
    pub activation: ValueIx,
    pub min_hold: f32,
    pub blend: f32,
    pub next: ValueIx,
    pub previous: ValueIx,
    pub pressed: ValueIx,
    pub dragged: ValueIx,
    pub landed: ValueIx,
}

#[derive(Deserialize)]
pub struct Behaviour {
    pub enabled: ValueIx,
    pub scale: ValueIx,
    pub mobility: i8,
    pub weights: Vec<f32>,
}

#[derive(Deserialize)]
pub enum LogicDef {
    And(Vec<ValueIx>),
    Or(Vec<ValueIx>),
    Not(ValueIx),
    Compare(ValueIx, Comparison, ValueIx),
    InRange { value: ValueIx, min: ValueIx, max: ValueIx },
    IdIs(ValueIx, Vec<Id>),
    Select { condition: ValueIx, when_true: ValueIx, when_false: ValueIx },
    IdToFloat { id: ValueIx, table: Vec<(Id, f32)>, otherwise: ValueIx },
    GraphSlotFilled(u32),
    PoseSlotFilled(u32),
}

#[derive(Deserialize)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
}

#[derive(Deserialize)]
pub enum FloatDef {
    Math(ValueIx, MathOp, ValueIx),
    Abs(ValueIx),
    Clamp { value: ValueIx, min: ValueIx, max: ValueIx },
    Remap { value: ValueIx, from: [ValueIx; 2], to: [ValueIx; 2], clamp: bool },
    Curve { value: ValueIx, points: Vec<[f32; 2]>, easing: Easing },
    WrapAngle(ValueIx),
}

#[derive(Deserialize)]
pub enum MathOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    DivideUnbounded,
    Round,
    RoundDown,
    RoundUp,
    Remainder,
}

#[derive(Deserialize)]
pub struct EaseDef {
    pub value: ValueIx,
    pub style: EaseStyle,
    pub seconds: ValueIx,
    pub from: Option<ValueIx>,
}

#[derive(Deserialize)]
pub enum EaseStyle {
    Smooth,
    Steady,
}

#[derive(Deserialize)]
pub struct HoldDef {
    pub value: ValueIx,
    pub at_exit: bool,
}

#[derive(Deserialize)]
pub enum ClockDef {
    Now,
    Before,
}

#[derive(Deserialize)]
pub struct CrossingDef {
    pub value: ValueIx,
    pub level: ValueIx,
    pub before: Option<[ValueIx; 2]>,
}

#[derive(Deserialize)]
pub struct CurveDef(pub Id);

#[derive(Deserialize)]
pub enum SpatialDef {
    MakeVector([ValueIx; 3]),
    Component(ValueIx, u8),
    Length(ValueIx),
    VectorAngle { vector: ValueIx, in_world: bool, upwards: bool },
    TargetIsSet(ValueIx),
    TargetDistance(ValueIx),
    TargetAngle { target: ValueIx, upwards: bool },
    TargetPoint { target: ValueIx, in_world: bool },
    OffsetTarget { target: ValueIx, offset: ValueIx },
    PointTarget { point: ValueIx, in_world: bool },
}

#[derive(Deserialize)]
pub enum MaskDef {
    WholeBody,
    Named(u32),
    Blend { a: ValueIx, b: ValueIx, weight: ValueIx },
    Scale { mask: ValueIx, by: ValueIx },
}

#[derive(Deserialize)]
pub struct StateValueDef {
    pub state: StateRef,
    pub query: StateQuery,
}

#[derive(Deserialize)]
pub enum StateRef {
    This(StateIx),
    CurrentOf(PoseIx),
}

#[derive(Deserialize)]
pub enum StateQuery {
    Elapsed,
    Remaining,
    Fraction,
    Finished,
    FullyIn,
    SyncId,
}

#[derive(Deserialize)]
pub struct EventDef {
    pub ids: Vec<Id>,
    pub query: EventQuery,
    pub within: Option<StateRef>,
    pub outgoing: bool,
}

#[derive(Deserialize)]
pub enum EventQuery {
    Any,
    All,
    Fraction,
}

#[derive(Deserialize)]
pub struct PoseDef {
    pub key: Id,
    pub op: PoseOp,
}

#[derive(Deserialize)]
pub enum Value {
    Bool(bool),
    Int(i32),
    Float(f32),
    Id(Id),
    Vector(Vec3),
    Target(Target),
    Mask(u32),
}

#[derive(Deserialize)]
pub enum ParameterKind {
    Bool,
    Trigger,
    Int,
    Float,
    Id,
    Vector,
    Target,
}

#[derive(Deserialize)]
pub struct ParameterInfo {
    pub name: String,
    pub kind: ParameterKind,
    pub default: Value,
    pub buffer: f32,
}

#[derive(Deserialize)]
pub enum Target {
    Unset,
    World(Vec3, Quat),
    Character(Vec3, Quat),
    Joint(u16, Vec3, Quat),
}

#[derive(Deserialize)]
pub struct Body {
    pub joint: u16,
    pub parent: Option<u16>,
    pub ends: [Vec3; 2],
    pub radius: f32,
    pub mass: f32,
    pub kinematic: bool,
    pub strength: f32,
    pub axes: [Quat; 2],
    pub limits: [[f32; 2]; 3],
}

#[derive(Deserialize)]
pub struct Marker {
    pub id: String,
    pub time: f32,
}

#[derive(Deserialize)]
pub struct ClipEvent {
    pub id: Id,
    pub time: f32,
    pub length: f32,
}

#[derive(Deserialize)]
pub struct Curve {
    pub id: Id,
    pub joint: Option<u16>,
    pub keys: Vec<[f32; 2]>,
}
