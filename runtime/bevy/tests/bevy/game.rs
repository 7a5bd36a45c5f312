//! A headless app, with a folder of assets.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::gltf::GltfPlugin;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::world_serialization::WorldSerializationPlugin;
use limber_bevy::{Animator, LimberPlugin};
use limber_project::Project;
use tempfile::TempDir;

/// Exact both as a `Duration` and as a float.
pub const DT: f32 = 1.0 / 64.0;

pub fn sample(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples").join(path)
}

pub fn export(project: &Project, dataset: &str) -> Vec<u8> {
    project.build().export(&dataset.parse().unwrap()).unwrap()
}

pub struct Game {
    pub app: App,
    folder: TempDir,
}

impl Game {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file_path = folder.path().to_str().unwrap().to_owned();
        let assets = AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, assets, TransformPlugin, WorldSerializationPlugin, MeshPlugin));
        app.add_plugins((ImagePlugin::default(), GltfPlugin::default(), LimberPlugin));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.finish();
        Self { app, folder }
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    pub fn assets(&self) -> AssetServer {
        self.app.world().resource::<AssetServer>().clone()
    }

    pub fn spawn(&mut self, model: &str, graph: &str, place: Transform) -> Entity {
        let scene = WorldAssetRoot(self.assets().load(format!("{model}#Scene0")));
        let animator = Animator::new(self.assets().load(graph.to_owned()));
        self.app.world_mut().spawn((scene, animator, place)).id()
    }

    /// Runs frames in which no time passes, as many as loading takes.
    pub fn wait_until(&mut self, what: &str, is_so: impl Fn(&World) -> bool) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        let start = Instant::now();
        while !is_so(self.app.world()) {
            assert!(start.elapsed() < Duration::from_secs(30), "never happened: {what}");
            self.app.update();
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn wait_for(&mut self, character: Entity) {
        self.wait_until("the scene and the graph load", |world| {
            let state = world
                .resource::<AssetServer>()
                .load_state(&world.get::<WorldAssetRoot>(character).unwrap().0);
            assert!(!state.is_failed(), "{state:?}");
            world.get::<Children>(character).is_some()
                && world.get::<Animator>(character).unwrap().instance().is_some()
        });
    }

    pub fn play(&mut self, frames: usize) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)));
        (0..frames).for_each(|_| self.app.update());
    }

    pub fn animator(&mut self, character: Entity) -> Mut<'_, Animator> {
        self.app.world_mut().get_mut(character).unwrap()
    }

    pub fn descendants(&self, of: Entity) -> Vec<Entity> {
        let children = self.app.world().get::<Children>(of).into_iter().flatten();
        children.flat_map(|&child| [vec![child], self.descendants(child)].concat()).collect()
    }

    /// The first entity with this name.
    pub fn named(&self, under: Entity, name: &str) -> Entity {
        let has_it =
            |&entity: &Entity| self.app.world().get::<Name>(entity).is_some_and(|it| it.as_str() == name);
        self.descendants(under).into_iter().find(has_it).unwrap_or_else(|| panic!("nothing is called {name}"))
    }

    pub fn place(&self, entity: Entity) -> GlobalTransform {
        *self.app.world().get(entity).unwrap()
    }
}
