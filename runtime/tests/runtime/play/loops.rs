//! What a clip without markup does: whether it loops, travels, turns and climbs, and how its seam closes.

use std::f32::consts::TAU;
use std::path::Path;

use glam::{Quat, Vec3, vec3};
use limber_document::kinds::Fill;
use limber_document::markup::ClipMarkup;
use limber_document::sources::ImportSettings;
use limber_document::{Assets, Code, Key};
use limber_import::{Axis, Interpolation, Model, SourceClip, SourceCurve, Track};
use limber_runtime::Id;
use limber_testing::{Player, Sketch, key};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::families::Keys::{Shift, Turn};
use crate::families::*;

fn sketch(name: &str, keys: &[Keys], markup: &str) -> Sketch {
    Sketch::on(&MIXAMO.moving(name, keys), &format!("{markup}\n result @{name}"))
}

/// The root motion of three seconds: how far, and how many degrees.
fn travel(name: &str, keys: &[Keys], markup: &str) -> (Vec3, f32) {
    let mut player = Player::new(sketch(name, keys, markup).graph("default"));
    let steps = player.trace(90, 1.0 / 30.0, |player| player.instance.root_motion());
    let (place, heading) = steps.iter().fold((Vec3::ZERO, 0.0), |(place, heading), step| {
        (place + Quat::from_rotation_y(heading) * step.translation(), heading + step.yaw())
    });
    (place, heading.to_degrees())
}

#[track_caller]
fn assert_travel((place, degrees): (Vec3, f32), expected: [f32; 3], turn: f32) {
    assert!(place.distance(expected.into()) < 1e-3 && (degrees - turn).abs() < 0.05, "{place}, {degrees}°");
}

fn hips(to: Vec3) -> Keys<'static> {
    Shift("Hips", vec![Vec3::ZERO, to])
}

#[test]
fn hips_that_turn_climb_or_creep_carry_the_character() {
    assert_travel(travel("Left_Turn_90", &[Turn("Hips", Vec3::Y, vec![0.0, 90.0])], ""), [0.0; 3], 90.0);
    assert_travel(travel("Climbing_Ladder", &[hips(Vec3::Y * 0.5)], ""), [0.0, 1.5, 0.0], 0.0);
    assert_travel(travel("Walking_Down", &[hips(vec3(0.0, -0.34, 0.6))], ""), [0.0, -1.02, 1.8], 0.0);
    assert_travel(travel("Sneak", &[hips(Vec3::Z * 0.35)], ""), [0.0, 0.0, 1.05], 0.0);
}

#[test]
fn a_crouch_and_a_sway_stay_in_the_pose_unless_the_markup_names_the_joint() {
    let way = [
        Vec3::ZERO,
        vec3(0.03, -0.2, 0.25),
        vec3(0.0, 0.7, 0.5),
        vec3(-0.03, 0.3, 0.75),
        vec3(0.0, 0.5, 1.0),
    ];
    let path = |markup: &str| {
        let mut player = Player::new(sketch("walk", &[Shift("Hips", way.to_vec())], markup).graph("default"));
        player.trace(4, 0.25, |player| player.instance.root_motion().translation())
    };
    for (step, rise) in path("").into_iter().zip([0.0, 0.5, 0.0, 0.0]) {
        assert!(step.distance(vec3(0.0, rise, 0.25)) < 1e-3, "{step}");
    }
    assert!(path("markup walk root_joint: 'Hips', root_height: true")[0].distance(way[1]) < 1e-3);
}

#[test]
fn what_the_markup_sets_is_kept() {
    let stairs = [hips(vec3(0.0, 0.5, 0.5))];
    assert_travel(travel("walk", &stairs, "markup walk root_height: false"), [0.0, 0.0, 1.5], 0.0);
    assert_travel(
        travel("walk", &stairs, "markup walk looping: false, root_height: true"),
        [0.0, 0.5, 0.5],
        0.0,
    );
    assert_travel(travel("walk", &stairs, "markup walk root_motion: false"), [0.0; 3], 0.0);
    assert_travel(
        travel("turn", &[Turn("Hips", Vec3::Y, vec![0.0, 90.0])], "markup turn root_turn: false"),
        [0.0; 3],
        0.0,
    );
}

