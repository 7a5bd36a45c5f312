//! Each file format's reader as a function of any bytes, which plays whatever loads and panics at a fault.
//!
//! The fuzzer in `editor/fuzz` compiles this file too, so it uses nothing else of the tests.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::{Quat, Vec3};
use limber_debug::test::{GraphTest, Step};
use limber_debug::{Bench, Recording, Replay};
use limber_document::edit::NewState;
use limber_document::{Assets, Build, Document, Key, Scope, arrange, compile};
use limber_import::{Model, SourceClip, Track};
use limber_project::{Project, Take};
use limber_runtime::parts::{Change, FORMAT_VERSION, Inputs, Request, chunk_checksum, heard};
use limber_runtime::{
    Detail, Graph, Id, Instance, ParameterKind, Scratch, Skeleton, Target, Transform, Value,
};

/// Returns whether the bytes loaded.
pub type Reader = fn(&[u8]) -> bool;

pub const ALL: &[(&str, Reader)] = &[
    ("export", export),
    ("graph", graph),
    ("markup", markup),
    ("test", graph_test),
    ("forge", forge),
    ("bvh", |bytes| model("fuzzed.bvh", bytes)),
    ("gltf", |bytes| model("fuzzed.gltf", bytes)),
    ("fbx", |bytes| model("fuzzed.fbx", bytes)),
    ("recovery", recovery),
    ("cache", clip_cache),
    ("snapshot", snapshot),
    ("recording", recording),
    ("link", link),
];

pub fn named(name: &str) -> Option<Reader> {
    ALL.iter().find(|(known, _)| *known == name).map(|&(_, reader)| reader)
}

const STICK_MODEL: &[u8] = include_bytes!("../versions/1/stick.gltf");
const STICK_GRAPH: &[u8] = include_bytes!("../versions/1/stick.graph.ron");
const STICK_EXPORT: &[u8] = include_bytes!("../versions/1/stick.limber");
const WALKER_MODEL: &[u8] = include_bytes!("../versions/2/walker.bvh");
const WALKER_GRAPH: &[u8] = include_bytes!("../versions/2/walker.graph.ron");
pub const WALKER_MARKUP: &[u8] = include_bytes!("../versions/2/walker.clips.ron");

/// A character with legs, whose graph has the nodes that need those, such as motion matching.
pub static WALKER: LazyLock<(Project, Build)> = LazyLock::new(|| {
    let project = walker(WALKER_MARKUP);
    let build = project.build();
    (project, build)
});

pub fn walker(markup: &[u8]) -> Project {
    let folder = folder_of([
        ("walker.bvh", WALKER_MODEL),
        ("walker.graph.ron", WALKER_GRAPH),
        ("walker.clips.ron", markup),
    ]);
    Project::open(&folder.path().join("walker.graph.ron")).unwrap()
}

/// The joints and the clips that random graphs name.
static ASSETS: LazyLock<Assets> = LazyLock::new(|| {
    let joints = [("root", None), ("body", Some(0)), ("arm", Some(1)), ("leg", Some(0))];
    let rest = Transform { translation: Vec3::Y * 0.3, ..Transform::IDENTITY };
    let skeleton = Skeleton::new(joints.map(|(name, parent)| (name, parent, rest))).unwrap();
    let clips =
        ["K0", "K1", "K2", "K3", "K4", "K5", "Add", "Spin"].into_iter().zip(0u8..).map(|(name, at)| {
            let keys = [(0.0, Vec3::ZERO), (f32::from(at) * 0.3, Vec3::ONE)];
            SourceClip::new(name, vec![Track::translation(usize::from(at % 4), &keys)]).unwrap()
        });
    Assets::new(Model::new(skeleton, clips.collect()).unwrap())
});

