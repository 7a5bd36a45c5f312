//! Exports, snapshots and recordings as each release wrote them, with what they played. They are never remade.
//!
//! `1/` is from 0.1.0. For each scene it has the export, a recording of [`game`] playing it, the [`pins`] of that
//! run, and snapshots named `SCENE.FRAME.WHAT.snapshot`, saved after that frame's physics and before its pose.

mod coverage;
mod game;
mod later;
mod migration;
mod pins;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use limber_runtime::parts::Decoder;
use limber_runtime::{Graph, Scratch};

use self::game::{FRAMES, Game, SEED};
use self::pins::{PERIOD, Pins};

/// `poses` has every pose node and `values` every value node. `nested` is a random graph of machines in machines.
const SCENES: [&str; 3] = ["poses", "values", "nested"];

const JOINT_TOLERANCE: f64 = 1e-4;
const MOTION_TOLERANCE: f64 = 1e-4;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/runtime/versions/1").join(name)
}

fn export(name: &str) -> Arc<Graph> {
    Arc::new(Graph::open(fixture(&format!("{name}.limber"))).unwrap())
}

fn new_game(scene: &str, seed: u64) -> Game {
    Game::new(export(scene), export("guest"), seed)
}

/// A line's frame, its kind and the rest.
fn parse(line: &str) -> (usize, &str, &str) {
    let mut words = line.splitn(3, ' ');
    (words.next().unwrap().parse().unwrap(), words.next().unwrap(), words.next().unwrap_or_default())
}

fn numbers(text: &str) -> Vec<f64> {
    text.split(' ').map(|number| number.parse().unwrap()).collect()
}

fn length(numbers: &[f64]) -> f64 {
    numbers.iter().map(|number| number * number).sum::<f64>().sqrt()
}

fn agree(found: &str, pinned: &str) -> bool {
    let (frame, kind, found) = parse(found);
    let (pinned_frame, pinned_kind, pinned) = parse(pinned);
    if (frame, kind) != (pinned_frame, pinned_kind) || matches!(kind, "states" | "events") {
        return (frame, kind, found) == (pinned_frame, pinned_kind, pinned);
    }
    let (found, pinned) = (numbers(found), numbers(pinned));
    let errors: Vec<f64> = found.iter().zip(&pinned).map(|(found, pinned)| found - pinned).collect();
    let is_near = match kind {
        "motion" => {
            length(&errors[..3]) <= MOTION_TOLERANCE * length(&pinned[..3])
                && errors[3].abs() <= MOTION_TOLERANCE * pinned[3].abs()
        }
        _ => errors.chunks(3).all(|error| length(error) <= JOINT_TOLERANCE),
    };
    is_near && found.len() == pinned.len()
}

/// Compares the frames from `first` up to `end`.
#[track_caller]
fn assert_as_pinned(scene: &str, pins: &Pins, first: usize, end: usize) {
    let text = fs::read_to_string(fixture(&format!("{scene}.pins"))).unwrap();
    // A run that starts late notes the states and events that hold, and has missed part of its first motion.
    let held = ["states", "events"].map(|kind| {
        let is_earlier = |line: &(usize, &str, &str)| line.0 <= first && line.1 == kind;
        let (.., rest) = text.lines().map(parse).rfind(is_earlier).unwrap();
        format!("{first} {kind} {rest}")
    });
    let is_whole = |line: &&str| {
        let (frame, kind, _) = parse(line);
        frame < end && (kind != "motion" || first == 0 || frame + 1 >= first + PERIOD)
    };
    let is_later = |line: &&str| match parse(line) {
        (frame, "states" | "events", _) => frame > first,
        (frame, ..) => frame >= first,
    };
    let pinned: Vec<&str> =
        held.iter().map(String::as_str).chain(text.lines().filter(is_later)).filter(is_whole).collect();
    let found: Vec<&str> = pins.lines.iter().map(String::as_str).filter(is_whole).collect();
    for (found, pinned) in found.iter().zip(&pinned) {
        assert!(agree(found, pinned), "{scene} from frame {first}:\n found {found}\npinned {pinned}");
    }
    assert_eq!(found.len(), pinned.len());
}

fn play(game: &mut Game, pins: &mut Pins, first: usize) {
    for frame in first..FRAMES {
        let dt = game.give_inputs(frame);
        game.instance.update(dt).unwrap();
        game.simulate(frame);
        pins.note(frame, &mut game.instance, &mut game.scratch);
    }
}

#[test]
fn exports_of_version_1_play_as_pinned() {
    for scene in SCENES {
        let mut pins = Pins::default();
        play(&mut new_game(scene, SEED), &mut pins, 0);
        assert_as_pinned(scene, &pins, 0, FRAMES);
    }
}

/// Each with its scene and its frame.
fn snapshots() -> Vec<(String, usize, Vec<u8>)> {
    let mut snapshots = Vec::new();
    for entry in fs::read_dir(fixture("")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if let [scene, frame, _, "snapshot"] = name.split('.').collect::<Vec<_>>()[..] {
            snapshots.push((scene.into(), frame.parse().unwrap(), fs::read(fixture(&name)).unwrap()));
        }
    }
    snapshots.sort();
    assert_eq!(snapshots.len(), 14);
    snapshots
}

#[test]
fn snapshots_of_version_1_restore_and_play_on_as_pinned() {
    for (scene, frame, bytes) in snapshots() {
        // Another seed, so that the random streams have to come from the snapshot.
        let (mut game, mut pins) = (new_game(&scene, SEED + 1), Pins::default());
        game.seat_guest(frame);
        game.instance.restore(&bytes).unwrap();
        pins.note(frame, &mut game.instance, &mut game.scratch);
        play(&mut game, &mut pins, frame + 1);
        assert_as_pinned(&scene, &pins, frame, FRAMES);
    }
}

#[test]
fn recordings_of_version_1_replay_as_pinned() {
    for scene in SCENES {
        let bytes = fs::read(fixture(&format!("{scene}.limrec"))).unwrap();
        let (mut decoder, mut rest) = (Decoder::default(), bytes.as_slice());
        let entries: Vec<_> = std::iter::from_fn(|| decoder.read(&mut rest).unwrap()).collect();
        assert_eq!(entries.len(), FRAMES);

        let mut instance = entries[0].start.as_ref().unwrap().instance().unwrap();
        let (mut scratch, mut pins) = (Scratch::new(instance.graph().skeleton()), Pins::default());
        // What the game did after an update is in the next entry, so the last frame is not whole.
        for (frame, (entry, next)) in entries.iter().zip(&entries[1..]).enumerate() {
            if let Some(start) = &entry.start {
                instance = start.instance().unwrap();
            }
            instance.replay_update(&entry.inputs);
            instance.replay_end(&next.previous, &mut scratch);
            pins.note(frame, &mut instance, &mut scratch);
        }
        assert_as_pinned(scene, &pins, 0, FRAMES - 1);
    }
}
