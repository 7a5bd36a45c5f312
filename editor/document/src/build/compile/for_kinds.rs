//! The compiler as the kinds see it.

use limber_import::Model;
use limber_runtime::parts::{BlendStyle, LayerDef, PoseIx, SlotIx, StateRef, ValueIx, ValueOp, ValueType};
use limber_runtime::{Body, Id};

use super::Compiler;
use super::compiler::Place;
use crate::kinds::{Arguments, BehaviourMatrix, Compiled, Lookup, StateMachine};
use crate::reflect::{Input, PinType, Ref, Wire, pin};
use crate::{Code, Key, Name, Part, kinds};

/// Methods that the walk itself has, under the same name.
macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        fn $name(&mut self, $($argument: $type),*) $(-> $result)? {
            Compiler::$name(self, $($argument),*)
        }
    )*};
}

impl<'a> kinds::Compiler<'a> for Compiler<'a> {
    fn key(&self) -> &Key {
        &self.place.key
    }

    fn document(&self) -> &'a dyn Lookup {
        self.document
    }

    fn model(&self) -> Option<&'a Model> {
        self.model
    }

    fn state(&self) -> Option<StateRef> {
        self.place.state
    }

    fn layer_source(&mut self, wire: &Wire<pin::Pose>) -> Option<PoseIx> {
        self.at(|place| place.in_layer = true, |compiler| compiler.pose(wire))
    }

    fn inner_condition(&mut self, condition: &Input<bool>) -> ValueIx {
        self.in_scope(self.place.key.scope(Part::Logic), |compiler| compiler.input(condition))
    }

    fn virtual_value(&mut self, wire: &Wire<pin::Any>, takes: PinType) -> Option<ValueIx> {
        let logic = self.document.items.in_scope(&self.place.key.scope(Part::Logic));
        let leave_states = |place: &mut Place<'a>| {
            place.canvas = logic;
            place.owner = place.home;
            place.state = None;
        };
        self.at(leave_states, |compiler| compiler.wired(wire.get(), Some(takes)))
    }

    fn buffered_triggers(&self, condition: ValueIx) -> Vec<u32> {
        self.triggers_read[condition.0 as usize].iter().copied().collect()
    }

    fn blend_style(&mut self, style: BlendStyle) {
        if style != BlendStyle::default() {
            self.logic.program.blend_styles.insert(self.place.key.id(), style);
        }
    }

    forward! {
        error(code: Code, message: String);
        warn(code: Code, message: String);
        pose(wire: &Wire<pin::Pose>) -> Option<PoseIx>;
        layer(wire: &Wire<pin::Layer>) -> Option<LayerDef>;
        wired(source: Option<&Key>, takes: Option<PinType>) -> Option<ValueIx>;
        unnamed(kind: ValueType, op: ValueOp) -> ValueIx;
        rewound(value: ValueIx) -> ValueIx;
        id(name: &Name) -> Id;
        parameter(key: &Key) -> Option<ValueIx>;
        slot(slot: &Ref<pin::ToSlot>) -> Option<SlotIx>;
        looped_slot(slot: &Ref<pin::ToSlot>) -> Option<SlotIx>;
        take_slot(slot: &Ref<pin::ToSlot>, is_mirrored: bool) -> Option<SlotIx>;
        named_mask(mask: &Ref<pin::ToMask>) -> Option<u32>;
        game_slot(key: &Key) -> Option<u32>;
        ragdoll(ragdoll: &Ref<pin::ToRagdoll>) -> Option<Vec<Body>>;
        machine(machine: &StateMachine) -> Option<Compiled>;
        matrix(matrix: &BehaviourMatrix) -> Option<Compiled>;
        subgraph(inputs: &Arguments) -> Option<PoseIx>;
    }
}
