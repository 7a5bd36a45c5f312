//! Matrices for the back ends whose registers hold one column, as glam's `Vec4` does there.

use glam::{Mat4, Vec4};

use super::{Lanes, Matrices};

/// [`Lanes::matrix`].
#[inline(always)]
pub(super) fn matrix<L: Lanes + Into<Vec4>>(matrices: &Matrices<L>, lane: usize) -> Mat4 {
    let column = |index: usize| {
        let [x, y, z] = matrices[index];
        Mat4::from_cols(x.into(), y.into(), z.into(), z.into()).transpose().col(lane)
    };
    Mat4::from_cols(column(0), column(1), column(2), column(3))
}

/// [`Lanes::compose`].
#[inline(always)]
pub(super) fn compose(parent: &Mat4, local: &Mat4) -> Mat4 {
    let xy = |column: Vec4| parent.x_axis * column.x + parent.y_axis * column.y;
    let turned = |column: Vec4| xy(column) + parent.z_axis * column.z;
    let moved = xy(local.w_axis) + (parent.z_axis * local.w_axis.z + parent.w_axis);
    Mat4::from_cols(turned(local.x_axis), turned(local.y_axis), turned(local.z_axis), moved)
}
