//! Triangles and skins. Whatever cannot be read here costs a warning, never the model.

use std::collections::HashMap;
use std::path::Path;

use glam::{DVec3, Vec2, Vec3};

use super::material::{Materials, Surface};
use super::{Result, damaged, index_of, matrix, morphs, vector};
use crate::read::hierarchy::Hierarchy;
use crate::{Binding, Mesh, Model};

/// The most memory that a triangle takes: three indices, and three vertices of its own.
const TRIANGLE_BYTES: usize = 300;

/// `allowance` is in bytes. Many nodes can show one mesh, and each gets a copy.
pub(super) fn read_meshes(
    scene: &ufbx::Scene,
    hierarchy: &Hierarchy,
    path: &Path,
    mut allowance: usize,
    model: &mut Model,
) {
    let mut materials = Materials::new(path);
    for node in scene.nodes.iter().filter(|node| node.visible) {
        let Some(stored) = node.mesh.as_deref() else { continue };
        if let Err(problem) = read_node(node, stored, hierarchy, &mut materials, &mut allowance, model) {
            model.warnings.push(format!("the mesh of node `{}` is left out: {problem}", node.element.name));
        }
    }
}

fn read_node(
    node: &ufbx::Node,
    stored: &ufbx::Mesh,
    hierarchy: &Hierarchy,
    materials: &mut Materials,
    allowance: &mut usize,
    model: &mut Model,
) -> Result<()> {
    if stored.num_triangles == 0 || !stored.vertex_position.exists {
        return Err("it has no triangles; give it faces".into());
    }
    let bindings = bindings(node, stored, hierarchy)?;
    for part in stored.material_parts.iter().filter(|part| part.num_triangles > 0) {
        let cost = part.num_triangles * TRIANGLE_BYTES + size_of_val(&bindings[..]);
        *allowance = allowance.checked_sub(cost).ok_or("the file repeats too many meshes; export fewer")?;
        let material = node.materials.get(part.index as usize).map(|it| &**it);
        let surface = materials.surface(material, is_inverted_hull(stored, part), model);
        let mut mesh = Mesh {
            name: node.element.name.to_string(),
            material: surface.material,
            bindings: bindings.clone(),
            ..Mesh::default()
        };
        let points = add_triangles(stored, part, &surface, &mut mesh);
        mesh.morphs = morphs::read_targets(stored, &points, allowance)
            .ok_or("it has too many blend shapes; export fewer")?;
        if !mesh.positions.iter().all(|position| position.is_finite()) {
            return Err(damaged("it has a position that is not a finite number"));
        }
        model.meshes.push(mesh);
    }
    let name = &node.element.name;
    if stored.skin_deformers.iter().any(|skin| has_dual_quaternions(skin)) {
        model.warnings.push(format!(
            "`{name}` has a dual-quaternion skin, and the preview and a bake draw it as a linear one, which is \
             thinner where joints bend or twist; skin it linearly to see the same in both"
        ));
    }
    if morphs::has_in_betweens(stored) {
        model.warnings.push(format!(
            "the preview goes straight to each blend shape of `{name}`, without its in-betweens"
        ));
    }
    Ok(())
}

fn has_dual_quaternions(skin: &ufbx::SkinDeformer) -> bool {
    skin.skinning_method == ufbx::SkinningMethod::DualQuaternion
        || skin.vertices.iter().any(|vertex| vertex.dq_weight > 0.0)
}

/// Whether a part is nearly closed and faces inwards, as the shell that draws a cartoon's outline does.
fn is_inverted_hull(stored: &ufbx::Mesh, part: &ufbx::MeshPart) -> bool {
    let faces =
        || part.face_indices.iter().map(|&face| stored.faces[face as usize]).filter(|it| it.num_indices > 2);
    let at = |corner: u32| vector(stored.vertex_position[corner as usize]).as_dvec3();
    let center = faces().map(|face| at(face.index_begin)).sum::<DVec3>() / faces().count() as f64;
    let (mut area, mut opening, mut volume) = (0.0, DVec3::ZERO, 0.0);
    for ufbx::Face { index_begin: first, num_indices } in faces() {
        for corner in first + 2..first + num_indices {
            let normal = (at(corner - 1) - at(first)).cross(at(corner) - at(first)) / 2.0;
            area += normal.length();
            opening += normal;
            volume += normal.dot(at(first) - center) / 3.0;
        }
    }
    // A card with a face on each side is closed too, but holds nothing.
    opening.length() < 0.1 * area && volume < -1e-3 * area.powf(1.5)
}

