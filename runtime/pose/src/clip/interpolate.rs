//! How a clip gets from one frame to the next.

use crate::block::{CHANNELS, TRANSLATION};
use crate::simd::{Kernel, Lanes, Quaternions, Vectors};
use crate::{Backend, Pose};

/// The weights of a slerp, to the first order in one minus the cosine of its arc. That is as cheap as a straight line,
/// and keeps both the speed and the length nearly even, so fast turns need few extra frames.
#[derive(Clone, Copy)]
pub(super) struct Slerp<L> {
    /// For the earlier and the later quaternion, the weight at a cosine of zero and what it loses up to one.
    weights: [[L; 2]; 2],
}

impl<L: Lanes> Slerp<L> {
    #[inline(always)]
    pub fn new(fraction: f32) -> Self {
        Self { weights: [Self::weight(1.0 - fraction), Self::weight(fraction)] }
    }

    #[inline(always)]
    fn weight(share: f32) -> [L; 2] {
        let extra = share * (1.0 - share * share) * (1.0 / 3.0);
        [L::splat(share + extra), L::splat(extra)]
    }

    /// The weights of two quaternions with this dot product, along the shorter arc.
    #[inline(always)]
    fn weights(self, cosine: L) -> (L, L) {
        let ([keep, take], size) = (self.weights, cosine.flip_sign(cosine));
        (keep[0] - keep[1] * size, (take[0] - take[1] * size).flip_sign(cosine))
    }

    /// Between the quaternions that two sets of modified Rodrigues parameters stand for. A line between the
    /// parameters themselves would stray from the arc.
    #[inline(always)]
    pub fn between_parameters(self, from: Vectors<L>, to: Vectors<L>) -> Quaternions<L> {
        let (one, two) = (L::splat(1.0), L::splat(2.0));
        // The quaternion is `(parameters * size, size - 1)`.
        let from_size = two / ((one + from.x * from.x) + (from.y * from.y + from.z * from.z));
        let to_size = two / ((one + to.x * to.x) + (to.y * to.y + to.z * to.z));
        let (from_w, to_w) = (from_size - one, to_size - one);
        let (keep, take) = self.weights(from.dot(to) * from_size * to_size + from_w * to_w);
        Quaternions::new(from * (from_size * keep) + to * (to_size * take), from_w * keep + to_w * take)
    }

    #[inline(always)]
    fn between(self, from: Quaternions<L>, to: Quaternions<L>) -> Quaternions<L> {
        let (keep, take) = self.weights(from.dot(to));
        from.weighted(keep, to, take)
    }
}

impl Pose {
    /// Moves towards `next` as a clip would between two frames, so that a compressor can tell which frames it needs.
    ///
    /// # Panics
    /// If the poses differ in length.
    #[doc(hidden)]
    pub fn interpolate_as_frames(&mut self, backend: Backend, next: &Pose, fraction: f32) {
        assert_eq!(self.len(), next.len(), "the poses differ in their number of joints");
        backend.run(Interpolate { pose: self, next, fraction });
    }
}

struct Interpolate<'a> {
    pose: &'a mut Pose,
    next: &'a Pose,
    fraction: f32,
}

impl Kernel for Interpolate<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (slerp, fraction) = (Slerp::<L>::new(self.fraction), L::splat(self.fraction));
        for (block, next) in self.pose.blocks_mut().iter_mut().zip(self.next.blocks()) {
            for part in 0..L::PARTS {
                slerp
                    .between(Quaternions::load(block, part), Quaternions::load(next, part))
                    .store(block, part);
                for row in TRANSLATION..CHANNELS {
                    let (from, to) = (L::load(&block[row].0, part), L::load(&next[row].0, part));
                    (from + (to - from) * fraction).store(&mut block[row].0, part);
                }
            }
        }
    }
}
