//! Faulty files: each is refused or warned about, with its file, its key and the cure.

use glam::Vec3;
use limber_import::Model;
use limber_project::Project;
use limber_testing::assert_mentions;
use serde_json::{Value, json};

use super::{Block, Files, assert_at, play, track};

/// `kind` is the folder of the file that is at fault.
#[track_caller]
fn refused(kind: &str, change: impl FnOnce(&mut Files), parts: &[&str]) {
    let mut files = Files::new();
    change(&mut files);
    let error = Project::import(&files.write()).unwrap_err();
    assert_eq!(error.path, files.path(kind, "x"), "{error}");
    assert_mentions(error, parts);
}

#[track_caller]
fn bad_time(time: Value, parts: &[&str]) {
    refused("asms", |files| files.machine["parameters"]["p"] = time, parts);
}

#[track_caller]
fn bad_clip(clip: Value, parts: &[&str]) {
    refused("asms", |files| files.machine["clips"]["a"] = clip, parts);
}

#[track_caller]
fn bad_tracks(tracks: &[Value], parts: &[&str]) {
    refused("armatures", |files| files.armature["clips"]["slide"]["joint_clips"]["j"] = json!(tracks), parts);
}

/// Asserts the first warning, and where the joint `j` is half-way through the first second, if it exists.
#[track_caller]
fn warned(files: &Files, parts: &[&str], slid: f32) {
    let path = files.path("asms", "x");
    assert_mentions(&Model::load(&path).unwrap().warnings[0], parts);
    assert_at(play(&path).step(0.5).joint(0).translation, (Vec3::X * slid).into());
}

fn changed(change: impl FnOnce(&mut Files)) -> Files {
    let mut files = Files::new();
    change(&mut files);
    files.write();
    files
}

#[test]
fn bad_json_in_any_file_is_refused_with_its_line() {
    let texts = [
        ("/* One\ntwo */ {\n\"joints\": {,}}", "line 3 column 12"),
        ("{\n\"a\": 1 / 2}", "a stray `/` at line 2"),
        ("{} /* open", "never closed"),
        ("{\"a\": 1,\n\"a\": 2}", "the key `a` comes a second time at line 2"),
        ("", "EOF"),
        (&"[".repeat(100_000), "recursion limit"),
    ];
    for kind in ["asms", "armatures", "models"] {
        for (text, what) in texts {
            let files = changed(|_| {});
            let path = files.put(kind, "x", text);
            let error = Project::import(&files.path("asms", "x")).unwrap_err();
            assert_eq!(error.path, path);
            assert_mentions(error, &["the JSON is not valid", what, "Correct it"]);
        }
    }
}

#[test]
fn a_missing_key_is_named() {
    let remove = |object: &mut Value, key: &str| drop(object.as_object_mut().unwrap().remove(key));
    for key in ["parameters", "clips", "states", "transitions", "start_state"] {
        refused(
            "asms",
            |files| remove(&mut files.machine, key),
            &[&format!("the key `{key}` is missing. Add it")],
        );
    }
    refused("armatures", |files| remove(&mut files.armature, "joints"), &["`joints` is missing. Add it"]);
    refused(
        "models",
        |files| remove(&mut files.model["elements"][0], "to"),
        &["at `elements[0]`", "`to` is missing"],
    );
    bad_tracks(
        &[json!({ "variable": "angle" })],
        &["at `clips.slide.joint_clips.j[0]`", "`interpolation` is missing"],
    );
}

#[test]
fn an_unknown_word_is_refused_with_the_known_ones() {
    bad_clip(
        json!(["mirror", "#identity"]),
        &["at `clips.a[0]`", "no form of clip `mirror`", "Use one of apply, trigger_positive, slerp"],
    );
    bad_time(
        json!(["+%", 1, 2]),
        &["at `parameters.p[0]`", "unknown operator `%`", "Use `compose`, or any of + -"],
    );
    bad_tracks(
        &[track("twist", "linear", &[0.0])],
        &["j[0].variable`", "no variable `twist`", "Use one of offset_x"],
    );
    bad_tracks(
        &[track("angle", "cubic", &[0.0])],
        &["j[0].interpolation`", "`cubic`", "Use one of linear, nearest"],
    );
}

#[test]
fn a_wrong_number_of_operands_or_arguments_is_refused() {
    bad_time(json!(["+*", 1]), &["at `parameters.p[0]`", "too few operands: 1 for 2", "Add one for each"]);
    bad_time(json!(["compose", 1]), &["at `parameters.p`", "takes 2 arguments, not 1", "Write [\"compose\""]);
    bad_clip(
        json!(["apply", "#identity", 1, 2]),
        &["at `clips.a`", "takes 2 arguments, not 3", "Write [\"apply\""],
    );
    bad_clip(json!(["trigger_positive", "#identity", 1]), &["takes 3 arguments, not 2"]);
    bad_clip(json!(["slerp"]), &["takes 4 arguments, not 0"]);
}