/// Sets some parameters, by a rule that gives each of them ordinary and extreme values in turn.
fn stir(instance: &mut Instance, frame: usize) {
    const NUMBERS: [f32; 7] = [0.3, 1.0, 0.0, 2.5, -1e9, 0.7, f32::MAX];
    let graph = instance.graph().clone();
    for (parameter, turn) in graph.parameters().iter().zip(frame..).filter(|(_, turn)| turn % 3 == 0) {
        let number = NUMBERS[turn % NUMBERS.len()];
        let vector = Vec3::new(number, 0.5, 1.0);
        let value = match parameter.kind {
            ParameterKind::Float => Value::Float(number),
            ParameterKind::Int => Value::Int(number as i32),
            ParameterKind::Id => Value::Id(Id::new(["l", "K1", "", "turning"][turn % 4])),
            ParameterKind::Vector => Value::Vector(vector),
            ParameterKind::Target if turn % 2 == 0 => Value::Target(Target::at(vector)),
            ParameterKind::Target => Value::Target(Target::Character(vector, Quat::IDENTITY)),
            _ => Value::Bool(turn % 4 != 1),
        };
        // A damaged graph can have two parameters of one name, and then refuses the second one's type.
        instance.set_value(&parameter.name, value).ok();
    }
}

const STEPS: [f32; 12] = [0.016, 0.1, 0.0, 0.3, 0.05, 1e-7, 0.6, 7.3, 0.016, 1e6, f32::MAX, 0.1];

fn play(instance: &mut Instance) {
    let mut scratch = Scratch::new(instance.graph().skeleton());
    for (frame, dt) in STEPS.into_iter().enumerate() {
        stir(instance, frame);
        instance.update(dt).unwrap();
        assert!(instance.root_motion().translation().is_finite());
        assert!(instance.curves().all(|(_, value)| value.is_finite()));
        assert!(instance.events().iter().all(|event| event.weight.is_finite()));
        let detail = [Detail::Full, Detail::Full, Detail::FewerJoints, Detail::Full, Detail::Far][frame % 5];
        for joint in instance.pose(&mut scratch, detail).iter().flat_map(|pose| pose.iter()) {
            assert!(joint.translation.is_finite() && joint.scale.is_finite(), "{joint:?}");
            assert!((joint.rotation.length() - 1.0).abs() < 1e-5, "{joint:?}");
        }
        if frame % 4 == 3 {
            inspect(instance);
        }
    }
}

/// Asks what the editor's panels ask.
fn inspect(instance: &Instance) {
    drop((instance.states(), instance.activity(), instance.tasks(), instance.probe(|_| true)));
    drop((
        instance.played_takes(),
        instance.match_paths(),
        instance.locked_feet(),
        instance.warped_strides(),
    ));
    for node in &instance.graph().program().poses {
        drop((instance.graph().match_frames(node.key), instance.spring_outcome(node.key)));
    }
}

/// What the checker passes must export, load and play.
fn play_build(build: &Build) {
    match build.export(&Key::default_dataset()) {
        Some(bytes) => play(&mut Instance::new(Arc::new(Graph::from_bytes(&bytes).unwrap()))),
        None => assert!(build.has_errors()),
    }
}

/// The bytes are an export's content, and get a header that fits them.
fn export(content: &[u8]) -> bool {
    let header = [FORMAT_VERSION, content.len() as u32, crc32fast::hash(content)].map(u32::to_le_bytes);
    let bytes = [b"\x89LIMBER\n", header.as_flattened(), content].concat();
    let Ok(graph) = Graph::from_bytes(&bytes).map(Arc::new) else { return false };
    let mut instance = Instance::new(graph.clone());
    play(&mut instance);
    for next in [graph, Arc::new(Graph::from_bytes(STICK_EXPORT).unwrap())] {
        instance.reload(next);
        instance.update(0.1).unwrap();
    }
    true
}

fn graph(bytes: &[u8]) -> bool {
    let read = |text: &str| Document::from_text(Path::new("fuzzed"), text);
    let Ok(mut document) = read(&String::from_utf8_lossy(bytes)) else { return false };
    let saved = document.to_text();
    let again = read(&saved).unwrap();
    assert_eq!((again.items().len(), again.to_text()), (document.items().len(), saved));

    assert_eq!(limber_teams::diff(&document, &again), []);

    // What the editor asks as it shows the graph.
    let mut canvases: Vec<&Scope> = document.items().map(|(_, item)| &item.scope).collect();
    canvases.sort();
    canvases.dedup();
    for canvas in canvases.into_iter().filter(|canvas| document.has_canvas(canvas)) {
        drop((arrange::frames(&document, canvas), document.crumbs(canvas)));
    }
    for (key, _) in document.items() {
        drop((document.title(key), document.outline(key)));
        if let Some(way) = document.get::<limber_document::kinds::Transition>(key) {
            document.condition_text(&way.condition);
        }
    }
    let mut assets = &*ASSETS;
    if document.model() == WALKER.0.document().model() {
        document.replace_markup(&WALKER.0.document().whole_markup());
        assets = WALKER.0.assets().unwrap();
    }
    play_build(&compile(&document, Ok(assets)));
    true
}

