//! Drives a character by random wishes, and measures how it obeys them and how it looks.

use std::f32::consts::TAU;
use std::path::Path;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use limber_debug::{CharacterController, Gauges, Steer};
use limber_document::edit::Transaction;
use limber_document::kinds::Kind;
use limber_document::sources::{ClipFile, ImportSettings, Sources};
use limber_document::{Assets, Document, Key, compile};
use limber_import::{BodyMap, Model};
use limber_runtime::{Backend, Detail, Graph, Instance, Scratch, Value};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub const DT: f32 = 1.0 / 60.0;
/// The seconds after a change from which a wish is to be obeyed.
const GRACE: f32 = 1.5;

/// A model with the takes of some files, and the names of those.
pub fn with_takes(model: &Path, files: &[impl AsRef<Path>]) -> (Assets, Vec<String>) {
    let is_own = files.iter().any(|file| file.as_ref() == model);
    let files = files.iter().map(|file| file.as_ref()).filter(|file| *file != model);
    let files = files.map(|file| (file.display().to_string(), ClipFile::default())).collect();
    let is_capture = model.extension().is_some_and(|it| it == "bvh");
    let import = ImportSettings { scale: if is_capture { 0.01 } else { 1.0 }, ..ImportSettings::default() };
    let sources = Arc::new(Sources { import, files, ..Sources::default() });
    let assets = Assets::new(Model::load(model).unwrap())
        .arranged(&sources, |path| Ok(Arc::new(Model::load(path).unwrap())));
    let own = if is_own { 0 } else { assets.original().clips.len() };
    let takes = assets.model().clips[own..].iter().map(|clip| clip.name.clone()).collect();
    (assets, takes)
}

/// The graph that the set-up makes.
pub fn matching_graph(assets: &Assets, takes: &[String]) -> Document {
    let mut document = Document::empty("");
    Transaction::apply(&mut document, |edit| edit.start_with_matching(assets, takes)).unwrap();
    // The node's key is random, and decides in which frames it searches.
    let (key, _) = document.items().find(|(_, item)| matches!(item.kind, Kind::MotionMatching(_))).unwrap();
    Document::from_text(Path::new("graph"), &document.to_text().replace(&key.to_string(), "matching"))
        .unwrap()
}

pub fn export(document: &Document, assets: &Assets) -> Arc<Graph> {
    let build = compile(document, Ok(assets));
    assert!(build.problems.is_empty(), "{:?}", build.problems);
    build.loaded(&Key::default_dataset()).unwrap()
}

/// The readings of the gauges over many frames.
#[derive(Default)]
pub struct Looks {
    slides: Vec<f32>,
    pub pop: f32,
}

impl Looks {
    fn read(&mut self, gauges: &Gauges) {
        self.slides.extend(gauges.slide());
        self.pop = self.pop.max(gauges.pop().map_or(0.0, |it| it.1));
    }

    /// Of the takes, played as they are.
    pub fn of_takes(document: &Document, assets: &Assets, takes: &[String]) -> Self {
        let (mut looks, body) = (Self::default(), assets.model().body());
        let mut pose = body.skeleton.rest_pose().clone();
        for take in takes {
            let (clip, mut gauges) =
                (assets.clip(take, &document.markup_of(take)).unwrap(), Gauges::new(body));
            for time in (0..=(clip.keys.duration() / DT) as usize).map(|frame| frame as f32 * DT) {
                clip.keys.sample(Backend::best(), time, &mut pose);
                pose.normalize(Backend::best());
                let world = clip.root.transform_at(time / clip.keys.duration());
                gauges.watch(&body.skeleton, &pose, world, DT);
                looks.read(&gauges);
            }
        }
        looks
    }

    /// The median.
    pub fn slide(&mut self) -> f32 {
        self.slides.sort_by(f32::total_cmp);
        self.slides[self.slides.len() / 2]
    }
}

#[derive(Default)]
pub struct Trial {
    pub looks: Looks,
    pub wishes: usize,
    /// The worst errors, each as a share of its bound: of speed, of direction, and of speed at rest.
    pub worst: [f32; 3],
    pub misses: Vec<String>,
}

impl Trial {
    /// Wishes are for up to `top` metres a second, and one in five is to stop. `scale` is that of the bounds in metres.
    pub fn run(graph: &Arc<Graph>, body: &BodyMap, seed: u64, seconds: f32, [top, scale]: [f32; 2]) -> Self {
        let (mut instance, mut scratch) =
            (Instance::with_seed(graph.clone(), seed), Scratch::new(graph.skeleton()));
        let (mut controller, mut gauges) = (CharacterController::default(), Gauges::new(body));
        let (mut trial, mut random, mut time) =
            (Self::default(), Xoshiro256PlusPlus::seed_from_u64(seed), 0.0);
        while time < seconds {
            let speed = if random.random_bool(0.2) { 0.0 } else { random.random_range(0.0..top) };
            let wish = Vec3::Z.rotate_y(random.random_range(0.0..TAU)) * speed;
            instance.set_value("velocity", Value::Vector(wish)).unwrap();
            let mut path = Vec::new();
            for frame in 0..(random.random_range(2.0..4.0) / DT) as usize {
                controller.before_update(&mut instance, Steer::default()).unwrap();
                instance.update(DT).unwrap();
                controller.after_update(&mut instance, Steer::default(), DT, |_| 0.0).unwrap();
                let pose = instance.pose(&mut scratch, Detail::Full).unwrap();
                gauges.watch(graph.skeleton(), pose, controller.transform(), DT);
                trial.looks.read(&gauges);
                time += DT;
                path.extend(
                    ((frame + 1) as f32 * DT >= GRACE)
                        .then(|| Vec3::from(controller.transform().translation)),
                );
            }
            trial.judge(wish, &path, scale, time);
        }
        trial
    }

    fn judge(&mut self, wish: Vec3, path: &[Vec3], scale: f32, time: f32) {
        let mean = (path[path.len() - 1] - path[0]) / ((path.len() - 1) as f32 * DT);
        let least = 0.1 * scale;
        let speed = (mean.length() - wish.length()).abs() / least.max(0.1 * wish.length());
        // A wish that is within the bound of standing has no direction to keep to.
        let direction =
            if wish.length() > least { mean.xz().angle_to(wish.xz()).abs().to_degrees() / 10.0 } else { 0.0 };
        let fastest = path.windows(2).map(|pair| pair[0].distance(pair[1]) / DT).fold(0.0, f32::max);
        let errors = [speed, direction, if wish == Vec3::ZERO { fastest / least } else { 0.0 }];
        self.worst = std::array::from_fn(|at| self.worst[at].max(errors[at]));
        if errors.iter().any(|error| error.is_nan() || *error > 1.0) {
            self.misses.push(format!("until {time:.1} s, for {:.2} m/s: {errors:.2?}", wish.length()));
        }
        self.wishes += 1;
    }
}
