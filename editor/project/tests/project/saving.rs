//! Saving beside others who write the same files. Nothing here has a watcher.

use std::fs;
use std::path::PathBuf;

use limber_document::edit::NewState;
use limber_document::kinds::{Dataset, Fill, Side, State, Transition};
use limber_document::markup::ClipMarkup;
use limber_project::{ClipFiles, Incoming, LoadedModel, Project, Take, samples};
use limber_teams::open_conflicts;
use limber_testing::{assert_mentions, key};
use tempfile::TempDir;

const GRAPH: &str = "combat.graph.ron";
const MARKUP: &str = "mannequin.clips.ron";

/// A copy of the `combat` sample.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        samples::find("combat").unwrap().write(folder.0.path()).unwrap();
        folder
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.at(name)).unwrap()
    }

    fn open(&self) -> Project {
        Project::open(&self.at(GRAPH)).unwrap()
    }

    #[track_caller]
    fn save(&self, project: &mut Project) -> Incoming {
        project.save(&self.at(GRAPH)).unwrap()
    }

    /// Changes a file as a pull would.
    #[track_caller]
    fn pull(&self, name: &str, old: &str, new: &str) {
        assert_mentions(self.text(name), &[old]);
        fs::write(self.at(name), self.text(name).replacen(old, new, 1)).unwrap();
    }

    fn set_read_only(&self, name: &str, read_only: bool) {
        let mut permissions = self.at(name).metadata().unwrap().permissions();
        permissions.set_readonly(read_only);
        fs::set_permissions(self.at(name), permissions).unwrap();
    }
}

fn mark(project: &mut Project, clip: &str, change: impl FnOnce(&mut ClipMarkup)) {
    let mut markup = project.document().markup_of(clip);
    change(&mut markup);
    let set = project.edit("Mark", None, |edit| {
        edit.set_markup(clip, markup);
        Ok(())
    });
    set.unwrap();
}

fn set_length(project: &mut Project, length: f32) {
    project
        .edit("Length", None, |edit| {
            edit.update(&key("c-e-go"), |it: &mut Transition| it.length = length.into())
        })
        .unwrap();
}

fn rename(project: &mut Project, state: &str, name: &str) {
    project
        .edit("Rename", None, |edit| edit.update(&key(state), |it: &mut State| it.name = name.into()))
        .unwrap();
}

fn settle(project: &mut Project, side: Side) {
    let conflict = open_conflicts(project.document()).next().unwrap().id;
    let assets = project.assets().unwrap().clone();
    project.edit("Settle", None, |edit| conflict.resolve(edit, side, Some(&assets))).unwrap();
}

#[test]
fn a_save_keeps_what_was_pulled_into_the_same_clip_and_the_same_item_and_so_does_an_undo() {
    let folder = Folder::new();
    let mut project = folder.open();
    mark(&mut project, "attack_a", |it| it.root_height = Some(true));
    set_length(&mut project, 0.1);
    folder.pull(MARKUP, "time: 0.34)", "time: 0.34), (id: \"dust\", time: 0.5)");
    folder.pull(GRAPH, "length: 0.0, forced: true),", "length: 0.0), // Pulled.");
    let pulled = [GRAPH, MARKUP].map(|name| folder.text(name));

    assert_eq!(folder.save(&mut project), Incoming::Merged);
    assert_mentions(folder.text(GRAPH), &["length: 0.1), // Pulled."]);
    assert_mentions(
        folder.text(MARKUP),
        &["root_height: true, events: [(id: \"hit\", time: 0.34), (id: \"dust\""],
    );
    assert!(!project.history().is_modified());

    project.undo().and(project.undo()).unwrap();
    assert_eq!(folder.save(&mut project), Incoming::Nothing);
    assert_eq!([GRAPH, MARKUP].map(|name| folder.text(name)), pulled);
}

