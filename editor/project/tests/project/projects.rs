//! A graph, a model and its markup on disk.

use std::fs;
use std::path::{Path, PathBuf};

use limber_document::edit::NewState;
use limber_document::kinds::{Graph, GraphSlot};
use limber_document::markup::ClipMarkup;
use limber_document::{Key, Scope};
use limber_project::{LoadedModel, Project};
use limber_testing::{Player, assert_mentions, key};
use tempfile::TempDir;

/// A folder with `rigs/hero.glb`, and a saved graph `hero.graph.ron` that plays its first clip.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.at("rigs")).unwrap();
        let mannequin = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples/mannequin.glb");
        fs::copy(mannequin, folder.at("rigs/hero.glb")).unwrap();
        let mut project = Project::for_model(&folder.at("rigs/hero.glb")).unwrap();
        let clip = project.assets().unwrap().model().clips[0].name.clone();
        let machine = project.document().get::<Graph>(&Key::root()).unwrap().pose.get().unwrap().clone();
        project.edit("Add", None, |edit| edit.add_state(&machine, NewState::Clip(clip), None)).unwrap();
        project.save(&folder.at("hero.graph.ron")).unwrap();
        folder
    }

    fn at(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.at(path)).unwrap()
    }

    fn open(&self) -> Project {
        Project::open(&self.at("hero.graph.ron")).unwrap()
    }

    fn save(&self, project: &mut Project) {
        project.save(&self.at("hero.graph.ron")).unwrap();
    }
}

fn set_looping(project: &mut Project, clip: &str, looping: Option<bool>) {
    let edited = project.edit("Loop", None, |edit| {
        edit.set_markup(clip, ClipMarkup { looping, ..ClipMarkup::default() });
        Ok(())
    });
    edited.unwrap();
}

#[test]
fn opening_previewing_and_saving_changes_no_byte_and_leaves_no_file() {
    let folder = Folder::new();
    let (before, mut project) = (folder.text("hero.graph.ron"), folder.open());
    assert_mentions(&before, &["model: \"rigs/hero.glb\""]);
    let export = project.build().export(&key("default")).unwrap();
    assert!(folder.open().build().export(&key("default")).unwrap() == export);
    Player::new(limber_runtime::Graph::from_bytes(&export).unwrap().into()).trace(20, 0.1, |_| ());
    folder.save(&mut project);
    assert_eq!((folder.text("hero.graph.ron"), project.name()), (before, "hero".into()));
    assert_eq!(["", "rigs"].map(|path| fs::read_dir(folder.at(path)).unwrap().count()), [2, 1]);
}

#[test]
fn a_missing_model_is_one_problem_and_can_be_located() {
    let folder = Folder::new();
    fs::rename(folder.at("rigs/hero.glb"), folder.at("moved.glb")).unwrap();
    let mut project = folder.open();
    let problems = project.build().problems;
    assert_eq!(problems.len(), 1);
    assert_mentions(&problems[0].message, &["hero.glb"]);

    assert!(LoadedModel::read(&folder.at("hero.graph.ron")).is_err());
    project.change_model(LoadedModel::read(&folder.at("moved.glb")).unwrap());
    assert_eq!((project.document().model(), project.build().problems), ("moved.glb", vec![]));
    project.undo();
    assert!(project.assets().is_err());
}

#[test]
#[cfg(unix)]
fn a_graph_that_is_saved_through_a_linked_folder_finds_its_model() {
    let folder = Folder::new();
    fs::create_dir_all(folder.at("far/away")).unwrap();
    std::os::unix::fs::symlink(folder.at("far/away"), folder.at("link")).unwrap();
    folder.open().save(&folder.at("link/copy.graph.ron")).unwrap();
    for path in ["link/copy.graph.ron", "far/away/copy.graph.ron"] {
        let copy = Project::open(&folder.at(path)).unwrap();
        assert_eq!((copy.document().model(), copy.assets().is_ok()), ("../../rigs/hero.glb", true));
    }
}

