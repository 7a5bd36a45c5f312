//! Exports that have been cut short or changed.

use std::sync::Arc;

use limber_runtime::{Detail, Graph, Instance, LoadError, Scratch};
use limber_testing::random::graphs::random_graph;
use limber_testing::random::inputs::{stir, time_step};
use limber_testing::random::{Dice, seeds};
use limber_testing::{EXPORT_HEADER, Sketch, assert_mentions};

fn small_export() -> Vec<u8> {
    Sketch::new("clip A 0 1 1\n state m A pose: @A").export("default")
}

#[test]
fn a_cut_changed_foreign_or_newer_export_is_refused() {
    let bytes = small_export();
    for end in 1..bytes.len() {
        assert!(matches!(Graph::from_bytes(&bytes[..end]), Err(LoadError::Truncated)), "cut at {end}");
    }
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1;
        assert!(Graph::from_bytes(&changed).is_err(), "changed at {at}");
    }
    for foreign in [&b""[..], b"glTF\x02\0\0\0", b"(version: 1)"] {
        assert!(matches!(Graph::from_bytes(foreign), Err(LoadError::NotAnExport)));
    }
    let mut newer = bytes;
    newer[8] = 200;
    assert!(matches!(Graph::from_bytes(&newer), Err(LoadError::Newer(200))));

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("newer.limber"), newer).unwrap();
    for name in ["newer.limber", "missing.limber"] {
        assert_mentions(Graph::open(folder.path().join(name)).unwrap_err(), &[name]);
    }
}

#[test]
fn whatever_loads_after_a_mutation_plays_without_a_panic() {
    let mut loaded = 0;
    for seed in seeds(12) {
        let dice = &mut Dice::new(seed);
        let bytes = random_graph(dice, 1, false).export("default");
        let intact = Arc::new(Graph::from_bytes(&bytes).unwrap());
        for _ in 0..500 {
            let mut bytes = bytes.clone();
            for _ in 0..=dice.below(3) {
                let at = EXPORT_HEADER + dice.below(bytes.len() - EXPORT_HEADER - 4);
                match dice.below(4) {
                    0 => bytes[at] = dice.below(256) as u8,
                    1 => bytes[at] = dice.below(12) as u8,
                    2 => bytes[at] = bytes[at].wrapping_add(dice.pick(&[1, 255])),
                    _ => bytes[at..at + 4]
                        .copy_from_slice(&dice.pick(&[f32::NAN, f32::MAX, -1.0, 1e-40]).to_le_bytes()),
                }
            }
            let checksum = crc32fast::hash(&bytes[EXPORT_HEADER..]);
            bytes[EXPORT_HEADER - 4..EXPORT_HEADER].copy_from_slice(&checksum.to_le_bytes());
            let Ok(graph) = Graph::from_bytes(&bytes) else { continue };
            loaded += 1;
            let (mut scratch, mut instance) =
                (Scratch::new(graph.skeleton()), Instance::new(Arc::new(graph)));
            for _ in 0..20 {
                stir(dice, &mut instance);
                instance.update(time_step(dice)).unwrap();
                limber_testing::assert_sound(instance.pose(&mut scratch, Detail::Full).unwrap());
            }
            drop((instance.states(), instance.activity(), instance.tasks(), instance.probe(|_| true)));
            instance.reload(intact.clone());
            instance.update(0.1).unwrap();
        }
    }
    assert!(loaded > 1000, "only {loaded} mutations loaded");
}
