//! The graph itself, its slots, masks and datasets, and comments.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Describe, JointSocket};
use crate::reflect::{Ref, Wire, kind, pin, reflect_enum};
use crate::{Key, Part};

kind! {
    /// The whole graph.
    Graph("Graph", Asset, Output) {
        /// The model file, relative to the graph's file.
        model: String => [hidden(), model_file()];
        /// The character's pose.
        pose: Wire<pin::Pose> => [inside(Part::Pose)];
    }
}

impl Describe for Graph {
    fn parts(&self) -> &'static [Part] {
        &[Part::Pose]
    }
}

kind! {
    /// A place for a clip. The graph names slots, and each dataset fills them with its own clips.
    Slot("Slot", Asset, Slot) {
        /// What the clip is for, such as `walk`.
        name: String => [required()];
    }
}

kind! {
    /// A weight for each joint, which limits a layer to part of the body.
    Mask("Mask", Asset, Mask) {
        /// The part of the body, such as `upper body`.
        name: String => [required()];
        /// Weights from 0 to 1, by the joint's name. A joint that is not listed has weight 0.
        #[serde(deserialize_with = "limber_files::text::unique_map")]
        weights: BTreeMap<String, f32> => [hidden()];
    }
}

kind! {
    /// A set of clips for the graph's slots: one character type. It inherits whatever it does not change.
    Dataset("Dataset", Asset, Dataset) {
        /// The name that export asks for.
        name: String => [required()];
        /// The dataset that it inherits from. Without one, that is `default`.
        parent: Ref<pin::ToDataset> => [hidden()];
        /// The slots that it overrides or clears.
        #[serde(deserialize_with = "limber_files::text::unique_map")]
        slots: BTreeMap<Key, Fill> => [hidden()];
        /// The model file whose mesh the preview shows, relative to the graph's file. It is not exported.
        mesh: String => [hidden(), model_file()];
        /// The sockets that it adds or overrides.
        sockets: Vec<JointSocket> => [hidden(), unordered()];
    }
}

impl Dataset {
    /// Takes as its own the mesh and the sockets that it inherits from `parent`.
    pub(crate) fn keep_outfit_of(&mut self, parent: &Self) {
        if self.mesh.is_empty() {
            self.mesh.clone_from(&parent.mesh);
        }
        for socket in &parent.sockets {
            if self.sockets.iter().all(|own| own.name != socket.name) {
                self.sockets.push(socket.clone());
            }
        }
    }
}

/// What a dataset does with a slot, in place of inheriting it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fill {
    /// Fills it with the model's clip of this name.
    Clip(String),
    /// Leaves it empty.
    Cleared,
}

reflect_enum!(Fill { Clip(clip), Cleared });

kind! {
    /// A named set of parameter values for the preview. It is not exported.
    Preset("Preset", Asset, Parameter) {
        /// The situation, such as `sprinting`.
        name: String => [required()];
        /// The values, by the parameter's key. A parameter that is not listed takes its default.
        #[serde(deserialize_with = "limber_files::text::unique_map")]
        values: BTreeMap<Key, PresetValue> => [hidden()];
    }
}

/// A parameter's value in a preset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is named after its type")]
pub enum PresetValue {
    Bool(bool),
    Int(i32),
    Float(f32),
    Id(crate::Name),
    Vector(f32, f32, f32),
    /// A point relative to the character.
    Target(f32, f32, f32),
}

reflect_enum!(PresetValue { Bool(on), Int(number), Float(number), Id(id), Vector(x, y, z), Target(x, y, z) });

kind! {
    /// A note on a canvas. Dragging it takes the nodes inside it along.
    Comment("Comment", Note, Comment) {
        /// The note.
        text: String => [lines()];
        /// The width of the box.
        width: f32 = 320.0f32 => [range(80.0, 100_000.0)];
        /// The height of the box.
        height: f32 = 80.0f32 => [range(30.0, 100_000.0)];
    }
}

impl Describe for Comment {}

named!(Slot, Mask, Dataset, Preset);
