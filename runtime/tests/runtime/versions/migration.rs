//! What becomes of files of version 1 once they have been read.

use std::fs;

use limber_format::plain::take_with_length;
use limber_format::{Section, snapshot};
use limber_runtime::parts::{Decoder, Export, chunk_checksum};
use limber_runtime::{Detail, Graph, Instance, Recorder, SnapshotError};
use limber_testing::random::{Dice, seeds};

use super::game::SEED;
use super::{JOINT_TOLERANCE, SCENES, export, fixture, new_game, snapshots};

fn saved(instance: &Instance) -> Vec<u8> {
    let mut bytes = vec![0; instance.snapshot_size()];
    let length = instance.save(&mut bytes).unwrap();
    bytes.truncate(length);
    bytes
}

#[test]
fn nothing_writes_version_1() {
    for scene in SCENES {
        let file = fs::read(fixture(&format!("{scene}.limber"))).unwrap();
        let again = Export::from_bytes(&file).unwrap().to_bytes();
        assert_eq!((&file[..9], &again[..9]), (&b"\x89LIMBER\n\x01"[..], &b"\x89LIMBER\n\x02"[..]));

        let (instance, mut recording) = (Instance::new(export(scene)), Vec::new());
        assert!(saved(&instance).starts_with(b"\x89LSN\x02"));
        Recorder::new(&mut recording).record(&instance, 0.1);
        assert!(recording.starts_with(b"\x89LREC\r\n\x1a\x02"));
        assert!(recording.windows(again.len()).any(|part| part == again));
    }
}

#[test]
fn an_export_is_the_same_one_in_both_versions() {
    for scene in SCENES {
        let again =
            Export::from_bytes(&fs::read(fixture(&format!("{scene}.limber"))).unwrap()).unwrap().to_bytes();
        let (old, mut new) =
            (Instance::new(export(scene)), Instance::new(Graph::from_bytes(&again).unwrap().into()));
        assert_eq!(new.restore(&saved(&old)), Ok(()));
        assert_eq!(new.set_dataset(export(scene)), Ok(()));
    }
}

/// These have poses, or what has been measured on one, with the last bits of the release that computed them.
const OF_POSES: [Section; 5] =
    [Section::NodeStates, Section::Values, Section::FrozenPoses, Section::GamePoses, Section::Results];

/// The tag and the body of each section of a snapshot.
fn sections(snapshot: &[u8]) -> Vec<(u8, &[u8])> {
    let (mut rest, mut sections) = (&snapshot[snapshot::HEADER..], Vec::new());
    while let [tag, _version, after @ ..] = rest {
        rest = after;
        sections.push((*tag, take_with_length(&mut rest).unwrap()));
    }
    sections
}

/// Whether the two differ only in floats that are within the tolerance for joints.
fn are_the_same_poses(a: &[u8], b: &[u8]) -> bool {
    let is_near = |start: usize| {
        let [a, b] =
            [a, b].map(|bytes| bytes[start..].first_chunk().map_or(f32::NAN, |&it| f32::from_le_bytes(it)));
        f64::from((a - b).abs()) < JOINT_TOLERANCE && a.abs().max(b.abs()) > 1e-20
    };
    a.len() == b.len() && (0..a.len()).all(|at| a[at] == b[at] || (at.saturating_sub(3)..=at).any(is_near))
}

/// Every field of every node has to be carried over for these to be equal.
#[test]
fn a_migrated_snapshot_is_the_one_that_playing_up_to_its_frame_gives() {
    for (scene, last, bytes) in snapshots() {
        let (mut played, mut restored) = (new_game(&scene, SEED), new_game(&scene, SEED + 1));
        for frame in 0..=last {
            let dt = played.give_inputs(frame);
            played.instance.update(dt).unwrap();
            played.simulate(frame);
            if frame < last {
                played.instance.pose(&mut played.scratch, Detail::Full);
            }
        }
        restored.seat_guest(last);
        restored.instance.restore(&bytes).unwrap();
        let [restored, played] = [restored, played].map(|game| saved(&game.instance));
        assert_eq!(restored.len(), played.len(), "{scene} at frame {last}");
        for ((tag, restored), (_, played)) in sections(&restored).into_iter().zip(sections(&played)) {
            let is_same = match OF_POSES.iter().any(|&section| section as u8 == tag) {
                true => are_the_same_poses(restored, played),
                false => restored == played,
            };
            assert!(is_same, "{scene} at frame {last}, section {tag}");
        }
    }
}

#[test]
fn a_snapshot_of_version_1_is_refused_by_other_graphs_and_other_guests() {
    for (scene, _, bytes) in snapshots() {
        assert_eq!(Instance::new(export("guest")).restore(&bytes), Err(SnapshotError::OtherGraph));
        assert_eq!(Instance::new(export(&scene)).restore(&bytes), Err(SnapshotError::OtherGuests));
    }
}

/// Changes a few bytes after a header that ends with a checksum, and corrects that.
fn forge(bytes: &mut [u8], header: usize, checksum: fn(&[u8]) -> u32, dice: &mut Dice) {
    for _ in 0..=dice.below(3) {
        let limit = dice.pick(&[4, 256]);
        bytes[header + dice.below(bytes.len() - header)] = dice.below(limit) as u8;
    }
    let checksum = checksum(&bytes[header..]);
    bytes[header - 4..header].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn forged_exports_and_snapshots_of_version_1_are_refused_or_play_without_a_panic() {
    let (mut accepted, mut refused) = (0, 0);
    for (seed, (scene, frame, snapshot)) in seeds(14).zip(snapshots().iter().cycle()) {
        let (dice, mut game) = (&mut Dice::new(seed), new_game(scene, SEED));
        let file = fs::read(fixture(&format!("{scene}.limber"))).unwrap();
        game.seat_guest(*frame);
        for _ in 0..100 {
            let (mut file, mut snapshot, mut restored) =
                (file.clone(), snapshot.clone(), game.instance.clone());
            forge(&mut file, 20, crc32fast::hash, dice);
            forge(&mut snapshot, 16, crc32fast::hash, dice);
            let loaded = Graph::from_bytes(&file).ok().map(|graph| Instance::new(graph.into()));
            for instance in [loaded, restored.restore(&snapshot).ok().map(|()| restored)] {
                let Some(mut instance) = instance else {
                    refused += 1;
                    continue;
                };
                accepted += 1;
                for _ in 0..3 {
                    instance.pose(&mut game.scratch, Detail::Full);
                    instance.update(0.2).unwrap();
                }
            }
        }
    }
    assert!(accepted > 300 && refused > 300, "{accepted} accepted, {refused} refused");
}

#[test]
fn a_forged_recording_of_version_1_is_read_without_a_panic() {
    let recording = fs::read(fixture("poses.limrec")).unwrap();
    let mut chunks = Vec::new();
    let mut start = 12;
    while chunks.len() < 60 {
        let end = start + 8 + u32::from_le_bytes(*recording[start..].first_chunk().unwrap()) as usize;
        chunks.push(start..end);
        start = end;
    }
    let mut refused = 0;
    for seed in seeds(300) {
        let (dice, mut bytes) = (&mut Dice::new(seed), recording[..start].to_vec());
        let chunk = dice.pick(&chunks);
        forge(&mut bytes[chunk], 8, chunk_checksum, dice);
        let (mut decoder, mut rest) = (Decoder::default(), bytes.as_slice());
        refused += usize::from(
            std::iter::from_fn(|| decoder.read(&mut rest).transpose()).any(|entry| entry.is_err()),
        );
    }
    assert!(refused > 30, "only {refused} were refused");
}
