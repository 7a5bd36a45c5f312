//! A short seeded run of each reader on changed files, and the files that the fuzzer starts from.

use std::path::Path;
use std::sync::Arc;

use limber_runtime::parts::Request;
use limber_runtime::{Graph, Id, Recorder, Target, Value};
use limber_testing::random::graphs::random_graph;
use limber_testing::random::inputs::stir;
use limber_testing::random::{Dice, seeds};
use limber_testing::{Player, key};

use super::readers;

/// What is put in place of a number or a name.
const WORDS: [&str; 14] = [
    "0",
    "-1",
    "1e-30",
    "1e30",
    "3e38",
    "1e999",
    "NaN",
    "inf",
    "4294967296",
    "true",
    "None",
    "root",
    "走",
    "",
];

const LEG: &str = "HIERARCHY
ROOT Hips {
  OFFSET 0 90 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT LeftLeg {
    OFFSET 9 -45 0
    CHANNELS 3 Yrotation Xrotation Zrotation
    JOINT LeftFoot { OFFSET 0 -40 0 CHANNELS 1 Zposition End Site { OFFSET 0 0 15 } }
  }
}
MOTION
Frames: 3
Frame Time: 0.04
0 90 0 0 0 0 0 10 0 0
0 91 4 2 0 5 0 25 0 1
0 90 8 0 0 10 0 40 3 0
";

/// The steps that the walker's own test lacks.
const OTHER_STEPS: &str = r#"(version: 2, graph: "walker.graph.ron", seed: 3, script: [
    Dataset("default"), Set("speed", 1.5), Set("act", "nod"), Set("style", "brisk"), Play(12), Event("hit"),
    NoEvent("step"), NotState("Roam"), Travelled(metres: 0.2, within: 0.1), NoPop, NoSlide,
    Joint(name: "Head", at: (0, 1.45, 0.2), within: 0.1), SetRelative("velocity", (1, 0, 0)), Fire("roam"),
    Supply("scene"), Empty("scene"), SetIn("seat", "speed", 1)])"#;

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Sound files of a format, of which up to `count` are random.
fn originals(reader: &str, count: u64) -> Vec<Vec<u8>> {
    let sketches = (0..count).map(|seed| random_graph(&mut Dice::new(seed), 1, false));
    let walker = |ending| fixture(&format!("tests/document/versions/2/walker.{ending}"));
    // Only the walker has legs, so it stands among the random graphs many times, and is played differently in each.
    let walkers = (0..count.div_ceil(4)).map(|_| readers::WALKER.1.export(&key("default")).unwrap());
    let exports = sketches.clone().map(|sketch| sketch.export("default")).chain(walkers).zip(0..);
    match reader {
        "export" => exports.map(|(mut export, _)| export.split_off(limber_testing::EXPORT_HEADER)).collect(),
        "graph" => sketches
            .map(|sketch| sketch.document.to_text().into_bytes())
            .chain([walker("graph.ron")])
            .collect(),
        "test" => vec![walker("test.ron"), OTHER_STEPS.into()],
        "markup" => {
            let every_field = "(version: 1, clips: {\"lean\": (looping: false, start: -0.25, end: 0.75, \
                root_turn: false, root_height: true, additive: OtherClip, reference_clip: \"sway\", \
                reference_time: 0.5, curves: [(id: \"c\", shape: Smooth, keys: [(value: 1), (time: 0.5, value: 2)])], \
                events: [(id: \"open\", time: 0.1, length: 0.3)])})";
            vec![
                fixture("tests/document/versions/1/stick.clips.ron"),
                every_field.into(),
                walker("clips.ron"),
            ]
        }
        "forge" => {
            let file =
                |kind| fixture(&format!("../../samples/windmill/assets/limber/{kind}/block/windmill.json"));
            vec![["asms", "armatures", "models"].map(file).join(&0)]
        }
        "bvh" => vec![LEG.into(), walker("bvh")],
        "gltf" => ["tests/document/versions/1/stick.gltf", "../../runtime/bevy/tests/bevy/awkward.gltf"]
            .map(fixture)
            .into(),
        "fbx" => vec![fixture("../import/tests/import/arm.fbx")],
        "recovery" => vec![fixture("tests/document/versions/1/stick.recovery.ron"), walker("recovery.ron")],
        "cache" => {
            let project = readers::walker(readers::WALKER_MARKUP);
            project.build();
            vec![postcard::to_allocvec(&project.assets().unwrap().clips_to_store(1).unwrap()).unwrap()]
        }
        "snapshot" => {
            exports.map(|(export, seed)| [&export[..], &played(&export, seed).0].concat()).collect()
        }
        "recording" => exports.map(|(export, seed)| played(&export, seed).1).collect(),
        "link" => exports.flat_map(|(export, seed)| conversation(export, seed)).collect(),
        _ => unreachable!("{reader}"),
    }
}

/// The last snapshot of a short run, and its recording.
fn played(export: &[u8], seed: u64) -> (Vec<u8>, Vec<u8>) {
    let mut it = Player::new(Arc::new(Graph::from_bytes(export).unwrap()));
    it.instance = readers::with_guests(it.graph());
    let (dice, mut recording) = (&mut Dice::new(seed), Vec::new());
    let mut recorder = Recorder::new(&mut recording);
    for _ in 0..20 {
        stir(dice, &mut it);
        recorder.record(&it, 0.05);
        it.step(0.05);
    }
    drop(recorder);
    let mut snapshot = vec![0; it.snapshot_size()];
    let length = it.save(&mut snapshot).unwrap();
    (snapshot[..length].to_vec(), recording)
}

