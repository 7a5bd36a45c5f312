//! Walking and running, in the samples that have them.

use glam::{Vec3, Vec3Swizzles};

use super::{Actor, DT, export, path_of, sample};

/// The height of the mannequin's ankle when its foot is flat on the ground.
const ANKLE_HEIGHT: f32 = 0.085;

/// From 1.4 to 6 m/s, in steps of 0.1.
fn speeds() -> impl Iterator<Item = f32> {
    (14..=60).map(|tenths| tenths as f32 / 10.0)
}

#[test]
fn it_moves_above_a_tenth_of_a_metre_a_second() {
    let mut actor = Actor::new(&sample("locomotion"));
    assert_eq!(actor.float("speed", 0.1).route(30), ["Idle"]);
    assert_eq!(actor.distance(), 0.0);
    assert_eq!(actor.float("speed", 0.11).route(30), ["Move"]);
    assert_eq!(actor.float("speed", 0.1).route(30), ["Idle"]);
}

#[test]
fn distance_is_speed_times_time() {
    for (name, dataset) in [("locomotion", "default"), ("locomotion", "heavy"), ("hero", "default")] {
        let graph = export(&path_of(name, name), dataset);
        let mut worst = 0.0_f32;
        for speed in speeds() {
            let mut actor = Actor::new(&graph);
            actor.float("speed", speed);
            for frame in 1..=300 {
                let error = (actor.play(1).distance() / (speed * frame as f32 * DT) - 1.0).abs();
                assert!(error <= 0.01, "{name}, {dataset}, at {speed} m/s, frame {frame}: off by {error}");
                worst = worst.max(error);
            }
        }
        println!("{name}, {dataset}: distance within {:.4}%", worst * 100.0);
    }
}

#[test]
fn steps_alternate_and_each_is_by_the_leading_foot() {
    let graph = sample("locomotion");
    for speed in speeds() {
        let mut actor = Actor::new(&graph);
        let mut steps = Vec::new();
        for _ in 0..240 {
            actor.float("speed", speed).play(1);
            let left_leads = actor.joint("foot_l").z > actor.joint("foot_r").z;
            for (event, is_left) in [("step_left", true), ("step_right", false)] {
                if actor.reports(event) {
                    assert_eq!(left_leads, is_left, "{event} at {speed} m/s");
                    steps.push(is_left);
                }
            }
        }
        // The slowest gait takes two steps a second.
        assert!(steps.len() >= 8, "{} steps at {speed} m/s", steps.len());
        assert!(steps.array_windows().all(|[one, next]| one != next), "at {speed} m/s: {steps:?}");
    }
}

#[test]
fn a_planted_foot_stays_put_at_the_clips_own_speeds() {
    let graph = sample("locomotion");
    for (speed, foot) in [1.4, 3.0, 6.0].into_iter().flat_map(|speed| [(speed, "foot_l"), (speed, "foot_r")])
    {
        let mut actor = Actor::new(&graph);
        let path: Vec<Vec3> = (0..240).map(|_| actor.float("speed", speed).play(1).joint(foot)).collect();
        let plants =
            path.split(|ankle| (ankle.y - ANKLE_HEIGHT).abs() > 0.01).filter(|plant| plant.len() > 1);
        let drift =
            |plant: &[Vec3]| plant.iter().map(|at| at.xz().distance(plant[0].xz())).fold(0.0, f32::max);
        let drifts: Vec<f32> = plants.map(drift).collect();
        let worst = drifts.iter().copied().fold(0.0, f32::max);
        println!("{foot} at {speed} m/s: {} plants drift at most {:.1} mm", drifts.len(), worst * 1000.0);
        assert!(drifts.len() >= 4 && worst < 0.02, "{foot} at {speed} m/s: {drifts:?}");
    }
}

#[test]
fn each_dataset_packs_only_its_own_clips() {
    let expected: [(_, &[&str]); 3] = [
        ("default", &["idle", "jog", "run", "walk"]),
        ("soldier", &["idle_soldier", "jog", "run", "walk"]),
        ("heavy", &["idle_soldier", "jog", "walk_heavy"]),
    ];
    for name in ["locomotion", "hero"] {
        for (dataset, clips) in expected {
            let graph = export(&path_of(name, name), dataset);
            let is_gait = |clip: &&str| ["idle", "walk", "jog", "run"].iter().any(|it| clip.starts_with(it));
            let mut packed: Vec<&str> = graph.clips().map(|clip| clip.0).filter(is_gait).collect();
            packed.sort();
            assert_eq!(packed, clips, "{name}, {dataset}");
        }
    }
}
