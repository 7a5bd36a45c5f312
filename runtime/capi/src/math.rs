//! Vectors, rotations and matrices as C lays them out.

use limber_runtime::Transform;
use limber_runtime::glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use crate::status::{Failure, Outcome};

/// A position, a direction or a scale.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each is named after its axis")]
pub struct LimberVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, as a unit quaternion. No rotation is {0, 0, 0, 1}.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each is named after its axis")]
pub struct LimberQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A joint's place relative to its parent: scaled first, then rotated, then moved.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the type's comment covers them")]
pub struct LimberTransform {
    pub translation: LimberVec3,
    pub rotation: LimberQuat,
    pub scale: LimberVec3,
}

/// A 4 by 4 matrix, column after column as in glTF, OpenGL and GLM.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberMatrix {
    /// The translation is at 12, 13 and 14.
    pub m: [f32; 16],
}

impl From<Vec3> for LimberVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<LimberVec3> for Vec3 {
    fn from(LimberVec3 { x, y, z }: LimberVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Quat> for LimberQuat {
    fn from(rotation: Quat) -> Self {
        let [x, y, z, w] = rotation.to_array();
        Self { x, y, z, w }
    }
}

impl LimberQuat {
    /// A struct that C has only zeroed holds no rotation at all.
    pub(crate) fn checked(self) -> Outcome<Quat> {
        let rotation = Quat::from_xyzw(self.x, self.y, self.z, self.w);
        if (rotation.length_squared() - 1.0).abs() < 0.01 {
            return Ok(rotation);
        }
        Err(Failure::invalid(format_args!(
            "the rotation {rotation} is not of unit length; none is [0, 0, 0, 1]"
        )))
    }
}

impl From<Transform> for LimberTransform {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation: translation.into(), rotation: rotation.into(), scale: scale.into() }
    }
}

impl LimberTransform {
    pub(crate) fn checked(self) -> Outcome<Transform> {
        let (translation, scale) = (Vec3::from(self.translation), Vec3::from(self.scale));
        if !translation.is_finite() || !scale.is_finite() {
            return Err(Failure::invalid("a translation or a scale is not finite"));
        }
        Ok(Transform { translation, rotation: self.rotation.checked()?, scale })
    }
}

impl From<Mat4> for LimberMatrix {
    fn from(matrix: Mat4) -> Self {
        Self { m: matrix.to_cols_array() }
    }
}

impl LimberMatrix {
    pub(crate) fn checked(self) -> Outcome<Affine3A> {
        let matrix = Mat4::from_cols_array(&self.m);
        if !matrix.is_finite() {
            return Err(Failure::invalid("the matrix is not finite"));
        }
        if !matrix.row(3).abs_diff_eq(Vec4::W, 1e-4) {
            return Err(Failure::invalid(
                "the matrix must have 0, 0, 0 and 1 at 3, 7, 11 and 15; if its translation is there, transpose it",
            ));
        }
        Ok(Affine3A::from_mat4(matrix))
    }
}
