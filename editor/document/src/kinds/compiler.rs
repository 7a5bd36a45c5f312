//! What a kind can ask of the compiler, and what it gives back.

use glam::Vec3;
use limber_import::Model;
use limber_runtime::parts::{
    BlendStyle, FloatDef, Gate, LayerDef, LogicDef, MAX_INPUTS, MaskDef, PoseIx, PoseOp, SlotIx, SpatialDef,
    StateRef, ValueIx, ValueOp, ValueType,
};
use limber_runtime::{Body, Id, Value};

use super::{Arguments, BehaviourMatrix, Clip, Lookup, OffDuring, StateMachine, Variant};
use crate::reflect::{EventValue, Input, PinType, Ref, Wire, pin};
use crate::{Code, Key, Name};

/// The compiler, as the node that it has come to sees it. A method that gives `None` has found no pose or value, or has
/// reported an error.
pub(crate) trait Compiler<'a> {
    /// The item being compiled.
    fn key(&self) -> &Key;
    fn document(&self) -> &'a dyn Lookup;
    /// `None` while the model has not loaded.
    fn model(&self) -> Option<&'a Model>;
    /// The state that state values mean here.
    fn state(&self) -> Option<StateRef>;
    fn error(&mut self, code: Code, message: String);
    fn warn(&mut self, code: Code, message: String);

    fn pose(&mut self, wire: &Wire<pin::Pose>) -> Option<PoseIx>;
    /// A pose whose states can be off, and have layer weights.
    fn layer_source(&mut self, wire: &Wire<pin::Pose>) -> Option<PoseIx>;
    fn layer(&mut self, wire: &Wire<pin::Layer>) -> Option<LayerDef>;
    /// The value of the node that is wired to a pin of this type.
    fn wired(&mut self, source: Option<&Key>, takes: Option<PinType>) -> Option<ValueIx>;
    /// A value that has no node of its own.
    fn unnamed(&mut self, kind: ValueType, op: ValueOp) -> ValueIx;
    /// A condition that is wired inside the item's own logic canvas.
    fn inner_condition(&mut self, condition: &Input<bool>) -> ValueIx;
    /// The same for a virtual parameter's value, which no state of its file resets.
    fn virtual_value(&mut self, wire: &Wire<pin::Any>, takes: PinType) -> Option<ValueIx>;
    /// A value as it would be with the clock of the last update.
    fn rewound(&mut self, value: ValueIx) -> ValueIx;
    /// The parameters among a condition's inputs that are triggers with a buffer time, or requests.
    fn buffered_triggers(&self, condition: ValueIx) -> Vec<u32>;

    fn id(&mut self, name: &Name) -> Id;
    /// The value of a control or virtual parameter.
    fn parameter(&mut self, key: &Key) -> Option<ValueIx>;
    fn slot(&mut self, slot: &Ref<pin::ToSlot>) -> Option<SlotIx>;
    /// The same slot for a node that loops whatever is in it, and so needs its seam closed.
    fn looped_slot(&mut self, slot: &Ref<pin::ToSlot>) -> Option<SlotIx>;
    /// The same slot for motion matching, which centres its clip, and may mirror it.
    fn take_slot(&mut self, slot: &Ref<pin::ToSlot>, is_mirrored: bool) -> Option<SlotIx>;
    fn named_mask(&mut self, mask: &Ref<pin::ToMask>) -> Option<u32>;
    /// The index of a graph slot among the graph slots, or of a pose slot among the pose slots.
    fn game_slot(&mut self, key: &Key) -> Option<u32>;
    fn ragdoll(&mut self, ragdoll: &Ref<pin::ToRagdoll>) -> Option<Vec<Body>>;

    /// Says how the transition that is being compiled blends.
    fn blend_style(&mut self, style: BlendStyle);
    fn machine(&mut self, machine: &StateMachine) -> Option<Compiled>;
    fn matrix(&mut self, matrix: &BehaviourMatrix) -> Option<Compiled>;
    fn subgraph(&mut self, inputs: &Arguments) -> Option<PoseIx>;
}

impl dyn Compiler<'_> + '_ {
    pub fn input<T: Constant>(&mut self, input: &Input<T>) -> ValueIx {
        self.wired(input.source.as_ref(), T::TYPE).unwrap_or_else(|| {
            let (kind, value) = input.constant.value();
            self.unnamed(kind, ValueOp::Constant(value))
        })
    }

    pub fn wire<T: pin::Takes>(&mut self, wire: &Wire<T>) -> Option<ValueIx> {
        self.wired(wire.get(), T::TYPE)
    }

    pub fn any(&mut self, wire: &Wire<pin::Any>, takes: PinType) -> Option<ValueIx> {
        self.wired(wire.get(), Some(takes))
    }