/// What an editor sends, and a game's message of frames: its number, an empty name, and the bytes.
fn conversation(export: Vec<u8>, seed: u64) -> [Vec<u8>; 2] {
    let recording = played(&export, seed).1;
    let requests = [
        Request::Hello { version: 1, token: "key".into() },
        Request::Watch(Some("hero".into())),
        Request::Push(export),
        Request::Override(Id::new("f0"), Some(Value::Float(2.0))),
        Request::Override(Id::new("aim"), Some(Value::Target(Target::at(glam::Vec3::ONE)))),
        Request::Fire(Id::new("t0"), Value::Bool(true)),
        Request::Override(Id::new("f0"), None),
    ];
    let counted = |bytes: Vec<u8>| [&(bytes.len() as u32).to_le_bytes(), &bytes[..]].concat();
    let frames = counted([vec![3], counted(Vec::new()), counted(recording)].concat());
    [requests.iter().flat_map(Request::to_bytes).collect(), frames]
}

/// Changes a byte or a float.
fn mutate_binary(dice: &mut Dice, bytes: &[u8]) -> Vec<u8> {
    let (mut bytes, at) = (bytes.to_vec(), dice.below(bytes.len() - 4));
    match dice.below(3) {
        0 => bytes[at] = dice.below(256) as u8,
        1 => bytes[at] = dice.below(4) as u8,
        _ => bytes[at..at + 4].copy_from_slice(&dice.pick(&[f32::NAN, f32::MAX, -1.0]).to_le_bytes()),
    }
    bytes
}

/// Changes a word, a line or a byte.
fn mutate(dice: &mut Dice, text: &[u8]) -> Vec<u8> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
    let by_line = dice.one_in(4);
    let mut pieces: Vec<&[u8]> = match by_line {
        true => text.split_inclusive(|&byte| byte == b'\n').collect(),
        false => text.chunk_by(|a, b| is_word(a) && is_word(b)).collect(),
    };
    let is_number = |piece: &[u8]| piece[0].is_ascii_digit();
    let (at, byte) = (dice.below(pieces.len()), [dice.below(256) as u8]);
    let like_it: Vec<&[u8]> = pieces.iter().copied().filter(|piece| is_word(&piece[0])).collect();
    match dice.below(6) {
        _ if by_line => pieces[at] = if dice.one_in(2) { &[] } else { dice.pick(&pieces) },
        0 => pieces[at] = &byte,
        1 if !like_it.is_empty() => pieces[at] = dice.pick(&like_it),
        _ => {
            let number = pieces[at..].iter().position(|piece| is_number(piece)).unwrap_or(0);
            pieces[at + number] = dice.pick(&WORDS).as_bytes();
        }
    }
    pieces.concat()
}

fn survives(reader: &str, rounds: u64) {
    let (read, originals) = (readers::named(reader).unwrap(), originals(reader, 4));
    assert!(originals.iter().all(|original| read(original)));
    let loads = |&seed: &u64| {
        let dice = &mut Dice::new(seed);
        let original = dice.pick(&originals);
        read(&if str::from_utf8(&original).is_ok() {
            mutate(dice, &original)
        } else {
            mutate_binary(dice, &original)
        })
    };
    let (loaded, tried) = (seeds(rounds).filter(loads).count() as u64, seeds(rounds).end);
    assert!((tried / 20..tried).contains(&loaded), "{loaded} of {tried} loaded");
}

#[test]
fn a_changed_graph_is_refused_or_plays() {
    survives("graph", 150);
}

#[test]
fn changed_markup_is_refused_or_plays() {
    survives("markup", 300);
}

#[test]
fn a_changed_graph_test_is_refused_or_runs() {
    survives("test", 150);
}

#[test]
fn a_changed_forge_file_is_refused_or_plays() {
    survives("forge", 150);
}

#[test]
fn a_changed_bvh_gltf_or_fbx_file_is_refused_or_plays() {
    ["bvh", "gltf", "fbx"].into_iter().for_each(|reader| survives(reader, 300));
}

#[test]
fn a_changed_recovery_file_or_clip_cache_is_refused_or_plays() {
    ["recovery", "cache"].into_iter().for_each(|reader| survives(reader, 100));
}

#[test]
fn a_changed_snapshot_recording_or_link_message_is_refused_or_plays() {
    ["snapshot", "recording", "link"].into_iter().for_each(|reader| survives(reader, 300));
}

#[test]
#[ignore = "`.scripts/fuzz` runs it"]
fn write_the_seeds() {
    let Some(corpus) = std::env::var_os("LIMBER_SEEDS") else { return };
    for (reader, _) in readers::ALL {
        let folder = Path::new(&corpus).join(reader);
        std::fs::create_dir_all(&folder).unwrap();
        for (index, bytes) in originals(reader, 60).iter().enumerate() {
            std::fs::write(folder.join(format!("seed-{index}")), bytes).unwrap();
        }
    }
}