#[test]
fn a_clash_is_saved_as_a_conflict_that_holds_both_values() {
    let folder = Folder::new();
    let mut project = folder.open();
    set_length(&mut project, 0.1);
    mark(&mut project, "attack_a", |it| it.events[0].time = 0.2);
    folder.pull(GRAPH, "length: 0.0", "length: 0.3");
    folder.pull(MARKUP, "time: 0.34", "time: 0.4");
    let pulled = [GRAPH, MARKUP].map(|name| folder.text(name));
    assert_eq!(folder.save(&mut project), Incoming::Conflicts);

    let mut reopened = folder.open();
    let document = reopened.document();
    let choices = open_conflicts(document).flat_map(|it| it.choices(document)).map(|it| it.1);
    assert_eq!(
        Vec::from_iter(choices),
        ["Use 0.1 (ours)", "Use 0.3 (theirs)", "Use 0.2 (ours)", "Use 0.4 (theirs)"]
    );
    (0..2).for_each(|_| settle(&mut reopened, Side::Theirs));
    folder.save(&mut reopened);
    assert_eq!([GRAPH, MARKUP].map(|name| folder.text(name)), pulled);
}

#[test]
fn without_unsaved_edits_a_changed_file_is_taken_as_it_is() {
    let folder = Folder::new();
    let mut project = folder.open();
    rename(&mut project, "a", "Jab");
    folder.save(&mut project);
    assert_eq!(project.refresh_graph(Take::All), Ok(Incoming::Nothing));
    folder.pull(GRAPH, "\"Idle\"", "\"Rest\"");
    assert_eq!(project.refresh_graph(Take::All), Ok(Incoming::Reloaded));
    assert!(!project.history().is_modified() && project.document().to_text() == folder.text(GRAPH));
    project.undo().unwrap();
    assert_eq!(["a", "idle"].map(|it| project.document().title(&key(it))), ["A", "Rest"]);
}

#[test]
fn a_step_that_would_take_back_others_work_is_forgotten_and_the_edits_stay_unsaved() {
    let folder = Folder::new();
    let mut project = folder.open();
    let state = project.edit("Add", None, |edit| edit.add_state(&key("body"), NewState::Tree, None)).unwrap();
    folder.save(&mut project);
    rename(&mut project, "a", "Jab");
    folder.pull(GRAPH, "\"c-d\": C", &format!("\"new\": Conduit(from: \"a\", to: \"{state}\"),\n\"c-d\": C"));
    assert_eq!(project.refresh_graph(Take::All), Ok(Incoming::Merged));
    assert!(project.undo().is_some() && project.undo().is_none());
    assert!(project.document().item(&state).is_some() && project.document().item(&key("new")).is_some());

    // Both add the same slot, so theirs needs ours.
    let (mut ours, mut theirs) = (folder.open(), folder.open());
    for project in [&mut ours, &mut theirs] {
        project
            .edit("Add", None, |edit| edit.add_state(&key("body"), NewState::Clip("wave".into()), None))
            .unwrap();
    }
    folder.save(&mut theirs);
    ours.refresh_graph(Take::All).unwrap();
    assert!(ours.history().undo_label().is_none() && ours.history().is_modified());
}

#[test]
fn a_file_that_does_not_read_is_left_alone_and_one_that_is_gone_is_written_again() {
    let folder = Folder::new();
    let mut project = folder.open();
    set_length(&mut project, 0.1);
    folder.pull(GRAPH, "    graphs: {", "<<<<<<< HEAD\n    graphs: {");
    let broken = folder.text(GRAPH);
    assert_mentions(project.save(&folder.at(GRAPH)).unwrap_err(), &[GRAPH, "conflict markers"]);
    assert!(folder.text(GRAPH) == broken && project.history().is_modified());
    fs::remove_file(folder.at(GRAPH)).unwrap();
    folder.save(&mut project);
    assert_eq!(folder.text(GRAPH), project.document().to_text());
}

#[test]
fn a_read_only_file_is_refused_only_if_it_has_been_edited() {
    let folder = Folder::new();
    folder.pull(GRAPH, "version: 2", "version:1");
    let (mut project, before) = (folder.open(), folder.text(GRAPH));
    folder.set_read_only(GRAPH, true);
    mark(&mut project, "walk", |it| it.root_height = Some(true));
    folder.save(&mut project);
    set_length(&mut project, 0.1);
    assert_mentions(project.save(&folder.at(GRAPH)).unwrap_err(), &[GRAPH, "read-only"]);
    assert_eq!(folder.text(GRAPH), before);

    folder.set_read_only(GRAPH, false);
    folder.set_read_only(MARKUP, true);
    mark(&mut project, "walk", |it| it.root_height = None);
    assert_mentions(project.save(&folder.at(GRAPH)).unwrap_err(), &[MARKUP, "read-only"]);
    project.undo().and(project.undo()).unwrap();
    assert!(project.history().is_modified(), "the graph's file has the length that was undone");
}

