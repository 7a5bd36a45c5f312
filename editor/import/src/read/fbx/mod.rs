//! FBX, binary and ASCII, through `ufbx`.
//!
//! `ufbx` converts units and axes, and resolves pivots and pre-rotations into plain transforms.
//! It is given the bytes, and opens no file. Errors are plain sentences, to which the
//! caller adds the file's name.

mod extrapolation;
mod inheritance;
mod material;
mod mesh;
mod morphs;
mod nodes;
mod takes;
mod texture;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use glam::{Mat4, Quat, Vec3};
use limber_pose::Transform;
use ufbx::{ErrorType, ProgressResult};

pub(crate) use self::inheritance::{Splits, splits_differ};
use crate::{Model, Reading};

type Result<T> = std::result::Result<T, String>;

/// A file may take this much memory, and [`BYTES_PER_BYTE`] more for each byte that it has. Its arrays are
/// compressed and its curves are sampled, but a small file must not fill the memory.
const FREE_BYTES: usize = 1 << 30;
const BYTES_PER_BYTE: usize = 64;
/// The shares of the time that parsing and then sampling usually take. The rest is for meshes.
const PARSING: f32 = 0.4;
const SAMPLING: f32 = 0.5;

/// The bytes that sampling may still take.
struct Allowance(usize);

impl Allowance {
    /// What a node's transform at one time takes, as keys and while they are made.
    const KEY_BYTES: usize = 128;

    fn spend_on_keys(&mut self, keys: usize) -> Result<()> {
        let left = self.0.checked_sub(keys.saturating_mul(Self::KEY_BYTES));
        self.0 =
            left.ok_or("sampling its curves would take too much memory; shorten its takes, or bake them")?;
        Ok(())
    }
}

/// Whether a file starts as FBX does.
pub(crate) fn is_fbx(text: &[u8]) -> bool {
    [b"Kaydara FBX".as_slice(), b"; FBX", b"FBXHeaderExtension"].iter().any(|start| text.starts_with(start))
}

pub(crate) fn read(bytes: &[u8], path: &Path, reading: Reading, splits: Splits) -> Result<Model> {
    let allowance = bytes.len().saturating_mul(BYTES_PER_BYTE).saturating_add(FREE_BYTES);
    let scene = parse(&with_line_feeds(bytes), allowance, reading)?;
    let mut for_keys = Allowance(allowance);
    let mut takes = takes::sample(&scene, &mut for_keys, reading)?;
    let hierarchy = nodes::hierarchy(&scene, &mut takes, reading, splits, &mut for_keys)?;
    let curves = takes.iter_mut().map(|take| std::mem::take(&mut take.curves)).collect();
    let clips = takes.into_iter().map(|take| take.into_clip(&hierarchy)).collect::<Result<_>>()?;
    let mut model = Model::new(hierarchy.skeleton.clone(), clips).map_err(damaged)?;
    model.import_scale =
        Some(scene.metadata.geometry_scale as f32).filter(|it| it.is_normal()).unwrap_or(1.0);
    if reading.meshes {
        reading.report(PARSING + SAMPLING)?;
        mesh::read_meshes(&scene, &hierarchy, path, allowance, &mut model);
    }
    model.attach_curves(curves);
    Ok(model)
}

/// The image files that are looked for beside a file.
pub(crate) fn referenced_files(bytes: &[u8], path: &Path) -> Vec<PathBuf> {
    let options = ufbx::LoadOpts { ignore_all_content: true, ..options(FREE_BYTES) };
    let Ok(scene) = ufbx::load_memory(bytes, options) else { return Vec::new() };
    scene.textures.iter().filter_map(|texture| texture::image_file(texture, path).ok()).collect()
}

/// In ASCII only a line feed ends a comment, and the first line is one.
fn with_line_feeds(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.starts_with(b"Kaydara") || bytes.contains(&b'\n') {
        return bytes.into();
    }
    bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
}

fn limited(allowance: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: allowance, ..Default::default() }
}

fn options<'a>(allowance: usize) -> ufbx::LoadOpts<'a> {
    ufbx::LoadOpts {
        temp_allocator: limited(allowance),
        result_allocator: limited(allowance),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // No joint is left with a scale of a hundredth for the centimetres.
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        inherit_mode_handling: ufbx::InheritModeHandling::Preserve,
        use_blender_pbr_material: true,
        generate_missing_normals: true,
        clean_skin_weights: true,
        allow_missing_vertex_position: true,
        ..Default::default()
    }
}

fn parse(bytes: &[u8], allowance: usize, reading: Reading) -> Result<ufbx::SceneRoot> {
    let report = |progress: &ufbx::Progress| match reading
        .report(PARSING * progress.bytes_read as f32 / bytes.len() as f32)
    {
        Ok(()) => ProgressResult::Continue,
        Err(_) => ProgressResult::Cancel,
    };
    let options = ufbx::LoadOpts {
        ignore_geometry: !reading.meshes,
        ignore_embedded: !reading.meshes,
        progress_cb: ufbx::ProgressCb::Ref(&report),
        ..options(allowance)
    };
    ufbx::load_memory(bytes, options).map_err(|error| explain(&error))
}

fn explain(error: &ufbx::Error) -> String {
    match error.type_ {
        ErrorType::Cancelled => Reading::CANCELLED.into(),
        ErrorType::TruncatedFile => "the file is cut short; copy or export it again".into(),
        ErrorType::OutOfMemory | ErrorType::MemoryLimit | ErrorType::AllocationLimit => {
            damaged("the file claims far more data than it holds")
        }
        ErrorType::UnsupportedVersion => "its version of FBX cannot be read; export it as FBX 2020".into(),
        _ => damaged(format!("the file is damaged FBX, or cut short ({})", error.description)),
    }
}

/// Adds the cure for a file that breaks the rules of the format.
fn damaged(problem: impl std::fmt::Display) -> String {
    format!("{problem}; export the model again")
}

fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    Vec3::new(x as f32, y as f32, z as f32)
}

fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    Quat::from_xyzw(x as f32, y as f32, z as f32, w as f32)
}

fn transform(local: &ufbx::Transform) -> Transform {
    Transform {
        translation: vector(local.translation),
        rotation: rotation(local.rotation),
        scale: vector(local.scale),
    }
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ];
    Mat4::from_cols_array_2d(&columns.map(|column| column.map(|value| value as f32)))
}

/// A node's place in the scene's list of nodes.
fn index_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}
