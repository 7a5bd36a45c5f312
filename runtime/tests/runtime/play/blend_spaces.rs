//! Blend spaces.

use glam::{Vec2, Vec3, Vec3Swizzles};
use limber_document::Code;
use limber_testing::{Player, Sketch, assert_near};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Each sample is a place, and the x that its clip holds.
fn space(axes: &str, samples: &[(Vec2, f32)]) -> Player {
    let (mut clips, mut rows) = (String::new(), String::new());
    for (index, (place, x)) in samples.iter().enumerate() {
        clips += &format!("clip C{index} {x} {x} 1\n");
        rows += &format!("(pose: @C{index}, x: {:?}, y: {:?}), ", place.x, place.y);
    }
    let script = format!(
        "{clips}Float x\nFloat y\nresult <BlendSpace(x: $x, y: $y, axes: {axes}, samples: [{rows}])>"
    );
    Player::new(Sketch::new(&script).graph("default"))
}

fn at(player: &mut Player, x: f32, y: f32) -> f32 {
    player.float("x", x).float("y", y).step(0.01).x()
}

fn by_velocity(axes: &str, markups: &[String], more: &str) -> Sketch {
    let clips: String =
        markups.iter().enumerate().map(|(index, it)| format!("clip C{index} 0 0 {it}\n")).collect();
    let rows: String = (0..markups.len()).map(|index| format!("(pose: @C{index}), ")).collect();
    let node = format!(
        "<BlendSpace(x: $x, y: $y, axes: {axes}, by_velocity: (slowest: 0, fastest: 100), samples: [{rows}])>"
    );
    Sketch::new(&format!("{clips}Float x\nFloat y\n{more}\nresult {node}"))
}

fn gait(seconds: f32, degrees: f32, speed: f32) -> String {
    let Vec2 { x: z, y: x } = Vec2::from_angle(degrees.to_radians()) * speed;
    format!("{seconds} looping: true, travel: ({x:?}, 0.0, {z:?})")
}

fn velocity(player: &mut Player, x: f32, y: f32) -> Vec3 {
    player.float("x", x).float("y", y).step(0.01).root_motion().translation() * 100.0
}

#[test]
fn any_samples_in_a_plane_give_back_a_linear_function_from_three_poses_at_most() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let height = |place: Vec2| place.x + 0.1 * place.y;
    for round in 0..30 {
        // Every other round is on a grid, where many samples lie in line.
        let mut point = || Vec2::new(random.random_range(-2.0..2.0), random.random_range(-20.0..20.0));
        let places: Vec<Vec2> = (0..3 + round)
            .map(|_| if round % 2 == 0 { point() } else { (point() / Vec2::new(1.0, 10.0)).round() })
            .collect();
        let mut player = space("Cartesian", &places.iter().map(|&it| (it, height(it))).collect::<Vec<_>>());
        for _ in 0..40 {
            let [a, b, c] = [0; 3].map(|_| places[random.random_range(0..places.len())]);
            let inside = a.lerp(b, random.random()).lerp(c, random.random());
            assert!((at(&mut player, inside.x, inside.y) - height(inside)).abs() < 2e-3, "{round}: {inside}");
            assert!(player.task_count() <= 5);
        }
    }
}

#[test]
fn outside_the_samples_the_nearest_point_of_their_rim_plays() {
    let mut player =
        space("Cartesian", &[(Vec2::X, 10.0), (Vec2::Y, 20.0), (Vec2::NEG_X, 30.0), (Vec2::NEG_Y, 40.0)]);
    assert_near(at(&mut player, 1.0, 1.0), 15.0);
    assert_near(at(&mut player, -9.0, 0.5), 30.0);
    assert_near(at(&mut space("Cartesian", &[(Vec2::ZERO, 0.0), (Vec2::Y, 8.0)]), 5.0, 0.25), 2.0);
    assert_near(at(&mut space("Cartesian", &[(Vec2::ONE, 7.0)]), 0.0, 0.0), 7.0);
}

