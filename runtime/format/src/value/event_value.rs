//! What an event carries beside its name.

use serde::{Deserialize, Serialize};

use super::Id;

/// What an event carries beside its name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventValue {
    /// A number, such as the damage of a hit. Blending does not scale it.
    Number(f32),
    /// A name, such as that of a surface.
    Id(Id),
    /// The index of a joint in the skeleton, such as the socket of an effect.
    Joint(u16),
}

impl EventValue {
    /// The number, if it is one.
    pub fn number(self) -> Option<f32> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// The ID, if it is one.
    pub fn id(self) -> Option<Id> {
        if let Self::Id(id) = self { Some(id) } else { None }
    }

    /// The joint's index, if it is a joint.
    pub fn joint(self) -> Option<usize> {
        if let Self::Joint(joint) = self { Some(joint.into()) } else { None }
    }
}

crate::plain!(enum EventValue { 0 => Number(number), 1 => Id(id), 2 => Joint(joint) });
