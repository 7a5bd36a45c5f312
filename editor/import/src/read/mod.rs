//! From a model file of any format to a [`Model`](crate::Model).

pub(crate) mod bvh;
pub(crate) mod fbx;
pub mod forge;
pub(crate) mod gltf;
pub(crate) mod hierarchy;
pub(crate) mod load;
pub(crate) mod reading;
pub(crate) mod text;
pub(crate) mod texture;
