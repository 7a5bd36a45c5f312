//! Layers.

use limber_runtime::parts;
use limber_runtime::parts::{LayerDef, LayersDef, PoseOp};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::reflect::{Input, Wire, choice, kind, pin};

kind! {
    /// Lays other poses over a base pose, in order. Its length, sync track and `finished` are the base's.
    LayerBlend("Layer blend", Pose, Layers) -> Pose {
        /// The pose under all the layers.
        base: Wire<pin::Pose> => [required()];
        /// Layer nodes, from the lowest to the topmost.
        layers: Vec<Wire<pin::Layer>> = vec![Wire::default()];
    }
}

impl Describe for LayerBlend {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let base = compiler.pose(&self.base);
        let layers = self.layers.iter().filter_map(|layer| compiler.layer(layer)).collect();
        PoseOp::Layers(LayersDef { base: base?, layers }).into_compiled()
    }
}

kind! {
    /// One layer of a layer blend. Its source is usually a state machine, whose states can each give
    /// their own weight and mask, or be off.
    Layer("Layer", Pose, Layer) -> Layer {
        /// What the layer is for, such as `upper body`.
        name: String;
        /// The pose to lay over the base.
        source: Wire<pin::Pose> => [required()];
        /// How much of it shows.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// The joints that it affects. Without a mask, all of them.
        mask: Wire<pin::Mask>;
        /// Override replaces joints. In model space, they keep their direction whatever the hips do.
        /// Additive adds a difference, and needs additive clips. In model space, an aim stays true over twisted hips.
        mode: LayerMode => [on_node()];
        /// Run in step with the base.
        synchronised: bool;
        /// Let the layer's root motion move the character.
        root_motion: bool;
    }
}

choice! {
    /// How a layer combines with what is under it.
    LayerMode { Override = "Override", ModelSpace = "In model space", Additive = "Additive", ModelAdditive = "Additive in model space", }
}

impl LayerMode {
    pub(super) fn exported(self) -> parts::LayerMode {
        match self {
            Self::Override => parts::LayerMode::Override,
            Self::ModelSpace => parts::LayerMode::ModelSpace,
            Self::Additive => parts::LayerMode::Additive,
            Self::ModelAdditive => parts::LayerMode::ModelAdditive,
        }
    }
}

impl Describe for Layer {
    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let (weight, mask) = (compiler.input(&self.weight), compiler.wire(&self.mask));
        Some(Compiled::Layer(LayerDef {
            key: compiler.key().id(),
            source: compiler.layer_source(&self.source)?,
            mode: self.mode.exported(),
            weight,
            mask,
            synced: self.synchronised,
            root_motion: self.root_motion,
        }))
    }
}
