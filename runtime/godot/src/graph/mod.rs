//! Exports as Godot's resources.

mod loader;
mod watcher;

use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use limber_runtime::Graph;

pub use self::loader::{register_loader, unregister_loader};
pub use self::watcher::reload_changed_files;

/// An animation graph that the Limber editor has exported, with the skeleton and one dataset's clips.
///
/// Load a `.limber` file as any other resource, and give it to a [LimberAnimator]. Any number of characters can share
/// it.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct LimberGraph {
    /// The bytes of the export. Godot copies a resource, and reloads one, through this.
    #[var(get = get_data, set = set_data, usage_flags = [STORAGE, INTERNAL])]
    data: PackedByteArray,
    graph: Option<Arc<Graph>>,
    base: Base<Resource>,
}

#[godot_api]
impl LimberGraph {
    /// Reads an export from memory, in place of what it held. Characters carry on with the new graph. On an error it
    /// stays as it was.
    #[func]
    fn load_from_buffer(&mut self, bytes: PackedByteArray) -> Error {
        self.read(bytes, "the buffer")
    }

    /// The name of the dataset that was exported.
    #[func]
    fn get_dataset(&self) -> GString {
        self.graph.as_ref().map_or("", |graph| graph.dataset()).into()
    }

    /// The names of the graph's parameters, in the editor's order.
    #[func]
    fn get_parameter_names(&self) -> PackedStringArray {
        self.graph.iter().flat_map(|graph| graph.parameters()).map(|it| GString::from(&it.name)).collect()
    }

    /// The names of the sockets.
    #[func]
    pub fn get_socket_names(&self) -> PackedStringArray {
        self.graph.iter().flat_map(|graph| graph.sockets()).map(|it| GString::from(it.name())).collect()
    }

    #[func]
    fn get_data(&self) -> PackedByteArray {
        self.data.clone()
    }

    #[func]
    fn set_data(&mut self, bytes: PackedByteArray) {
        if !bytes.is_empty() {
            self.read(bytes, "the graph's data");
        }
    }
}

impl LimberGraph {
    pub fn loaded(&self) -> Option<&Arc<Graph>> {
        self.graph.as_ref()
    }

    fn read(&mut self, bytes: PackedByteArray, source: &str) -> Error {
        match Graph::from_bytes(bytes.as_slice()) {
            Ok(graph) => self.graph = Some(Arc::new(graph)),
            Err(error) => {
                godot_error!("Limber cannot play {source}: {error}");
                return Error::ERR_FILE_CORRUPT;
            }
        }
        self.data = bytes;
        self.base_mut().call_deferred("emit_changed", &[]);
        Error::OK
    }

    fn read_file(&mut self, path: &GString) -> Error {
        let bytes = godot::classes::FileAccess::get_file_as_bytes(path);
        match godot::classes::FileAccess::get_open_error() {
            Error::OK => self.read(bytes, &path.to_string()),
            error => error,
        }
    }
}
