//! Dead blending: a pose that has been left coasts to a stop, and is blended from.

use glam::{Quat, Vec3};

use crate::block::{CHANNELS, IDENTITY_BLOCK, LANES, Row, TRANSLATION};
use crate::portable;
use crate::simd::{Kernel, Lanes, Quaternions};
use crate::{Backend, Pose, Transform};

/// A joint coasts for at most this share of the blend's length, at the speed that it had.
const COASTING: f32 = 1.0 / 3.0;
/// It turns beyond both poses by at most this many radians, 10 degrees.
const OVERTURN: f32 = 0.174;
/// It slides beyond them by at most this share of its distance from its parent.
const OVERSLIDE: f32 = 0.05;

/// How a joint stood and moved when its pose was left: its transform, and for turning and for sliding each a
/// velocity and the inverse of the seconds that it coasts. Last comes the latest rotation that it was blended to, whose
/// sign says which way round it goes.
pub type Momentum = [f32; CHANNELS + 12];

/// A row of eight numbers where it lies in a character's state, which is not aligned.
type RowBytes = [u8; size_of::<Row>()];

/// Twice the tangent of half the angle, about the axis. It needs no trigonometry in either direction.
fn turn(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.conjugate();
    2.0 * turn.xyz() / turn.w.abs().max(0.1).copysign(turn.w)
}

/// A joint that is heading for the target may go all the way there.
fn coast(velocity: Vec3, to_target: Vec3, overshoot: f32, length: f32) -> [f32; 4] {
    let room = to_target.dot(velocity.normalize_or_zero()).max(0.0) + overshoot;
    let braking = (velocity.length() / room).max(1.0 / (COASTING * length));
    if velocity.is_finite() && braking.is_finite() { velocity.extend(braking).into() } else { [0.0; 4] }
}

/// That of a joint which was at `earlier` so many seconds before `latest`, for a blend to `target` of this length.
pub fn momentum([earlier, latest]: [Transform; 2], seconds: f32, target: Transform, length: f32) -> Momentum {
    let spin = turn(earlier.rotation, latest.rotation) / seconds;
    let slide = (latest.translation - earlier.translation) / seconds;
    let overslide = OVERSLIDE * latest.translation.length();
    let mut momentum = [0.0; _];
    let (transform, motion) = momentum.split_at_mut(CHANNELS);
    transform.copy_from_slice(&latest.to_channels());
    motion[..4].copy_from_slice(&coast(spin, turn(latest.rotation, target.rotation), OVERTURN, length));
    motion[4..8].copy_from_slice(&coast(slide, target.translation - latest.translation, overslide, length));
    let nearer = if portable::dot(latest.rotation, target.rotation) < 0.0 {
        -target.rotation
    } else {
        target.rotation
    };
    motion[8..].copy_from_slice(&nearer.to_array());
    momentum
}

impl Pose {
    /// Its channels, eight joints to a row, in the order of [`Pose::float_places`]. Unused lanes are zero.
    #[doc(hidden)]
    #[inline]
    pub fn each_row(&self, mut visit: impl FnMut(usize, [f32; LANES])) {
        for (index, block) in self.blocks().iter().enumerate() {
            let used = self.len() - index * LANES;
            for (channel, row) in block.iter().enumerate() {
                visit(
                    index * CHANNELS + channel,
                    std::array::from_fn(|lane| if lane < used { row.0[lane] } else { 0.0 }),
                );
            }
        }
    }

    /// Replaces the pose by a blend to it, from joints that have coasted for `seconds`.
    ///
    /// `momenta` has the numbers of a [`Momentum`] as rows of eight joints, and `weights` a row for each eight.
    ///
    /// A joint keeps to the way round that was shorter at first. Changing sides, when this pose turns more than half
    /// a turn away, would make it jump.
    #[doc(hidden)]
    pub fn blend_from_momenta<'a>(
        &mut self,
        backend: Backend,
        momenta: impl Iterator<Item = &'a mut RowBytes>,
        seconds: f32,
        weights: impl Iterator<Item = [f32; LANES]>,
    ) {
        backend.run(DeadBlend { pose: self, momenta, seconds, weights });
    }
}

struct DeadBlend<'a, M, W> {
    pose: &'a mut Pose,
    momenta: M,
    seconds: f32,
    weights: W,
}

#[inline(always)]
fn read_row(bytes: &RowBytes) -> Row {
    Row(std::array::from_fn(|lane| f32::from_ne_bytes(bytes.as_chunks().0[lane])))
}

/// How far a joint has come along each axis. It starts at its full speed, and does not brake at once.
#[inline(always)]
fn coasted<L: Lanes>(rows: &[Row], part: usize, seconds: L) -> [L; 3] {
    let braked = seconds * L::load(&rows[3].0, part);
    let time = seconds / (L::splat(1.0) + braked * braked).sqrt();
    [L::load(&rows[0].0, part) * time, L::load(&rows[1].0, part) * time, L::load(&rows[2].0, part) * time]
}

impl<'a, M: Iterator<Item = &'a mut RowBytes>, W: Iterator<Item = [f32; LANES]>> Kernel
    for DeadBlend<'_, M, W>
{
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { pose, mut momenta, seconds, weights } = self;
        let (seconds, half) = (L::splat(seconds), L::splat(0.5));
        let (mut source, mut motion, mut last_target) = (IDENTITY_BLOCK, [Row::ZERO; 8], IDENTITY_BLOCK);
        for (block, weights) in pose.blocks_mut().iter_mut().zip(weights) {
            for (row, bytes) in source.iter_mut().chain(&mut motion).zip(&mut momenta) {
                *row = read_row(bytes);
            }
            let mut kept: [_; 4] = std::array::from_fn(|_| momenta.next());
            for (row, bytes) in last_target.iter_mut().zip(kept.iter().flatten()) {
                *row = read_row(bytes);
            }
            for part in 0..L::PARTS {
                let weight = L::load(&weights, part);
                let [x, y, z] = coasted(&motion[..4], part, seconds);
                let turn = Quaternions { x: x * half, y: y * half, z: z * half, w: L::splat(1.0) };
                let rotation = turn.times(Quaternions::load(&source, part)).normalized();
                let target = Quaternions::<L>::load(block, part);
                let target = target.flip_sign(target.dot(Quaternions::load(&last_target, part)));
                target.store(&mut last_target, part);
                rotation.weighted(L::splat(1.0) - weight, target, weight).normalized().store(block, part);

                let slides = coasted(&motion[4..], part, seconds);
                for channel in TRANSLATION..CHANNELS {
                    let slide = slides.get(channel - TRANSLATION).copied().unwrap_or(L::splat(0.0));
                    let (from, to) =
                        (L::load(&source[channel].0, part) + slide, L::load(&block[channel].0, part));
                    (from + (to - from) * weight).store(&mut block[channel].0, part);
                }
            }
            for (row, bytes) in last_target.iter().zip(kept.iter_mut().flatten()) {
                bytes.copy_from_slice(row.0.map(f32::to_ne_bytes).as_flattened());
            }
        }
    }
}
