//! The plain values that games see too: IDs, parameters, targets and a ragdoll's bodies.

mod body;
mod event_value;
mod id;
mod target;

use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::body::{Body, Placement};
pub use self::event_value::EventValue;
pub use self::id::Id;
pub use self::target::Target;

/// A value of any type, for tools that do not know a graph's parameters beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// A bool, or whether a trigger is set.
    Bool(bool),
    /// A whole number.
    Int(i32),
    /// A number.
    Float(f32),
    /// A name.
    Id(Id),
    /// A direction or a position.
    Vector(Vec3),
    /// A place to measure or aim at.
    Target(Target),
    /// A bone mask, as an index into this update's mask terms. It never leaves the graph.
    #[doc(hidden)]
    Mask(u32),
}

impl Value {
    #[doc(hidden)]
    #[inline]
    pub fn is_finite(self) -> bool {
        match self {
            Self::Float(number) => number.is_finite(),
            Self::Vector(vector) => vector.is_finite(),
            Self::Target(target) => {
                target.placement().is_none_or(|(at, turn)| at.is_finite() && turn.is_finite())
            }
            _ => true,
        }
    }
}

/// The type of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ParameterKind {
    /// A `bool`.
    Bool,
    /// A `Trigger`.
    Trigger,
    /// An `i32`.
    Int,
    /// An `f32`.
    Float,
    /// An [`Id`].
    Id,
    /// A [`Vec3`].
    Vector,
    /// A [`Target`].
    Target,
}

impl ParameterKind {
    #[doc(hidden)]
    #[inline]
    pub fn accepts(self, value: Value) -> bool {
        matches!(
            (self, value),
            (Self::Bool | Self::Trigger, Value::Bool(_))
                | (Self::Int, Value::Int(_))
                | (Self::Float, Value::Float(_))
                | (Self::Id, Value::Id(_))
                | (Self::Vector, Value::Vector(_))
                | (Self::Target, Value::Target(_))
        )
    }
}

impl fmt::Display for ParameterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bool => "bool",
            Self::Trigger => "trigger",
            Self::Int => "int",
            Self::Float => "float",
            Self::Id => "id",
            Self::Vector => "vector",
            Self::Target => "target",
        })
    }
}

/// A parameter as the graph declares it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ParameterInfo {
    /// The name given in the editor.
    pub name: String,
    /// The type.
    pub kind: ParameterKind,
    /// The value in a new instance.
    pub default: Value,
    /// The seconds that a trigger or a request waits to be used. An ID is a request if this is above 0.
    pub buffer: f32,
}

impl ParameterInfo {
    /// Whether it is an ID that asks once: it goes back to its default when a transition or a one-shot uses it, or
    /// else after its buffer time, and at least one update.
    #[inline]
    pub fn is_request(&self) -> bool {
        self.kind == ParameterKind::Id && self.buffer > 0.0
    }

    /// Whether a value lasts only a while, as a trigger's and a request's do.
    #[doc(hidden)]
    #[inline]
    pub fn is_fleeting(&self) -> bool {
        self.kind == ParameterKind::Trigger || self.is_request()
    }

    /// Whether it counts down its buffer time. A request without one has the least that marks it as a request.
    #[doc(hidden)]
    #[inline]
    pub fn waits(&self) -> bool {
        self.kind == ParameterKind::Trigger || (self.kind == ParameterKind::Id && self.buffer > f32::EPSILON)
    }

    #[doc(hidden)]
    pub fn new(name: String, kind: ParameterKind, default: Value, buffer: f32) -> Self {
        Self { name, kind, default, buffer }
    }
}