/// Writes files into a new folder.
fn folder_of<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// The bytes are the walker's markup if they name its clip, and otherwise the stick's.
fn markup(bytes: &[u8]) -> bool {
    let project = if String::from_utf8_lossy(bytes).contains("walker") {
        walker(bytes)
    } else {
        let folder = folder_of([
            ("stick.gltf", STICK_MODEL),
            ("stick.graph.ron", STICK_GRAPH),
            ("stick.clips.ron", bytes),
        ]);
        Project::open(&folder.path().join("stick.graph.ron")).unwrap()
    };
    play_build(&project.build());
    project.assets().is_ok()
}

/// The bytes are unsaved edits of the stick or the walker, whose files are where the fixtures say.
fn recovery(bytes: &[u8]) -> bool {
    let folder = folder_of([
        ("1/stick.gltf", STICK_MODEL),
        ("1/stick.graph.ron", STICK_GRAPH),
        ("2/walker.bvh", WALKER_MODEL),
        ("2/walker.graph.ron", WALKER_GRAPH),
        ("2/walker.clips.ron", WALKER_MARKUP),
    ]);
    let (path, here) = (folder.path().join("edits.ron"), folder.path().to_string_lossy().replace('\\', "/"));
    std::fs::write(&path, String::from_utf8_lossy(bytes).replace("tests/document/versions", &here)).unwrap();
    let Ok(mut project) = Project::recover(&path) else { return false };
    project.refresh_markup(Take::All).ok();
    play_build(&project.build());
    std::fs::write(&path, project.unsaved_edits().to_text()).unwrap();
    assert_eq!(Project::recover(&path).unwrap().document().to_text(), project.document().to_text());
    true
}

/// The bytes are the walker's file in the clip cache, after the digest that seals it.
fn clip_cache(content: &[u8]) -> bool {
    let Ok(clips) = postcard::from_bytes(content) else { return false };
    let project = walker(WALKER_MARKUP);
    project.assets().unwrap().restore_clips(|| clips);
    play_build(&project.build());
    true
}

/// The bytes are a test of the walker.
fn graph_test(bytes: &[u8]) -> bool {
    let read = |text: &str| GraphTest::from_text(Path::new("fuzzed"), text);
    let Ok(mut test) = read(&String::from_utf8_lossy(bytes)) else { return false };
    assert_eq!(read(&test.to_text()).unwrap().to_text(), test.to_text());
    for step in &mut test.script {
        if let Step::Play(frames) = step {
            *frames = (*frames).min(20);
        }
    }
    let (project, build) = &*WALKER;
    Bench { project, build, physics: &|| Box::new(|_, _, _, _| {}) }.run(&test, project.folder());
    true
}

/// The bytes are a state machine, an armature and a block model, with a zero between each two.
fn forge(bytes: &[u8]) -> bool {
    let names =
        ["asms", "armatures", "models"].map(|kind| format!("assets/limber/{kind}/block/windmill.json"));
    let folder = folder_of(names.iter().map(String::as_str).zip(bytes.split(|&byte| byte == 0)));
    let Ok(project) = Project::import(&folder.path().join(&names[0])) else { return false };
    Document::from_text(Path::new("imported"), &project.document().to_text()).unwrap();
    play_build(&project.build());
    true
}

fn model(name: &str, bytes: &[u8]) -> bool {
    let Ok(model) = Model::from_bytes(Path::new(name), bytes) else { return false };
    let folder = folder_of([(name, bytes)]);
    let mut project = Project::for_model(&folder.path().join(name)).unwrap();
    let machine = project.document().children(&Scope::root()).next().unwrap().0.clone();
    for clip in &model.clips {
        let state = NewState::Clip(clip.name.clone());
        project.edit("Add", None, |edit| edit.add_state(&machine, state, None)).unwrap();
    }
    play_build(&project.build());
    true
}