/// One for each cluster of the skin. The last one holds the vertices that no cluster moves.
fn bindings(node: &ufbx::Node, stored: &ufbx::Mesh, hierarchy: &Hierarchy) -> Result<Vec<Binding>> {
    let clusters = stored.skin_deformers.first().into_iter().flat_map(|skin| skin.clusters.iter());
    let skinned = clusters.map(|cluster| {
        let joint = hierarchy.joints[index_of(cluster.bone_node.as_deref()?)]?;
        Some(Binding { joint: joint.index, inverse_bind: matrix(&cluster.geometry_to_bone) })
    });
    let rigid = hierarchy.bindings[index_of(node)].map(|Binding { joint, inverse_bind }| {
        Some(Binding { joint, inverse_bind: inverse_bind * matrix(&node.geometry_to_node) })
    });
    let bindings: Option<Vec<Binding>> = skinned.chain(rigid).collect();
    let is_usable = |all: &Vec<Binding>| {
        (1..=usize::from(u16::MAX)).contains(&all.len()) && all.iter().all(|it| it.inverse_bind.is_finite())
    };
    bindings.filter(is_usable).ok_or_else(|| damaged("its skin lacks joints or bind matrices"))
}

/// FBX keeps normals, texture coordinates and colours for each corner. Corners that agree share a vertex.
/// Returns the point of the stored mesh that each vertex comes from.
fn add_triangles(stored: &ufbx::Mesh, part: &ufbx::MeshPart, surface: &Surface, mesh: &mut Mesh) -> Vec<u32> {
    let (mut known, mut points) = (HashMap::new(), Vec::new());
    let uv_sets = surface.uv_sets.iter().map(|uvs| {
        let named = stored.uv_sets.iter().find(|set| *set.name == uvs.set);
        (named.map_or(&stored.vertex_uv, |set| &set.vertex_uv), uvs.transform)
    });
    let uv_sets: Vec<_> = uv_sets.collect();
    mesh.uv_sets = vec![Vec::new(); uv_sets.len()];
    // A set that was added and never painted is black all over.
    let has_colors = surface.has_vertex_colors
        && stored.vertex_color.exists
        && stored
            .vertex_color
            .indices
            .iter()
            .filter_map(|&index| stored.vertex_color.values.get(index as usize))
            .any(|it| it.x.max(it.y).max(it.z) > 0.0);
    let mut corners = vec![0; stored.max_face_triangles * 3];
    for &face in &part.face_indices {
        let count = stored.triangulate_face(&mut corners, stored.faces[face as usize]) as usize * 3;
        for corner in corners[..count].iter().map(|&corner| corner as usize) {
            let point = stored.vertex_indices[corner];
            let normal =
                if stored.vertex_normal.exists { vector(stored.vertex_normal[corner]) } else { Vec3::Y };
            let mut uvs = [Vec2::ZERO; 4];
            for (uv, (set, transform)) in uvs.iter_mut().zip(&uv_sets).filter(|(_, (set, _))| set.exists) {
                let placed =
                    transform.transform_point2(Vec2::new(set[corner].x as f32, set[corner].y as f32));
                // In FBX, V points up.
                *uv = Vec2::new(placed.x, 1.0 - placed.y);
            }
            let color = has_colors.then(|| stored.vertex_color[corner]);
            let color = color.map(|it| [it.x, it.y, it.z, 1.0].map(|factor| factor as f32));

            let shape = (normal.to_array().map(f32::to_bits), uvs.map(|uv| uv.to_array().map(f32::to_bits)));
            let index =
                known.entry((point, shape, color.map(|it| it.map(f32::to_bits)))).or_insert_with(|| {
                    let (joints, weights) = influences(stored, point as usize, mesh.bindings.len() - 1);
                    mesh.positions.push(vector(stored.vertex_position[corner]));
                    mesh.normals.push(normal.normalize_or(Vec3::Y));
                    mesh.uv_sets.iter_mut().zip(uvs).for_each(|(set, uv)| set.push(uv));
                    mesh.colors.extend(color);
                    points.push(point);
                    mesh.joints.push(joints);
                    mesh.weights.push(weights);
                    mesh.positions.len() as u32 - 1
                });
            mesh.indices.push(*index);
        }
    }
    points
}

/// The four strongest influences on a point, which `ufbx` lists first.
fn influences(stored: &ufbx::Mesh, point: usize, rigid: usize) -> ([u16; 4], [f32; 4]) {
    let (mut joints, mut weights) = ([0; 4], [0.0; 4]);
    if let Some(skin) = stored.skin_deformers.first()
        && let Some(vertex) = skin.vertices.get(point)
    {
        let all = &skin.weights.as_ref()[vertex.weight_begin as usize..][..vertex.num_weights as usize];
        for (index, influence) in all.iter().take(4).enumerate() {
            (joints[index], weights[index]) = (influence.cluster_index as u16, influence.weight as f32);
        }
    }
    match weights.iter().sum::<f32>() {
        total if total.is_normal() => (joints, weights.map(|weight| weight / total)),
        _ => ([rigid as u16; 4], [1.0, 0.0, 0.0, 0.0]),
    }
}