#[test]
fn a_direction_wraps_and_a_still_sample_lies_in_every_direction() {
    let ring = [(0.0, 10.0), (90.0, 20.0), (180.0, 30.0), (-90.0, 50.0)]
        .map(|(degrees, x)| (Vec2::new(degrees, 2.0), x));
    let mut player = space("Polar", &[&ring[..], &[(Vec2::new(33.0, 0.0), 0.0)]].concat());
    for (degrees, speed, x) in
        [(-135.0, 2.0, 40.0), (585.0, 9.0, 40.0), (-180.0, 2.0, 30.0), (-90.0, 1.0, 25.0), (45.0, 0.5, 3.75)]
    {
        assert_near(at(&mut player, degrees, speed), x);
    }
}

#[test]
fn a_sample_that_is_a_little_faster_than_its_neighbours_is_not_passed_over() {
    let mut player = space(
        "Polar",
        &[(Vec2::new(0.0, 1.3), 0.0), (Vec2::new(45.0, 1.4), 10.0), (Vec2::new(90.0, 1.3), 0.0)],
    );
    assert_near(at(&mut player, 45.0, 0.5), 10.0);
}

#[test]
fn the_weights_change_smoothly_all_the_way_round() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for round in 0..40 {
        let mut sample = || {
            (
                Vec2::new(random.random_range(-5..=6) as f32 * 30.0, random.random_range(1..4) as f32),
                random.random(),
            )
        };
        let samples: Vec<(Vec2, f32)> = (0..2 + round % 10).map(|_| sample()).collect();
        let mut player = space("Polar", &samples);
        for speed in [0.5, 1.7, 2.4, 5.0] {
            let xs: Vec<f32> =
                (-900..=900).map(|step| at(&mut player, step as f32 * 0.2 + 0.1, speed)).collect();
            assert!(xs.array_windows().all(|[a, b]| (a - b).abs() < 0.1), "{samples:?} at {speed}");
        }
    }
}

#[test]
fn clips_at_their_velocities_travel_just_as_is_asked() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for round in 0..20 {
        // A walk, a run, two strafes and a backward walk, each a little askew and with a stride of its own.
        let mut gaits: Vec<String> = [(0.0, 1.4), (0.0, 4.5), (90.0, 3.0), (-90.0, 3.0), (180.0, 1.0)]
            .map(|(degrees, speed)| {
                gait(random.random_range(0.5..1.3), degrees + random.random_range(-9.0..9.0), speed)
            })
            .into();
        gaits.extend([gait(3.0, 0.0, 0.0), gait(0.0, 0.0, 0.0)].into_iter().nth(round % 3));
        let [mut polar, mut cartesian] =
            ["Polar", "Cartesian"].map(|axes| Player::new(by_velocity(axes, &gaits, "").graph("default")));
        for _ in 0..100 {
            let (degrees, speed): (f32, f32) =
                (random.random_range(-180.0..180.0), random.random_range(0.1..6.0));
            let asked = Vec2::from_angle(degrees.to_radians()) * speed;
            for got in [velocity(&mut polar, degrees, speed), velocity(&mut cartesian, asked.y, asked.x)] {
                assert!(got.zx().distance(asked) < 2e-3 * speed, "{round}: {got} for {degrees} at {speed}");
            }
        }
    }
}