/// Writes the checksum of the content that starts at `at`, after its length and that checksum. Returns its end.
fn seal(bytes: &mut [u8], at: usize, checksum: fn(&[u8]) -> u32) -> Option<usize> {
    let length = u32::from_le_bytes(*bytes.get(at - 8..)?.first_chunk()?) as usize;
    let checksum = checksum(bytes.get(at..at + length)?);
    bytes[at - 4..at].copy_from_slice(&checksum.to_le_bytes());
    Some(at + length)
}

/// The bytes with the right checksum in every export and snapshot that they hold.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for at in 0..bytes.len() {
        match bytes[at..] {
            [0x89, b'L', b'I', b'M', ..] => seal(&mut bytes, at + 20, crc32fast::hash),
            [0x89, b'L', b'S', b'N', ..] => seal(&mut bytes, at + 16, crc32fast::hash),
            _ => None,
        };
    }
    bytes
}

/// A character with a copy of itself in each graph slot that takes one.
pub fn with_guests(graph: &Arc<Graph>) -> Instance {
    let mut instance = Instance::new(graph.clone());
    for name in graph.program().graph_slots.iter().take(2) {
        instance.plug(graph.graph_slot(name).unwrap(), Instance::new(graph.clone())).ok();
    }
    instance
}

/// The bytes are an export, and then a snapshot of it [`with_guests`]. A forged one may give any pose.
fn snapshot(bytes: &[u8]) -> bool {
    let mut bytes = sealed(bytes);
    let Some((export, snapshot)) = seal(&mut bytes, 20, crc32fast::hash).map(|end| bytes.split_at(end))
    else {
        return false;
    };
    let Ok(graph) = Graph::from_bytes(export).map(Arc::new) else { return false };
    let (mut instance, mut scratch) = (with_guests(&graph), Scratch::new(graph.skeleton()));
    if instance.restore(snapshot).is_err() {
        return false;
    }
    for (frame, dt) in STEPS.into_iter().enumerate() {
        instance.pose(&mut scratch, Detail::Full);
        if frame % 6 == 0 {
            inspect(&instance);
            instance.save(&mut vec![0; instance.snapshot_size()]).unwrap();
            instance.clone().reload(graph.clone());
        }
        stir(&mut instance, frame);
        instance.update(dt).unwrap();
    }
    true
}

fn recording(bytes: &[u8]) -> bool {
    let (mut bytes, mut end) = (sealed(bytes), Some(12));
    while let Some(chunk) = end {
        end = seal(&mut bytes, chunk + 8, chunk_checksum);
    }
    let Ok((recording, _)) = Recording::from_bytes(&bytes) else { return false };
    assert_eq!(Recording::from_bytes(&recording.to_bytes()).unwrap().0.frames(), recording.frames());
    for graphs in [Vec::new(), recording.graphs().take(1).cloned().collect()] {
        let mut replay = Replay::of(&recording, graphs);
        let sought = replay.seek(&recording, recording.frames().end / 2, &[]);
        sought.map(|(playhead, _)| (playhead.instance.activity(), playhead.instance.tasks()));
    }
    true
}

/// The bytes are what comes down the wire, to the game and to the editor.
fn link(bytes: &[u8]) -> bool {
    let (requests, frames) = heard(&sealed(bytes));
    let mut instance = Instance::new(Arc::new(Graph::from_bytes(STICK_EXPORT).unwrap()));
    for request in &requests {
        match *request {
            Request::Push(ref export) => {
                Graph::from_bytes(export).into_iter().for_each(|graph| instance.reload(Arc::new(graph)));
            }
            Request::Override(name, Some(value)) | Request::Fire(name, value) => {
                instance.replay_update(&Inputs { changes: vec![Change::Set(name, value)], dt: 0.1 });
            }
            _ => {}
        }
    }
    play(&mut instance);
    recording(&frames) || requests.len() > 1
}