#[test]
fn save_as_replaces_a_graph_and_nothing_else() {
    let folder = Folder::new();
    for name in [MARKUP, "mannequin.glb", "combat.test.ron"] {
        let before = fs::read(folder.at(name)).unwrap();
        assert_mentions(folder.open().save(&folder.at(name)).unwrap_err(), &[name, "not a graph"]);
        assert!(fs::read(folder.at(name)).unwrap() == before);
    }
    fs::write(folder.at("other"), "(version: 1, model: \"other.glb\")").unwrap();
    folder.open().save(&folder.at("other")).unwrap();
    assert_eq!(folder.text("other"), folder.text(GRAPH));
}

#[test]
fn many_editors_that_save_at_once_keep_every_edit() {
    let folder = Folder::new();
    let states = ["a", "b", "c", "d", "e", "idle"];
    let projects = states.map(|_| folder.open());
    std::thread::scope(|scope| {
        for (state, mut project) in states.into_iter().zip(projects) {
            let folder = &folder;
            scope.spawn(move || {
                for round in 0..5 {
                    rename(&mut project, state, &format!("{state} {round}"));
                    let id = format!("{state} {round}").as_str().into();
                    mark(&mut project, "walk", |it| {
                        it.events.push(limber_document::markup::ClipEvent { id, ..Default::default() })
                    });
                    assert_ne!(folder.save(&mut project), Incoming::Conflicts);
                }
            });
        }
    });
    let project = folder.open();
    assert_eq!(states.map(|it| project.document().title(&key(it))), states.map(|it| format!("{it} 4")));
    assert_eq!(
        project.document().markup_of("walk").events.iter().filter(|it| it.id.0.contains(' ')).count(),
        30
    );
    assert_eq!(fs::read_dir(folder.at("")).unwrap().count(), 4, "a lock or a temporary file is left");
}

#[test]
fn recovered_edits_merge_with_what_was_pulled_after_the_crash() {
    let folder = Folder::new();
    let mut project = folder.open();
    set_length(&mut project, 0.1);
    mark(&mut project, "attack_a", |it| it.root_height = Some(true));
    fs::write(folder.at("recovery"), project.unsaved_edits().to_text()).unwrap();
    folder.pull(GRAPH, "\"Idle\"", "\"Rest\"");
    folder.pull(MARKUP, "time: 0.34", "time: 0.4");
    assert_eq!(folder.save(&mut Project::recover(&folder.at("recovery")).unwrap()), Incoming::Merged);
    assert_mentions(folder.text(GRAPH), &["length: 0.1,", "\"Rest\""]);
    assert_mentions(folder.text(MARKUP), &["root_height: true, events: [(id: \"hit\", time: 0.4)]"]);
}

#[test]
fn edits_from_a_recovery_file_of_version_1_clash_with_a_file_that_is_newer() {
    for (age, expected) in [(60, Incoming::Conflicts), (0, Incoming::Nothing)] {
        let folder = Folder::new();
        let graph = folder.text(GRAPH).replace("length: 0.0", "length: 0.1");
        let text = format!(
            r#"(version: 1, path: {:?}, folder: {:?}, graph: {graph:?}, edited_clips: ["attack_a"],
            markup: "(version: 1, clips: {{\"attack_a\": (events: [(id: \"hit\", time: 0.2)])}})")"#,
            folder.at(GRAPH),
            folder.0.path()
        );
        fs::write(folder.at("recovery"), text).unwrap();
        let written = std::time::SystemTime::now() - std::time::Duration::from_secs(age);
        fs::File::options().write(true).open(folder.at("recovery")).unwrap().set_modified(written).unwrap();
        let mut project = Project::recover(&folder.at("recovery")).unwrap();
        assert_eq!(folder.save(&mut project), expected);
        assert_eq!(open_conflicts(project.document()).count(), if age > 0 { 2 } else { 0 });
        assert_mentions(folder.text(GRAPH) + &folder.text(MARKUP), &["length: 0.1", "time: 0.2)"]);
    }
}

