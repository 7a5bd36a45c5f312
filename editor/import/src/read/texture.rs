//! Decoding images, and making a model's textures of them.

use std::io::Cursor;
use std::sync::Arc;

use image::{ImageFormat, ImageReader, Limits};

use crate::{Image, Map, Model, Texture};

pub(crate) type Pixel = [u8; 4];

/// An error is a sentence about "its image", with the cure.
pub(crate) fn decode(bytes: &[u8]) -> Result<Arc<Image>, String> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(Image::MAX_SIDE), Some(Image::MAX_SIDE));
    // TGA has no signature.
    let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let image = reader.decode().map_err(|error| error.to_string()).and_then(|image| {
        (image.width() > 0 && image.height() > 0).then(|| image.into_rgba8()).ok_or("it is empty".into())
    });
    let image = image.map_err(|error| {
        let side = Image::MAX_SIDE;
        format!("its image cannot be decoded ({error}); save it as PNG or JPEG, at most {side} pixels a side")
    })?;
    Ok(Arc::new(Image { width: image.width(), height: image.height(), rgba: image.into_raw() }))
}

pub(crate) fn pixels(image: &Image) -> &[Pixel] {
    image.rgba.as_chunks().0
}

/// Lays images over each other, and makes one of them as large as the largest. One that is absent is white.
pub(crate) fn combine<const N: usize>(
    images: [Option<&Image>; N],
    mix: impl Fn([Pixel; N]) -> Pixel,
) -> Arc<Image> {
    let largest = images.into_iter().flatten().max_by_key(|image| image.rgba.len());
    let (width, height) = largest.map_or((1, 1), |image| (image.width, image.height));
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let mixed = places.map(|(x, y)| {
        let nearest = |image: &Image| {
            pixels(image)[(y * image.height / height * image.width + x * image.width / width) as usize]
        };
        mix(images.map(|image| image.map_or([u8::MAX; 4], nearest)))
    });
    Arc::new(Image { width, height, rgba: mixed.collect::<Vec<Pixel>>().into_flattened() })
}

/// Adds a texture to `model` and its coordinates to a material's `uv_sets`, each unless it is there already.
pub(crate) fn add_map<Uvs: PartialEq>(
    texture: Texture,
    uvs: Uvs,
    uv_sets: &mut Vec<Uvs>,
    model: &mut Model,
) -> Map {
    let is_same = |a: &Texture, b: &Texture| {
        Arc::ptr_eq(&a.image, &b.image) && (a.nearest, a.wrap) == (b.nearest, b.wrap)
    };
    Map { texture: place(texture, &mut model.textures, is_same), uv_set: place(uvs, uv_sets, Uvs::eq) }
}

fn place<T>(item: T, list: &mut Vec<T>, is_same: impl Fn(&T, &T) -> bool) -> usize {
    list.iter().position(|known| is_same(known, &item)).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
