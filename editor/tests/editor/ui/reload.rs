//! Files that change on disk while the editor is open.

use std::collections::BTreeSet;
use std::fs;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::driver::Editor;

const MODEL: &str = "mannequin.glb";
const GRAPH_FILE: &str = "combat.graph.ron";

impl Editor {
    fn mentions(&self, words: &str) -> bool {
        self.labels().iter().any(|label| label.contains(words))
    }

    /// Runs frames until the file watcher has brought something about.
    #[track_caller]
    pub fn wait_until(&mut self, done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !done(self) {
            assert!(Instant::now() < deadline, "waited in vain, with {:?}", self.labels());
            std::thread::sleep(Duration::from_millis(50));
            self.frames(1);
        }
    }

    fn length_of_a(&self) -> f32 {
        self.instance().state_track(self.key("A").id()).unwrap().length
    }

    /// Writes a file, and waits until the attack takes this many seconds.
    #[track_caller]
    fn export_model(&mut self, file: &str, bytes: &[u8], seconds: f32) {
        fs::write(self.path(file), bytes).unwrap();
        self.wait_until(|editor| (editor.length_of_a() - seconds).abs() < 1e-3);
    }
}

/// A GLB's JSON, and where its binary data starts.
fn contents(glb: &[u8]) -> (Value, usize) {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&glb[20..20 + length]).unwrap(), 28 + length)
}

/// The same model with every clip twice as long.
fn slowed(glb: &[u8]) -> Vec<u8> {
    let ((json, data), mut slowed) = (contents(glb), glb.to_vec());
    let number = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    let samplers =
        json["animations"].as_array().unwrap().iter().flat_map(|it| it["samplers"].as_array().unwrap());
    for input in samplers.map(|sampler| number(&sampler["input"])).collect::<BTreeSet<_>>() {
        let times = &json["accessors"][input];
        let view = &json["bufferViews"][number(&times["bufferView"])];
        let start = data + number(&view["byteOffset"]) + number(&times["byteOffset"]);
        for at in (start..).step_by(4).take(number(&times["count"])) {
            let time = f32::from_le_bytes(glb[at..at + 4].try_into().unwrap());
            slowed[at..at + 4].copy_from_slice(&(2.0 * time).to_le_bytes());
        }
    }
    slowed
}

/// Leaves the preview in state A, to which a fresh start with the same parameters would not lead.
fn stay_in_a(editor: &mut Editor) -> f32 {
    editor.choose("Value of attack", "A");
    editor.choose("Value of attack", "(empty)");
    assert_eq!(editor.states(), ["A"]);
    editor.length_of_a()
}

/// The editor, its model, and the seconds of the attack.
fn attacking() -> (Editor, Vec<u8>, f32) {
    let mut editor = Editor::on_sample("combat");
    let (model, seconds) = (fs::read(editor.path(MODEL)).unwrap(), stay_in_a(&mut editor));
    (editor, model, seconds)
}

#[test]
fn a_changed_model_is_picked_up_while_playing_and_the_state_is_kept() {
    let (mut editor, model, seconds) = attacking();
    editor.export_model(MODEL, &slowed(&model), 2.0 * seconds);
    assert_eq!(editor.states(), ["A"]);
    assert!(editor.shows("Reloaded mannequin.glb") && !editor.is_modified());
}

#[test]
fn a_half_written_model_is_waited_for() {
    let (mut editor, model, seconds) = attacking();
    let (model, start) = (slowed(&model), Instant::now());
    fs::write(editor.path(MODEL), &model[..model.len() / 2]).unwrap();
    std::thread::sleep(Duration::from_secs(1));
    editor.frames(2);
    // After two seconds, which a busy computer may take to get here, a warning is right.
    assert!(!editor.mentions("cut short") || start.elapsed() > Duration::from_secs(2));
    assert_eq!(editor.length_of_a(), seconds);
    editor.export_model(MODEL, &model, 2.0 * seconds);
}

#[test]
fn a_broken_model_leaves_the_last_good_clips_until_it_is_mended() {
    let (mut editor, model, seconds) = attacking();
    fs::write(editor.path(MODEL), "not a model").unwrap();
    editor.wait_until(|editor| editor.mentions("The last good clips stay in use"));
    assert!(editor.label_with("last good clips").contains(MODEL));
    assert_eq!((editor.length_of_a(), editor.sampled_clips()), (seconds, vec!["attack_a".to_owned()]));
    editor.export_model(MODEL, &slowed(&model), 2.0 * seconds);
}

#[test]
fn the_buffer_of_a_gltf_is_watched_whatever_its_name() {
    let editor = Editor::on_sample("combat");
    let model = fs::read(editor.path(MODEL)).unwrap();
    let (mut json, data) = contents(&model);
    json["buffers"][0]["uri"] = "all%20keys.bin".into();
    fs::write(editor.path("mannequin.gltf"), json.to_string()).unwrap();
    fs::write(editor.path("all keys.bin"), &model[data..]).unwrap();
    fs::write(editor.path(GRAPH_FILE), editor.text().replace(MODEL, "mannequin.gltf")).unwrap();
    let mut editor = editor.restart_on(GRAPH_FILE);
    let seconds = stay_in_a(&mut editor);
    editor.export_model("all keys.bin", &slowed(&model)[data..], 2.0 * seconds);

    // The next export names another buffer, and writes it late.
    json["buffers"][0]["uri"] = "other.bin".into();
    fs::write(editor.path("mannequin.gltf"), json.to_string()).unwrap();
    editor.wait_until(|editor| editor.mentions("other.bin"));
    editor.export_model("other.bin", &model[data..], seconds);
}

#[test]
fn markup_that_another_graph_saves_is_picked_up() {
    let mut editor = Editor::on_sample("combat");
    let file = editor.path("mannequin.clips.ron");
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("\"hit\"", "\"strike\"")).unwrap();
    editor.wait_until(|editor| editor.document().markup_of("attack_a").events[0].id.0 == "strike");
    assert!(!editor.is_modified());
}

#[test]
fn our_own_save_is_no_change_on_disk() {
    let (mut editor, model, seconds) = attacking();
    editor.click("State Idle");
    editor.rename("Rest");
    editor.save();
    assert!(!editor.is_modified());
    // By the second of these, the watcher has reported the save.
    editor.export_model(MODEL, &slowed(&model), 2.0 * seconds);
    editor.export_model(MODEL, &model, seconds);
    editor.undo();
    assert!(editor.shows("State Idle") && !editor.mentions("Reloaded combat"));
}
