//! How a blend space is laid out in a dataset.

use glam::Vec2;
use limber_format::program::PoseIx;

use crate::nodes::BlendSpace;
use crate::{Graph, Id};

/// A blend space's samples in one dataset.
#[derive(Clone, Debug, PartialEq)]
pub struct BlendSpacePlot {
    /// Whether its points are directions in degrees and speeds.
    pub is_polar: bool,
    /// The place of each sample, unless it is left out.
    pub places: Vec<Option<Vec2>>,
    /// Between the samples that mix.
    pub edges: Vec<[Vec2; 2]>,
    /// Where the cursor is, and the weight of each sample and their rate of play there.
    pub cursor: Vec2,
    pub weights: Vec<f32>,
    pub rate: f32,
}

#[doc(hidden)]
impl Graph {
    /// The blend space with this key, with its two inputs at `cursor`.
    pub fn blend_space(&self, key: Id, cursor: Vec2) -> Option<BlendSpacePlot> {
        let (plan, index) = (&self.plan, self.plan.keys.iter().position(|&it| it == key)?);
        let space: &BlendSpace = plan.node_as(PoseIx(index as u32))?;
        let point = space.point(cursor.as_dvec2());
        let (inputs, count, rate) = space.mix(point);
        let weight = |sample: &PoseIx| {
            inputs[..count.into()].iter().find(|it| it.node == sample.0).map_or(0.0, |it| it.weight)
        };
        Some(BlendSpacePlot {
            is_polar: space.layout.is_polar,
            places: space.layout.places.iter().map(|place| place.map(|it| it.as_vec2())).collect(),
            edges: space.layout.edges.iter().map(|edge| edge.ends.map(|it| it.as_vec2())).collect(),
            cursor: point.as_vec2(),
            weights: space.samples.iter().map(weight).collect(),
            rate,
        })
    }
}