#[test]
fn where_no_clip_leads_the_nearest_velocity_that_one_has_is_travelled() {
    let travel = |gaits: &[(f32, f32)], asked: (f32, f32)| {
        let gaits: Vec<String> = gaits.iter().map(|&(degrees, speed)| gait(1.0, degrees, speed)).collect();
        let mut player = Player::new(by_velocity("Polar", &gaits, "").graph("default"));
        velocity(&mut player, asked.0, asked.1).zx()
    };
    let ahead = [(0.0, 0.0), (0.0, 1.0), (0.0, 3.0)];
    let fan = [(0.0, 3.0), (60.0, 3.0), (-60.0, 3.0)];
    for (gaits, asked, (degrees, speed)) in [
        (ahead, (180.0, 1.0), (0.0, 0.0)),
        (ahead, (90.0, 1.0), (0.0, 0.0)),
        (ahead, (-60.0, 4.0), (0.0, 2.0)),
        (fan, (120.0, 3.0), (60.0, 1.5)),
        (fan, (-105.0, 2.0), (-60.0, 2.0_f32.sqrt())),
        (fan, (170.0, 3.0), (0.0_f32, 0.0)),
    ] {
        let got = travel(&gaits, asked);
        assert!(got.distance(Vec2::from_angle(degrees.to_radians()) * speed) < 2e-3, "{got} for {asked:?}");
    }
}

#[test]
fn a_walk_and_a_run_that_are_askew_and_have_no_neighbours_blend_by_speed() {
    for askew in [[0.1, 0.3], [4.0, -3.0], [-2.0, -1.0]] {
        let clips =
            format!("clip W 1 1 {}\nclip R 3 3 {}", gait(1.0, askew[0], 1.0), gait(1.0, askew[1], 3.0));
        let node =
            "<BlendSpace(x: $x, y: $y, axes: Polar, by_velocity: (), samples: [(pose: @W), (pose: @R)])>";
        let sketch = Sketch::new(&format!("{clips}\nFloat x\nFloat y\nresult {node}"));
        let mut player = Player::new(sketch.graph("default"));
        for speed in [1.0, 2.0, 3.0] {
            assert!((at(&mut player, 0.0, speed) - speed).abs() < 0.01, "{askew:?} at {speed}");
        }
    }
}

#[test]
fn each_dataset_has_its_own_layout() {
    let more = format!(
        "clip Quick 0 0 {}\nDataset quick parent: 'default', slots: {{'slot-C0': Clip('Quick'), 'slot-C1': Cleared}}",
        gait(1.0, 0.0, 4.0)
    );
    let sketch = by_velocity("Polar", &[gait(1.0, 0.0, 1.0), gait(1.0, 0.0, 2.0)], &more);
    for (dataset, clip, time) in [("default", "C1", 0.01), ("quick", "Quick", 0.005)] {
        let mut player = Player::new(sketch.graph(dataset));
        assert_near(velocity(&mut player, 0.0, 2.0).z, 2.0);
        assert_near(player.time_of(clip), time);
    }
}

#[test]
fn a_sample_that_joins_is_in_step_and_one_shots_finish_together() {
    let script = format!(
        "{}Float x\nresult <BlendSpace(x: $x, samples: [(pose: @Walk), (pose: @Run, x: 1)])>",
        super::GAITS
    );
    let mut player = Player::new(Sketch::new(&script).graph("default"));
    player.step(0.25).float("x", 0.5).step(0.1);
    // Half of the left foot's interval, and then 0.1 s of one of 0.4 s.
    assert_near(player.time_of("Walk"), 0.375);
    assert_near(player.time_of("Run"), 0.025);

    let script = "clip A 0 1 1\nclip B 0 1 2\nstate m Go pose: <BlendSpace(x: 0.5, samples: [(pose: @A), (pose: @B, x: 1)])>
        state m Done pose: @A\nway Go Done condition: <Finished()>";
    let mut player = Player::new(Sketch::new(script).graph("default"));
    assert_eq!(player.trace(3, 0.5, Player::state), ["Go", "Go", "Done"]);
}

#[test]
fn two_clips_that_stand_still_cannot_be_placed_by_velocity() {
    let sketch = by_velocity("Polar", &[gait(1.0, 0.0, 0.0), gait(2.0, 0.0, 0.0)], "");
    assert!(sketch.build().problems.iter().any(|problem| problem.code == Code::NoSpeed));
}
