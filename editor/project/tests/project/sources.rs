//! Import settings, clips from other files, and clips that are cut or mirrored.

use std::fs;
use std::path::{Path, PathBuf};

use glam::vec3;
use limber_document::edit::{NewState, Refusal, Transaction};
use limber_document::kinds::Graph;
use limber_document::markup::{Additive, ClipCurve, ClipEvent, ClipMarkup, SyncMarker};
use limber_document::sources::{ClipFile, ImportSettings, MadeClip, SourceEntry};
use limber_document::{Assets, Key};
use limber_project::{Addition, ClipFiles, Project};
use limber_runtime::parts::Clip;
use limber_testing::{Player, assert_mentions};
use tempfile::TempDir;

/// A root on the ground and two hands. In three seconds it goes `far` along +Z, on along +X, and back.
fn take(prefix: &str, far: f32) -> String {
    let hand = |side: &str, x: f32| format!("JOINT {prefix}{side}Hand {{ OFFSET {x} 1 0 }}");
    let (left, right) = (hand("Left", 1.0), hand("Right", -1.0));
    format!(
        "HIERARCHY ROOT {prefix}Root {{ OFFSET 0 0 0 CHANNELS 2 Xposition Zposition {left} {right} }}\n\
         MOTION\nFrames: 4\nFrame Time: 1\n0 0\n0 {far}\n{far} {far}\n0 0\n"
    )
}

/// A folder with `hero.bvh`, whose one clip is `hero`, and a saved graph for it.
struct Folder(TempDir);

impl Folder {
    fn new() -> (Self, Project) {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("hero.bvh", &take("", 1.0));
        let mut project = Project::for_model(&folder.at("hero.bvh")).unwrap();
        folder.save(&mut project);
        (folder, project)
    }

    fn at(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), text).unwrap();
    }

    fn open(&self) -> Project {
        Project::open(&self.at("hero.graph.ron")).unwrap()
    }

    fn save(&self, project: &mut Project) {
        project.save(&self.at("hero.graph.ron")).unwrap();
    }
}

fn add(project: &mut Project, place: &Path) -> Addition {
    project.add_clip_files(ClipFiles::read(&ClipFiles::find(place), &|_, _| true))
}

fn edit<T>(project: &mut Project, change: impl FnOnce(&mut Transaction, &Assets) -> Result<T, Refusal>) -> T {
    let assets = project.assets().unwrap().clone();
    project.edit("Edit", None, |edit| change(edit, &assets)).unwrap()
}

fn set(project: &mut Project, entry: SourceEntry) {
    edit(project, |edit, _| {
        edit.set_source_entry(entry);
        Ok(())
    });
}

fn mark(project: &mut Project, clip: &str, markup: ClipMarkup) {
    edit(project, |edit, _| {
        edit.set_markup(clip, markup);
        Ok(())
    });
}

fn names(project: &Project) -> Vec<&str> {
    project.assets().unwrap().model().clips.iter().map(|clip| clip.name.as_str()).collect()
}

fn clip(project: &Project, name: &str) -> Clip {
    project.assets().unwrap().clip(name, &project.document().markup_of(name)).unwrap()
}

fn add_state(project: &mut Project, clip: &str) {
    let machine = project.document().get::<Graph>(&Key::root()).unwrap().pose.get().unwrap().clone();
    edit(project, |edit, _| edit.add_state(&machine, NewState::Clip(clip.into()), None));
}

/// How far the export carries the character along +Z in its first half second.
fn advance(project: &Project) -> f32 {
    Player::new(project.build().loaded(&Key::default_dataset()).unwrap()).step(0.5).ahead()
}

