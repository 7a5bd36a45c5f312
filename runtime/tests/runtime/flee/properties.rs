//! What holds for any scene, on seeded random ones.

use limber_runtime::flee::{Controller, Setting, Settings, Steering, Threat, Walls};
use limber_runtime::glam::{Vec2, vec2};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::arena;

/// Half of the points lie on a coarse grid, where ties, rings and exact radii are common.
fn point(random: &mut Random, reach: f32) -> Vec2 {
    let point = vec2(random.random_range(-reach..reach), random.random_range(-reach..reach));
    if random.random() { point.round() } else { point }
}

fn scenes() -> impl Iterator<Item = (Random, Vec2, Vec2, Vec<Threat>)> {
    (0..20_000).map(|seed| {
        let mut random = Random::seed_from_u64(seed);
        let (position, heading) = (point(&mut random, 5.5), point(&mut random, 1.0));
        let threats = (0..seed % 9)
            .map(|_| Threat::moving(position + point(&mut random, 3.0), point(&mut random, 1.0)))
            .collect();
        (random, position, heading, threats)
    })
}

#[test]
fn the_order_of_the_threats_does_not_matter() {
    for (mut random, position, heading, mut threats) in scenes() {
        let before = arena().steer(position, heading, &threats);
        threats.shuffle(&mut random);
        let after = arena().steer(position, heading, &threats);
        let same = before.direction.abs_diff_eq(after.direction, 1e-6)
            && before.sideways.abs_diff_eq(after.sideways, 1e-6);
        assert!(same, "{position} {heading} {threats:?}: {before:?}, then {after:?}");
    }
}

#[test]
fn the_direction_is_a_unit_vector_just_when_a_threat_is_in_range() {
    for (_, position, heading, threats) in scenes() {
        let in_range = threats.iter().any(|threat| threat.position.distance(position) <= 3.5);
        for steering in [Steering::default(), arena()] {
            let found = steering.steer(position, heading, &threats);
            for length in [found.direction.length(), found.sideways.length()] {
                assert!((length - f32::from(in_range)).abs() < 1e-6, "{position} {threats:?}: {found:?}");
            }
            assert!(found.radial.length() <= 1.0 + 1e-6);
        }
    }
}

#[test]
fn inside_the_walls_the_way_ahead_is_clear() {
    let walls = arena().walls().unwrap();
    for (_, position, heading, threats) in scenes().filter(|scene| walls.clamp(scene.1) == scene.1) {
        let ahead = position + arena().steer(position, heading, &threats).direction;
        assert!(ahead.abs().max_element() <= 5.0002, "{position} {heading} {threats:?}");
    }
}

#[test]
fn extreme_numbers_never_give_nan() {
    const SIZES: [f32; 6] = [1e-45, 1e-20, 1e-4, 1.0, 1e20, f32::MAX];
    let mut random = Random::seed_from_u64(1);
    let number = |random: &mut Random| {
        let size = *[&SIZES[..], &[0.0, 2.0, f32::INFINITY, f32::NAN]].concat().choose(random).unwrap();
        if random.random() { size } else { -size }
    };
    let vector = |random: &mut Random| vec2(number(random), number(random));
    let mut flights = 0;
    for _ in 0..4000 {
        let mut settings = Settings::default();
        for &setting in Setting::ALL.iter().filter(|_| random.random::<bool>()).collect::<Vec<_>>() {
            settings[setting] = SIZES.choose(&mut random).unwrap().min(setting.max());
        }
        let walls = Walls::new(-vector(&mut random).abs(), vector(&mut random).abs()).ok();
        let steering = Steering::new(settings).unwrap().with_walls(walls);
        let mut agent = Controller::new(number(&mut random));
        for _ in 0..8 {
            let threats = [(); 4].map(|()| Threat::moving(vector(&mut random), vector(&mut random)));
            let position = vector(&mut random);
            let found = steering.steer(position, vector(&mut random), &threats);
            assert!(found.direction.is_normalized() || found.direction == Vec2::ZERO, "{found:?}");
            assert!(found.radial.is_finite() && found.sideways.is_finite(), "{found:?}");
            agent.update(&steering, number(&mut random), position, &threats);
            assert!(agent.direction().is_normalized() && agent.speed().is_finite(), "{agent:?}");
            assert!(agent.heading() > -180.0 && agent.heading() <= 180.0, "{agent:?}");
            flights += usize::from(agent.is_fleeing());
        }
    }
    assert!(flights > 1000, "only {flights} updates were in flight");
}
