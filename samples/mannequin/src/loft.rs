//! Smooth closed shapes, swept through a few cross-sections.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3, vec3};

/// A cross-section: its place along the axis, half its width (X), half its depth, and the offset of
/// its centre in depth. The surface is pulled towards these as a B-spline is towards its points.
pub type Section = [f32; 4];

const RINGS_PER_SECTION: usize = 2;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub joints: [usize; 2],
    /// The weight of the second joint.
    pub blend: f32,
}

impl Vertex {
    /// The vertex moved by its joints' transforms.
    pub fn skinned(&self, transforms: &[Affine3A]) -> Self {
        let [first, second] = self.joints.map(|joint| transforms[joint]);
        let point = |transform: Affine3A| transform.transform_point3(self.position);
        let normal = |transform: Affine3A| transform.transform_vector3(self.normal);
        Self {
            position: point(first).lerp(point(second), self.blend),
            normal: normal(first).lerp(normal(second), self.blend).normalize(),
            ..*self
        }
    }
}

/// Triangles, counter-clockwise from outside.
#[derive(Default)]
pub struct Surface {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[usize; 3]>,
}

pub struct Loft<'a> {
    /// In rising order along the axis.
    pub sections: &'a [Section],
    /// Places the shape, whose axis is Y and whose depth is Z.
    pub placement: Affine3A,
    /// 2 gives elliptical sections, and more gives boxier ones.
    pub squareness: f32,
    /// Joints, each with the place along the axis where it has all the weight, in rising order.
    pub binding: &'a [(usize, f32)],
}

impl Surface {
    pub fn add(&mut self, loft: &Loft) {
        let rings = rings(loft.sections);
        let widest = rings.iter().map(|ring| ring[1].max(ring[2])).fold(0.0, f32::max);
        let around = match widest {
            ..0.02 => 8,
            ..0.06 => 14,
            ..0.09 => 20,
            _ => 26,
        };
        let (first_vertex, first_triangle) = (self.vertices.len(), self.triangles.len());
        let last_ring = rings.len() - 1;
        for (index, &[along, width, depth, offset]) in rings.iter().enumerate() {
            let (joints, blend) = weights(loft.binding, along);
            let is_pole = index == 0 || index == last_ring;
            for step in 0..if is_pole { 1 } else { around } {
                let (sin, cos) = (TAU * step as f32 / around as f32).sin_cos();
                let power = loft.squareness;
                let radius = (sin.abs().powf(power) + cos.abs().powf(power)).powf(-1.0 / power);
                let point = vec3(width * sin * radius, along, offset + depth * cos * radius);
                let position = loft.placement.transform_point3(point);
                self.vertices.push(Vertex { position, normal: Vec3::ZERO, joints, blend });
            }
        }
        let vertex = |ring: usize, step: usize| match ring {
            0 => first_vertex,
            _ if ring == last_ring => first_vertex + 1 + (ring - 1) * around,
            _ => first_vertex + 1 + (ring - 1) * around + step % around,
        };
        for ring in 0..last_ring {
            for step in 0..around {
                let [a, b] = [vertex(ring, step), vertex(ring, step + 1)];
                let [c, d] = [vertex(ring + 1, step + 1), vertex(ring + 1, step)];
                self.triangles.extend((a != b).then_some([a, b, c]));
                self.triangles.extend((c != d).then_some([a, c, d]));
            }
        }
        for triangle in &self.triangles[first_triangle..] {
            let [a, b, c] = triangle.map(|index| self.vertices[index].position);
            for &index in triangle {
                self.vertices[index].normal += (b - a).cross(c - a);
            }
        }
        for vertex in &mut self.vertices[first_vertex..] {
            vertex.normal = vertex.normal.normalize();
        }
    }
}

/// Samples a quadratic B-spline through the sections, closed with a pole at each end.
fn rings(sections: &[Section]) -> Vec<Section> {
    let pole = |[along, _, _, offset]: Section| [along, 0.0, 0.0, offset];
    let mix =
        |a: Section, b: Section, t: f32| -> Section { std::array::from_fn(|i| a[i] + (b[i] - a[i]) * t) };
    let last = sections.len() - 1;
    let mut rings = Vec::new();
    for (index, &corner) in sections.iter().enumerate() {
        let from = if index == 0 { pole(corner) } else { mix(sections[index - 1], corner, 0.5) };
        let to = if index == last { pole(corner) } else { mix(corner, sections[index + 1], 0.5) };
        // The caps turn through a right angle, so they need more rings to look round.
        let count = RINGS_PER_SECTION + usize::from(index == 0 || index == last);
        for step in 0..count {
            let t = step as f32 / count as f32;
            rings.push(mix(mix(from, corner, t), mix(corner, to, t), t));
        }
    }
    rings.push(pole(sections[last]));
    rings
}

fn weights(binding: &[(usize, f32)], along: f32) -> ([usize; 2], f32) {
    let next = binding.partition_point(|&(_, place)| place <= along);
    if next == 0 || next == binding.len() {
        return ([binding[next.saturating_sub(1)].0; 2], 0.0);
    }
    let ((first, from), (second, to)) = (binding[next - 1], binding[next]);
    ([first, second], crate::curve::smoothstep(from, to, along))
}
