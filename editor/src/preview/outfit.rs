//! The character as a dataset dresses it: its preview mesh and its props, which are read on another thread.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{Mat4, Vec3};
use limber_document::{Document, Key};
use limber_files::paths::resolved;
use limber_files::{Stamp, stamp};
use limber_import::Model;
use limber_project::Project;

use crate::job::{Job, Poll};

/// How often the files are looked at for changes, while the window draws.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

type Files = BTreeMap<PathBuf, (Stamp, Result<Arc<Model>, String>)>;

/// What an outfit is made from. Where the props sit is no part of it, so a gizmo moves them at once.
#[derive(Clone, PartialEq)]
struct Recipe {
    folder: PathBuf,
    mesh: Option<String>,
    /// Each a socket's name, its file and its part.
    props: Vec<[String; 3]>,
}

pub struct Outfit {
    /// Its props hang on the joints after the skeleton's last, in the order of `props`.
    pub model: Arc<Model>,
    /// Why the mesh is not shown.
    pub mesh_fault: Option<String>,
    props: Vec<Prop>,
    files: Files,
}

pub struct Prop {
    socket: String,
    /// The names of the meshes in its file.
    pub parts: BTreeSet<String>,
    /// Why it is not shown.
    pub fault: Option<String>,
}

impl Outfit {
    fn new(character: &Model, recipe: &Recipe, known: &Files) -> Self {
        let (mut model, mut files) = (character.clone(), Files::new());
        model.clips.clear();
        let mut read = |stored: &str| {
            let path = resolved(&recipe.folder, stored);
            let now = stamp(&path);
            let load = || (now, Model::load(&path).map(Arc::new).map_err(|error| error.problem));
            let kept = known.get(&path).filter(|kept| kept.0 == now).cloned();
            files.entry(path.clone()).or_insert_with(|| kept.unwrap_or_else(load)).1.clone()
        };
        let mut wear = |path: &String| read(path).and_then(|mesh| Ok(model.wear(&mesh)?)).err();
        let mesh_fault = recipe.mesh.as_ref().and_then(|path| Some(format!("{path}: {}.", wear(path)?)));
        let mut props = Vec::new();
        for [socket, path, part] in &recipe.props {
            let (file, first, joint) = (read(path), model.meshes.len(), model.skeleton.len() + props.len());
            let parts = file.iter().flat_map(|file| &file.meshes).map(|mesh| mesh.name.clone()).collect();
            let part = Some(part.as_str()).filter(|part| !part.is_empty());
            let fault = file.and_then(|file| Ok(model.hold(&file, part, joint)?)).err();
            model.meshes[first..].iter_mut().for_each(|mesh| mesh.name = format!("Prop {socket}"));
            props.push(Prop {
                socket: socket.clone(),
                parts,
                fault: fault.map(|why| format!("{path}: {why}.")),
            });
        }
        Self { model: Arc::new(model), mesh_fault, props, files }
    }

    pub fn prop(&self, socket: &str) -> Option<&Prop> {
        self.props.iter().find(|prop| prop.socket == socket)
    }

    /// Each prop's joint and its place in that one's space, as the dataset has them now. One without a joint has no size.
    pub fn placements(&self, document: &Document, dataset: &Key) -> Vec<(usize, Mat4)> {
        let sockets = document.joint_sockets(dataset);
        let place = |prop: &Prop| {
            let placed =
                sockets.iter().find(|it| it.1.name == prop.socket)?.1.placed(&self.model.skeleton)?;
            let offset = Mat4::from_scale_rotation_translation(
                Vec3::splat(placed.scale),
                placed.rotation,
                placed.translation,
            );
            Some((placed.joint.into(), offset))
        };
        self.props.iter().map(|prop| place(prop).unwrap_or((0, Mat4::from_scale(Vec3::ZERO)))).collect()
    }
}

