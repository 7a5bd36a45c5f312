//! Files from a later Limber, made by changing today's as `docs/files.md` lays them out.

use limber_runtime::parts::{Decoder, Export, RecordingError, chunk_checksum};
use limber_runtime::{Graph, Instance, LoadError, Recorder, SnapshotError};
use limber_testing::{Sketch, assert_mentions};

const EXPORT_HEADER: usize = 20;
const SNAPSHOT_HEADER: usize = 16;
const POSE_NODES: u8 = 4;
const VALUE_NODES: u8 = 3;

#[derive(Clone)]
struct Section {
    tag: u8,
    version: u8,
    body: Vec<u8>,
}

/// The file after `change`, with a header that fits.
fn changed(file: &[u8], header: usize, change: impl FnOnce(&mut Vec<Section>)) -> Vec<u8> {
    let (mut sections, mut rest) = (Vec::new(), &file[header..]);
    while let [tag, version, a, b, c, d, after @ ..] = rest {
        let (body, next) = after.split_at(u32::from_le_bytes([*a, *b, *c, *d]) as usize);
        sections.push(Section { tag: *tag, version: *version, body: body.into() });
        rest = next;
    }
    change(&mut sections);
    let bytes =
        |it: &Section| [&[it.tag, it.version], &(it.body.len() as u32).to_le_bytes()[..], &it.body].concat();
    let content: Vec<u8> = sections.iter().flat_map(bytes).collect();
    let sizes = [content.len() as u32, crc32fast::hash(&content)].map(u32::to_le_bytes);
    [&file[..header - 8], sizes.as_flattened(), &content].concat()
}

/// One clip that a speed scale plays, with the one value that it needs.
fn export() -> Vec<u8> {
    let bytes = Sketch::new("clip A 0 1 1\n result <SpeedScale(pose: @A, scale: 2)>").export("default");
    // Without keys, the first node of a list is its count, a zero, and what follows the key.
    let mut export = Export::from_bytes(&bytes).unwrap();
    export.program.poses.iter_mut().for_each(|pose| pose.key = Default::default());
    export.program.values.iter_mut().for_each(|value| value.key = Default::default());
    export.to_bytes()
}

fn unknown_section() -> Section {
    Section { tag: 250, version: 1, body: vec![1, 2, 3] }
}

#[track_caller]
fn assert_needs_later(change: impl FnOnce(&mut Vec<Section>), what: &str) {
    let error = Graph::from_bytes(&changed(&export(), EXPORT_HEADER, change)).unwrap_err();
    assert!(matches!(error, LoadError::Unsupported(_)), "{error}");
    assert_mentions(error, &["needs a later Limber", what]);
}

fn body(sections: &mut [Section], tag: u8) -> &mut [u8] {
    &mut sections.iter_mut().find(|section| section.tag == tag).unwrap().body
}

#[test]
fn an_export_with_an_unknown_section_or_a_later_version_of_one_needs_a_later_limber() {
    assert_eq!(changed(&export(), EXPORT_HEADER, |_| {}), export());
    for place in 0..=9 {
        assert_needs_later(|sections| sections.insert(place, unknown_section()), "250");
    }
    for place in 0..9 {
        assert_needs_later(|sections| sections[place].version += 1, "version 2");
    }
}

#[test]
fn an_export_with_an_unknown_node_needs_a_later_limber() {
    assert_needs_later(|sections| body(sections, POSE_NODES)[2] = 120, "kind of node");
    // A value node has its type and its owner before its kind.
    assert_needs_later(|sections| body(sections, VALUE_NODES)[4] = 120, "kind of node");
}

#[test]
fn an_export_with_a_section_missing_or_repeated_is_damaged() {
    for place in 0..9 {
        let missing = changed(&export(), EXPORT_HEADER, |sections| drop(sections.remove(place)));
        let repeated =
            changed(&export(), EXPORT_HEADER, |sections| sections.insert(place, sections[place].clone()));
        for bytes in [missing, repeated] {
            assert!(matches!(Graph::from_bytes(&bytes), Err(LoadError::Damaged(_))), "section {place}");
        }
    }
}

#[test]
fn a_snapshot_or_a_recording_with_an_unknown_section_needs_a_later_limber() {
    let mut instance = Instance::new(Graph::from_bytes(&export()).unwrap().into());
    let mut snapshot = vec![0; instance.snapshot_size()];
    let length = instance.save(&mut snapshot).unwrap();
    let later = changed(&snapshot[..length], SNAPSHOT_HEADER, |sections| sections.push(unknown_section()));
    assert_eq!(instance.restore(&later), Err(SnapshotError::Unsupported));
    assert_mentions(SnapshotError::Unsupported, &["needs a later Limber"]);

    let mut recording = Vec::new();
    Recorder::new(&mut recording).record(&instance, 0.1);
    let chunk = [250, 1, 0];
    recording.extend([3, chunk_checksum(&chunk)].map(u32::to_le_bytes).as_flattened());
    recording.extend(chunk);
    let (mut decoder, mut rest) = (Decoder::default(), recording.as_slice());
    assert!(decoder.read(&mut rest).unwrap().is_some());
    let error = decoder.read(&mut rest).unwrap_err();
    assert!(matches!(error, RecordingError::Unsupported(_)));
    assert_mentions(error, &["needs a later Limber"]);
}
