//! A graph's inputs, and typed handles to them.

use std::fmt;
use std::marker::PhantomData;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Id, Target};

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
    #[non_exhaustive]
    Mask(u32),
}

impl Value {
    pub(crate) fn is_finite(self) -> bool {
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
    /// A [`Trigger`].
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
    pub(crate) fn accepts(self, value: Value) -> bool {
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
    /// For a trigger, the seconds that it waits for a transition to use it. For an ID, above 0 if it is a request.
    pub buffer: f32,
}

impl ParameterInfo {
    /// Whether it is an ID that asks once: it goes back to its default when a transition uses it, or after
    /// one update.
    pub fn is_request(&self) -> bool {
        self.kind == ParameterKind::Id && self.buffer > 0.0
    }

    /// Whether a value lasts only a while, as a trigger's and a request's do.
    #[cfg_attr(feature = "unstable-tools", visibility::make(pub), doc(hidden))]
    pub(crate) fn is_fleeting(&self) -> bool {
        self.kind == ParameterKind::Trigger || self.is_request()
    }

    #[cfg(feature = "unstable-tools")]
    #[doc(hidden)]
    pub fn new(name: String, kind: ParameterKind, default: Value, buffer: f32) -> Self {
        Self { name, kind, default, buffer }
    }
}

/// A handle to a parameter of type `T`, from [`Graph::parameter`](crate::Graph::parameter).
///
/// It also works with any other graph that has a parameter of the same name and type.
#[derive(Clone, Copy, Debug)]
pub struct Parameter<T> {
    /// Where to look first.
    pub(crate) index: u32,
    pub(crate) name: Id,
    pub(crate) of: PhantomData<fn(T)>,
}

impl<T: ParameterValue> Parameter<T> {
    /// A handle that needs no graph, and so can be a constant. A wrong name or type shows only when it is set,
    /// and setting it searches the graph's parameters.
    ///
    /// ```
    /// use limber_runtime::{Id, Parameter};
    ///
    /// const SPEED: Parameter<f32> = Parameter::new(Id::new("speed"));
    /// assert_eq!(SPEED.id(), Id::new("speed"));
    /// ```
    pub const fn new(name: Id) -> Self {
        Self { index: 0, name, of: PhantomData }
    }

    /// The ID of the parameter's name.
    pub const fn id(self) -> Id {
        self.name
    }
}

impl<T> PartialEq for Parameter<T> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl<T> Eq for Parameter<T> {}

/// The type of a bool that clears itself; see [`Instance::fire`](crate::Instance::fire).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trigger;

/// The Rust types that parameters can have. It cannot be implemented elsewhere.
pub trait ParameterValue: sealed::Sealed + Copy {}

pub(crate) mod sealed {
    pub trait Sealed {
        const KIND: super::ParameterKind;
        fn into_value(self) -> super::Value;
    }
}

macro_rules! parameter_value {
    ($($rust:ty => $kind:ident, $convert:expr;)*) => {$(
        impl ParameterValue for $rust {}

        impl sealed::Sealed for $rust {
            const KIND: ParameterKind = ParameterKind::$kind;

            fn into_value(self) -> Value {
                $convert(self)
            }
        }
    )*};
}

parameter_value! {
    bool => Bool, Value::Bool;
    Trigger => Trigger, |_| Value::Bool(true);
    i32 => Int, Value::Int;
    f32 => Float, Value::Float;
    Id => Id, Value::Id;
    Vec3 => Vector, Value::Vector;
    Target => Target, Value::Target;
}