#[test]
fn unsaved_markup_goes_to_another_model_without_replacing_what_that_has() {
    let folder = Folder::new();
    fs::copy(folder.at("mannequin.glb"), folder.at("other.glb")).unwrap();
    fs::write(folder.at("other.clips.ron"), folder.text(MARKUP).replace("time: 0.34", "time: 0.4")).unwrap();
    let mut project = folder.open();
    mark(&mut project, "attack_a", |it| it.root_height = Some(true));
    project.change_model(LoadedModel::read(&folder.at("other.glb")).unwrap());
    folder.save(&mut project);
    assert_mentions(
        folder.text("other.clips.ron"),
        &["root_height: true, events: [(id: \"hit\", time: 0.4)]"],
    );
}

#[test]
fn deleting_the_last_event_that_a_model_itself_names_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let graph = samples::find("windmill").unwrap().write(folder.path()).unwrap();
    let mut project = Project::open(&graph).unwrap();
    let clip = project.document().markup().keys().next().expect("the windmill has an event").clone();
    mark(&mut project, &clip, |it| it.events.clear());
    project.save(&graph).unwrap();
    assert_eq!(Project::open(&graph).unwrap().document().markup_of(&clip).events, []);
}

/// A take of one joint with so many frames, a tenth of a second apart.
fn take(frames: usize) -> String {
    let joint = "ROOT hips\n{\nOFFSET 0 1 0\nCHANNELS 3 Xposition Yposition Zposition\nEnd Site\n{\nOFFSET 0 1 0\n}\n}";
    format!("HIERARCHY\n{joint}\nMOTION\nFrames: {frames}\nFrame Time: 0.1\n{}", "0 1 0\n".repeat(frames))
}

#[test]
fn either_of_two_files_can_be_given_the_clip_name_that_both_sides_used() {
    for (side, expected) in
        [(Side::Ours, [("dance", 1.0), ("b_dance", 2.0)]), (Side::Theirs, [("a_dance", 1.0), ("dance", 2.0)])]
    {
        let folder = Folder::new();
        let [mut ours, mut theirs] = [("a", 11), ("b", 21)].map(|(name, frames)| {
            let (mut project, file) = (folder.open(), folder.at(&format!("{name}/dance.bvh")));
            fs::create_dir(folder.at(name)).unwrap();
            fs::write(&file, take(frames)).unwrap();
            project.add_clip_files(ClipFiles::read(&[file], &|_, _| true));
            mark(&mut project, "dance", |it| it.end = Some((frames - 1) as f32 / 10.0));
            project
        });
        folder.save(&mut theirs);
        assert_eq!(folder.save(&mut ours), Incoming::Conflicts);
        let choices = open_conflicts(ours.document()).next().unwrap().choices(ours.document()).map(|it| it.1);
        assert_eq!(choices, ["Give the name to a/dance.bvh (ours)", "Give the name to b/dance.bvh (theirs)"]);
        settle(&mut ours, side);
        let model = ours.assets().unwrap().model();
        for (clip, seconds) in expected {
            assert!((model.clips[model.find_clip(clip).unwrap()].duration - seconds).abs() < 1e-4, "{clip}");
            assert_eq!(ours.document().markup_of(clip).end, Some(seconds));
        }
    }
}

