//! Each form of time value, clip, track and box, with numbers worked by hand.

use std::path::Path;

use glam::Vec3;
use limber_document::kinds::{Comment, FloatParameter};
use limber_document::{Key, Scope};
use limber_import::Model;
use limber_project::Project;
use limber_testing::{Player, key};
use serde_json::{Value, json};

use super::comparison::{Host, compare};
use super::{Block, Files, assert_at, play, track};

/// The value of a time value for the input `x`, from -50 to 50, as read off a sliding joint.
fn evaluate(time: Value, x: f32) -> f32 {
    let mut files = Files::new();
    files.armature["clips"]["slide"]["joint_clips"]["j"] =
        json!([track("offset_x", "linear", &[-50.0, 50.0])]);
    files.machine["parameters"] = json!({ "f": time, "phase": ["+/", 50, 100] });
    files.machine["clips"]["a"] =
        json!(["apply", "toy:block/x@slide", ["compose", "#phase", ["compose", "#f", "#x"]]]);
    play(&files.write()).float("x", x).step(0.1).part("j").translation.x
}

fn with_tracks(looping: bool, tracks: &[Value]) -> Player {
    let mut files = Files::new();
    files.armature["clips"]["slide"] = json!({ "loop": looping, "joint_clips": { "j": tracks } });
    play(&files.write())
}

#[test]
fn each_operator_gives_its_numbers() {
    let table = [
        ("+", 10.0, -4.0),
        ("-", 4.0, -10.0),
        ("*", 21.0, -21.0),
        ("/", 2.3333, -2.3333),
        ("m", 3.0, -7.0),
        ("M", 7.0, 3.0),
        ("r", 6.0, -9.0),
        ("R", 9.0, -6.0),
        ("f", 1.0, 2.0),
        ("F", 2.0, 1.0),
    ];
    for (sign, above, below) in table {
        for (x, expected) in [(7.0, above), (-7.0, below)] {
            let found = evaluate(json!([sign, 3]), x);
            assert!((found - expected).abs() < 0.001, "{x} {sign} 3 is {found}");
        }
    }
}

#[test]
fn operands_see_the_original_input_and_spare_ones_are_ignored() {
    assert!((evaluate(json!(["*+", 2, "#identity"]), 5.0) - 15.0).abs() < 0.001);
    assert!((evaluate(json!(["+", 2, "not even a time value"]), 5.0) - 7.0).abs() < 0.001);
}

#[test]
fn dividing_by_zero_is_endless_and_not_zero() {
    for (x, limit) in [(1.0, 9.0), (-1.0, -9.0)] {
        assert!((evaluate(json!(["/mM", 0, 9, -9]), x) - limit).abs() < 0.001);
    }
}

#[test]
fn a_name_that_the_file_lacks_is_a_float_parameter_that_starts_at_one() {
    let mut files = Files::new();
    files.machine["parameters"] = json!({ "state": ["/", "#clock"] });
    files.machine["clips"]["a"] = json!(["apply", "toy:block/x@slide", "#state"]);
    let project = Project::import(&files.write()).unwrap();
    let floats = project.document().all::<FloatParameter>(&Scope::Parameters);
    assert_eq!(
        Vec::from_iter(floats.map(|(_, float)| (float.name.as_str(), float.default))),
        [("clock", 1.0)]
    );
    assert_at(play(&files.write()).float("clock", 4.0).step(1.0).part("j").translation, [0.25, 0.0, 0.0]);
}

#[test]
fn a_clip_wraps_with_and_without_loop() {
    let tracks = [track("axis_y", "nearest", &[1.0]), track("angle", "linear", &[0.0, 90.0])];
    for (looping, angles) in [(false, [22.5, 45.0, 67.5, 0.0]), (true, [45.0, 90.0, 45.0, 0.0])] {
        let mut player = with_tracks(looping, &tracks);
        angles.into_iter().for_each(|angle| player.step(0.25).assert_turned("j", Vec3::Y, angle));
    }
}

#[test]
fn a_linear_angle_takes_the_short_way_and_a_half_turn_goes_backwards() {
    for (ends, halfway) in [([240.0, 0.0], 300.0), ([0.0, 180.0], -90.0), ([0.0, 360.0], 0.0)] {
        let tracks = [track("axis_z", "linear", &[2.0]), track("angle", "linear", &ends)];
        with_tracks(false, &tracks).step(0.5).assert_turned("j", Vec3::Z, halfway);
    }
}

