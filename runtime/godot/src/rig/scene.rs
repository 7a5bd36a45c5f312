//! The nodes and bones of a model, as a list.

use std::collections::HashMap;

use godot::classes::{BoneAttachment3D, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use limber_runtime::{SceneNode, Transform};

use crate::math;

/// What a joint can drive.
#[derive(Clone)]
pub enum Part {
    Bone(Gd<Skeleton3D>, i32),
    Node(Gd<Node3D>),
}

struct Entry {
    part: Part,
    name: String,
    parent: Option<usize>,
    rest: Transform,
}

#[derive(Default)]
pub struct Scene {
    entries: Vec<Entry>,
    pub meshes: Vec<Gd<MeshInstance3D>>,
}

/// The transforms that nodes had before they were driven. A bone keeps its own.
pub type Rests = HashMap<InstanceId, Transform>;

impl Scene {
    pub fn under(model: &Gd<Node3D>, rests: &Rests) -> Self {
        let mut scene = Self::default();
        scene.add_inside(model, None, rests);
        scene
    }

    fn add_inside(&mut self, node: &Gd<Node3D>, index: Option<usize>, rests: &Rests) {
        let first_bone = self.entries.len();
        let skeleton = node.clone().try_cast::<Skeleton3D>().ok();
        let bone_at = |bone: i32| usize::try_from(bone).ok().map(|bone| first_bone + bone);
        if let Some(skeleton) = &skeleton {
            self.entries.extend((0..skeleton.get_bone_count()).map(|bone| Entry {
                part: Part::Bone(skeleton.clone(), bone),
                name: skeleton.get_bone_name(bone).to_string(),
                parent: bone_at(skeleton.get_bone_parent(bone)).or(index),
                rest: math::decompose(skeleton.get_bone_rest(bone)),
            }));
        }
        self.meshes.extend(node.clone().try_cast::<MeshInstance3D>());

        for child in node.get_children().iter_shared().filter_map(|child| child.try_cast::<Node3D>().ok()) {
            // An attachment only stands for its bone.
            if let (Some(skeleton), Ok(attachment)) =
                (&skeleton, child.clone().try_cast::<BoneAttachment3D>())
            {
                let bone = bone_at(skeleton.find_bone(&attachment.get_bone_name()));
                self.add_inside(&child, bone.or(index), rests);
                continue;
            }
            let rest = rests.get(&child.instance_id()).copied();
            self.entries.push(Entry {
                part: Part::Node(child.clone()),
                name: child.get_name().to_string(),
                parent: index,
                rest: rest.unwrap_or_else(|| math::decompose(child.get_transform())),
            });
            self.add_inside(&child, Some(self.entries.len() - 1), rests);
        }
    }

    pub fn nodes(&self) -> Vec<SceneNode<'_>> {
        let nodes = self.entries.iter().map(|Entry { part, name, parent, rest }| SceneNode {
            name,
            parent: *parent,
            rest: *rest,
            is_bone: matches!(part, Part::Bone(..)),
        });
        nodes.collect()
    }

    pub fn part(&self, index: usize) -> (&Part, Transform) {
        (&self.entries[index].part, self.entries[index].rest)
    }
}
