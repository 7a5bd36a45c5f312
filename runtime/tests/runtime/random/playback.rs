//! What holds in every update of every graph.

use std::collections::HashMap;

use limber_runtime::parts::TaskKind;
use limber_runtime::{Backend, Detail, EventKind, Id, Instance, Pose, Scratch};
use limber_testing::random::game::{Game, Tally};
use limber_testing::random::graphs::{SHORTEST_BLEND, random_graph};
use limber_testing::random::inputs::stir;
use limber_testing::random::{Dice, seeds};
use limber_testing::{Player, Sketch, assert_all_near, assert_sound};

use super::allocations;

/// Each task's result is used exactly once, but for the pose and those that are stored.
fn assert_buffers_return(instance: &Instance) {
    let tasks = instance.tasks();
    let mut held = Vec::new();
    for (place, task) in tasks.iter().enumerate() {
        for input in &task.inputs {
            held.remove(held.iter().position(|held| held == input).expect("an input is not ready"));
        }
        held.push(place);
        assert!(held.len() <= instance.buffer_count());
        held.pop_if(|_| task.kind == TaskKind::StoreCached);
    }
    assert_eq!(held, [tasks.len() - 1]);
}

/// Counts the lasting events that are open, and checks that an update reports exactly those.
fn follow_events(instance: &Instance, open: &mut HashMap<(Id, EventKind), i32>) {
    let mut reported = HashMap::new();
    for event in instance.events() {
        assert!((0.0..=1.0).contains(&event.weight) && (0.0..=1.0).contains(&event.fraction), "{event:?}");
        assert!(instance.name_of(event.id).is_some() && !(event.began && event.ended), "{event:?}");
        if event.kind != EventKind::Instant {
            *open.entry((event.id, event.kind)).or_default() +=
                i32::from(event.began) - i32::from(event.ended);
            *reported.entry((event.id, event.kind)).or_default() += i32::from(!event.ended);
        }
    }
    assert_eq!(*open, reported);
    open.retain(|_, count| *count != 0);
}

#[test]
fn poses_are_sound_events_pair_up_and_nothing_allocates() {
    let (mut deepest, mut frozen) = (0, 0);
    let (mut scratch, mut physics) = (Scratch::new(&Sketch::skeleton()), Tally::default());
    for seed in seeds(80) {
        let (game, dice) = (Game::new(seed), &mut Dice::new(seed));
        let (mut instance, mut open) = (Instance::with_seed(game.datasets[0].clone(), seed), HashMap::new());
        for _ in 0..200 {
            let dt = game.meddle(dice, &mut instance, &mut physics);
            // A game may ask for the pose again after it has changed something.
            assert_sound(instance.pose(&mut scratch, Detail::Full).unwrap());
            let allocations = allocations::during(|| {
                instance.update(dt).unwrap();
                let detail = dice.pick(&[Detail::Full, Detail::Full, Detail::Far, Detail::NoPose]);
                instance.before_physics(&mut scratch, &mut physics, detail);
                instance.after_physics(&physics);
                instance.pose(&mut scratch, detail).inspect(|pose| assert_sound(pose));
            });
            assert_eq!(allocations, 0);
            assert!(instance.root_motion().to_affine().is_finite());
            assert_buffers_return(&instance);
            follow_events(&instance, &mut open);
            assert!(
                instance
                    .activity()
                    .nodes
                    .values()
                    .all(|node| node.weight.is_finite() && node.fraction.is_finite())
            );
            deepest = instance.states().iter().map(|path| path.split('/').count()).fold(deepest, usize::max);
            let states = instance.states();
            for path in &states {
                let longer = format!("{path}/");
                assert!(
                    instance.is_in_state(path) && instance.is_in_state(&longer) == states.contains(&longer)
                );
            }
            frozen += instance.tasks().iter().filter(|task| task.kind == TaskKind::LoadCached).count();
        }
        instance.remove_ragdolls(&mut physics);
        assert_eq!(physics.alive, 0);
    }
    assert!(
        deepest >= 20 && frozen > 100 && physics.made > 100,
        "the graphs are too tame: {deepest} deep, {frozen} cached poses"
    );
}

