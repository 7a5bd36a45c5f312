//! Guesses which joints are a character's hips, head, hands and feet.

use glam::Vec3;
use limber_import::Model;

use super::Rest;

/// Words in the names of joints that help a bone, and are none themselves.
const HELPERS: [&str; 3] = ["twist", "roll", "wrist"];

fn is_called(rest: Rest<'_>, joint: u16, words: &[&str]) -> bool {
    let name = rest.name(joint).to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// A limb's three joints, with those not given filled in. `None` unless they span two bones.
pub(crate) fn limb_joints(
    rest: Rest<'_>,
    root: Option<u16>,
    middle: Option<u16>,
    end: u16,
) -> Option<[u16; 3]> {
    let bone_above = |joint: u16| {
        rest.above(joint)
            .find(|&above| !is_called(rest, above, &HELPERS) && rest.position(above) != rest.position(joint))
    };
    let middle = middle.or_else(|| bone_above(end))?;
    let root = root.or_else(|| bone_above(middle))?;
    (rest.is_above(root, middle) && rest.is_above(middle, end)).then_some([root, middle, end])
}

pub(crate) struct Anatomy<'a> {
    pub rest: Rest<'a>,
    /// For each joint, the points of the skin that it moves most, in the rest pose.
    pub skin: Vec<Vec<Vec3>>,
    /// Whether a joint, or one below it, moves any skin. A rig's controls do not.
    pub shows: Vec<bool>,
    /// The top of the body's hierarchy.
    pub hips: u16,
    pub head: Option<u16>,
    pub arms: Vec<[u16; 3]>,
    pub legs: Vec<[u16; 3]>,
}

impl<'a> Anatomy<'a> {
    /// `None` for a model without joints.
    pub fn of(model: &'a Model) -> Option<Self> {
        let (rest, skin) = (Rest(&model.skeleton), skin_by_joint(model));
        let bare = skin.iter().all(Vec::is_empty);
        let mut shows: Vec<bool> = skin.iter().map(|points| bare || !points.is_empty()).collect();
        for joint in rest.joints().rev() {
            rest.parent(joint).inspect(|&parent| shows[usize::from(parent)] |= shows[usize::from(joint)]);
        }
        let shown = || rest.joints().filter(|&joint| shows[usize::from(joint)]);
        // The first of each chain, so that `hand` is found and `hand_index_1` is not.
        let called = |words: &[&str]| -> Vec<u16> {
            let is = |joint: u16| is_called(rest, joint, words);
            shown().filter(|&joint| is(joint) && !rest.above(joint).any(is)).collect()
        };
        let limbs = |ends: Vec<u16>| -> Vec<[u16; 3]> {
            let limbs = ends.into_iter().filter_map(|end| limb_joints(rest, None, None, end));
            limbs.filter(|limb| rest.parent(limb[0]).is_some()).collect()
        };
        let (head, arms, legs) =
            (called(&["head"]).first().copied(), limbs(called(&["hand"])), limbs(called(&["foot", "ankle"])));

        // The hips are where the hierarchy first forks.
        let mut hips = shown().next()?;
        while let [only] = shown().filter(|&joint| rest.parent(joint) == Some(hips)).collect::<Vec<_>>()[..]
            && skin[usize::from(hips)].is_empty()
            && shown().any(|joint| rest.parent(joint) == Some(only))
        {
            hips = only;
        }
        let tops = || arms.iter().chain(&legs).map(|limb| limb[0]).chain(head);
        let carries_all = |joint: &u16| tops().all(|top| rest.is_above(*joint, top));
        let hips = legs.first().and_then(|leg| rest.above(leg[0]).find(carries_all)).unwrap_or(hips);
        Some(Self { rest, skin, shows, hips, head, arms, legs })
    }

    /// The joints between the hips and the head, from the lowest.
    pub fn spine(&self) -> Vec<u16> {
        let above_head = self.head.into_iter().flat_map(|head| self.rest.above(head));
        let mut spine: Vec<u16> = above_head.filter(|&joint| self.rest.is_above(self.hips, joint)).collect();
        spine.reverse();
        spine
    }
}

/// Rigid meshes, such as a sword or a helmet, count only if nothing is skinned.
fn skin_by_joint(model: &Model) -> Vec<Vec<Vec3>> {
    let mut matrices = vec![glam::Mat4::IDENTITY; model.skeleton.len()];
    model.skeleton.rest_pose().model_matrices(&model.skeleton, &mut matrices);
    let any_skinned = model.meshes.iter().any(|mesh| mesh.bindings.len() > 1);
    let mut skin = vec![Vec::new(); matrices.len()];
    for mesh in model.meshes.iter().filter(|mesh| mesh.bindings.len() > 1 || !any_skinned) {
        for ((&position, joints), &weights) in mesh.positions.iter().zip(&mesh.joints).zip(&mesh.weights) {
            let binding = mesh.bindings[usize::from(joints[glam::Vec4::from(weights).max_position()])];
            skin[binding.joint]
                .push((matrices[binding.joint] * binding.inverse_bind).transform_point3(position));
        }
    }
    skin
}
