//! Colliders, and turning a bone out of them.
//!
//! VRM pushes a tail out and then restores the bone's length, which leaves it partly inside. Here the bone turns to
//! where repeating that would end.

use glam::{Affine3A, Vec3, Vec3A};

use super::cone::Cone;
use crate::simd::{Lanes, Vectors};

/// How often a bone is turned out of its colliders, since leaving one can enter another.
const ROUNDS: usize = 8;
/// How often the way back into a pocket is halved.
const HALVINGS: usize = 12;
/// A tail that is less deep than this, in bone lengths, has only rounding against it.
const SLACK: f32 = 1e-4;

/// A shape on a joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    /// The joint that carries it, as the animation has that.
    pub joint: u16,
    /// In the joint's frame. Radii are in the character's space.
    pub shape: Shape,
}

/// What tails keep out of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are the usual ones of these shapes")]
pub enum Shape {
    /// With equal ends, a sphere. With `inside`, tails keep within it.
    Capsule { ends: [Vec3; 2], radius: f32, inside: bool },
    /// Tails keep to the side of the normal.
    Plane { point: Vec3, normal: Vec3 },
}

impl Shape {
    /// Two points that say where it is: a capsule's ends, or a plane's point and the tip of its normal.
    #[inline]
    pub(super) fn ends(self, joint: &Affine3A) -> [Vec3A; 2] {
        match self {
            Self::Capsule { ends: [from, to], .. } => {
                [joint.transform_point3a(from.into()), joint.transform_point3a(to.into())]
            }
            Self::Plane { point, normal } => {
                let point = joint.transform_point3a(point.into());
                [point, point + joint.transform_vector3a(normal.into()).normalize_or(Vec3A::Y)]
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Outside,
    Inside,
    Above,
}

/// A collider in the character's space.
#[derive(Clone, Copy, Debug)]
struct Solid {
    start: Vec3A,
    /// To a capsule's other end, or a plane's unit normal.
    along: Vec3A,
    /// `along` over its squared length, or zero for a sphere.
    measure: Vec3A,
    radius: f32,
    side: Side,
    /// The centre and the radius of a sphere that no tail outside it touches.
    middle: Vec3A,
    bound: f32,
}

/// A bone, as colliders see it.
pub(super) struct Probe<'a> {
    pub head: Vec3A,
    pub length: f32,
    pub radius: f32,
    /// Its lane in its batch, and which lanes meet each collider.
    pub lane: usize,
    pub meets: &'a [u8],
}

/// The colliders at one moment.
#[derive(Debug)]
pub(super) struct Placed {
    solids: Vec<Solid>,
}

impl Placed {
    pub fn with_capacity(colliders: usize) -> Self {
        Self { solids: Vec::with_capacity(colliders) }
    }

    pub fn place(&mut self, colliders: impl Iterator<Item = (Shape, [Vec3A; 2])>) {
        self.solids.clear();
        for (shape, [start, end]) in colliders {
            let (along, squared) = (end - start, start.distance_squared(end));
            let (along, radius, side) = match shape {
                Shape::Capsule { radius, inside: false, .. } => (along, radius, Side::Outside),
                Shape::Capsule { radius, inside: true, .. } => (along, radius, Side::Inside),
                Shape::Plane { .. } => (along.normalize_or(Vec3A::Y), 0.0, Side::Above),
            };
            let measure = if squared > 1e-12 { along / squared } else { Vec3A::ZERO };
            let bound = if side == Side::Outside { radius + 0.5 * squared.sqrt() } else { f32::INFINITY };
            self.solids.push(Solid {
                start,
                along,
                measure,
                radius,
                side,
                middle: start + along * 0.5,
                bound,
            });
        }
    }

    /// A bit for each tail that is on the wrong side of a collider that it `meets`.
    #[inline(always)]
    pub fn touching<L: Lanes>(&self, tails: Vectors<L>, radius: L, meets: &[u8]) -> u32 {
        let mut lanes = 0;
        for (solid, &meets) in self.solids.iter().zip(meets) {
            let (away, reach) = (tails - Vectors::splat(solid.middle), radius + L::splat(solid.bound));
            let near = away.dot(away).below(reach * reach) & u32::from(meets);
            if near != 0 {
                lanes |= near & solid.touching(tails, radius);
            }
        }
        lanes
    }

    /// The nearest direction that leaves the bone's tail clear of the colliders that it meets.
    pub fn turn_out(&self, bone: &Probe<'_>, wanted: Vec3A) -> Vec3A {
        let (mut direction, mut last) = (wanted, None::<(usize, Cone)>);
        for _ in 0..ROUNDS {
            let Some((index, cone)) = self.next_contact(bone, direction, last.map(|last| last.0)) else {
                return direction;
            };
            let clear = cone.nearest_on_rim(direction);
            if cone.cosine <= -1.0 {
                return clear;
            }
            // Going back and forth between two colliders would close on their corner only slowly.
            let wedged = last.filter(|&(other, before)| other != index && before.contains(clear));
            direction = wedged.and_then(|(_, before)| cone.corner(before, direction)).unwrap_or(clear);
            last = Some((index, cone));
        }
        self.escape(bone, direction)
    }

    /// For a tail that has been thrown into a pocket between colliders: looks all round for a clear direction, and
    /// comes back from there as far as it can.
    #[cold]
    fn escape(&self, bone: &Probe<'_>, mut blocked: Vec3A) -> Vec3A {
        let is_clear = |direction: &Vec3A| self.next_contact(bone, *direction, None).is_none();
        let cube = (0..27u8).map(|it| Vec3A::from_array([it % 3, it / 3 % 3, it / 9].map(f32::from)) - 1.0);
        let clear = cube.map(|direction| direction.normalize_or(blocked)).filter(is_clear);
        let Some(mut clear) = clear.max_by(|a, b| a.dot(blocked).total_cmp(&b.dot(blocked))) else {
            return blocked;
        };
        for _ in 0..HALVINGS {
            let middle = (clear + blocked).normalize_or(clear);
            *(if is_clear(&middle) { &mut clear } else { &mut blocked }) = middle;
        }
        clear
    }

    /// A collider that the tail is in. That which it has just left comes last, since a capsule takes several rounds.
    #[inline]
    fn next_contact(&self, bone: &Probe<'_>, direction: Vec3A, left: Option<usize>) -> Option<(usize, Cone)> {
        let (tail, mut again) = (bone.head + direction * bone.length, None);
        for (index, (solid, meets)) in self.solids.iter().zip(bone.meets).enumerate() {
            let reach = solid.bound + bone.radius;
            if meets & 1 << bone.lane != 0 && tail.distance_squared(solid.middle) < reach * reach {
                match solid.contact(bone, tail) {
                    Some(cone) if left == Some(index) => again = Some((index, cone)),
                    Some(cone) => return Some((index, cone)),
                    None => {}
                }
            }
        }
        again
    }
}

impl Solid {
    /// A bit for each tail that is on the wrong side.
    #[inline(always)]
    fn touching<L: Lanes>(&self, tails: Vectors<L>, radius: L) -> u32 {
        let (zero, one) = (L::splat(0.0), L::splat(1.0));
        let (offset, along) = (tails - Vectors::splat(self.start), Vectors::splat(self.along));
        let share = offset.dot(Vectors::splat(self.measure));
        let away = offset - along * share.if_below(zero, zero, share.if_below(one, share, one));
        match self.side {
            Side::Outside => {
                let reach = radius + L::splat(self.radius);
                away.dot(away).below(reach * reach)
            }
            Side::Inside => {
                let reach = L::splat(self.radius) - radius;
                reach.if_below(zero, zero, reach * reach).below(away.dot(away))
            }
            Side::Above => offset.dot(along).below(radius),
        }
    }

    /// If the tail is on the wrong side, the directions that are.
    #[inline]
    fn contact(&self, bone: &Probe<'_>, tail: Vec3A) -> Option<Cone> {
        let slack = SLACK * bone.length;
        if self.side == Side::Above {
            let clearance = |point: Vec3A| (point - self.start).dot(self.along) - bone.radius;
            let cone = || Cone { axis: -self.along, cosine: clearance(bone.head) / bone.length };
            return (clearance(tail) < -slack).then(cone);
        }
        let centre = self.start + self.along * (tail - self.start).dot(self.measure).clamp(0.0, 1.0);
        let squared = tail.distance_squared(centre);
        if self.side == Side::Outside {
            let reach = self.radius + bone.radius;
            (squared < (reach - slack) * (reach - slack)).then(|| bone.directions_within(centre, reach))?
        } else {
            let reach = (self.radius - bone.radius).max(0.0);
            (squared > (reach + slack) * (reach + slack))
                .then(|| bone.directions_within(centre, reach))?
                .map(Cone::inverted)
        }
    }
}

impl Probe<'_> {
    /// Those that put the tail within a sphere, by the law of cosines. No turn helps if the head is at its centre.
    #[inline]
    fn directions_within(&self, centre: Vec3A, radius: f32) -> Option<Cone> {
        let squared = centre.distance_squared(self.head);
        // The root and the divisions do not wait for each other.
        let per_distance = squared.sqrt() * squared.recip();
        let squares = self.length * self.length + (squared - radius * radius);
        (squared > 1e-12).then(|| Cone {
            axis: (centre - self.head) * per_distance,
            cosine: squares / (2.0 * self.length) * per_distance,
        })
    }
}