#[test]
fn a_plain_string_or_another_type_is_refused() {
    bad_time(json!("speed"), &["at `parameters.p`", "the text `speed`", "Write a time value", "\"#name\""]);
    bad_clip(json!("slide"), &["at `clips.a`", "the text `slide`", "Write a clip", "\"mod:path@clip\""]);
    bad_time(json!([]), &["a list of 0"]);
    bad_time(json!("#state"), &["`state`", "Rename it"]);
    refused(
        "models",
        |files| files.model["elements"][0]["to"] = json!([1, "2", 3]),
        &["at `elements[0].to[1]`", "without quotes"],
    );
    refused(
        "armatures",
        |files| files.armature["clips"]["slide"]["events"] = json!({ "0,5": "a" }),
        &["`0,5` is not a phase"],
    );
    refused(
        "asms",
        |files| files.machine = files.armature.clone(),
        &["this is an armature. Choose its state machine"],
    );
}

#[test]
fn a_reference_that_leads_nowhere_or_in_a_circle_is_refused() {
    bad_clip(json!("#b"), &["at `clips.a`", "there is no clip `b`. Add it to `clips`"]);
    bad_clip(
        json!(["apply", "#a", 0]),
        &["at `clips.a`", "`a` to `a` is a cycle of references. Take one out"],
    );
    let circle = |files: &mut Files| files.machine["parameters"] = json!({ "p": ["+", "#q"], "q": "#p" });
    refused("asms", circle, &["at `parameters.p`", "`p` to `q` to `p` is a cycle"]);
    refused(
        "models",
        |files| files.model = json!({ "parent": "toy:block/x" }),
        &["at `parent`", "a cycle", "Give one"],
    );
    refused(
        "asms",
        |files| files.machine["states"] = json!(["a", "b"]),
        &["at `states[1]`", "`b` has no clip. Add one"],
    );
    refused(
        "asms",
        |files| files.machine["start_state"] = json!("b"),
        &["at `start_state`", "`b` is not in `states`. Add it"],
    );
}

#[test]
fn a_track_needs_samples_and_a_variable_of_its_own() {
    bad_tracks(&[track("angle", "linear", &[])], &["j[0].samples`", "no samples. Add at least one"]);
    let twice = [track("angle", "linear", &[0.0]), track("angle", "nearest", &[1.0])];
    bad_tracks(&twice, &["j[1].variable`", "a track for `angle` already. Delete one"]);
}

#[test]
fn a_clip_that_cannot_be_had_is_the_rest_pose() {
    let references = [
        ("toy:block/y@slide", "`assets/toy/armatures/block/y.json` does not exist", "Add the file"),
        ("block/x@slide", "`assets/minecraft/armatures/block/x.json` does not exist", "Add the file"),
        ("toy:block/x@run", "assets/toy/armatures/block/x.json has no clip `run`", "Add it"),
        ("toy:block/x#lit@slide", "a `#variant` is not supported", "Name the model"),
        ("toy:block/x.b3d@slide", "B3D models are not supported", "Use a JSON"),
        ("toy:../armatures/block/x@slide", "leads out of the `assets` folder", "Write it as"),
    ];
    for (reference, why, cure) in references {
        let files = changed(|files| files.machine["clips"]["a"] = json!(reference));
        warned(&files, &["at `clips.a`", why, "so this is the rest pose", cure], 0.0);
    }
    let files = changed(|_| {});
    std::fs::remove_file(files.path("models", "x")).unwrap();
    warned(&files, &["at `clips.a`", "`assets/toy/models/block/x.json` does not exist", "Add the file"], 0.0);
}

