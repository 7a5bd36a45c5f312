//! A graph's logic as the compiler writes it: flat arrays in which inputs come before their users.

#![allow(missing_docs, reason = "most settings are those of the node reference, under the same names")]

mod poses;
mod validate;
mod values;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::poses::*;
use self::validate::Limits;
pub use self::values::*;
use crate::{Id, ParameterInfo};

/// Times closer than this, in seconds, count as equal, so that rounding never costs a frame.
pub const TIME_TOLERANCE: f64 = 1e-5;

/// How deep pose nodes can nest. It bounds the stack that an update needs.
pub const MAX_POSE_DEPTH: usize = 640;
/// How long a chain of value nodes can be.
pub const MAX_VALUE_DEPTH: usize = 256;
/// How many inputs a blend, a selector or a layer blend can have.
pub const MAX_INPUTS: usize = 1000;
/// How many graph slots a graph can have.
pub const MAX_GRAPH_SLOTS: usize = 255;

macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn at(self) -> usize {
                self.0 as usize
            }
        }

        crate::plain!($name { 0 });
    )*};
}

indices! {
    /// An index into [`Program::poses`].
    PoseIx,
    /// An index into [`Program::values`].
    ValueIx,
    /// An index into [`Program::states`].
    StateIx,
    /// An index into [`Program::slots`].
    SlotIx,
}

/// Everything about a graph that does not depend on the dataset.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub parameters: Vec<ParameterInfo>,
    pub slots: Vec<String>,
    pub graph_slots: Vec<String>,
    pub pose_slots: Vec<String>,
    /// One weight per joint.
    pub masks: Vec<Vec<f32>>,
    pub values: Vec<ValueDef>,
    pub poses: Vec<PoseDef>,
    /// Each machine's states lie side by side.
    pub states: Vec<StateDef>,
    pub root: Option<PoseIx>,
    /// By the transition's key, where it is not the default.
    pub blend_styles: BTreeMap<Id, BlendStyle>,
}

/// A pose node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PoseDef {
    /// The node's key in the graph file, by which the editor and a reload recognise it.
    pub key: Id,
    pub op: PoseOp,
}
