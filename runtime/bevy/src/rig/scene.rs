//! The entities under a character, as a list.

use std::collections::HashSet;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemParam;
use bevy::mesh::morph::MorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use limber_runtime::SceneNode;

use crate::{Animator, Socket, math};

/// The transforms that entities had before they were driven, by which they are matched again.
pub(super) type Rests = EntityHashMap<limber_runtime::Transform>;

/// Bevy gives each of a node's meshes an entity of its own. Another character has its own joints.
type MayBeNode = (Without<Mesh3d>, Without<Animator>, Without<Socket>);

#[derive(SystemParam)]
pub(crate) struct Scenes<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    nodes: Query<'w, 's, (&'static Transform, Option<&'static Name>), MayBeNode>,
    skins: Query<'w, 's, Option<&'static SkinnedMesh>, With<Mesh3d>>,
    weights: Query<'w, 's, &'static MorphWeights>,
    meshes: Option<Res<'w, Assets<Mesh>>>,
}

impl Scenes<'_, '_> {
    pub(super) fn nodes(&self, character: Entity, rests: &Rests) -> (Vec<Entity>, Vec<SceneNode<'_>>) {
        let skins =
            self.children.iter_descendants(character).filter_map(|entity| self.skins.get(entity).ok()?);
        let bones: HashSet<Entity> = skins.flat_map(|skin| &skin.joints).copied().collect();
        let children =
            |entity, at| self.children.get(entity).into_iter().flatten().rev().map(move |&child| (child, at));

        let (mut entities, mut nodes) = (Vec::new(), Vec::new());
        let mut waiting: Vec<(Entity, Option<usize>)> = children(character, None).collect();
        while let Some((entity, parent)) = waiting.pop() {
            let Ok((transform, name)) = self.nodes.get(entity) else { continue };
            waiting.extend(children(entity, Some(nodes.len())));
            entities.push(entity);
            nodes.push(SceneNode {
                name: name.map_or("", Name::as_str),
                parent,
                rest: rests.get(&entity).copied().unwrap_or_else(|| math::from_bevy(*transform)),
                is_bone: bones.contains(&entity),
            });
        }
        (entities, nodes)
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