/// One dataset's outfit. The last one stays on show while the next is put together.
#[derive(Default)]
struct Wardrobe {
    /// What the latest job was for.
    asked: Option<(Arc<Model>, Recipe)>,
    making: Option<Job<Outfit>>,
    outfit: Option<Outfit>,
    /// Whether a file has changed, and when that was last asked.
    check: Option<(Job<bool>, Instant)>,
}

#[derive(Default)]
pub(super) struct Outfits(BTreeMap<Key, Wardrobe>);

impl Outfits {
    /// `None` for a dataset that shows the model as it is.
    pub fn get(&self, dataset: &Key) -> Option<&Outfit> {
        self.0.get(dataset)?.outfit.as_ref()
    }

    pub fn is_loading(&self) -> bool {
        self.0.values().any(|wardrobe| wardrobe.making.is_some())
    }

    /// Starts on whatever these datasets now ask for, and takes what is ready.
    pub fn follow(&mut self, project: &Project, character: Option<&Arc<Model>>, datasets: &[Key]) {
        let document = project.document();
        let mut before = std::mem::take(&mut self.0);
        for dataset in datasets {
            let sockets = document.joint_sockets(dataset).into_iter().map(|(_, socket)| socket);
            let props = sockets
                .filter(|it| !it.prop.is_empty())
                .map(|it| [&it.name, &it.prop, &it.part].map(String::clone));
            let mesh = document.mesh(dataset).map(|(_, path)| path.to_owned());
            let recipe = Recipe { folder: project.folder().to_owned(), mesh, props: props.collect() };
            let is_plain = recipe.mesh.is_none() && recipe.props.is_empty();
            if let Some(character) = character.filter(|_| !is_plain && !self.0.contains_key(dataset)) {
                let mut wardrobe = before.remove(dataset).unwrap_or_default();
                wardrobe.follow(character, recipe, before.values());
                self.0.insert(dataset.clone(), wardrobe);
            }
        }
    }
}

impl Wardrobe {
    /// The files that `others` have read are not read again.
    fn follow<'a>(&mut self, character: &Arc<Model>, recipe: Recipe, others: impl Iterator<Item = &'a Self>) {
        self.outfit.take_if(|outfit| outfit.model.skeleton.names() != character.skeleton.names());
        let is_asked =
            self.asked.as_ref().is_some_and(|asked| Arc::ptr_eq(&asked.0, character) && asked.1 == recipe);
        if !is_asked || self.has_changed_on_disk() {
            let others = others.flat_map(|other| &other.outfit).flat_map(|outfit| outfit.files.clone());
            let known: Files =
                others.chain(self.outfit.iter().flat_map(|outfit| outfit.files.clone())).collect();
            let (character, recipe) = self.asked.insert((character.clone(), recipe)).clone();
            self.making = Some(Job::spawn(move |_| Some(Outfit::new(&character, &recipe, &known))));
            self.check = None;
        }
        match self.making.as_ref().map(|job| job.poll(Duration::ZERO)) {
            Some(Poll::Done(outfit)) => (self.outfit, self.making) = (Some(outfit), None),
            Some(Poll::Failed) => self.making = None,
            Some(Poll::Working) | None => {}
        }
    }

    fn has_changed_on_disk(&mut self) -> bool {
        let Some(outfit) = self.outfit.as_ref().filter(|_| self.making.is_none()) else { return false };
        if let Some((job, asked)) = &self.check {
            match job.poll(Duration::ZERO) {
                Poll::Done(true) => return true,
                Poll::Working => return false,
                _ if asked.elapsed() < CHECK_INTERVAL => return false,
                _ => {}
            }
        }
        let stamps: Vec<(PathBuf, Stamp)> =
            outfit.files.iter().map(|(path, file)| (path.clone(), file.0)).collect();
        let job = Job::spawn(move |_| Some(stamps.iter().any(|(path, known)| stamp(path) != *known)));
        self.check = Some((job, Instant::now()));
        false
    }
}