#[test]
fn what_names_something_unknown_is_ignored() {
    let files = changed(|files| files.armature["joints"]["j"]["1"] = json!([1]));
    warned(
        &files,
        &["armatures/block/x.json: at `joints.j.1`", "no element 1, so it is ignored", "name one of those"],
        0.5,
    );
    let files = changed(|files| files.armature["clips"]["slide"]["joint_clips"]["k"] = json!([]));
    warned(
        &files,
        &["armatures/block/x.json: at `clips.slide.joint_clips.k`", "no joint `k`", "Add it to `joints`"],
        0.5,
    );
    let files = changed(|files| files.model = json!({ "parent": "block/cube" }));
    warned(
        &files,
        &[
            "models/block/x.json: at `parent`",
            "minecraft/models/block/cube.json` does not exist",
            "Add the file",
        ],
        0.5,
    );
    for (transitions, place) in
        [(json!({ "a": ["b"] }), "at `transitions.a[0]`"), (json!({ "b": "a" }), "at `transitions.b`")]
    {
        let files = changed(|files| files.machine["transitions"] = transitions);
        warned(&files, &[place, "no state `b`, so the transition is ignored. Add it to `states`"], 0.5);
    }
    let files = changed(|files| {
        files.machine["clips"]["a"] = json!(["trigger_positive", "toy:block/x@slide", 0, "!beep"])
    });
    warned(&files, &["at `clips.a[3]`", "the event `!beep` is dropped. Write `!transition:STATE`"], 0.5);
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let chain = |length: usize, link: fn(String) -> Value| {
        move |files: &mut Files| {
            for index in 0..length {
                files.machine["parameters"][format!("p{index}")] = link(format!("#p{}", index + 1));
            }
        }
    };
    refused(
        "asms",
        chain(30, |next| json!(["++", next, next])),
        &["at `parameters.p0`", "passes 5000", "Simplify"],
    );
    refused("asms", chain(500, Value::from), &["at `parameters.p0`", "more than 64 deep", "Flatten"]);
    let steps = |count: usize| {
        let time = Vec::from_iter([json!("+".repeat(count))].into_iter().chain(vec![json!(0); count]));
        json!(["trigger_positive", "toy:block/x@slide", time, "tick"])
    };
    bad_clip(steps(241), &["at `clips.a`", "more than 240 steps", "Shorten"]);
    assert_at(
        play(&changed(|files| files.machine["clips"]["a"] = steps(240)).write())
            .step(0.5)
            .part("j")
            .translation,
        [0.5, 0.0, 0.0],
    );
    bad_time(json!("#".repeat(257)), &["at `parameters.p`", "longer than 256 bytes. Shorten it"]);
    bad_tracks(&[track("angle", "linear", &[0.0; 1025])], &["more than 1024 samples"]);
    bad_tracks(&[track("angle", "linear", &[1e30])], &["j[0].samples[0]`", "within a million"]);
    refused("models", |files| files.model["pad"] = json!(" ".repeat(5 << 20)), &["larger than 4 MB"]);
    let whirling = |files: &mut Files| {
        let turns = Vec::from_iter((0..1024).map(|index| 170.0 * index as f32));
        for joint in (0..40).map(|joint| format!("j{joint}")) {
            files.armature["joints"][&joint] = json!({});
            files.armature["clips"]["slide"]["joint_clips"][&joint] =
                json!([track("axis_x", "linear", &[1.0]), track("angle", "linear", &turns)]);
        }
    };
    refused("armatures", whirling, &["at `clips.slide`", "more than 500000 keys", "Use fewer"]);
}

#[test]
fn no_value_in_any_place_makes_the_importer_panic_or_the_graph_faulty() {
    fn places(value: &Value, path: String, all: &mut Vec<String>) {
        let items =
            value.as_array().into_iter().flatten().enumerate().map(|(at, item)| (at.to_string(), item));
        let fields = value.as_object().into_iter().flatten().map(|(key, field)| (key.clone(), field));
        items.chain(fields).for_each(|(step, inner)| places(inner, format!("{path}/{step}"), all));
        all.push(path);
    }
    let mut files = Files::new();
    files.machine["parameters"]["p"] = json!(["/R", 2, "#host"]);
    files.machine["clips"]["a"] = json!([
        "trigger_positive",
        ["slerp", "#identity", "toy:block/x@slide", "#p", 1],
        "#p",
        "!transition:a"
    ]);
    files.machine["transitions"]["a"] = json!(["a"]);
    files.armature["clips"]["slide"]["events"] = json!({ "0.5": "e" });
    files.model["elements"][0]["rotation"] =
        json!({ "origin": [8, 8, 8], "axis": "y", "angle": 45, "rescale": true });
    let (good, mut all) = (json!([files.machine, files.armature, files.model]), Vec::new());
    places(&good, String::new(), &mut all);
    let odd = json!([null, true, 0, -1, 90, 1e6, 1e300, "", " ", "#", "@", "\"\n\u{0}é", "!transition:", [], [[]], [""], {}, { "": {} }]);
    let mut imported = 0;
    for (place, value) in all
        .iter()
        .filter(|place| !place.is_empty())
        .flat_map(|place| odd.as_array().unwrap().iter().map(move |value| (place, value)))
    {
        let mut three = good.clone();
        *three.pointer_mut(place).unwrap() = value.clone();
        [files.machine, files.armature, files.model] = [0, 1, 2].map(|file| three[file].take());
        if let Ok(project) = Project::import(&files.write()) {
            let build = project.build();
            assert!(!build.has_errors(), "{value} at {place}: {:?}", build.problems);
            imported += 1;
        }
    }
    assert!(imported > 100, "{imported}");
}
