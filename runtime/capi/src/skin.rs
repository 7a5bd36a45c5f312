//! Skinning matrices for a game's meshes.

use std::ffi::c_char;
use std::sync::Arc;

use limber_runtime::glam::Mat4;
use limber_runtime::{Graph, Skin};

use crate::graph::LimberGraph;
use crate::handle::{self, Object, borrow, borrow_mut, create};
use crate::math::LimberMatrix;
use crate::pointers::{fill, give, slice, text};
use crate::pose::LimberPose;
use crate::status::{Failure, LIMBER_ERROR_MISMATCH, LimberStatus, Outcome};

/// The joints that deform one of a game's meshes, in that mesh's order. It serves every character and every dataset of
/// its graph.
pub struct LimberSkin {
    pub(crate) skin: Skin,
    graph: Arc<Graph>,
}

impl Object for LimberSkin {
    const TAG: [u8; 8] = *b"Lm:skins";
    const NAME: &'static str = "skin";
}

impl LimberSkin {
    pub(crate) fn for_graph(&self, graph: &Arc<Graph>) -> Outcome<&Skin> {
        expect_same_joints(&self.graph, graph, "skin").map(|()| &self.skin)
    }
}

/// Refuses a skin or a rig that was made for other joints than those of the graph that plays.
pub(crate) fn expect_same_joints(made_for: &Arc<Graph>, playing: &Arc<Graph>, what: &str) -> Outcome {
    let fits = Arc::ptr_eq(made_for, playing)
        || (made_for.skeleton().names() == playing.skeleton().names()
            && made_for.import_scale() == playing.import_scale());
    let message =
        format_args!("the {what} is for another skeleton or import scale than the pose; make it again");
    if fits { Ok(()) } else { Err(Failure::new(LIMBER_ERROR_MISMATCH, message)) }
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
        let pose = borrow_mut(pose)?;
        let skin = borrow(skin)?.for_graph(&pose.graph)?;
        fill(out, capacity, skin.matrices(pose.model_matrices()))
    })
}
