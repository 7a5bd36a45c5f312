//! The section `BlendShapes`: the curves of blend shapes whose names an engine does not read.

use serde::{Deserialize, Serialize};

use crate::Id;

/// A blend shape, by its place in the model file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlendShapeDef {
    /// The name of the node with the mesh.
    pub part: String,
    /// Its place among that mesh's blend shapes.
    pub index: u32,
    /// The curve that drives it.
    pub curve: Id,
}
