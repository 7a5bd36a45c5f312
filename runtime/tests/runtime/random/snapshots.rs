//! Saving and restoring instances of random graphs.

use limber_runtime::parts::TaskKind;
use limber_runtime::{Detail, Instance, Scratch, SnapshotError};
use limber_testing::Sketch;
use limber_testing::random::game::{Game, Tally, move_and_simulate, outcome};
use limber_testing::random::inputs::{stir, time_step};
use limber_testing::random::{Dice, seeds};

use super::allocations;

const HEADER: usize = 16;

pub fn saved(instance: &Instance) -> Vec<u8> {
    let mut bytes = vec![0; instance.snapshot_size()];
    let length = instance.save(&mut bytes).unwrap();
    bytes.truncate(length);
    bytes
}

/// A new instance of the same graphs, with another seed and another past.
fn stranger(like: &Instance, dice: &mut Dice) -> Instance {
    let graph = like.graph();
    let mut instance = Instance::with_seed(graph.clone(), 999);
    for slot in graph.program().graph_slots.iter().map(|name| graph.graph_slot(name).unwrap()) {
        like.plugged(slot).map(|guest| instance.plug(slot, Instance::new(guest.graph().clone())).unwrap());
    }
    for _ in 0..dice.below(10) {
        stir(dice, &mut instance);
        instance.update(time_step(dice)).unwrap();
    }
    instance
}

#[test]
fn a_restored_snapshot_gives_the_same_bits_in_every_later_frame() {
    let mut scratch = Scratch::new(&Sketch::skeleton());
    let (mut frozen, mut pending, mut plugged) = (0, 0, 0);
    for seed in seeds(60) {
        let (game, dice, physics) = (Game::new(seed), &mut Dice::new(seed), &mut Tally::default());
        let mut original = Instance::with_seed(game.datasets[0].clone(), seed);
        for frame in 0..100 {
            let dt = game.meddle(dice, &mut original, physics);
            let size = original.snapshot_size();
            original.update(dt).unwrap();
            let detail = move_and_simulate(dice, &mut original, &mut scratch, physics);
            let has = |kind| original.tasks().iter().any(|task| task.kind == kind);
            // Half are taken between the update and its pose, while a freezing pose is only a list of tasks.
            let (loads, stores, posed) =
                (has(TaskKind::LoadCached), has(TaskKind::StoreCached), dice.one_in(2));
            if posed {
                original.pose(&mut scratch, detail);
            }
            if !stores && !dice.one_in(12) {
                continue;
            }
            let (mut buffer, mut restored) = (vec![0; size], stranger(&original, dice));
            let allocated = allocations::during(|| {
                original.save(&mut buffer).unwrap();
                restored.restore(&buffer).unwrap();
            });
            // Only events that are left over from a graph that has gone can outgrow a new instance's lists.
            assert!(
                allocated == 0
                    || original
                        .events()
                        .iter()
                        .any(|event| restored.name_of(event.id).is_none() || event.ended)
            );
            assert_eq!(allocations::during(|| original.restore(&buffer).unwrap()), 0);
            assert_eq!(saved(&restored), saved(&original));

            let mut play_on = |mut instance: Instance| {
                let (dice, physics) = (&mut Dice::new(seed * 1000 + frame), &mut Tally::default());
                let mut seen = vec![outcome(&mut instance, &mut scratch, detail)];
                for _ in 0..12 {
                    let dt = game.meddle(dice, &mut instance, physics);
                    instance.update(dt).unwrap();
                    let detail = move_and_simulate(dice, &mut instance, &mut scratch, physics);
                    seen.push(outcome(&mut instance, &mut scratch, detail));
                }
                (seen, saved(&instance))
            };
            assert!(play_on(restored) == play_on(original.clone()), "restored at frame {frame}");
            (frozen, pending) = (frozen + usize::from(loads), pending + usize::from(stores && !posed));
            let graph = original.graph();
            plugged += graph
                .program()
                .graph_slots
                .iter()
                .filter(|name| original.plugged(graph.graph_slot(name).unwrap()).is_some())
                .count();
        }
    }
    assert!(
        frozen > 30 && pending > 15 && plugged > 30,
        "the graphs are too tame: {frozen}, {pending}, {plugged}"
    );
}