#[test]
fn a_sway_sitting_down_a_twist_and_a_take_off_are_no_root_motion() {
    let legs = |axis: Vec3, degrees: f32| {
        ["LeftUpLeg", "RightUpLeg"].map(|thigh| Turn(thigh, axis, vec![0.0, degrees]))
    };
    let with_legs =
        |keys: Keys<'static>, legs: [Keys<'static>; 2]| [keys].into_iter().chain(legs).collect::<Vec<_>>();
    // The feet stay where they are, under legs of 0.9 m.
    let lean = with_legs(hips(vec3(0.45, 0.9 * (0.75_f32.sqrt() - 1.0), 0.0)), legs(Vec3::Z, -30.0));
    let mut sit = with_legs(hips(vec3(0.0, -0.45, -0.45)), legs(Vec3::X, -90.0));
    sit.extend(["LeftLeg", "RightLeg"].map(|shin| Turn(shin, Vec3::X, vec![0.0, 90.0])));
    let twist = with_legs(Turn("Hips", Vec3::Y, vec![0.0, 50.0]), legs(Vec3::Y, -50.0));
    for (name, keys) in
        [("lean", lean), ("sit", sit), ("twist", twist), ("jump_start", vec![hips(Vec3::Y * 0.6)])]
    {
        assert_travel(travel(name, &keys, ""), [0.0; 3], 0.0);
    }
}

#[test]
fn a_straight_walk_does_not_turn_although_its_hips_end_a_little_turned() {
    let keys = [hips(Vec3::Z), Turn("Hips", Vec3::Y, vec![0.0, 8.0, 0.0, -8.0, 4.0])];
    assert_travel(travel("walk", &keys, ""), [0.0, 0.0, 3.0], 0.0);
}

#[test]
fn looping_is_guessed_from_the_name() {
    let assets = Sketch::new("").assets;
    let loops = |name: &str| assets.loops(name, &ClipMarkup::default());
    for name in [
        "idle",
        "WalkBack",
        "Armature|run_02",
        "Fall_Loop",
        "Jump_Idle",
        "strafe left",
        "Running",
        "Swimming",
        "walkfwd",
        "Idle2",
        "Run2Loop",
    ] {
        assert!(loops(name), "{name}");
    }
    let gaits_that_end = [
        "Flying Kick",
        "Running Slide",
        "Run_Attack",
        "Idle_Death",
        "Rune_Cast",
        "Walk_Stopping",
        "Run2Idle",
    ];
    for name in ["attack", "Walk_To_Run", "RunStop", "turn_to_idle", "Jump_Start", "drunk", "Rune", ""]
        .iter()
        .chain(&gaits_that_end)
    {
        assert!(!loops(name), "{name}");
    }
}

#[test]
fn looping_is_guessed_from_the_motion() {
    let wave = |phase: f32, degrees: f32| {
        (0..=24).map(|key| (phase + key as f32 * 15.0).to_radians().sin() * degrees).collect()
    };
    let loops = |name: &str, keys: &[Keys]| {
        Assets::new(MIXAMO.moving(name, keys)).loops(name, &ClipMarkup::default())
    };
    let gait = [Turn("LeftUpLeg", Vec3::X, wave(90.0, 30.0)), Turn("RightUpLeg", Vec3::X, wave(90.0, -30.0))];
    assert!(loops("take 1", &gait) && loops("take 2", &[Turn("LeftArm", Vec3::Z, wave(0.0, 60.0))]));
    assert!(
        !loops("take 3", &[Turn("LeftArm", Vec3::Z, vec![0.0, 80.0, 0.0])]) && !loops("walk stop", &gait)
    );
    assert!(!loops("Running Collapse", &[Turn("Hips", Vec3::X, vec![0.0, 90.0])]));
}

/// How far a joint turns in each of 300 frames at 120 a second, in degrees.
fn steps(sketch: &Sketch, joint: usize) -> Vec<f32> {
    let rotations =
        Player::new(sketch.graph("default")).trace(301, 1.0 / 120.0, |player| player.joint(joint).rotation);
    rotations
        .array_windows()
        .map(|[a, b]| 2.0 * (*b * a.inverse()).xyz().length().asin().to_degrees())
        .collect()
}

#[test]
fn a_loop_without_its_closing_key_gets_it() {
    let keys: Vec<_> = (0..24)
        .map(|key| (key as f32 / 24.0, Quat::from_rotation_z((key as f32 * 15.0).to_radians())))
        .collect();
    let clip = SourceClip::new("spin_loop", vec![Track::rotation(Sketch::BODY, &keys)]).unwrap();
    let model = Model::new(Sketch::skeleton(), vec![clip]).unwrap();
    let closed = steps(&Sketch::on(&model, "result @spin_loop"), Sketch::BODY);
    assert!(closed.iter().all(|step| (step - 3.0).abs() < 0.05), "{closed:?}");
    let open =
        steps(&Sketch::on(&model, "markup spin_loop close_seam: false\n result @spin_loop"), Sketch::BODY);
    assert!(open.iter().any(|step| (step - 18.0).abs() < 0.05));
}

