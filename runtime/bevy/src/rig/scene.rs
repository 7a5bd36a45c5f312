//! The entities under a character, as a list.

use std::collections::HashSet;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::mesh::morph::MorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;

use crate::Animator;

/// An entity that may be a glTF node. Lists of them are depth first, and begin with the character.
pub(super) struct Node<'a> {
    pub entity: Entity,
    pub name: &'a str,
    pub parent: usize,
    /// The place after its last descendant.
    pub end: usize,
    pub rest: Transform,
    /// Whether a skinned mesh follows it.
    pub is_bone: bool,
}

/// The transform at rest from `above`, which is left out, down to `node`.
pub(super) fn between(nodes: &[Node], above: usize, mut node: usize) -> Transform {
    let mut transform = Transform::IDENTITY;
    while node > above {
        transform = nodes[node].rest * transform;
        node = nodes[node].parent;
    }
    transform
}

/// Bevy gives each of a node's meshes an entity of its own. Another character has its own joints.
type MayBeNode = (Without<Mesh3d>, Without<Animator>);

#[derive(SystemParam)]
pub(crate) struct Scenes<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    nodes: Query<'w, 's, (&'static Transform, Option<&'static Name>), MayBeNode>,
    skins: Query<'w, 's, Option<&'static SkinnedMesh>, With<Mesh3d>>,
    weights: Query<'w, 's, &'static MorphWeights>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
}

impl Scenes<'_, '_> {
    /// `rests` has the transforms of entities that have been moved since they were spawned.
    pub(super) fn nodes(&self, character: Entity, rests: &EntityHashMap<Transform>) -> Vec<Node<'_>> {
        let skins =
            self.children.iter_descendants(character).filter_map(|entity| self.skins.get(entity).ok()?);
        let bones: HashSet<Entity> = skins.flat_map(|skin| &skin.joints).copied().collect();
        let children =
            |entity, at| self.children.get(entity).into_iter().flatten().rev().map(move |&child| (child, at));

        let rest = Transform::IDENTITY;
        let mut nodes = vec![Node { entity: character, name: "", parent: 0, end: 1, rest, is_bone: false }];
        let mut waiting: Vec<(Entity, usize)> = children(character, 0).collect();
        while let Some((entity, parent)) = waiting.pop() {
            let Ok((transform, name)) = self.nodes.get(entity) else { continue };
            waiting.extend(children(entity, nodes.len()));
            nodes.push(Node {
                entity,
                name: name.map_or("", Name::as_str),
                parent,
                end: nodes.len() + 1,
                rest: *rests.get(&entity).unwrap_or(transform),
                is_bone: bones.contains(&entity),
            });
        }
        for node in (1..nodes.len()).rev() {
            let Node { parent, end, .. } = nodes[node];
            nodes[parent].end = nodes[parent].end.max(end);
        }
        nodes
    }

    pub(super) fn contains(&self, entity: Entity) -> bool {
        self.nodes.contains(entity)
    }

    pub(super) fn has_mesh(&self, character: Entity) -> bool {
        self.children.iter_descendants(character).any(|entity| self.skins.contains(entity))
    }

    /// The name of each of an entity's morph targets, or "".
    pub(super) fn morph_targets(&self, entity: Entity) -> impl Iterator<Item = &str> {
        let weights = self.weights.get(entity).ok();
        let mesh = weights.and_then(|weights| self.meshes.as_ref()?.get(weights.first_mesh()?));
        let names = mesh.and_then(|mesh| mesh.try_morph_target_names().ok()?).unwrap_or_default();
        let count = weights.map_or(0, |weights| weights.weights().len());
        (0..count).map(|index| names.get(index).map_or("", String::as_str))
    }
}
