//! The portable reference: one joint at a time, in plain arithmetic.

use glam::Mat4;

use super::{Kernel, LANES, Lanes, Matrices, Pair, Words};

#[inline(never)]
pub(super) fn run(kernel: impl Kernel) {
    kernel.run::<f32>();
}

impl Lanes for f32 {
    const PARTS: usize = LANES;
    type Whole = Pair<Pair<Pair<Self>>>;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn load(row: &[f32; LANES], part: usize) -> Self {
        row[part]
    }

    #[inline(always)]
    fn load_words(words: Words<'_>, part: usize) -> Self {
        f32::from_bits(if words.offsets[part] == Words::ZERO { 0 } else { words.unless_zero(part) })
    }

    #[inline(always)]
    fn field(self, masks: &[u32; LANES], part: usize) -> Self {
        (self.to_bits() & masks[part]) as i32 as f32
    }

    #[inline(always)]
    fn store(self, row: &mut [f32; LANES], part: usize) {
        row[part] = self;
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn flip_sign(self, sign: Self) -> Self {
        if sign.is_sign_negative() { -self } else { self }
    }

    #[inline(always)]
    fn if_below(self, limit: Self, below: Self, otherwise: Self) -> Self {
        if self < limit { below } else { otherwise }
    }

    #[inline(always)]
    fn below(self, limit: Self) -> u32 {
        u32::from(self < limit)
    }

    #[inline(always)]
    fn matrix(matrices: &Matrices<Self>, _lane: usize) -> Mat4 {
        Mat4::from_cols_array_2d(&matrices.map(|[x, y, z]| [x, y, z, 0.0]))
    }

    #[inline(always)]
    fn compose(parent: &Mat4, local: &Mat4) -> Mat4 {
        let [x_axis, y_axis, z_axis, w_axis] = parent.to_cols_array_2d();
        let mut product = [[0.0; 4]; 4];
        for (column, [x, y, z, _]) in local.to_cols_array_2d().into_iter().enumerate() {
            for (row, element) in product[column].iter_mut().enumerate() {
                let last = if column == 3 { z * z_axis[row] + w_axis[row] } else { z * z_axis[row] };
                *element = (x * x_axis[row] + y * y_axis[row]) + last;
            }
        }
        Mat4::from_cols_array_2d(&product)
    }
}