#[test]
fn no_loop_of_a_body_pops() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    for _ in 0..30 {
        let degrees: Vec<f32> =
            (0..random.random_range(2..7)).map(|_| random.random_range(-40.0..40.0)).collect();
        let keys = [Turn("LeftArm", Vec3::Z, degrees.clone())];
        let by_node = Sketch::on(&MIXAMO.moving("attack", &keys), "result @attack(looping: Loop)");
        let fastest = degrees.array_windows().map(|[a, b]| (b - a).abs()).fold(0.0, f32::max)
            * (degrees.len() - 1) as f32;
        // The gap is closed along a smoothstep, which is at most 1.5 times as steep as a line.
        let most = (fastest + 1.5 * (degrees[degrees.len() - 1] - degrees[0]).abs()) / 120.0 + 0.05;
        for sketch in [sketch("sway_loop", &keys, ""), by_node] {
            let arm = sketch.assets.model().skeleton.find("LeftArm").unwrap();
            assert!(steps(&sketch, arm).iter().all(|&step| step < most), "{degrees:?}");
        }
    }
}

#[test]
fn a_one_shot_keeps_its_end_where_another_node_loops_it() {
    let model = MIXAMO.moving("attack", &[Turn("LeftArm", Vec3::Z, vec![0.0, 60.0, 40.0])]);
    let arm = model.skeleton.find("LeftArm").unwrap();
    for (weight, expected) in [(0.0, 40.0), (1.0, 0.0)] {
        let script = format!(
            "result <RangeBlend(value: {weight}, inputs: [(pose: @attack), (pose: @attack(looping: Loop), at: 1)])>"
        );
        let mut player = Player::new(Sketch::on(&model, &script).graph("default"));
        let turns = player.trace(1, 0.9999, |player| player.joint(arm).rotation);
        let degrees = turns[0].angle_between(model.skeleton.rest_pose().joint(arm).rotation).to_degrees();
        assert!((degrees - expected).abs() < 0.1, "{degrees}");
    }
}

/// The blend shape `arm` and the plain curve `data` have these keys over a second. It gives both in 300 frames at 120 a second.
fn curves_of(is_body: bool, interpolation: Interpolation, values: &[f32], script: &str) -> Vec<[f32; 2]> {
    let still = vec![Track::translation(1, &[(0.0, Vec3::ZERO), (1.0, Vec3::ZERO)])];
    let mut model = Model::clone(Sketch::with_clips("result @A", [("A", still)]).assets.model());
    if is_body {
        let meshes = model.meshes;
        model = MIXAMO.moving("A", &[hips(Vec3::ZERO)]);
        model.meshes.extend(meshes);
    }
    let times: Vec<f32> = (0..values.len()).map(|key| key as f32 / (values.len() - 1) as f32).collect();
    model.clips[0].curves =
        ["arm", "data"].map(|name| SourceCurve::new(name, interpolation, &times, values).unwrap()).into();
    Player::new(Sketch::on(&model, script).graph("default"))
        .trace(300, 1.0 / 120.0, |player| ["arm", "data"].map(|name| player.curve(Id::new(name))))
}

fn largest_steps(frames: &[[f32; 2]]) -> [f32; 2] {
    [0, 1].map(|curve| frames.array_windows().map(|[a, b]| (b[curve] - a[curve]).abs()).fold(0.0, f32::max))
}

#[test]
fn no_blend_shape_of_a_loop_pops_or_leaves_its_range() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(8);
    for _ in 0..30 {
        let values: Vec<f32> =
            (0..random.random_range(2..7)).map(|_| random.random_range(0.0..1.0)).collect();
        let [fastest, _] = largest_steps(&Vec::from_iter(values.iter().map(|&value| [value; 2])));
        let gap = (values[values.len() - 1] - values[0]).abs();
        let most = (fastest * (values.len() - 1) as f32 + 1.5 * gap) / 120.0 + 1e-3;
        for script in
            ["markup A looping: true\n result @A", "markup A looping: false\n result @A(looping: Loop)"]
        {
            let frames = curves_of(true, Interpolation::Linear, &values, script);
            assert!(largest_steps(&frames)[0] < most, "{values:?}");
            assert!(frames.iter().all(|[weight, _]| (0.0..=1.0).contains(weight)), "{values:?}");
        }
    }
}

