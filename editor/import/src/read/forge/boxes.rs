//! Reads the boxes of a block model.

use glam::{Mat4, Vec3};

use super::Result;
use super::json::Node;
use super::library::Warnings;

const MAX_BOXES: usize = 4096;
/// A model's units in one block, which is a metre.
const UNITS: f32 = 16.0;

/// A box, in metres.
pub(super) struct Cuboid {
    pub min: Vec3,
    pub max: Vec3,
    /// Its fixed rotation, which applies before any joint.
    pub placement: Mat4,
    /// Its colour in the preview, as sRGB bytes.
    pub tint: Option<[u8; 3]>,
}

impl Cuboid {
    /// A corner, whose bits say for X, Y and Z whether it is on the high side.
    pub fn corner(&self, bits: usize) -> Vec3 {
        let high = glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0);
        self.placement.transform_point3(Vec3::select(high, self.max, self.min))
    }
}

pub(super) fn read(elements: &Node<'_>, warnings: &mut Warnings) -> Result<Vec<Cuboid>> {
    let items = elements.items()?;
    if items.len() > MAX_BOXES {
        return Err(elements.fault(format!("there are more than {MAX_BOXES} boxes. Split the model.")));
    }
    let cuboid = |element: &Node<'_>| {
        let (from, to) = (point(element, "from")?, point(element, "to")?);
        let placement =
            element.optional("rotation")?.map_or(Ok(Mat4::IDENTITY), |rotation| placement(&rotation))?;
        let tint =
            element.optional("tint")?.and_then(|node| tint(&node).map_err(|fault| warnings.add(fault)).ok());
        Ok(Cuboid { min: from.min(to), max: from.max(to), placement, tint })
    };
    items.iter().map(cuboid).collect()
}

fn point(owner: &Node<'_>, key: &str) -> Result<Vec3> {
    let list = owner.required(key, "[x, y, z] in sixteenths of a block")?;
    match list.items()?.as_slice() {
        [x, y, z] => Ok(Vec3::new(x.number()?, y.number()?, z.number()?) / UNITS),
        _ => Err(list.mismatch("three numbers")),
    }
}

fn placement(rotation: &Node<'_>) -> Result<Mat4> {
    let origin = point(rotation, "origin")?;
    let axis = rotation
        .required("axis", "x, y or z")?
        .word("axis", &[("x", Vec3::X), ("y", Vec3::Y), ("z", Vec3::Z)])?;
    let degrees = rotation.required("angle", "a number of degrees")?;
    let angle = degrees.number()?.to_radians();
    let stretch = if rotation.flag("rescale")? { angle.cos().abs().recip() } else { 1.0 };
    if stretch > 1000.0 {
        return Err(degrees.fault("a right angle cannot be rescaled. Switch `rescale` off."));
    }
    Ok(Mat4::from_translation(origin)
        * Mat4::from_scale(axis + (Vec3::ONE - axis) * stretch)
        * Mat4::from_axis_angle(axis, angle)
        * Mat4::from_translation(-origin))
}

fn tint(node: &Node<'_>) -> Result<[u8; 3]> {
    let digits =
        node.value.as_str().and_then(|text| text.strip_prefix('#')).filter(|digits| digits.len() == 6);
    let [_, color @ ..] = digits
        .and_then(|digits| u32::from_str_radix(digits, 16).ok())
        .ok_or_else(|| node.mismatch("a colour such as \"#a0522d\", or the box keeps its usual one"))?
        .to_be_bytes();
    Ok(color)
}
