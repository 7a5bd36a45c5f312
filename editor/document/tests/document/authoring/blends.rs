//! Building strafes and aim offsets.

use std::path::Path;

use glam::Vec2;
use limber_document::edit::{AimPose, StrafeClip};
use limber_document::kinds::{BlendAxes, BlendSpace, FloatParameter};
use limber_document::markup::ClipMarkup;
use limber_document::{Content, Document, Key, Part, Scope};
use limber_project::Project;
use limber_testing::{Player, Sketch, assert_mentions, assert_near, key};

use super::{assert_no_overlap, refused, undoable};

fn names(list: &str) -> Vec<String> {
    list.split_whitespace().map(str::to_owned).collect()
}

fn ring(clips: &[(&str, f32, f32)]) -> Vec<StrafeClip> {
    clips.iter().map(|&(clip, direction, speed)| StrafeClip { clip: clip.into(), direction, speed }).collect()
}

fn float<'a>(document: &'a Document, name: &str) -> Option<&'a FloatParameter> {
    document.get(document.named(&Scope::Parameters, name)?)
}

fn guessed(sketch: &Sketch, clips: &str) -> Vec<(f32, f32)> {
    StrafeClip::guess(&sketch.document, &sketch.assets, &names(clips))
        .iter()
        .map(|it| (it.direction, it.speed))
        .collect()
}

const CLIPS: &str =
    "clip F 0 0 1\nclip L 10 10 1\nclip B 20 20 1\nclip R 30 30 1\nclip G 100 100 1\nclip H 200 200 1";

#[test]
fn a_strafe_on_a_machine_is_a_state_that_wraps_by_direction_and_blends_by_speed() {
    let mut sketch = Sketch::new(CLIPS);
    let clips = ring(&[
        ("G", 0.0, 3.0),
        ("R", 270.0, 1.0),
        ("F", 0.0, 1.0),
        ("B", -180.0, 1.0),
        ("L", 90.0, 1.0),
        ("H", 180.0, 3.0),
    ]);
    let state = undoable(&mut sketch.document, |edit| {
        edit.build_strafe(&key("m").scope(Part::States), &clips, false, Vec2::X * 300.0)
    });
    assert_eq!(sketch.document.title(&state), "Strafe");
    assert_eq!(sketch.build().problems, []);
    assert_no_overlap(&sketch.document, &state.scope(Part::Pose));
    let [direction, speed] = ["direction", "speed"].map(|name| float(&sketch.document, name).unwrap());
    assert_eq!([direction.min, direction.max, speed.min, speed.max], [-180.0, 180.0, 0.0, 3.0]);
    assert_eq!(direction.pad_with.get(), sketch.document.named(&Scope::Parameters, "speed"));

    let mut player = Player::new(sketch.graph("default"));
    for (direction, speed, x) in [(45.0, 1.0, 5.0), (-135.0, 1.0, 25.0), (-45.0, 1.0, 15.0), (0.0, 2.0, 50.0)]
    {
        assert_near(player.float("direction", direction).float("speed", speed).step(0.1).x(), x);
    }
}

#[test]
fn a_strafe_leaves_a_wired_result_and_an_old_parameter_alone() {
    let mut sketch = Sketch::new(&format!("{CLIPS}\nFloat direction max: 7.0\nresult @G"));
    let clips = ring(&[("F", 0.0, 1.0), ("B", 180.0, 1.0)]);
    let top = undoable(&mut sketch.document, |edit| {
        edit.build_strafe(&Scope::root(), &clips, false, Vec2::new(-200.0, 0.0))
    });
    let document = &sketch.document;
    assert_eq!(document.get::<BlendSpace>(&top).unwrap().axes, BlendAxes::Polar);
    assert_eq!(document.content(&Key::root()), Content::Clip(&key("clip-G")));
    assert_eq!(float(document, "direction").unwrap().max, 7.0);
    assert_no_overlap(document, &Scope::root());
}

#[test]
fn what_cannot_be_blended_is_refused_with_the_cure() {
    let mut document = Sketch::new(&format!("{CLIPS}\nBool speed")).document;
    let cases = [
        (ring(&[("F", 0.0, 1.0)]), "at least two"),
        (ring(&[("F", 180.0, 1.0), ("B", -180.0, 1.0)]), "F and B both stand at direction 180"),
        (ring(&[("F", f32::NAN, 1.0), ("B", 0.0, 1.0)]), "F has no usable"),
        (ring(&[("F", 0.0, 1.0), ("G", 0.0, 2.0)]), "`speed`"),
    ];
    for (clips, words) in &cases {
        assert_mentions(
            refused(&mut document, |edit| edit.build_strafe(&Scope::root(), clips, false, Vec2::ZERO)),
            &[words],
        );
    }
    let globals = key("m").scope(Part::Global);
    assert_mentions(
        refused(&mut document, |edit| edit.build_strafe(&globals, &cases[3].0, false, Vec2::ZERO)),
        &["canvas"],
    );
}

#[test]
fn travel_outranks_names() {
    let sketch = Sketch::new(
        "clip run_left 0 0 1 travel: (0.0, 0.0, 1.5)
        clip b 0 0 1 travel: (-1.3, 0.0, 0.02)
        clip c 0 0 2 travel: (3.0, 0.0, -3.0)",
    );
    assert_eq!(guessed(&sketch, "run_left b c"), [(0.0, 1.5), (-90.0, 1.3), (135.0, 4.24)]);
}