#[test]
fn data_steps_drawn_keys_and_a_prop_s_ramp_keep_their_jump() {
    let jumps = |is_body, interpolation, values: &[f32], markup: &str| {
        let script = format!("markup A looping: true, {markup}\n result @A");
        largest_steps(&curves_of(is_body, interpolation, values, &script)).map(|step| step > 0.45)
    };
    let (ramp, swell) = ([0.0, 1.0].as_slice(), [0.0, 1.0, 0.5].as_slice());
    assert_eq!(jumps(true, Interpolation::Linear, ramp, ""), [false, true]);
    assert_eq!(jumps(false, Interpolation::Linear, ramp, ""), [true, true]);
    assert_eq!(jumps(false, Interpolation::Linear, swell, ""), [false, true]);
    assert_eq!(jumps(true, Interpolation::Linear, ramp, "close_seam: false"), [true, true]);
    let drawn = "curves: [(id: 'arm', keys: [(time: 0), (time: 1, value: 1)])]";
    assert_eq!(jumps(true, Interpolation::Linear, swell, drawn), [true, true]);
    let stepped =
        curves_of(true, Interpolation::Step, &[0.0, 1.0, 1.0], "markup A looping: true\n result @A");
    assert!(stepped.iter().all(|[weight, data]| weight == data));
}

#[test]
fn a_blend_shape_goes_on_through_the_closing_frame() {
    let times: Vec<f32> = (0..24).map(|key| key as f32 / 24.0).collect();
    let turn = |&time: &f32| (time, Quat::from_rotation_z(time * TAU));
    let spin = vec![Track::rotation(Sketch::BODY, &Vec::from_iter(times.iter().map(turn)))];
    let mut model = Model::clone(Sketch::with_clips("result @A", [("A", spin)]).assets.model());
    let wave = |time: f32| 0.5 + 0.5 * (time * TAU).sin();
    let values: Vec<f32> = times.iter().map(|&time| wave(time)).collect();
    model.clips[0].curves.extend(SourceCurve::new("arm", Interpolation::Linear, &times, &values));
    let mut player = Player::new(Sketch::on(&model, "markup A looping: true\n result @A").graph("default"));
    // A chord of 15° lies up to 0.0043 from this wave, the last speed misses the seam by 0.0088, and thinning adds 0.0005.
    for (frame, weight) in (1..).zip(player.trace(240, 1.0 / 120.0, |player| player.curve(Id::new("arm")))) {
        assert!((weight - wave(frame as f32 / 120.0)).abs() < 0.0136, "{weight} in frame {frame}");
    }
}

#[test]
fn a_travel_velocity_turns_and_grows_with_the_character() {
    let mut sketch = sketch("walk", &[hips(Vec3::ZERO)], "markup walk travel: (0.25, 0, -1.5)");
    sketch.edit(|edit| {
        edit.set_import(ImportSettings { forward: Axis::NegZ, scale: 2.0, ..ImportSettings::default() });
        Ok(())
    });
    assert_eq!(sketch.document.markup_of("walk").travel, vec3(-0.5, 0.0, 3.0));
}

#[test]
fn a_dataset_s_clip_that_stands_where_its_parent_s_travels_is_a_warning() {
    let mut model = MIXAMO.moving("walk", &[hips(Vec3::Z)]);
    model.clips.extend(
        [("walk_in_place", 0.0), ("sneak", 0.2)]
            .map(|(name, far)| clip(&model, name, &[hips(Vec3::Z * far)])),
    );
    for (clip, expected) in [("walk_in_place", vec![Code::LostTravel]), ("sneak", vec![])] {
        let mut sketch = Sketch::on(&model, "result @walk");
        sketch.edit(|edit| {
            let dataset = edit.derive_dataset(&Key::default_dataset(), "other")?;
            edit.fill(&dataset, &key("slot-walk"), Some(Fill::Clip(clip.into())))
        });
        assert_eq!(sketch.build().problems.iter().map(|problem| problem.code).collect::<Vec<_>>(), expected);
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_characters_gaits_and_idles_loop_and_their_one_shots_do_not() {
    let corpus = std::env::var_os("LIMBER_CORPUS").expect("set LIMBER_CORPUS");
    for file in ["Knight.glb", "AnimationLibrary_Godot_Standard.gltf"] {
        let assets = Assets::new(Model::load(Path::new(&corpus).join("rigs").join(file)).unwrap());
        let names = assets.model().clips.iter().map(|clip| clip.name.as_str());
        let (loops, others): (Vec<&str>, Vec<&str>) =
            names.partition(|name| assets.loops(name, &ClipMarkup::default()));
        let cyclic = |name: &&str| {
            ["Idle", "_Loop"].iter().any(|end| name.ends_with(end))
                || name.starts_with("Walking")
                || name.starts_with("Running")
        };
        assert!(loops.len() >= 10 && loops.iter().all(cyclic), "{loops:?}");
        assert!(!others.iter().any(cyclic), "{others:?}");
    }
}
