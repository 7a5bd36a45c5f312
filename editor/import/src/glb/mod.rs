//! Writing binary glTF: a character with one sampled animation, and the parts that any such file is made of.

mod character;
mod file;
mod materials;
mod meshes;
mod skins;
mod take;
mod tracks;

pub use self::character::is_take;
pub use self::file::{GlbFile, INDICES, VERTICES, index, matte, triangles};
pub use self::take::{Take, TakeError};
pub use self::tracks::Tracks;
