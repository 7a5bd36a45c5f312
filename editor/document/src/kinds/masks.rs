//! The nodes that give and combine bone masks.

use limber_runtime::parts::{LogicDef, MaskDef};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::reflect::{Input, Ref, Wire, kind, pin};

kind! {
    /// One of the graph's masks, from the Masks panel.
    NamedMask("Mask", Mask, Mask) -> Mask {
        /// The mask.
        mask: Ref<pin::ToMask> => [required(), on_node()];
    }
}

impl Describe for NamedMask {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        MaskDef::Named(compiler.named_mask(&self.mask)?).into_compiled()
    }
}

kind! {
    /// Blends two masks joint by joint.
    BlendMasks("Blend masks", Mask, Mask) -> Mask {
        /// The mask at weight 0. Without a wire, the whole body.
        a: Wire<pin::Mask>;
        /// The mask at weight 1. Without a wire, the whole body.
        b: Wire<pin::Mask>;
        /// How much of B.
        weight: Input<f32> = 0.5f32 => [range(0.0, 1.0)];
    }
}

impl Describe for BlendMasks {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let (a, b) = (compiler.mask(&self.a), compiler.mask(&self.b));
        MaskDef::Blend { a, b, weight: compiler.input(&self.weight) }.into_compiled()
    }
}

kind! {
    /// Weakens a mask.
    ScaleMask("Scale mask", Mask, Mask) -> Mask {
        /// The mask. Without a wire, the whole body.
        mask: Wire<pin::Mask>;
        /// Multiplies every joint's weight.
        by: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
    }
}

impl Describe for ScaleMask {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        MaskDef::Scale { mask: compiler.mask(&self.mask), by: compiler.input(&self.by) }.into_compiled()
    }
}

kind! {
    /// One of two masks, by a condition.
    SelectMask("Select mask", Mask, Mask) -> Mask {
        /// Which to take.
        condition: Input<bool> => [condition()];
        /// The mask when the condition holds. Without a wire, the whole body.
        if_true: Wire<pin::Mask>;
        /// The mask when it does not. Without a wire, the whole body.
        if_false: Wire<pin::Mask>;
    }
}

impl Describe for SelectMask {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let condition = compiler.input(&self.condition);
        let [when_true, when_false] = [&self.if_true, &self.if_false].map(|side| compiler.mask(side));
        LogicDef::Select { condition, when_true, when_false }.into_compiled()
    }
}