#[test]
fn a_snapshot_is_refused_by_other_graphs_and_other_guests() {
    let host = Sketch::new(
        "clip A 0 1 1\n Dataset other\n state m A pose: @A\n state m B pose: <GraphSlot(name: 'seat')>",
    );
    let guest = |end| Instance::new(Sketch::new(&format!("clip A 0 {end} 1\n result @A")).graph("default"));
    let mut instance = Instance::new(host.graph("default"));
    let (slot, empty) = (instance.graph().graph_slot("seat").unwrap(), saved(&instance));
    assert_eq!(guest(1).restore(&empty), Err(SnapshotError::OtherGraph));
    assert_eq!(Instance::new(host.graph("other")).restore(&empty), Err(SnapshotError::OtherGraph));

    instance.plug(slot, guest(1)).unwrap();
    assert_eq!(instance.restore(&empty), Err(SnapshotError::OtherGuests));
    let seated = saved(&instance);
    instance.plug(slot, guest(2)).unwrap();
    assert_eq!(instance.restore(&seated), Err(SnapshotError::OtherGuests));
    instance.plug(slot, guest(1)).unwrap();
    assert_eq!(instance.restore(&seated), Ok(()));
    assert_eq!(instance.save(&mut vec![0; seated.len() - 1]), Err(SnapshotError::NoRoom(seated.len())));
}

#[test]
fn damaged_bytes_are_refused_and_change_nothing() {
    let mut instance = Instance::new(Sketch::new("clip A 0 1 1\n state m A pose: @A").graph("default"));
    let bytes = saved(&instance);
    instance.update(0.5).unwrap();
    let later = saved(&instance);
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1;
        assert!(instance.restore(&changed).is_err(), "changed at {at}");
        assert_eq!(instance.restore(&bytes[..at]), Err(SnapshotError::Damaged));
    }
    let mut newer = bytes;
    newer[4] = 7;
    assert_eq!(instance.restore(&newer), Err(SnapshotError::Newer(7)));
    assert_eq!(saved(&instance), later);
}

#[test]
fn a_forged_snapshot_is_refused_whole_or_plays_without_a_panic() {
    let (mut scratch, mut accepted, mut refused) = (Scratch::new(&Sketch::skeleton()), 0, 0);
    for seed in seeds(12) {
        let (game, dice, physics) = (Game::new(seed * 4 + 1), &mut Dice::new(seed), &mut Tally::default());
        let mut original = Instance::new(game.datasets[0].clone());
        for _ in 0..400 {
            let dt = game.meddle(dice, &mut original, physics);
            original.update(dt).unwrap();
            let (intact, mut instance) = (saved(&original), original.clone());
            let mut bytes = intact.clone();
            for _ in 0..=dice.below(6) {
                let at = HEADER + dice.below(bytes.len() - HEADER - 8);
                match dice.below(4) {
                    0 => bytes[at] = dice.below(256) as u8,
                    1 => bytes[at] = dice.below(4) as u8,
                    2 => bytes[at..at + 8]
                        .copy_from_slice(&dice.pick(&[f64::NAN, f64::MAX, -1.0]).to_le_bytes()),
                    _ => bytes[at..at + 4]
                        .copy_from_slice(&dice.pick(&[f32::NAN, f32::MAX, -1.0]).to_le_bytes()),
                }
            }
            let checksum = crc32fast::hash(&bytes[HEADER..]);
            bytes[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
            if instance.restore(&bytes).is_err() {
                assert_eq!(saved(&instance), intact);
                refused += 1;
                continue;
            }
            accepted += 1;
            for _ in 0..4 {
                instance.pose(&mut scratch, Detail::Full);
                stir(dice, &mut instance);
                instance.update(time_step(dice)).unwrap();
            }
        }
    }
    assert!(accepted > 500 && refused > 500, "{accepted} accepted, {refused} refused");
}
