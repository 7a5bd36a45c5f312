//! Decoding images.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Limits};

use crate::Texture;

/// An error is a sentence about "its image", with the cure.
pub(crate) fn decode(bytes: &[u8], nearest: bool) -> Result<Texture, String> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(Texture::MAX_SIDE), Some(Texture::MAX_SIDE));
    // TGA has no signature.
    let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let image = reader.decode().map_err(|error| error.to_string()).and_then(|image| {
        (image.width() > 0 && image.height() > 0).then(|| image.into_rgba8()).ok_or("it is empty".into())
    });
    let image = image.map_err(|error| {
        let side = Texture::MAX_SIDE;
        format!("its image cannot be decoded ({error}); save it as PNG or JPEG, at most {side} pixels a side")
    })?;
    Ok(Texture { width: image.width(), height: image.height(), rgba: image.into_raw(), nearest })
}