#[test]
fn a_folder_is_added_in_one_step_saved_and_exported() {
    let (folder, mut project) = Folder::new();
    folder.write("my 动作/Run.BVH", &take("mixamorig:", 4.0));
    folder.write("my 动作/more/hero.bvh", &take("", 2.0));
    folder.write("my 动作/lost.fbx", "version https://git-lfs.github.com/spec/v1\n");
    folder.write("my 动作/notes.json", "{}");
    let addition = add(&mut project, folder.0.path());
    assert_eq!(addition.files, ["my 动作/Run.BVH", "my 动作/more/hero.bvh"]);
    assert_eq!(addition.refusals.len(), 1);
    assert_mentions(&addition.refusals[0], &["lost.fbx", "Git LFS pointer"]);
    assert_eq!(names(&project), ["hero", "Run", "more_hero"]);
    project.undo();
    assert_eq!(names(&project), ["hero"]);
    project.redo();

    add_state(&mut project, "Run");
    folder.save(&mut project);
    assert_eq!(advance(&folder.open()), 2.0);
    let text = fs::read_to_string(folder.at("hero.clips.ron")).unwrap();
    folder.write("hero.clips.ron", &text.replace('/', r"\\"));
    assert_eq!(advance(&folder.open()), 2.0);
}

#[test]
fn a_missing_file_or_one_on_the_network_is_a_warning_and_stays_listed() {
    let (folder, _) = Folder::new();
    let files = r#""gone.bvh": (), "//localhost/share/run.bvh": ()"#;
    let made = r#""a": (of: "b"), "b": (of: "a", mirrored: true), "hero": (of: "hero")"#;
    folder.write("hero.clips.ron", &format!("(version: 1, files: {{{files}}}, made: {{{made}}})"));
    let project = folder.open();
    let warnings = project.build().problems.into_iter().map(|problem| problem.message).collect::<String>();
    assert_mentions(&warnings, &["gone.bvh", "does not exist", "never followed", "`a` cannot be made"]);
    assert_eq!((names(&project), project.document().sources().files.len()), (vec!["hero"], 2));

    folder.write("hero.clips.ron", "(version: 1,\nimport: (scale: 0))");
    assert_mentions(folder.open().assets().unwrap_err(), &["hero.clips.ron:2", "`scale` must be"]);
}

#[test]
fn the_import_scale_reaches_the_export_and_the_clips_of_other_files() {
    let (folder, mut project) = Folder::new();
    folder.write("run.bvh", &take("", 4.0));
    add(&mut project, &folder.at("run.bvh"));
    add_state(&mut project, "run");
    set(&mut project, SourceEntry::Import(ImportSettings { scale: 0.25, ..ImportSettings::default() }));
    folder.save(&mut project);
    assert_eq!((advance(&project), advance(&folder.open())), (0.5, 0.5));
    project.undo();
    assert_eq!(advance(&project), 2.0);
}

#[test]
fn a_take_is_cut_piece_by_piece_and_each_piece_has_its_own_root_motion() {
    let (_folder, mut project) = Folder::new();
    let event = |time| ClipEvent { id: "clap".into(), time, ..ClipEvent::default() };
    mark(&mut project, "hero", ClipMarkup { events: vec![event(0.5), event(1.5)], ..ClipMarkup::default() });
    let cuts =
        [1.0, 2.0, 0.0].map(|time| edit(&mut project, |edit, assets| edit.cut_clip(assets, "hero", time)));
    assert_eq!(cuts, ["hero_1", "hero_2", "hero_3"]);
    let travel = cuts.each_ref().map(|cut| clip(&project, cut).root.at(1.0).0);
    assert_eq!(travel, [vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0), vec3(-1.0, 0.0, -1.0)]);
    assert_eq!(project.document().markup_of("hero_2").events, [event(1.5)]);
}

