//! Snapshots, allocations, crowds and damage.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use limber_runtime::parts::Note;
use limber_runtime::{Backend, Detail, Graph, Instance, Scratch};
use limber_testing::random::game::outcome;
use limber_testing::random::inputs::{stir, time_step};
use limber_testing::random::{Dice, seeds};
use limber_testing::samples::sample;
use limber_testing::{EXPORT_HEADER, assert_sound};

use super::{DT, sketch};
use crate::random::allocations;
use crate::random::snapshots::saved;

/// Plays a frame with random inputs, and turns the character as its root motion says.
fn play(dice: &mut Dice, instance: &mut Instance, scratch: &mut Scratch) -> u64 {
    stir(dice, instance);
    let (dt, world) = (time_step(dice), Affine3A::from_rotation_y(dice.between(-0.2, 0.2)));
    allocations::during(|| {
        instance.update(dt).unwrap();
        instance.set_world_transform(world).unwrap();
        assert_sound(instance.pose(scratch, Detail::Full).unwrap());
        assert!(instance.root_motion().translation().is_finite());
    })
}

#[test]
fn a_restored_snapshot_plays_the_same_bits_on_every_back_end_and_nothing_is_allocated() {
    let graph = sample("roam");
    for seed in seeds(20) {
        let (mut original, mut scratch) =
            (Instance::with_seed(graph.clone(), seed), Scratch::new(graph.skeleton()));
        let dice = &mut Dice::new(seed);
        assert_eq!((0..200).map(|_| play(dice, &mut original, &mut scratch)).sum::<u64>(), 0);
        let snapshot = saved(&original);
        let play_on = |mut instance: Instance, backend| {
            let (dice, scratch) =
                (&mut Dice::new(seed), &mut Scratch::with_backend(graph.skeleton(), backend));
            let mut frame = |_| {
                play(dice, &mut instance, scratch);
                outcome(&mut instance, scratch, Detail::Full)
            };
            (0..40).map(&mut frame).collect::<Vec<_>>()
        };
        let expected = play_on(original, Backend::best());
        for backend in Backend::available() {
            let mut restored = Instance::with_seed(graph.clone(), 999);
            restored.restore(&snapshot).unwrap();
            assert!(play_on(restored, backend) == expected, "seed {seed} on {backend:?}");
        }
    }
}

#[test]
fn a_crowd_that_starts_together_searches_in_different_frames() {
    let graph = sketch("idle walk jog", "", "result NODE").graph("default");
    // By their seeds, or with one seed by their places.
    for (seeds, spacing) in [(1, 0.0), (0, 1.5)] {
        let mut searches = [0; 30];
        for member in 0..600 {
            let mut instance = Instance::with_seed(graph.clone(), member * seeds);
            instance
                .set_world_transform(Affine3A::from_translation(Vec3::X * spacing * member as f32))
                .unwrap();
            instance.update(DT).unwrap();
            for count in &mut searches {
                let notes = instance.traced(&[], |instance| instance.update(DT).unwrap());
                *count += notes.iter().filter(|note| matches!(note, Note::Searched { .. })).count();
            }
        }
        // Each searches in one frame of six.
        assert!(searches.iter().all(|count| (65..=135).contains(count)), "{searches:?}");
    }
}

#[test]
fn whatever_loads_after_a_mutation_of_the_index_plays_without_a_panic() {
    let tagged = "markup jog looping: false, events: [(id: 'l', length: 0.3, role: Tag)]\n result NODE";
    let intact = sketch("walk jog", "", tagged).export("default");
    let (dice, mut loaded) = (&mut Dice::new(0), 0);
    for _ in 0..3000 {
        let mut bytes = intact.clone();
        for _ in 0..12 {
            let at = EXPORT_HEADER + dice.below(bytes.len() - EXPORT_HEADER);
            bytes[at] = bytes[at].wrapping_add(dice.pick(&[0, 0, 1, 255, 128]));
        }
        let checksum = crc32fast::hash(&bytes[EXPORT_HEADER..]);
        bytes[EXPORT_HEADER - 4..EXPORT_HEADER].copy_from_slice(&checksum.to_le_bytes());
        let Ok(graph) = Graph::from_bytes(&bytes) else { continue };
        let (mut scratch, mut instance) = (Scratch::new(graph.skeleton()), Instance::new(Arc::new(graph)));
        (0..20).for_each(|_| _ = play(dice, &mut instance, &mut scratch));
        loaded += 1;
    }
    assert!((100..2900).contains(&loaded), "{loaded}");
}