#[test]
fn a_later_scale_overrides_an_earlier_one_and_a_zero_axis_does_not_turn() {
    let (all, one) = (track("scale", "linear", &[2.0]), track("scale_y", "nearest", &[0.0]));
    let angle = track("angle", "linear", &[90.0]);
    assert_at(
        with_tracks(false, &[all.clone(), one.clone(), angle]).step(0.1).carried("j", Vec3::ONE),
        [1.5, 0.5, 1.5],
    );
    assert_at(with_tracks(false, &[one, all]).step(0.1).carried("j", Vec3::ONE), [1.5; 3]);
}

#[test]
fn a_slerp_turns_at_a_steady_rate_and_keeps_no_pivot() {
    let mut files = Files::new();
    files.armature["clips"]["slide"]["joint_clips"]["j"] =
        json!([track("axis_y", "nearest", &[1.0]), track("angle", "nearest", &[90.0])]);
    files.machine["clips"]["a"] = json!(["slerp", "#identity", "toy:block/x@slide", 0, "#identity"]);
    let mut player = play(&files.write());
    player.step(0.25).assert_turned("j", Vec3::Y, 22.5);
    assert_at(player.step(0.25).carried("j", Vec3::splat(0.5)), [std::f32::consts::FRAC_1_SQRT_2, 0.5, 0.5]);
    player.step(5.0).assert_turned("j", Vec3::Y, 90.0);
}

/// `a` and `b` may switch to each other, and `b` leaves by itself 0.25 s after `click`.
fn two_states() -> Files {
    let mut files = Files::new();
    files.armature["clips"]["slide"]["events"] = json!({ "0.5": "slid" });
    files.armature["clips"]["ring"] = json!({ "events": { "0.5": "rang" } });
    files.machine["clips"]["b"] =
        json!(["trigger_positive", "toy:block/x@ring", ["--", "#click", 0.25], "!transition:a"]);
    (files.machine["states"], files.machine["transitions"]) =
        (json!(["a", "b"]), json!({ "a": "b", "b": "a" }));
    files
}

#[test]
fn a_request_takes_effect_before_the_update_and_an_event_after_it() {
    let mut player = play(&two_states().write());
    player.until(0.4).float("click", 0.4).ask("b").until(0.75);
    assert_eq!((player.state(), player.told()), ("a".into(), vec!["rang".to_owned()]));
    assert_at(player.part("j").translation, [0.0; 3]);
    assert_at(player.until(0.8).part("j").translation, [0.8, 0.0, 0.0]);
    // The request was used up, and can be made again.
    assert_eq!(player.state(), "a");
    assert_eq!(player.ask("b").until(0.9).state(), "b");
    // The trigger needs the crossing.
    assert_eq!(player.until(5.0).state(), "b");
}

#[test]
fn a_switch_that_is_not_allowed_is_reported_once_and_the_state_stays() {
    let mut files = two_states();
    files.machine["transitions"] = json!({ "a": "b" });
    let mut player = play(&files.write());
    for asked in ["a", "nowhere"] {
        assert_eq!(player.ask(asked).step(0.01).told(), ["refused"]);
        assert_eq!((player.step(0.01).told(), player.state()), (vec![], "a".into()));
    }
    assert_eq!(player.float("click", 0.0).ask("b").step(0.01).told(), [""; 0]);
    assert_eq!((player.until(0.3).told(), player.state()), (vec!["refused".to_owned()], "b".into()));
}

