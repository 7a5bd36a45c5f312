//! Finding and decoding a file's images.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Result;
use crate::read::reading::{local_file, read_file};
use crate::read::texture::decode;
use crate::{Image, Texture, Wrap, in_any_case};

/// Textures that name the same file share its image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ImageKey {
    File(u32),
    Texture(u32),
}

impl ImageKey {
    pub fn of(texture: &ufbx::Texture) -> Self {
        if texture.has_file {
            Self::File(texture.file_index)
        } else {
            Self::Texture(texture.element.typed_id)
        }
    }
}

/// A file's images, each decoded once.
pub(super) struct Images<'a> {
    model_file: &'a Path,
    decoded: HashMap<ImageKey, Result<Arc<Image>>>,
}

impl<'a> Images<'a> {
    pub fn new(model_file: &'a Path) -> Self {
        Self { model_file, decoded: HashMap::new() }
    }

    pub fn texture(&mut self, stored: &ufbx::Texture) -> Result<Texture> {
        let image = self.decoded.entry(ImageKey::of(stored)).or_insert_with(|| {
            if !stored.content.is_empty() {
                return decode(&stored.content);
            }
            let path = image_file(stored, self.model_file)?;
            decode(&read_file(&path).map_err(|problem| format!("`{}` {problem}", path.display()))?)
        });
        let wrap = [stored.wrap_u, stored.wrap_v].map(|mode| match mode {
            ufbx::WrapMode::Repeat => Wrap::Repeat,
            ufbx::WrapMode::Clamp => Wrap::Clamp,
        });
        Ok(Texture { image: image.clone()?, nearest: false, wrap })
    }
}

/// Where an image that is not embedded lies. A stored path is often that of the artist's computer, so its
/// file name is also looked for in the usual places beside the model.
pub(super) fn image_file(image: &ufbx::Texture, model_file: &Path) -> Result<PathBuf> {
    let folder = model_file.parent().unwrap_or(Path::new(""));
    let of_video = image.video.iter().flat_map(|video| [&video.relative_filename, &video.absolute_filename]);
    let mut paths = [&image.relative_filename, &image.absolute_filename].into_iter().chain(of_video);
    let stored = paths.find(|path| !path.is_empty()).ok_or("it has no image; export it with its media")?;
    let name = stored.rsplit(['/', '\\']).next().unwrap_or_default();
    let usual = [
        folder.to_owned(),
        model_file.with_extension("fbm"),
        folder.join("textures"),
        folder.join("Textures"),
    ];
    let usual = usual.into_iter().map(|folder| in_any_case(folder.join(name)));
    let named = local_file(folder, stored);
    named.clone().into_iter().chain(usual).find(|path| path.is_file()).map_or(named, Ok)
}
