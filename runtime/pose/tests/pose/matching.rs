//! The index of motion matching.

use limber_pose::glam::Vec2;
use limber_pose::matching::{FeatureIndex, Features, Match, RawIndex};

use super::*;

const EVEN: [f32; 5] = [1.0; 5];

/// Frames that wander as a take does, and now and then repeat exactly.
fn frames(random: &mut Random, count: usize) -> Vec<Features> {
    let mut numbers = Features::default().to_array();
    let mut next = |_| {
        let reach = [0.0, 0.1, 0.1, 0.1, 2.0][random.below(5)];
        if reach > 0.0 {
            numbers = numbers.map(|number| 0.9 * number + reach * random.between(-1.0, 1.0));
        }
        Features::from_array(&numbers)
    };
    (0..count).map(&mut next).collect()
}

#[test]
fn a_cost_is_the_weighted_square_of_the_difference_in_deviations() {
    // Each of the path's six numbers is -1 or 1, so their deviation is 1. The hips' three are -2 or 2.
    let frame = |sign: f32| Features {
        path: [Vec2::splat(sign); 3],
        hips_velocity: Vec3::splat(2.0 * sign),
        ..Features::default()
    };
    let index = FeatureIndex::new(&[frame(-1.0), frame(1.0)], vec![vec![0, 1]], EVEN).unwrap();
    let query = index.query(&frame(0.5), [2.0, 1.0, 1.0, 1.0, 4.0]);
    for (frame, apart) in [(0, 1.5_f32), (1, 0.5)] {
        let expected = [6.0 * 2.0, 0.0, 0.0, 0.0, 3.0 * 4.0].map(|weight| weight * apart * apart);
        let costs = index.costs(&query, frame);
        assert!(costs.iter().zip(expected).all(|(cost, it)| (cost - it).abs() < 1e-4), "{costs:?}");
    }
}

#[test]
fn stored_features_are_within_half_a_step() {
    let frames = frames(&mut Random::new(1), 500);
    let index = FeatureIndex::new(&frames, vec![(0..500).collect()], EVEN).unwrap();
    let steps = RawIndex::from(&index).steps;
    for (frame, at) in frames.iter().zip(0..) {
        let errors =
            frame.to_array().into_iter().zip(index.features(at).to_array()).map(|(a, b)| (a - b).abs());
        assert!(errors.zip(steps).all(|(error, step)| error <= 0.501 * step));
    }
}

#[test]
fn a_search_finds_what_a_plain_scan_does_on_every_back_end() {
    for (count, seed) in [1, 7, 8, 9, 63, 64, 65, 513, 3000].into_iter().zip(0..) {
        let random = &mut Random::new(seed);
        let (frames, mut groups) = (frames(random, count), vec![Vec::new(); 1 + random.below(3)]);
        let group_count = groups.len();
        (0..count as u32).for_each(|frame| groups[random.below(group_count)].push(frame));
        let built = FeatureIndex::new(&frames, groups.clone(), EVEN).unwrap();
        let index = FeatureIndex::try_from(RawIndex::from(&built)).unwrap();
        for _ in 0..150 {
            let noise = [0.0, 0.3, 5.0, 1e30][random.below(4)];
            let wanted =
                frames[random.below(count)].to_array().map(|it| it + noise * random.between(-1.0, 1.0));
            let weights = EVEN.map(|_| random.between(-1.0, 3.0).max(0.0));
            let (query, group) =
                (index.query(&Features::from_array(&wanted), weights), random.below(group_count));
            let (limit, banned) = ([f32::INFINITY, 3.0][random.below(2)], 2 + random.below(9) as u32);
            let allowed = |frame: u32| !frame.is_multiple_of(banned);

            let all = groups[group].iter().map(|&frame| Match { frame, cost: built.cost(&query, frame) });
            let scanned = all
                .filter(|it| it.cost < limit && allowed(it.frame))
                .min_by(|a, b| a.cost.total_cmp(&b.cost));
            for backend in Backend::available() {
                assert_eq!(
                    index.nearest(backend, &query, group, limit, &allowed),
                    scanned,
                    "{count} on {backend:?}"
                );
            }
        }
    }
}

#[test]
fn an_index_that_makes_no_sense_is_refused() {
    let frames = frames(&mut Random::new(2), 20);
    let sound = RawIndex::from(&FeatureIndex::new(&frames, vec![(0..20).collect()], EVEN).unwrap());
    let damages: [fn(&mut RawIndex); 6] = [
        |raw| raw.steps[3] = 0.0,
        |raw| raw.spreads[0] = f32::NAN,
        |raw| raw.lowest[26] = f32::INFINITY,
        |raw| raw.codes.truncate(100),
        |raw| raw.groups[0][0] = raw.groups[0][1],
        |raw| raw.groups[0][0] = 20,
    ];
    for damage in damages {
        let mut raw = sound.clone();
        damage(&mut raw);
        assert!(FeatureIndex::try_from(raw).is_err());
    }
}