#[test]
fn a_machine_with_every_form_matches_the_formulas() {
    let mut files = Files::new();
    let cube = |low: [i32; 3]| json!({ "from": low, "to": low.map(|low| low + 6) });
    files.model["elements"] =
        json!([cube([0; 3]), cube([10, 20, -12]), cube([5; 3]), cube([9, 0, 0]), cube([0, 9, 9])]);
    files.model["elements"][3]["rotation"] =
        json!({ "origin": [8, 4, 2], "axis": "x", "angle": -22.5, "rescale": true });
    files.armature = json!({
        "joints": { "j": { "0": [1], "2": [3], "3": [1] }, "root": { "1": [1], "2": [1] } },
        "clips": {
            "tumble": {
                "loop": true,
                "joint_clips": {
                    "j": [
                        track("axis_x", "linear", &[1.0, -0.5, 0.2]), track("axis_y", "nearest", &[1.0, 2.0]),
                        track("angle", "linear", &[10.0, 170.0, 350.0, 720.0, 95.0]), track("origin_z", "linear", &[0.0, 1.0]),
                        track("scale", "linear", &[1.0, 0.25, 2.0]), track("scale_z", "nearest", &[-1.0, 0.0, 1.0]),
                    ],
                    "root": [track("offset_y", "nearest", &[0.0, 0.5]), track("offset_z", "nearest", &[0.0, 3.0])],
                },
                "events": { "0.75": "late", "0": "first", "1.25": "early", "0.3": "!dropped" },
            },
            "hinge": {
                "joint_clips": {
                    "root": [
                        track("axis_z", "linear", &[1.0]), track("angle", "linear", &[5.0, 120.0, 170.0]),
                        track("origin_x", "linear", &[0.0]), track("origin_y", "linear", &[0.0]),
                    ],
                },
                "events": { "0.9": "!transition:back" },
            },
        },
    });
    files.machine = json!({
        "parameters": { "slow": ["/", "#length"], "saw": ["f-", 2, 1], "since": ["-", "#click"] },
        "clips": {
            "tumble": ["trigger_positive", ["apply", "toy:block/x@tumble", "#slow"], "#saw", "tick"],
            "back": ["apply", ["apply", "#tumble", ["F", 4]], ["*", 0.5]],
            "hinge": ["apply", "toy:block/x@hinge", ["compose", "#slow", "#since"]],
            "mix": ["slerp", "#identity", "toy:block/x@hinge", "#slow", ["f*", 1, 1.5]],
        },
        "states": ["tumble", "back", "hinge", "mix"],
        "transitions": { "tumble": ["hinge", "mix", "tumble"], "hinge": ["back"], "back": ["tumble", "hinge"], "mix": "tumble" },
        "start_state": "tumble",
    });
    compare(&files.write(), &[("length", Host::OneOf(&[1.0, 2.0, 4.0])), ("click", Host::Stamp)]);
}

#[test]
fn comments_a_byte_order_mark_and_unknown_keys_are_accepted() {
    let files = Files::new();
    let path = files.write();
    let text = "\u{feff}# One\r\n{ \"parameters\": {}, /* \"two\" **/ \"clips\": { \"a//#\": \"toy:block/x@slide\" }, // Three\r\n\
                \"states\": [\"a//#\"], \"transitions\": {}, \"start_state\": \"a//#\", \"more\": [null] }";
    files.put("asms", "x", text);
    assert_at(play(&path).step(0.25).part("j").translation, [0.25, 0.0, 0.0]);
}

#[test]
fn a_model_without_elements_takes_its_parents_and_a_second_armature_gets_a_prefix() {
    let mut files = Files::new();
    files.put("armatures", "y", &files.armature);
    files.put("models", "y", json!({ "parent": "toy:block/x" }));
    files.machine["clips"]["a"] =
        json!(["slerp", "toy:block/x@slide", "toy:block/y@slide", "#identity", 0.25]);
    let model = Model::load(files.write()).unwrap();
    assert_eq!(model.skeleton.names(), ["j", "y.j", "block"]);
    assert_eq!((model.meshes[0].positions.len(), model.warnings.len()), (2 * 24, 0));
    let mut player = play(&files.write());
    assert_at(player.step(0.8).part("j").translation, [0.6, 0.0, 0.0]);
    assert_at(player.part("y.j").translation, [0.2, 0.0, 0.0]);
    assert!(limber_import::referenced_files(&files.write()).contains(&files.path("models", "y")));
}

#[test]
fn a_clips_events_can_be_edited_like_any_markup() {
    let files = two_states();
    let (mut project, graph) =
        (Project::import(&files.write()).unwrap(), files.folder.path().join("x.graph.ron"));
    project.save(&graph).unwrap();
    assert!(!project.markup_path().exists());
    let mut markup = project.document().markup_of("slide");
    markup.events[0].id = "slipped".into();
    let rename = project.edit("Rename", None, |edit| {
        edit.set_markup("slide", markup);
        Ok(())
    });
    rename.and(Ok(project.save(&graph))).unwrap().unwrap();
    let reopened = Project::open(&graph).unwrap();
    assert_eq!(
        ["slide", "ring"].map(|clip| reopened.document().markup_of(clip).events[0].id.0.clone()),
        ["slipped", "rang"]
    );
}

#[test]
fn the_windmill_is_what_its_files_import_as_and_matches_the_formulas() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples/windmill");
    let machine = folder.join("assets/limber/asms/block/windmill.json");
    compare(&machine, &[("wind", Host::OneOf(&[1.0, 2.0, 0.5]))]);

    let (sample, fresh) =
        (Project::open(&folder.join("windmill.graph.ron")).unwrap(), Project::import(&machine).unwrap());
    assert_eq!(sample.assets().unwrap().model().warnings, [""; 0]);
    assert!(sample.document().get::<Comment>(&key("states-note")).is_some());
    assert!(
        sample.build().export(&Key::default_dataset()).unwrap()
            == fresh.build().export(&Key::default_dataset()).unwrap()
    );
}
