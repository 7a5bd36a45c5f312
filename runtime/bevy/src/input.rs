//! What can name a parameter, and what one can be set to.

use bevy::prelude::*;
use limber_runtime::{Id, Parameter, ParameterValue, Target, glam};

use crate::math;

/// A parameter's name as a `&str`, or its typed handle, such as `limber bindings` writes.
pub trait ParameterName<T>: sealed::Name<T> {}

/// What [`Animator::set`](crate::Animator::set) takes.
///
/// | Parameter | Value |
/// |---|---|
/// | Bool, int, float | `bool`, `i32`, `f32` |
/// | ID | `&str` or [`Id`] |
/// | Vector | `Vec3` |
/// | Target | A `Transform` or a `GlobalTransform`, in the world; or a [`Target`] |
pub trait Input: sealed::Input {}

pub(crate) mod sealed {
    pub trait Name<T> {
        fn handle(&self) -> limber_runtime::Parameter<T>;
        fn describe(&self) -> String;
    }

    pub trait Input {
        type Value: limber_runtime::ParameterValue + Send + Sync + 'static;
        fn value(self) -> Self::Value;
    }
}

impl<T: ParameterValue> ParameterName<T> for &str {}

impl<T: ParameterValue> sealed::Name<T> for &str {
    fn handle(&self) -> Parameter<T> {
        Parameter::new(Id::new(self))
    }

    fn describe(&self) -> String {
        format!("`{self}`")
    }
}

impl<T: ParameterValue> ParameterName<T> for Parameter<T> {}

impl<T: ParameterValue> sealed::Name<T> for Parameter<T> {
    fn handle(&self) -> Parameter<T> {
        *self
    }

    fn describe(&self) -> String {
        format!("with the ID {:#x}", self.id().to_bits())
    }
}

macro_rules! inputs {
    ($($given:ty => $value:ty, $convert:expr;)*) => {$(
        impl Input for $given {}

        impl sealed::Input for $given {
            type Value = $value;

            fn value(self) -> $value {
                $convert(self)
            }
        }
    )*};
}

inputs! {
    bool => bool, bool::from;
    i32 => i32, i32::from;
    f32 => f32, f32::from;
    Id => Id, Id::from;
    &str => Id, Id::new;
    Vec3 => glam::Vec3, math::vector;
    Target => Target, Target::from;
    Transform => Target, in_world;
    GlobalTransform => Target, |place: GlobalTransform| in_world(place.compute_transform());
}

fn in_world(place: Transform) -> Target {
    Target::World(math::vector(place.translation), math::rotation(place.rotation))
}
