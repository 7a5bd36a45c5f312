//! Where a target's handle appears when the target is first set.

use glam::Vec3;
use limber_document::kinds::TwoBoneIk;
use limber_document::{Document, Key, Scope};
use limber_runtime::{Target, Value};

use crate::context::Context;

/// Relative to the character.
const AHEAD: Vec3 = Vec3::new(0.4, 1.3, 0.8);
/// From one handle to the next, so that neither hides the other.
const STEP: Vec3 = Vec3::new(0.0, 0.25, 0.0);

/// On the end of the limb that reaches for it, or else at a free place ahead of the character.
pub fn place(cx: &Context<'_>, document: &Document, parameter: &Key) -> Vec3 {
    let world = cx.preview.character.world;
    if let Some(end) = limb_end(cx, document, parameter) {
        return world.transform_point3(end);
    }
    let is_taken = |place: &Vec3| {
        let mut values =
            cx.document.children(&Scope::Parameters).filter_map(|(key, _)| cx.preview.value(key));
        values.any(|value| matches!(value, Value::Target(Target::World(at, _)) if at.distance(*place) < STEP.y / 2.0))
    };
    let mut places = (0..8).map(|step| world.transform_point3(AHEAD + STEP * step as f32));
    places.find(|place| !is_taken(place)).unwrap_or(world.transform_point3(AHEAD))
}

/// In model space.
fn limb_end(cx: &Context<'_>, document: &Document, parameter: &Key) -> Option<Vec3> {
    let limb = document.readers(parameter).into_iter().find_map(|reader| {
        let mut limbs = document.all::<TwoBoneIk>(&document.item(reader)?.scope);
        limbs.find(|(_, limb)| limb.target.key.as_ref() == Some(reader))
    });
    let joint = cx.model()?.skeleton.find(&limb?.1.end)?;
    Some(cx.preview.poser.joints.get(joint)?.w_axis.truncate())
}
