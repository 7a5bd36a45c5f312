//! Colliders, and turning a bone out of them.
//!
//! VRM pushes a tail out and then restores the bone's length, which leaves it partly inside. Here the bone turns to
//! where repeating that would end.

use glam::{Affine3A, Vec3, Vec3A, Vec4};

use super::cone::Cone;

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
            Self::Capsule { ends, .. } => ends.map(|end| joint.transform_point3a(end.into())),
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
}

/// The bounding spheres of four colliders, one in each lane.
#[derive(Clone, Copy, Debug, Default)]
struct Bounds {
    x: Vec4,
    y: Vec4,
    z: Vec4,
    radius: Vec4,
}

/// A bone, as colliders see it.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub head: Vec3A,
    pub length: f32,
    pub radius: f32,
}

/// The colliders at one moment.
#[derive(Debug)]
pub(super) struct Placed {
    solids: Vec<Solid>,
    bounds: Vec<Bounds>,
}

impl Placed {
    pub fn with_capacity(colliders: usize) -> Self {
        Self { solids: Vec::with_capacity(colliders), bounds: Vec::with_capacity(colliders.div_ceil(4)) }
    }

    pub fn place(&mut self, colliders: impl ExactSizeIterator<Item = (Shape, [Vec3A; 2])>) {
        self.solids.clear();
        self.bounds.resize(colliders.len().div_ceil(4), Bounds::default());
        for (index, (shape, [start, end])) in colliders.enumerate() {
            let (along, squared) = (end - start, start.distance_squared(end));
            let (along, radius, side) = match shape {
                Shape::Capsule { radius, inside: false, .. } => (along, radius, Side::Outside),
                Shape::Capsule { radius, inside: true, .. } => (along, radius, Side::Inside),
                Shape::Plane { .. } => (along.normalize_or(Vec3A::Y), 0.0, Side::Above),
            };
            let measure = if squared > 1e-12 { along / squared } else { Vec3A::ZERO };
            self.solids.push(Solid { start, along, measure, radius, side });

            let (bounds, lane, middle) = (&mut self.bounds[index / 4], index % 4, start + along * 0.5);
            bounds.x[lane] = middle.x;
            bounds.y[lane] = middle.y;
            bounds.z[lane] = middle.z;
            bounds.radius[lane] =
                if side == Side::Outside { radius + 0.5 * squared.sqrt() } else { f32::INFINITY };
        }
    }

    /// The nearest direction that leaves the bone's tail clear of the colliders that it `meets`.
    #[inline]
    pub fn turn_out(&self, bone: Probe, meets: &[u8], wanted: Vec3A) -> Vec3A {
        let (mut direction, mut last) = (wanted, None::<(usize, Cone)>);
        for _ in 0..ROUNDS {
            let Some((index, cone)) = self.next_contact(bone, meets, direction, last.map(|last| last.0))
            else {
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
        self.escape(bone, meets, direction)
    }

    /// For a tail that has been thrown into a pocket between colliders: looks all round for a clear direction, and
    /// comes back from there as far as it can.
    #[cold]
    fn escape(&self, bone: Probe, meets: &[u8], mut blocked: Vec3A) -> Vec3A {
        let is_clear = |direction: &Vec3A| self.next_contact(bone, meets, *direction, None).is_none();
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
    fn next_contact(
        &self,
        bone: Probe,
        meets: &[u8],
        direction: Vec3A,
        left: Option<usize>,
    ) -> Option<(usize, Cone)> {
        let (tail, mut again) = (bone.head + direction * bone.length, None);
        for (four, (bounds, &meets)) in self.bounds.iter().zip(meets).enumerate() {
            let (x, y, z) = (bounds.x - tail.x, bounds.y - tail.y, bounds.z - tail.z);
            let reach = bounds.radius + bone.radius;
            let mut near = (x * x + y * y + z * z).cmplt(reach * reach).bitmask() & u32::from(meets);
            while near != 0 {
                let index = 4 * four + near.trailing_zeros() as usize;
                near &= near - 1;
                match self.solids[index].contact(bone, tail) {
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
    /// If the tail is on the wrong side, the directions that are.
    #[inline]
    fn contact(&self, bone: Probe, tail: Vec3A) -> Option<Cone> {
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

impl Probe {
    /// Those that put the tail within a sphere, by the law of cosines. No turn helps if the head is at its centre.
    #[inline]
    fn directions_within(self, centre: Vec3A, radius: f32) -> Option<Cone> {
        let distance = centre.distance(self.head);
        let squares = self.length * self.length + (distance - radius) * (distance + radius);
        (distance > 1e-6).then(|| Cone {
            axis: (centre - self.head) / distance,
            cosine: squares / (2.0 * self.length * distance),
        })
    }
}
