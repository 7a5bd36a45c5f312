//! Typed handles to a graph's inputs.

use std::marker::PhantomData;

use glam::Vec3;
use limber_format::{Id, ParameterKind, Target, Value};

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
    /// A handle that needs no graph, and so can be a constant. A wrong name or type shows only when it is set.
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