#[test]
fn the_mannequins_gaits_fall_into_two_rings_of_eight() {
    let (document, assets) = super::sample("strafe");
    let ways =
        ["_back_right", "_right", "_forward_right", "", "_forward_left", "_left", "_back_left", "_back"];
    let clips = ["walk", "jog"].map(|gait| ways.map(|way| format!("{gait}{way}"))).concat();
    let expected =
        [1.4, 3.0].into_iter().flat_map(|speed| (-3..=4).map(move |step| (45.0 * step as f32, speed)));
    assert!(
        StrafeClip::guess(&document, &assets, &clips).iter().map(|it| (it.direction, it.speed)).eq(expected)
    );
}

const KNIGHT: &str = "Running_A Walking_Backwards Running_Strafe_Left Running_Strafe_Right";

#[test]
fn clips_made_in_place_are_guessed_from_their_names() {
    let sketch = Sketch::new("");
    assert_eq!(guessed(&sketch, KNIGHT), [(0.0, 4.5), (180.0, 1.4), (90.0, 4.5), (-90.0, 4.5)]);
    let expected = [(45.0, 3.0), (-135.0, 3.0), (0.0, 1.4), (180.0, 1.4), (0.0, 0.0)];
    assert_eq!(guessed(&sketch, "JogFwdLeft jog_back_right Walking_B walk_bwd Idle"), expected);
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_characters_strafes_go_the_way_asked_and_aims_check_cleanly() {
    let corpus = std::env::var_os("LIMBER_CORPUS").expect("set LIMBER_CORPUS");
    let open = |file| Project::for_model(&Path::new(&corpus).join("rigs").join(file)).unwrap();
    let knight = open("Knight.glb");
    let (assets, five) = (knight.assets().unwrap(), names(&format!("{KNIGHT} Walking_A")));
    let mut document = Document::empty("model");
    undoable(&mut document, |edit| {
        for clip in &five {
            let model = assets.model();
            let travel = limber_import::detect_footsteps(model, model.find_clip(clip).unwrap(), true)
                .unwrap()
                .ground_velocity;
            edit.set_markup(clip, ClipMarkup { travel, ..ClipMarkup::default() });
        }
        edit.build_strafe(&Scope::root(), &StrafeClip::guess(edit, assets, &five), true, Vec2::ZERO)
    });
    let graph = limber_document::compile(&document, Ok(assets)).loaded(&Key::default_dataset()).unwrap();
    for (direction, speed) in
        (-11..=12).flat_map(|step| [0.3, 1.0, 2.0, 5.0].map(|speed| (15.0 * step as f32, speed)))
    {
        let mut player = Player::new(graph.clone());
        let way =
            player.float("direction", direction).float("speed", speed).step(0.1).root_motion().translation();
        let asked = Vec2::from_angle(direction.to_radians());
        assert!(
            asked.angle_to(Vec2::new(way.z, way.x)).abs() < 0.5_f32.to_radians(),
            "{direction} at {speed}: {way}"
        );
    }

    let library = open("AnimationLibrary_Godot_Standard.gltf");
    let poses = AimPose::guess(&names("Pistol_Aim_Up Pistol_Aim_Neutral Pistol_Aim_Down"));
    let mut document = Document::empty("model");
    undoable(&mut document, |edit| edit.build_aim(&Scope::root(), &poses, Vec2::ZERO));
    assert_eq!(limber_document::compile(&document, Ok(library.assets().unwrap())).problems, []);
}

#[test]
fn a_column_of_aim_poses_is_one_blend_wired_to_a_free_result() {
    let poses = AimPose::guess(&names("Pistol_Aim_Up Pistol_Aim_Neutral Pistol_Aim_Down"));
    assert!(poses.iter().map(|it| [it.yaw, it.pitch]).eq([[0.0, 45.0], [0.0, 0.0], [0.0, -45.0]]));
    let mut document = Document::empty("model");
    let top = undoable(&mut document, |edit| edit.build_aim(&Scope::root(), &poses, Vec2::ZERO));
    assert_eq!(document.content(&Key::root()), Content::Tree(&top));
    assert_eq!(document.all::<BlendSpace>(&Scope::root()).count(), 1);
    assert_eq!(float(&document, "aim_pitch").unwrap().min, -45.0);
}

#[test]
fn an_additive_grid_in_a_layer_adds_its_difference_from_the_centre() {
    let mut sketch = Sketch::new(
        "clip base 100 100 1\nresult @base
        clip aim 5 5 0\nclip aim_left 11 11 0\nclip aim_up 25 25 0\nclip AimUpLeft 45 45 0",
    );
    let poses = AimPose::guess(&names("AimUpLeft aim_left aim aim_up"));
    undoable(&mut sketch.document, |edit| {
        let copies = edit.additive_aims(&sketch.assets, &poses);
        assert_eq!(edit.additive_aims(&sketch.assets, &poses), copies);
        assert_eq!(edit.additive_aims(&sketch.assets, &copies), copies);
        let top = edit.build_aim(&Scope::root(), &copies, Vec2::ZERO)?;
        edit.wrap_in_layers(&Scope::root(), Some(&top))
    });
    let is_additive = |pose: &AimPose| sketch.document.markup_of(&pose.clip).additive != Default::default();
    assert!(!poses.iter().any(is_additive), "other graphs may play the originals");
    sketch.assets = sketch.assets.arranged(sketch.document.sources(), |_| unreachable!());
    assert_eq!(sketch.build().problems, []);
    assert_no_overlap(&sketch.document, &Scope::root());
    let mut player = Player::new(sketch.graph("default"));
    for (yaw, pitch, x) in [(0.0, 0.0, 100.0), (30.0, 0.0, 103.0), (60.0, 45.0, 140.0), (30.0, 22.5, 120.0)] {
        assert_near(player.float("aim_yaw", yaw).float("aim_pitch", pitch).step(0.1).x(), x);
    }
}
