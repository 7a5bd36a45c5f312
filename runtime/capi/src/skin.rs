//! Skinning matrices for a game's meshes.

use std::ffi::c_char;
use std::sync::Arc;

use limber_runtime::glam::Mat4;
use limber_runtime::{Graph, Skin};

use crate::graph::LimberGraph;
use crate::handle::{self, Object, borrow, borrow_mut, create};
use crate::math::LimberMatrix;
use crate::pointers::{give, room, slice, text};
use crate::pose::LimberPose;
use crate::status::{Failure, LIMBER_ERROR_MISMATCH, LimberStatus, Outcome};

/// The joints that deform one of a game's meshes, in that mesh's order. It serves every character and every dataset of
/// its graph.
pub struct LimberSkin {
    skin: Skin,
    graph: Arc<Graph>,
}

impl Object for LimberSkin {
    const TAG: [u8; 8] = *b"Lm:skins";
    const NAME: &'static str = "skin";
}

impl LimberSkin {
    fn fits(&self, graph: &Arc<Graph>) -> bool {
        Arc::ptr_eq(&self.graph, graph)
            || (self.graph.skeleton().names() == graph.skeleton().names()
                && self.graph.import_scale() == graph.import_scale())
    }
}

/// The metres in one unit of the model file, with its import settings applied. Poses have it in their translations, and
/// a `LimberSkin` applies it to a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_import_scale(graph: *const LimberGraph, out: *mut f32) -> LimberStatus {
    call!(give(out, borrow(graph)?.graph.import_scale()))
}

/// A skin of `count` joints, each with its name and its inverse bind matrix as the model file has them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_skin_new(
    graph: *const LimberGraph,
    names: *const *const c_char,
    inverse_binds: *const LimberMatrix,
    count: usize,
    out: *mut *mut LimberSkin,
) -> LimberStatus {
    call!(create(out, || {
        let graph = borrow(graph)?.graph.clone();
        let joints = slice(names, count, "names")?.iter().zip(slice(inverse_binds, count, "inverse_binds")?);
        let joints = joints.map(|(&name, matrix)| Ok((text(name, "names")?, Mat4::from(matrix.checked()?))));
        Ok(LimberSkin { skin: Skin::new(&graph, joints.collect::<Outcome<Vec<_>>>()?)?, graph })
    }))
}

/// Frees a skin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_skin_free(skin: *mut LimberSkin) -> LimberStatus {
    call!(handle::free(skin))
}

/// Writes a matrix for each of the skin's joints. They take vertices as the model file has them to the character's
/// space, whatever the model's import settings. `capacity` counts matrices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_pose_skinning_matrices(
    pose: *mut LimberPose,
    skin: *const LimberSkin,
    out: *mut LimberMatrix,
    capacity: usize,
) -> LimberStatus {
    call!({
        let (pose, skin) = (borrow_mut(pose)?, borrow(skin)?);
        if !skin.fits(&pose.graph) {
            let message =
                format_args!("the skin is for another skeleton or import scale than the pose; make it again");
            return Err(Failure::new(LIMBER_ERROR_MISMATCH, message));
        }
        let matrices = skin.skin.matrices(pose.model_matrices());
        for (place, matrix) in room(out, capacity, matrices.len())?.iter_mut().zip(matrices) {
            place.write(matrix.into());
        }
        Ok(())
    })
}
