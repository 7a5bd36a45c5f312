//! From an export's bytes to a [`Graph`]. `limber-format` decodes, migrates and validates, and this lowers the result.

mod export;
mod lower;

use std::path::Path;
use std::sync::Arc;

use limber_format::{Decoded, Error, Id};
use limber_pose::HeldJoints;

pub use self::export::{Export, pack_keys, unpack_keys};
use crate::clip::Clip;
use crate::error::LoadError;
use crate::graph::{Graph, Socket, Source};
use crate::tasks::{Assets, MaskExtent, NodeTasks};

fn load_error(error: Error) -> LoadError {
    match error {
        Error::Foreign => LoadError::NotAnExport,
        Error::Newer(version) => LoadError::Newer(version),
        Error::Unsupported(what) => LoadError::Unsupported(what),
        Error::Truncated => LoadError::Truncated,
        Error::Damaged(what) => LoadError::Damaged(what),
    }
}

impl Graph {
    /// Loads an export file. The error names the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let loaded = std::fs::read(path).map_err(LoadError::Io).and_then(|bytes| Self::from_bytes(&bytes));
        loaded.map_err(|error| LoadError::File(path.to_owned(), Box::new(error)))
    }

    /// Loads an export from memory. Every index and size is checked here, so no file can cause a panic later.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let Decoded { export, identity, bytes } = limber_format::Export::decode(bytes).map_err(load_error)?;
        let Export {
            program,
            skeleton,
            dataset,
            slots,
            clips,
            names,
            import_scale,
            sockets,
            blend_shapes,
            far,
            match_indices,
        } = Export::unpack(export)?;

        let clips: Vec<Arc<Clip>> = clips.into_iter().map(Arc::new).collect();
        let slots = slots.iter().map(|&clip| Some(clips[clip? as usize].clone())).collect();
        let held = HeldJoints::new(&skeleton, |joint| far.held.binary_search(&(joint as u16)).is_ok());
        let masks = program.masks.clone();
        let mask_extents = masks.iter().map(|mask| MaskExtent::of(mask)).collect();
        let assets = Assets { skeleton, held, slots, masks, mask_extents, tasks: NodeTasks::default() };
        let (plan, assets) = lower::lower(&program, assets, &clips, &match_indices)?;

        let mut source = Source { size: bytes.len(), ..Source::default() };
        if cfg!(feature = "record") {
            source.bytes = bytes.into_owned();
        }
        if cfg!(feature = "unstable-tools") {
            source.program = program;
        }
        let names = names.into_iter().map(|name| (Id::new(&name), name)).collect();
        let sockets = sockets.into_iter().map(Socket::new).collect();
        Ok(Self {
            plan,
            assets,
            identity,
            dataset,
            clips,
            names,
            import_scale,
            sockets,
            blend_shapes,
            far_rate: far.rate,
            source,
        })
    }
}
