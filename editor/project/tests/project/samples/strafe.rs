//! The sample `strafe`: the legs follow `direction` and `speed`, and the head the aim.

use glam::{Quat, Vec3};
use limber_runtime::Detail;

use super::{Actor, DT, sample};

/// The way that the head faces, from the character.
fn gaze(actor: &mut Actor) -> Vec3 {
    let graph = actor.instance.graph().clone();
    let pose = actor.instance.pose(&mut actor.scratch, Detail::Full).unwrap();
    pose.model_transform(graph.skeleton(), graph.skeleton().find("head").unwrap()).transform_vector3(Vec3::Z)
}

/// The unit vector that lies `yaw` degrees to the left and `pitch` degrees up.
fn towards(yaw: f32, pitch: f32) -> Vec3 {
    Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians()) * Vec3::Z
}

#[test]
fn travel_follows_direction_all_round_and_across_the_wrap() {
    let (graph, mut worst, mut slowest) = (sample("strafe"), 0.0f32, 1.0f32);
    for speed in [0.7, 1.4, 2.2, 3.0] {
        for direction in (-30..=30).map(|step| step as f32 * 7.5) {
            let mut actor = Actor::new(&graph);
            actor.float("direction", direction).float("speed", speed).play(10);
            let start = Vec3::from(actor.world.translation);
            let velocity = (Vec3::from(actor.play(60).world.translation) - start) / (60.0 * DT);
            let (error, pace) =
                (velocity.angle_between(towards(direction, 0.0)).to_degrees(), velocity.length() / speed);
            // Neighbours' strides differ by up to 46 to 34, which pulls a halfway blend 3.6° to the longer.
            assert!(
                error < if direction % 45.0 == 0.0 { 0.1 } else { 5.0 },
                "{direction}° at {speed}: {error}°"
            );
            // Halfway between two clips 45° apart, travel is cos 22.5° = 0.92 of theirs. Halfway between
            // the rings the longer cycle counts for more, which is up to 6% more.
            let least = if speed == 2.2 { 0.92 * 0.94 } else { 0.92 };
            assert!((least..1.005).contains(&pace), "{direction}° at {speed}: {pace}");
            assert!(actor.world.transform_vector3(Vec3::Z).abs_diff_eq(Vec3::Z, 1e-3));
            (worst, slowest) = (worst.max(error), slowest.min(pace));
        }
    }
    println!("direction within {worst:.1}°, speed at least {slowest:.3} of that asked for");
}

#[test]
fn steps_alternate_while_the_direction_goes_round() {
    let (mut actor, mut steps) = (Actor::new(&sample("strafe")), Vec::new());
    for frame in 0..720 {
        actor.float("direction", (frame as f32 + 180.0) % 360.0 - 180.0).play(1);
        steps.extend(["step_left", "step_right"].into_iter().filter(|step| actor.reports(step)));
    }
    // Twelve seconds, at no fewer than two steps a second.
    assert!(steps.len() >= 24 && steps.windows(2).all(|pair| pair[0] != pair[1]), "{steps:?}");
}

#[test]
fn the_head_follows_the_aim_and_the_feet_do_not() {
    let graph = sample("strafe");
    let mut faults = Vec::new();
    for (speed, direction) in
        [(0.0, 0.0), (1.4, 0.0), (1.4, 45.0), (1.4, -90.0), (3.0, 0.0), (3.0, 135.0), (3.0, 180.0)]
    {
        let mut worst = 0.0f32;
        for (yaw, pitch) in (-2..=2).flat_map(|x| (-2..=2).map(move |y| (x as f32 * 30.0, y as f32 * 22.5))) {
            let [mut plain, mut aiming] = [(); 2].map(|()| Actor::new(&graph));
            plain.float("speed", speed).float("direction", direction);
            aiming
                .float("speed", speed)
                .float("direction", direction)
                .float("aim_yaw", yaw)
                .float("aim_pitch", pitch);
            for _ in 0..8 {
                let gaze = gaze(aiming.play(7));
                worst = worst.max(gaze.angle_between(towards(yaw, pitch)).to_degrees());
                plain.play(7);
                for foot in ["foot_l", "foot_r", "toe_l", "toe_r"] {
                    assert!(
                        aiming.joint(foot).distance(plain.joint(foot)) < 1e-3,
                        "{foot} at {yaw}, {pitch}"
                    );
                }
            }
        }
        println!("{direction}° at {speed} m/s: the head is within {worst:.1}° of the aim");
        // The gaits' own gaze is up to 4° down, and their lean tilts the axis of the yaw.
        faults.extend((worst > 8.0).then_some((speed, direction, worst)));
    }
    assert_eq!(faults, []);
}
