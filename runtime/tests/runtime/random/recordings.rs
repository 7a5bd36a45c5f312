//! Recording random games, and playing the files again.

use limber_debug::{Recording, Replay};
use limber_runtime::{Detail, Instance, Recorder, Scratch};
use limber_testing::Sketch;
use limber_testing::random::game::{Game, Tally, move_and_simulate, outcome};
use limber_testing::random::{Dice, seeds};
use limber_testing::recordings::with_frame_halved;

/// The file, its length after each frame, and each frame's level of detail and outcome.
fn record(seed: u64, frames: usize) -> (Vec<u8>, Vec<(usize, Detail, String)>) {
    let (game, dice, physics) = (Game::new(seed), &mut Dice::new(seed), &mut Tally::default());
    let (mut instance, mut scratch) =
        (Instance::with_seed(game.datasets[0].clone(), seed), Scratch::new(&Sketch::skeleton()));
    let file = tempfile::NamedTempFile::new().unwrap();
    let (mut recorder, mut earlier) = (Recorder::create(file.path()).unwrap(), vec![0; 1 << 20]);
    let frame = |_| {
        match dice.below(30) {
            0 => drop(instance.save(&mut earlier).unwrap()),
            1 => drop(instance.restore(&earlier).ok()),
            2 => instance.update(0.1).unwrap(),
            _ => {}
        }
        let dt = game.meddle(dice, &mut instance, physics);
        recorder.record(&instance, dt);
        recorder.flush().unwrap();
        instance.update(dt).unwrap();
        let detail = move_and_simulate(dice, &mut instance, &mut scratch, physics);
        (file.path().metadata().unwrap().len() as usize, detail, outcome(&mut instance, &mut scratch, detail))
    };
    let seen = (0..frames).map(frame).collect();
    (std::fs::read(file.path()).unwrap(), seen)
}

#[test]
fn any_frame_of_a_recording_plays_again_to_the_same_bits() {
    let (mut scratch, mut posed, mut compared) = (Scratch::new(&Sketch::skeleton()), 0, 0);
    for seed in seeds(30) {
        let (bytes, seen) = record(seed, if seed % 10 == 1 { 700 } else { 100 });
        let (recording, warning) = Recording::from_bytes(&bytes).unwrap();
        assert_eq!((recording.frames(), warning), (0..seen.len(), None));
        assert!(recording.to_bytes() == bytes);
        let (mut replay, dice) = (Replay::of(&recording, Vec::new()), &mut Dice::new(seed));
        assert_eq!(replay.divergence(), None);
        let jumps: Vec<usize> = (0..10).map(|_| dice.below(seen.len() - 1)).collect();
        // What the game did with a frame's tasks is written with the next one, so the last has no ragdoll.
        for frame in (0..seen.len() - 1).chain(jumps) {
            let (mut playhead, _) = replay.seek(&recording, frame, &[]).unwrap();
            let (_, detail, expected) = &seen[frame];
            let (found, sure) =
                (outcome(&mut playhead.instance, &mut scratch, *detail), !recording.jumps_after(frame));
            // Before a jump, the game may have moved on before the recorder could look at that frame's physics.
            let before_pose = |text: &str| {
                text.split("Transform")
                    .next()
                    .unwrap()
                    .split("Some([")
                    .next()
                    .unwrap()
                    .trim_end_matches("None)")
                    .to_owned()
            };
            assert_eq!(before_pose(&found), before_pose(expected), "frame {frame}");
            assert!(found == *expected || !sure, "frame {frame}:\n{found}\n{expected}");
            (posed, compared) = (posed + usize::from(sure), compared + 1);
        }
    }
    assert!(posed > compared / 2, "only {posed} of {compared} poses were compared");
}

#[test]
fn a_replay_that_differs_from_its_digests_says_from_which_frame() {
    let mut instance = Instance::new(Sketch::new("clip A 0 1 9\n state m A pose: @A").graph("default"));
    let mut bytes = Vec::new();
    let mut recorder = Recorder::new(&mut bytes);
    for _ in 0..40 {
        recorder.record(&instance, 0.1);
        instance.update(0.1).unwrap();
    }
    drop(recorder);
    // The clip has no events and no root motion, so only its pose tells. The last frame has no digest.
    for (frame, expected) in [(0, Some(0)), (17, Some(17)), (38, Some(38)), (39, None)] {
        let (recording, _) = Recording::from_bytes(&with_frame_halved(&bytes, frame)).unwrap();
        assert_eq!(Replay::of(&recording, Vec::new()).divergence(), expected);
        assert_eq!(Replay::of(&recording, vec![instance.graph().clone()]).divergence(), None);
    }
}

#[test]
fn a_recording_that_is_cut_anywhere_opens_up_to_its_last_whole_frame() {
    let (bytes, seen) = record(1, 12);
    let cuts = (0..40)
        .chain(seen.iter().flat_map(|frame| frame.0 - 3..frame.0 + 10))
        .filter(|&cut| cut <= bytes.len());
    for cut in cuts {
        let whole = seen.iter().filter(|frame| frame.0 <= cut).count();
        match Recording::from_bytes(&bytes[..cut]) {
            Err(why) => assert!(whole == 0, "cut at {cut}: {why}"),
            Ok((recording, warning)) => {
                assert_eq!(recording.frames(), 0..whole);
                assert_eq!(warning.is_some_and(|text| text.contains("cut short")), seen[whole - 1].0 < cut);
                assert_eq!(Replay::of(&recording, Vec::new()).end(), whole);
            }
        }
    }

    let mut damaged = bytes.clone();
    damaged[seen[5].0 + 10] ^= 1;
    let (recording, warning) = Recording::from_bytes(&damaged).unwrap();
    assert_eq!((recording.frames(), warning.unwrap().contains("damaged")), (0..6, true));
    let mut newer = bytes;
    newer[8] = 9;
    assert!(Recording::from_bytes(&newer).unwrap_err().contains("version 9"));
    assert!(Recording::from_bytes(b"(version: 1)").unwrap_err().contains("not a Limber recording"));
}

#[test]
fn a_recorder_that_cannot_write_lets_the_game_play_on() {
    let (mut full, mut instance) = ([0u8; 100], Instance::new(Game::new(1).datasets[0].clone()));
    let mut recorder = Recorder::new(&mut full[..]);
    for _ in 0..1000 {
        recorder.record(&instance, 0.1);
        instance.update(0.1).unwrap();
    }
    assert_eq!(recorder.flush().unwrap_err().kind(), std::io::ErrorKind::WriteZero);
}

#[test]
fn a_recorder_replaces_only_a_recording() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), "(version: 1)").unwrap();
    assert_eq!(
        Recorder::create(file.path()).err().map(|error| error.kind()),
        Some(std::io::ErrorKind::AlreadyExists)
    );
    assert_eq!(std::fs::read(file.path()).unwrap(), b"(version: 1)");
    std::fs::write(file.path(), record(0, 2).0).unwrap();
    assert!(Recorder::create(file.path()).is_ok());
}
