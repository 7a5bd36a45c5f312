//! From a pose to what a game draws: a mesh's skinning matrices, or the nodes of an engine's scene.

mod matching;
mod names;
mod rig;
mod skin;
mod tree;

pub use self::rig::SceneRig;
pub use self::skin::Skin;
pub use self::tree::SceneNode;
