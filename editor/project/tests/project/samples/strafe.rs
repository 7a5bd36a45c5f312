//! The sample `strafe`: the legs follow `direction` and `speed`, and the head the aim.

use glam::{Mat4, Quat, Vec3};
use limber_import::{Mesh, Model};
use limber_runtime::Detail;

use super::{Actor, DT, path_of, sample};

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
            assert!(error < 0.1 && (pace - 1.0).abs() < 0.002, "{direction}° at {speed}: {error}°, {pace}");
            assert!(actor.world.transform_vector3(Vec3::Z).abs_diff_eq(Vec3::Z, 1e-3));
            (worst, slowest) = (worst.max(error), slowest.min(pace));
        }
    }
    println!("direction within {worst:.1}°, speed at least {slowest:.3} of that asked for");
}

#[test]
fn the_soles_stay_within_a_centimetre_of_the_floor() {
    let (graph, model) = (
        sample("strafe"),
        Model::load(path_of("strafe", "strafe").with_file_name("../mannequin.glb")).unwrap(),
    );
    let lowest = |actor: &mut Actor| {
        let mut matrices = vec![Mat4::IDENTITY; graph.skeleton().len()];
        actor
            .instance
            .pose(&mut actor.scratch, Detail::Full)
            .unwrap()
            .model_matrices(graph.skeleton(), &mut matrices);
        let height = |mesh: &Mesh, vertex: usize| -> f32 {
            let bindings = mesh.joints[vertex].map(|it| &mesh.bindings[usize::from(it)]);
            let places = bindings
                .map(|it| matrices[it.joint] * (it.inverse_bind * mesh.positions[vertex].extend(1.0)));
            places.iter().zip(mesh.weights[vertex]).map(|(place, weight)| place.y * weight).sum()
        };
        let soles = model.meshes.iter().flat_map(|mesh| {
            (0..mesh.positions.len())
                .filter(|&vertex| mesh.positions[vertex].y < 0.005)
                .map(move |vertex| height(mesh, vertex))
        });
        soles.fold(f32::INFINITY, f32::min)
    };
    let mut faults = Vec::new();
    for (speed, direction) in [0.8, 1.4, 2.2, 3.0]
        .into_iter()
        .flat_map(|speed| (-15..=16).map(move |step| (speed, step as f32 * 11.25)))
    {
        let mut actor = Actor::new(&graph);
        actor.float("direction", direction).float("speed", speed).play(1);
        let heights: Vec<f32> = (0..25).map(|_| lowest(actor.play(3))).collect();
        let [low, high] = [f32::min, f32::max].map(|pick| heights.iter().copied().reduce(pick).unwrap());
        // A jog has both feet in the air for a while, and a walk never has.
        if low.abs() > 0.01 || (speed <= 1.4 && high > 0.01) {
            faults.push(format!("{direction}° at {speed}: {low:.3} to {high:.3} m"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("; "));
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
