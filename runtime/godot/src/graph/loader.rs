//! Tells Godot how to read `.limber` files.

use std::cell::RefCell;

use godot::classes::{IResourceFormatLoader, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;

use super::{LimberGraph, watcher};

const EXTENSION: &str = "limber";

thread_local! {
    static LOADER: RefCell<Option<Gd<LimberGraphLoader>>> = const { RefCell::new(None) };
}

pub fn register_loader() {
    let loader = LimberGraphLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    LOADER.set(Some(loader));
}

pub fn unregister_loader() {
    if let Some(loader) = LOADER.take() {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct LimberGraphLoader;

#[godot_api]
impl IResourceFormatLoader for LimberGraphLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [EXTENSION.into()].into()
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == LimberGraph::class_id().to_string_name()
    }

    fn get_resource_type(&self, path: GString) -> GString {
        match path.get_extension().to_lower() == EXTENSION {
            true => LimberGraph::class_id().to_gstring(),
            false => GString::new(),
        }
    }

    fn load(&self, path: GString, _original: GString, _threads: bool, _cache: i32) -> Variant {
        // Taken first, so that a change during the reading is seen later.
        let file = watcher::File::at(&path);
        let mut graph = LimberGraph::new_gd();
        let outcome = graph.bind_mut().read_file(&path);
        if outcome != Error::OK {
            return outcome.to_variant();
        }
        watcher::watch(file, &graph);
        graph.to_variant()
    }
}