#[test]
fn renaming_a_clip_or_prefixing_its_file_is_followed_by_its_uses() {
    let (folder, mut project) = Folder::new();
    folder.write("run.bvh", &take("", 4.0));
    add(&mut project, &folder.at("run.bvh"));
    edit(&mut project, |edit, assets| edit.cut_clip(assets, "run", 1.0));
    add_state(&mut project, "run_1");
    edit(&mut project, |edit, assets| edit.rename_made_clip(assets, "run_1", "dash"));
    let prefixed = ClipFile { prefix: "fast_".into(), ..ClipFile::default() };
    edit(&mut project, |edit, assets| edit.set_clip_file(assets, "run.bvh", prefixed));
    assert_eq!((names(&project), advance(&project)), (vec!["hero", "fast_run", "dash"], 2.0));
    assert_eq!(project.build().problems, []);

    let assets = project.assets().unwrap().clone();
    assert!(project.edit("Rename", None, |edit| edit.rename_made_clip(&assets, "dash", "hero")).is_err());
    edit(&mut project, |edit, assets| {
        edit.remove_clip_file(assets, "run.bvh");
        Ok(())
    });
    assert_eq!((names(&project), project.document().markup().len()), (vec!["hero"], 0));
}

#[test]
fn a_mirrored_clip_follows_the_markup_of_its_original_until_it_has_its_own() {
    let (_folder, mut project) = Folder::new();
    let marked = |side: &str, x: f32| ClipMarkup {
        looping: Some(true),
        start: Some(1.0),
        end: Some(2.0),
        travel: vec3(x, 0.0, 3.0),
        markers: vec![SyncMarker { id: side.into(), time: 1.25 }],
        events: vec![ClipEvent {
            id: format!("step_{side}").as_str().into(),
            time: 1.5,
            value: limber_document::reflect::EventValue::Joint(format!("foot_{}", &side[..1])),
            ..ClipEvent::default()
        }],
        curves: vec![ClipCurve { id: format!("blink_{side}"), ..ClipCurve::default() }],
        ..ClipMarkup::default()
    };
    let image = edit(&mut project, |edit, assets| edit.mirror_clip(assets, "hero"));
    let again = edit(&mut project, |edit, assets| edit.mirror_clip(assets, &image));
    mark(&mut project, "hero", marked("left", 0.5));
    assert_eq!(project.document().markup_of(&image), marked("right", -0.5));
    assert_eq!(project.document().markup_of(&again), marked("left", 0.5));
    assert_eq!(clip(&project, &image).root.at(1.0).0, vec3(-1.5, 0.0, 3.0));

    mark(&mut project, &image, marked("right", -0.5));
    mark(&mut project, "hero", marked("left", 9.0));
    assert_eq!(project.document().markup_of(&image), marked("right", -0.5));
}

#[test]
fn the_image_of_an_additive_clip_is_the_difference_from_the_image_of_its_reference() {
    let (_folder, mut project) = Folder::new();
    let cut = edit(&mut project, |edit, assets| edit.cut_clip(assets, "hero", 1.0));
    edit(&mut project, |edit, assets| edit.rename_made_clip(assets, &cut, "aim_left"));
    let additive =
        ClipMarkup { additive: Additive::OtherClip, reference_clip: "hero".into(), ..Default::default() };
    mark(&mut project, "aim_left", additive);
    assert_eq!(edit(&mut project, |edit, assets| edit.mirror_clip(assets, "aim_left")), "aim_right");
    assert_eq!(project.document().markup_of("aim_right").reference_clip, "hero_mirrored");
    assert_eq!(names(&project), ["hero", "aim_left", "aim_right", "hero_mirrored"]);
}

#[test]
fn two_graphs_and_a_crash_keep_each_others_additions() {
    let (folder, mut one) = Folder::new();
    let mut other = folder.open();
    let copy =
        |name: &str| SourceEntry::Made(name.into(), Some(MadeClip { of: "hero".into(), mirrored: false }));
    set(&mut one, copy("a"));
    set(&mut other, copy("b"));
    folder.save(&mut one);
    folder.save(&mut other);
    set(&mut one, copy("c"));
    assert_ne!(one.refresh_markup(limber_project::Take::All).unwrap(), limber_project::Incoming::Nothing);
    assert_eq!(names(&one), ["hero", "a", "b", "c"]);

    folder.write("crash.ron", &one.unsaved_edits().to_text());
    assert_eq!(names(&Project::recover(&folder.at("crash.ron")).unwrap()), ["hero", "a", "b", "c"]);
    one.undo();
    assert_eq!(names(&one), ["hero", "a", "b"]);
}
