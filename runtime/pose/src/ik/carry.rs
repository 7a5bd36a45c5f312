//! Moving a run of joints as one, such as the many of a face that a head carries.

use std::ops::Range;

use glam::{Affine3A, Quat};

use crate::block::{Block, LANES, TRANSLATION};
use crate::simd::{Kernel, Lanes, Quaternions};

const LANE_NUMBERS: [f32; LANES] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];

/// Applies a change to the local transforms of some joints. One that would go beyond `furthest` stays.
pub(super) struct Carry<'a> {
    /// Those of the whole pose.
    pub blocks: &'a mut [Block],
    pub joints: Range<usize>,
    pub change: Affine3A,
    /// The change's rotation.
    pub turn: Quat,
    pub furthest: f32,
}

impl Kernel for Carry<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { blocks, joints, change, turn, furthest } = self;
        let turn = Quaternions {
            x: L::splat(turn.x),
            y: L::splat(turn.y),
            z: L::splat(turn.z),
            w: L::splat(turn.w),
        };
        let ([x, y, z, offset], [stays, moves]) = (change.to_cols_array_2d(), [L::splat(1.0), L::splat(0.0)]);
        let first = joints.start / LANES;
        for (index, block) in (first..).zip(&mut blocks[first..joints.end.div_ceil(LANES)]) {
            for part in 0..L::PARTS {
                let joint = L::load(&LANE_NUMBERS, part) + L::splat((index * LANES) as f32);
                let mut fate = joint.if_below(L::splat(joints.end as f32), moves, stays);
                fate = joint.if_below(L::splat(joints.start as f32), stays, fate);

                let mut rows = [moves; TRANSLATION + 3];
                for (row, stored) in rows.iter_mut().zip(&*block) {
                    *row = L::load(&stored.0, part);
                }
                let place = [rows[TRANSLATION], rows[TRANSLATION + 1], rows[TRANSLATION + 2]];
                let turned = turn.times(Quaternions::load(block, part)).normalized();
                let mut changed = [turned.x, turned.y, turned.z, turned.w, moves, moves, moves];
                for axis in 0..3 {
                    let moved = (place[0] * L::splat(x[axis]) + place[1] * L::splat(y[axis]))
                        + (place[2] * L::splat(z[axis]) + L::splat(offset[axis]));
                    fate = moved.flip_sign(moved).if_below(L::splat(furthest), fate, stays);
                    changed[TRANSLATION + axis] = moved;
                }
                for ((stored, changed), row) in block.iter_mut().zip(changed).zip(rows) {
                    fate.if_below(stays, changed, row).store(&mut stored.0, part);
                }
            }
        }
    }
}
