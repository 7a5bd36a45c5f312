//! Graph, markup and Forge files as people's tools save them.

use std::fs;
use std::path::{Path, PathBuf};

use limber_project::{Project, samples};
use limber_testing::{assert_mentions, key};
use tempfile::TempDir;

const GRAPH: &str = "windmill.graph.ron";
const MARKUP: &str = "assets/limber/asms/block/windmill.clips.ron";
const MACHINE: &str = "assets/limber/asms/block/windmill.json";
const ARMATURE: &str = "assets/limber/armatures/block/windmill.json";
const BOXES: &str = "assets/limber/models/block/windmill.json";
const FILES: [&str; 5] = [GRAPH, MARKUP, MACHINE, ARMATURE, BOXES];

/// The windmill with some markup, so that its export depends on every kind of text file.
struct Windmill(TempDir);

impl Windmill {
    fn in_folder(prefix: &str) -> Self {
        let it = Self(tempfile::Builder::new().prefix(prefix).tempdir().unwrap());
        let project = Project::open(&samples::find("windmill").unwrap().write(it.0.path()).unwrap()).unwrap();
        let clip = &project.assets().unwrap().model().clips[0].name;
        let markup =
            format!("(\n    version: 1,\n    clips: {{{clip:?}: (events: [(id: \"creak\")])}},\n)\n");
        fs::write(it.at(MARKUP), markup).unwrap();
        it
    }

    fn at(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn change(&self, file: &str, change: impl Fn(&str) -> String) {
        fs::write(self.at(file), change(&fs::read_to_string(self.at(file)).unwrap())).unwrap();
    }

    fn export(&self) -> Result<Vec<u8>, String> {
        export(&self.at(GRAPH))
    }
}

fn export(graph: &Path) -> Result<Vec<u8>, String> {
    let build = Project::open(graph).map_err(|error| error.to_string())?.build();
    build.export(&key("default")).ok_or_else(|| build.problems[0].message.clone())
}

fn clean() -> Result<Vec<u8>, String> {
    let export = Windmill::in_folder("clean").export().unwrap();
    assert!(export.windows(5).any(|word| word == b"creak"));
    Ok(export)
}

#[test]
fn marks_line_ends_tabs_and_comments_change_nothing() {
    let changes: [fn(&str) -> String; 6] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', "\r"),
        |text| text.replace("  ", "\t").trim_end().to_owned(),
        |text| text.replace('\n', " // version: 9, 走 \"\n"),
        |text| format!("/* Notes.\nversion: 9\n*/\n{text}// The end."),
        |text| text.replace("version: ", "version /* of the format */ :\n"),
    ];
    let clean = clean();
    for (index, change) in changes.into_iter().enumerate() {
        let windmill = Windmill::in_folder("风车 one two ");
        FILES.into_iter().for_each(|file| windmill.change(file, change));
        assert!(windmill.export() == clean, "change {index}: {:?}", windmill.export().err());
    }
}

#[test]
fn upper_case_endings_and_backslashes_change_nothing() {
    let windmill = Windmill::in_folder("upper");
    windmill
        .change(GRAPH, |text| text.replace(MACHINE, &MACHINE.replace('/', "\\\\").replace("json", "JSON")));
    windmill.change(MACHINE, |text| text.replace("block/", "block\\\\"));
    let shouted = |file: &str| {
        let (stem, ending) = file.split_once('.').unwrap();
        windmill.at(&format!("{stem}.{}", ending.to_uppercase()))
    };
    FILES.into_iter().for_each(|file| fs::rename(windmill.at(file), shouted(file)).unwrap());
    assert!(export(&shouted(GRAPH)) == clean(), "{:?}", export(&shouted(GRAPH)).err());
    let project = Project::open(&shouted(GRAPH)).unwrap();
    assert_eq!(project.name(), "windmill");
    assert!(project.markup_path().is_file());
}

#[test]
fn conflict_markers_and_lfs_pointers_are_named_in_any_file() {
    for file in FILES {
        let name = Path::new(file).file_name().unwrap().to_str().unwrap();
        for marker in ["<<<<<<< HEAD", "||||||| base", "=======", ">>>>>>> theirs"] {
            let windmill = Windmill::in_folder("conflict");
            windmill.change(file, |text| text.replacen('\n', &format!("\r\n{marker}\r\n"), 1));
            let line = if file.ends_with("json") { "line 2" } else { ":2:1" };
            assert_mentions(windmill.export().unwrap_err(), &[name, line, "conflict markers"]);
        }
        let windmill = Windmill::in_folder("pointer");
        windmill
            .change(file, |_| "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n".into());
        assert_mentions(windmill.export().unwrap_err(), &[name, "git lfs pull"]);
    }
}

#[test]
fn an_empty_file_and_a_lone_backslash_are_named() {
    let windmill = Windmill::in_folder("slips");
    windmill.change(MARKUP, |_| "\n".into());
    assert_mentions(windmill.export().unwrap_err(), &["windmill.clips.ron", "empty"]);
    windmill.change(GRAPH, |text| text.replace("assets/limber", "assets\\limber"));
    assert_mentions(windmill.export().unwrap_err(), &["windmill.graph.ron:3:", "backslash"]);
}

#[test]
fn only_a_file_with_open_brackets_is_said_to_be_cut_short() {
    let error =
        |text: &str| limber_document::Document::from_text("one-line".as_ref(), text).unwrap_err().message;
    assert!(!error(r#"(version: 1, slots: {"a": Slot(nmae: "a")})"#).contains("cut short"));
    assert!(error(r#"(version: 1, slots: {"a": Slot(name: "a"#).contains("cut short"));
}