#[test]
fn saving_elsewhere_rewrites_paths_in_the_history_too() {
    let folder = Folder::new();
    let mut project = folder.open();
    let slot = GraphSlot { name: "seat".into(), preview: "bench.graph.ron".into() };
    let slot = project.edit("Add", None, |edit| Ok(edit.add(&Scope::root(), slot))).unwrap();
    project.edit("Delete", None, |edit| edit.remove(std::slice::from_ref(&slot))).unwrap();
    let copy = folder.at("图 one/two/copy.graph.ron");
    assert_mentions(project.save(&copy).unwrap_err(), &["copy.graph.ron"]);
    assert!(project.history().is_modified() && project.document().model() == "rigs/hero.glb");

    fs::create_dir_all(copy.parent().unwrap()).unwrap();
    project.save(&copy).unwrap();
    assert!(!project.history().is_modified());
    assert_eq!(Project::open(&copy).unwrap().build().problems, []);
    project.undo();
    assert_eq!(project.document().model(), "../../rigs/hero.glb");
    assert_eq!(project.document().get::<GraphSlot>(&slot).unwrap().preview, "../../bench.graph.ron");
}

#[test]
fn markup_is_written_only_when_changed_and_keeps_what_others_wrote() {
    let (folder, file) = (Folder::new(), "rigs/hero.clips.ron");
    let typed = "// Typed.\n(version: 1, clips: {\"Gone\": (looping: true)})";
    fs::write(folder.at(file), typed).unwrap();
    let (mut ours, mut theirs) = (folder.open(), folder.open());
    assert_mentions(&ours.build().problems[0].message, &["`Gone`"]);
    set_looping(&mut ours, "A", Some(true));
    ours.undo();
    folder.save(&mut ours);
    assert_eq!(folder.text(file), typed);

    set_looping(&mut theirs, "B", Some(false));
    folder.save(&mut theirs);
    ours.redo();
    folder.save(&mut ours);
    let lines = "        \"A\": (looping: true),\n        \"B\": (looping: false),\n        \"Gone\": (looping: true),\n";
    assert_eq!(
        folder.text(file),
        format!("// Typed.\n(\n    version: 2,\n    clips: {{\n{lines}    }},\n)\n")
    );
    set_looping(&mut ours, "A", None);
    folder.save(&mut ours);
    assert_eq!(folder.open().document().markup().keys().collect::<Vec<_>>(), ["B", "Gone"]);
}

#[test]
fn markup_that_cannot_be_read_is_a_problem_and_is_never_overwritten() {
    let (folder, file) = (Folder::new(), "rigs/hero.clips.ron");
    for (text, words) in [
        ("(version: 99)", "version 99"),
        ("(version: 1, clips: {\"A\": (loopign: true)})", "`looping`"),
        ("(version: 1, clips: {\"A\": (), \"A\": ()})", "twice"),
        ("(version: 1, clips: {\"A\": (start: NaN)})", "`start`"),
    ] {
        fs::write(folder.at(file), text).unwrap();
        let mut project = folder.open();
        assert_mentions(&project.build().problems[0].message, &["hero.clips.ron", words]);
        set_looping(&mut project, "B", Some(true));
        assert!(project.save(&folder.at("hero.graph.ron")).is_err());
        assert_eq!(folder.text(file), text);
    }
}

#[test]
fn utf_16_opens_and_other_files_are_refused_by_name() {
    let folder = Folder::new();
    let text = folder.text("hero.graph.ron");
    let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(folder.at("hero.graph.ron"), wide).unwrap();
    assert_eq!(folder.open().document().to_text(), text);
    for name in ["missing.graph.ron", "rigs", "rigs/hero.glb"] {
        assert_mentions(Project::open(&folder.at(name)).unwrap_err(), &[name]);
    }
}
