//! A matrix product for the back ends whose registers hold one column, as glam's `Vec4` does there.

use glam::{Mat4, Vec4};

use super::{Lanes, Matrices};

/// [`Lanes::compose`].
#[inline(always)]
pub(super) fn compose<L: Lanes + Into<Vec4>>(parent: &Mat4, [x, y, z, w]: &Matrices<L>, lane: usize) -> Mat4 {
    let ([x_xy, x_z], [y_xy, y_z]) = (terms(parent, x, lane), terms(parent, y, lane));
    let ([z_xy, z_z], [w_xy, w_z]) = (terms(parent, z, lane), terms(parent, w, lane));
    Mat4::from_cols(x_xy + x_z, y_xy + y_z, z_xy + z_z, w_xy + (w_z + parent.w_axis))
}

/// For one lane of a column, `x * parent.x_axis + y * parent.y_axis` and `z * parent.z_axis`.
#[inline(always)]
fn terms<L: Lanes + Into<Vec4>>(parent: &Mat4, &[x, y, z]: &[L; 3], lane: usize) -> [Vec4; 2] {
    [parent.x_axis * x.into()[lane] + parent.y_axis * y.into()[lane], parent.z_axis * z.into()[lane]]
}