#[test]
fn detail_changes_no_outcome_and_back_ends_change_no_bit() {
    let bits = |pose: &Pose| format!("{:?}", pose.iter().collect::<Vec<_>>());
    for seed in seeds(40) {
        let game = Game::new(seed);
        let record = |backend, detail| {
            let (dice, mut instance) =
                (&mut Dice::new(seed), Instance::with_seed(game.datasets[0].clone(), seed));
            let mut scratch = Scratch::with_backend(&Sketch::skeleton(), backend);
            let mut physics = Tally::default();
            let frame = |_| {
                let dt = game.meddle(dice, &mut instance, &mut physics);
                instance.update(dt).unwrap();
                instance.before_physics(&mut scratch, &mut physics, detail);
                instance.after_physics(&physics);
                let pose = instance.pose(&mut scratch, detail).map(bits);
                let curves = Vec::from_iter(instance.curves());
                ((instance.states(), instance.events().to_vec(), instance.root_motion(), curves), pose)
            };
            (0..120).map(frame).collect::<(Vec<_>, Vec<_>)>()
        };
        let full = record(Backend::best(), Detail::Full);
        for backend in Backend::available().skip(1) {
            assert!(record(backend, Detail::Full) == full, "{backend:?}");
            assert!(record(backend, Detail::Far) == record(Backend::best(), Detail::Far), "{backend:?}");
        }
        for detail in [Detail::NoPhysics, Detail::NoIk, Detail::FewerJoints, Detail::Far, Detail::NoPose] {
            assert!(record(Backend::best(), detail).0 == full.0, "{detail:?}");
        }
    }
}

#[test]
fn the_pose_never_jumps() {
    const DT: f32 = 0.004;
    let mut moved = 0.0;
    for seed in seeds(60) {
        let dice = &mut Dice::new(seed);
        let mut it = Player::new(
            random_graph(dice, if seed.is_multiple_of(6) { 20 } else { 3 }, true).graph("default"),
        );
        let (mut before, mut blends_before) = (it.step(0.0).xs(), it.activity().transitions.len());
        for _ in 0..500 {
            // Transitions also start in updates that take no time, where nothing may move at all.
            let dt = dice.pick(&[DT, DT, DT, 0.0]);
            if dice.one_in(4) {
                stir(dice, &mut it);
            }
            let now = it.step(dt).xs();
            // Each blend moves its weight by at most twice its share of time, over the 10 m between clips.
            // In a layer it moves the pose, the weight and the mask.
            let limit = blends_before as f32 * 3.0 * 10.0 * 2.0 * dt / SHORTEST_BLEND + 1e-4;
            for (now, before) in now.iter().zip(before) {
                assert!((now - before).abs() <= limit, "from {before} to {now}, with {blends_before} blends");
                moved += (now - before).abs();
            }
            (before, blends_before) = (now, it.activity().transitions.len());
        }
    }
    assert!(moved > 500.0, "the graphs are too tame: {moved} m");
}

#[test]
fn a_reload_of_the_same_graph_changes_nothing() {
    for seed in seeds(60) {
        let dice = &mut Dice::new(seed);
        let graph = random_graph(dice, 3, false).graph("default");
        let mut it = Player::new(graph.clone());
        for _ in 0..40 {
            stir(dice, &mut it);
            it.step(dice.between(0.01, 0.1));
            let mut reloaded = Player { instance: it.instance.clone(), ..Player::new(graph.clone()) };
            reloaded.reload(graph.clone());
            let dt = dice.between(0.01, 0.1);
            assert_all_near(reloaded.step(dt).xs(), &it.step(dt).xs());
            assert_all_near([reloaded.curve(Id::new("arm"))], &[it.curve(Id::new("arm"))]);
            assert_eq!((reloaded.states(), reloaded.heard()), (it.states(), it.heard()));
        }
    }
}

#[test]
fn a_curve_that_is_each_clips_x_blends_to_the_poses_x() {
    let mut frozen = 0;
    for seed in seeds(60) {
        let dice = &mut Dice::new(seed);
        let mut it = Player::new(random_graph(dice, 3, true).graph("default"));
        for _ in 0..200 {
            stir(dice, &mut it);
            it.update(dice.between(0.0, 0.1)).unwrap();
            let x = it.instance.pose(&mut it.scratch, Detail::NoIk).unwrap().joint(Sketch::ARM).translation.x;
            assert_all_near([it.curve(Id::new("arm"))], &[x]);
            frozen += it.tasks().iter().filter(|task| task.kind == TaskKind::LoadCached).count();
        }
    }
    assert!(frozen > 100, "the graphs are too tame: {frozen} cached poses");
}