#[test]
fn a_slot_that_plays_a_clip_name_which_two_files_have_is_an_error() {
    let folder = Folder::new();
    for file in ["a.glb", "b.glb"] {
        fs::copy(folder.at("mannequin.glb"), folder.at(file)).unwrap();
    }
    folder.pull(MARKUP, "clips: {", r#"files: {"a.glb": (prefix: "x_"), "b.glb": (prefix: "x_")}, clips: {"#);
    assert!(!folder.open().build().has_errors());
    folder.pull(GRAPH, "Clip(\"idle\")", "Clip(\"x_idle\")");
    let build = folder.open().build();
    assert!(build.export(&key("default")).is_none());
    assert_mentions(&build.problems[0].message, &["`x_idle`", "a.glb", "b.glb", "prefix"]);
}

#[test]
fn unsaved_edits_outlast_files_that_change_and_change_back() {
    let folder = Folder::new();
    let mut project = folder.open();
    set_length(&mut project, 0.1);
    mark(&mut project, "attack_a", |it| it.events[0].time = 0.2);
    let before = [GRAPH, MARKUP].map(|name| (name, folder.text(name)));
    let refresh = |it: &mut Project| {
        [it.refresh_graph(Take::Harmless).unwrap(), it.refresh_markup(Take::Harmless).unwrap()]
    };
    for ([length, time], state, expected) in [
        (["length: 0.1", "time: 0.2"], "\"Idle\"", Incoming::Waiting),
        (["length: 0.3", "time: 0.4"], "\"Idle\"", Incoming::Waiting),
        (["length: 0.0", "time: 0.34, length: 0.1"], "\"Rest\"", Incoming::Merged),
    ] {
        folder.pull(GRAPH, "length: 0.0", length);
        folder.pull(GRAPH, "\"Idle\"", state);
        folder.pull(MARKUP, "time: 0.34", time);
        assert_eq!(refresh(&mut project), [expected; 2]);
        before.iter().for_each(|(name, text)| fs::write(folder.at(name), text).unwrap());
        refresh(&mut project);
    }
    assert_eq!(folder.save(&mut project), Incoming::Nothing);
    assert_eq!(folder.text(GRAPH), before[0].1.replace("length: 0.0", "length: 0.1"));
    assert_eq!(folder.text(MARKUP), before[1].1.replacen("time: 0.34", "time: 0.2", 1));
}

#[test]
fn choosing_theirs_keeps_what_has_been_edited_since_the_merge() {
    let folder = Folder::new();
    let mut project = folder.open();
    let fill = |project: &mut Project, slot: &str, clip: &str| {
        let set = |it: &mut Dataset| drop(it.slots.insert(key(slot), Fill::Clip(clip.into())));
        project.edit("Fill", None, |edit| edit.update(&key("default"), set)).unwrap();
    };
    mark(&mut project, "attack_a", |it| it.end = Some(0.7));
    fill(&mut project, "idle-slot", "walk");
    folder.pull(MARKUP, "\"attack_a\": (looping: false,", "\"attack_a\": (looping: false, end: 0.6,");
    folder.pull(GRAPH, "Clip(\"idle\")", "Clip(\"run\")");
    assert_eq!(folder.save(&mut project), Incoming::Conflicts);
    [GRAPH, MARKUP].into_iter().for_each(|name| assert_mentions(folder.text(name), &["conflicts: {"]));

    folder.pull(
        MARKUP,
        "end: 0.7, events: [(id: \"hit\", time: 0.34)]),",
        "end: 0.7, events: [(id: \"dust\")]),",
    );
    let mut project = folder.open();
    fill(&mut project, "attack-a-slot", "wave");
    (0..2).for_each(|_| settle(&mut project, Side::Theirs));
    folder.save(&mut project);
    assert_mentions(
        folder.text(GRAPH),
        &["\"idle-slot\": Clip(\"run\")", "\"attack-a-slot\": Clip(\"wave\")"],
    );
    assert_mentions(folder.text(MARKUP), &["(looping: false, end: 0.6, events: [(id: \"dust\")])"]);
}

#[test]
fn graphs_of_one_model_share_one_markup_and_each_undoes_only_its_own_edits() {
    let folder = Folder::new();
    fs::copy(folder.at(GRAPH), folder.at("second.graph.ron")).unwrap();
    let (mut first, mut second) = (folder.open(), Project::open(&folder.at("second.graph.ron")).unwrap());
    mark(&mut first, "attack_a", |it| it.root_height = Some(true));
    assert!(second.share_model_of(&first));
    assert!(std::ptr::eq(first.document().markup(), second.document().markup()));
    assert!(!second.share_model_of(&first));

    mark(&mut second, "attack_a", |it| it.events[0].time = 0.2);
    assert!(first.share_model_of(&second));
    first.undo().unwrap();
    assert!(second.share_model_of(&first));
    assert_eq!(second.save(&folder.at("second.graph.ron")).unwrap(), Incoming::Nothing);
    let saved = folder.open().document().markup_of("attack_a");
    assert_eq!((saved.root_height, saved.events[0].time), (None, 0.2));

    let elsewhere = Folder::new();
    assert!(!elsewhere.open().share_model_of(&second));
}