    /// A mask input, which is the whole body without a wire.
    pub fn mask(&mut self, wire: &Wire<pin::Mask>) -> ValueIx {
        self.wire(wire).unwrap_or_else(|| self.unnamed(ValueType::Mask, ValueOp::Mask(MaskDef::WholeBody)))
    }

    pub fn required_state(&mut self) -> Option<StateRef> {
        if self.state().is_none() {
            self.error(
                Code::Misplaced,
                "This node reads a state, and there is none around it. Move it into a state or a transition."
                    .into(),
            );
        }
        self.state()
    }

    /// Reports a blend or a selector with too few or too many inputs. `None` if it has no pose.
    pub fn expect_inputs<'w>(
        &mut self,
        mut wires: impl Iterator<Item = &'w Wire<pin::Pose>>,
        usable: usize,
    ) -> Option<()> {
        if !wires.any(|wire| wire.get().is_some()) {
            self.error(Code::NoPose, "No pose is connected. Wire a clip or another pose to an input.".into());
        }
        if usable > MAX_INPUTS {
            self.error(
                Code::OverLimit,
                format!(
                    "It has {usable} inputs, and the limit is {MAX_INPUTS}. Split it into several nodes."
                ),
            );
        }
        (usable > 0).then_some(())
    }

    /// Reports the inputs that have no root speed, with another cure.
    pub fn expect_clips<'w>(&mut self, wires: impl Iterator<Item = &'w Wire<pin::Pose>>, or_else: &str) {
        let document = self.document();
        for other in wires.filter_map(Wire::get).filter(|key| document.kind(key).and_then(Clip::of).is_none())
        {
            let title = document.title(other);
            self.error(
                Code::NoSpeed,
                format!("{title} is not a clip node, so it has no speed. Wire clips here, or {or_else}."),
            );
        }
    }

    /// The input, the weight and the off switch of an IK node, a warp or a ragdoll.
    pub fn gate(
        &mut self,
        pose: &Wire<pin::Pose>,
        weight: &Input<f32>,
        off: &Option<OffDuring>,
    ) -> Option<Gate> {
        let (weight, off_during) = (self.input(weight), off.as_ref().map(|off| self.id(&off.event)));
        Some(Gate {
            input: self.pose(pose)?,
            weight,
            off_during,
            fade: off.as_ref().map_or(0.0, |off| off.fade),
        })
    }

    pub fn event_value(&mut self, value: &EventValue) -> Option<limber_runtime::EventValue> {
        match value {
            EventValue::Id(name) => Some(limber_runtime::EventValue::Id(self.id(name))),
            EventValue::Joint(name) => self.joint(name).map(limber_runtime::EventValue::Joint),
            _ => value.exported(&self.model()?.skeleton),
        }
    }

    pub fn joint(&mut self, name: &str) -> Option<u16> {
        let joint = self.model()?.skeleton.find(name);
        if joint.is_none() && !name.is_empty() {
            self.error(Code::MissingJoint, format!("The model has no joint `{name}`. Choose another."));
        }
        joint.map(|joint| joint as u16)
    }
}

/// What a node compiles to.
pub(crate) enum Compiled {
    Pose(PoseOp),
    Layer(LayerDef),
    Value(ValueOp),
    /// The value of a node that has been compiled already.
    Same(ValueIx),
    /// The same for a pose.
    SamePose(PoseIx),
}

pub(crate) trait IntoCompiled {
    fn into_compiled(self) -> Option<Compiled>;
}

macro_rules! into_compiled {
    ($($type:ty => $wrap:expr,)*) => {$(
        impl IntoCompiled for $type {
            fn into_compiled(self) -> Option<Compiled> {
                Some($wrap(self))
            }
        }
    )*};
}

into_compiled! {
    PoseOp => Compiled::Pose,
    ValueOp => Compiled::Value,
    LogicDef => |def| Compiled::Value(ValueOp::Logic(def)),
    FloatDef => |def| Compiled::Value(ValueOp::Float(def)),
    SpatialDef => |def| Compiled::Value(ValueOp::Spatial(def)),
    MaskDef => |def| Compiled::Value(ValueOp::Mask(def)),
}

/// A type that can be typed into a pin.
pub(crate) trait Constant: pin::Takes + Copy {
    fn value(self) -> (ValueType, Value);
}

impl Constant for bool {
    fn value(self) -> (ValueType, Value) {
        (ValueType::Bool, Value::Bool(self))
    }
}

impl Constant for f32 {
    fn value(self) -> (ValueType, Value) {
        (ValueType::Float, Value::Float(self))
    }
}

impl Constant for Vec3 {
    fn value(self) -> (ValueType, Value) {
        (ValueType::Vector, Value::Vector(self))
    }
}
