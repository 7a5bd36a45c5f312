//! Between Bevy's maths and the runtime's, which are different versions of glam.

use bevy::prelude::*;
use limber_runtime::glam;

pub(crate) fn vector(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}

pub(crate) fn rotation(rotation: Quat) -> glam::Quat {
    glam::Quat::from_array(rotation.to_array())
}

pub(crate) fn affine(matrix: bevy::math::Affine3A) -> glam::Affine3A {
    glam::Affine3A::from_cols_array(&matrix.to_cols_array())
}

pub(crate) fn to_bevy(transform: limber_runtime::Transform) -> Transform {
    Transform {
        translation: transform.translation.to_array().into(),
        rotation: Quat::from_array(transform.rotation.to_array()),
        scale: transform.scale.to_array().into(),
    }
}

pub(crate) fn from_bevy(transform: Transform) -> limber_runtime::Transform {
    limber_runtime::Transform {
        translation: vector(transform.translation),
        rotation: rotation(transform.rotation),
        scale: vector(transform.scale),
    }
}
