//! Between Godot's maths and the runtime's. Both have Y up and right-handed axes.

use godot::prelude::*;
use limber_runtime::glam::{Affine3A, Quat, Vec3};

pub fn vec3(vector: Vector3) -> Vec3 {
    vector.to_array().into()
}

pub fn vector3(vector: Vec3) -> Vector3 {
    Vector3::from_array(vector.to_array())
}

pub fn quaternion(rotation: Quat) -> Quaternion {
    Quaternion::new(rotation.x, rotation.y, rotation.z, rotation.w)
}

pub fn affine(transform: Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols();
    let [x, y, z, origin] = [x, y, z, transform.origin].map(|column| vec3(column).into());
    Affine3A::from_cols(x, y, z, origin)
}

pub fn transform_3d(matrix: Affine3A) -> Transform3D {
    let [x, y, z, origin] = matrix.to_cols_array_2d().map(Vector3::from_array);
    Transform3D::from_cols(x, y, z, origin)
}

pub fn decompose(transform: Transform3D) -> limber_runtime::Transform {
    let (scale, rotation, translation) = affine(transform).to_scale_rotation_translation();
    // What is scaled to nothing has no rotation.
    let rotation = if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY };
    limber_runtime::Transform { translation, rotation, scale }
}
