//! Missing, truncated and mistaken files, wrong usage, and output that nothing reads.

use super::Folder;

const GRAPH: &str = "jump.graph.ron";
const MODEL: &str = "mannequin.glb";
const EXPORT: &str = "jump.limber";

const TAKE_GRAPHS: [&str; 4] = ["check", "export -o out.limber", "export --all-datasets -o out", "run"];
const TAKE_MODELS: [&str; 3] = ["inspect", "pose --clip walk --time 0", "new out --model"];
const TAKE_EXPORTS: [&str; 2] = ["inspect", "run"];

fn with_each_kind() -> Folder {
    let folder = Folder::with_sample("jump");
    folder.limber(&format!("export {GRAPH} -o {EXPORT}")).success();
    folder
}

/// Spoils `file` in each way in turn, and calls `check` after each. `strangers` are files of other kinds.
fn spoil(folder: &Folder, file: &str, strangers: &[&str], check: impl Fn()) {
    let whole = folder.read(file);
    let truncated = [0, 3, 12, whole.len() / 2, whole.len() - 2].map(|length| whole[..length].to_vec());
    let mistaken = strangers.iter().map(|stranger| folder.read(stranger)).chain([b"some notes\n".to_vec()]);
    for content in truncated.into_iter().chain(mistaken) {
        folder.write(file, content);
        check();
    }
    std::fs::remove_file(folder.path(file)).unwrap();
    check();
    std::fs::create_dir(folder.path(file)).unwrap();
    check();
    assert!(!folder.list(".").iter().any(|name| name.starts_with("out")));
}

#[track_caller]
fn refuse(folder: &Folder, commands: &[&str], file: &str) {
    for command in commands {
        assert_eq!(folder.limber(&format!("{command} {file}")).fails(1, &["error: ", file]).stdout, "");
    }
}

#[test]
fn a_bad_graph_is_named() {
    let folder = with_each_kind();
    spoil(&folder, GRAPH, &[MODEL, "mannequin.clips.ron"], || refuse(&folder, &TAKE_GRAPHS, GRAPH));
}

#[test]
fn a_bad_model_is_named() {
    let folder = with_each_kind();
    spoil(&folder, MODEL, &[GRAPH], || refuse(&folder, &TAKE_MODELS, MODEL));
}

#[test]
fn a_bad_export_is_named() {
    let folder = with_each_kind();
    spoil(&folder, EXPORT, &[GRAPH], || refuse(&folder, &TAKE_EXPORTS, EXPORT));
}

#[test]
fn a_graphs_bad_model_is_named() {
    let folder = with_each_kind();
    spoil(&folder, MODEL, &[GRAPH, EXPORT], || {
        for command in TAKE_GRAPHS {
            folder.limber(&format!("{command} {GRAPH}")).fails(1, &[GRAPH, MODEL]);
        }
    });
}

#[test]
fn bad_markup_is_named() {
    let folder = with_each_kind();
    folder.edit("mannequin.clips.ron", "looping", "loopnig");
    let parts = ["mannequin.clips.ron:4:", "`looping`"];
    folder.limber(&format!("run {GRAPH}")).fails(1, &parts);
    folder.limber(&format!("new out --model {MODEL}")).fails(1, &parts);
}

#[test]
fn punctuation_pasted_from_a_web_page_is_named() {
    for (pasted, cause) in
        [("pose:\u{a0}\"body\"", "no-break"), ("pose: \u{201c}body\u{201d}", "curly quotes")]
    {
        let folder = Folder::with_sample("jump");
        folder.edit(GRAPH, "pose: \"body\"", pasted);
        folder.limber(&format!("check {GRAPH}")).fails(1, &["jump.graph.ron:4:", cause]);
    }
}

#[test]
fn a_file_of_another_kind_is_called_what_it_is() {
    let folder = with_each_kind();
    let cases: [(&[&str], _, _); 4] = [
        (&TAKE_GRAPHS, MODEL, "this is a model"),
        (&TAKE_GRAPHS[..3], EXPORT, "this is an export"),
        (&TAKE_MODELS, GRAPH, "this is a graph"),
        (&TAKE_MODELS[1..], EXPORT, "this is an export"),
    ];
    for (commands, file, message) in cases {
        for command in commands {
            folder.limber(&format!("{command} {file}")).fails(1, &[file, message]);
        }
    }
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let folder = with_each_kind();
    let commands = ["new", "new --model mannequin.glb", "export jump.graph.ron --all-datasets -o"];
    refuse(&folder, &commands, "jump.limber/inside");
}

#[test]
fn wrong_usage_exits_with_two() {
    let folder = with_each_kind();
    let cases = [
        ("new", "DIR"),
        ("new out --sample heor", "hero"),
        ("new out --sample hero --model mannequin.glb", "--model"),
        ("check", "GRAPH"),
        ("export jump.graph.ron", "--output"),
        ("export jump.graph.ron --all-datasets --dataset default -o out", "--dataset"),
        ("run jump.limber --dt -1", "--dt"),
        ("run jump.limber --dt NaN", "--dt"),
        ("run jump.limber --dt 1/0", "--dt"),
        ("run jump.limber --frames many", "--frames"),
        ("run jump.limber --lod some", "no-pose"),
        ("run jump.limber --set distance", "NAME=VALUE"),
        ("run jump.limber --set distance=5@-1", "whole number"),
        ("run jump.limber --set distance=5@0.5", "whole number"),
        ("pose mannequin.glb --clip walk --time inf", "--time"),
    ];
    for (words, hint) in cases {
        assert_eq!(folder.limber(words).fails(2, &[hint]).stdout, "");
    }
}

#[test]
fn output_that_nothing_reads_changes_no_exit_code() {
    let folder = with_each_kind();
    let cases = [
        ("run jump.limber --frames 1000000000", 0),
        ("inspect mannequin.glb", 0),
        ("pose mannequin.glb --clip walk --time 0", 0),
        ("new elsewhere", 0),
        ("check jump.graph.ron --json", 0),
        ("check gone.graph.ron --json", 1),
        ("run gone.limber", 1),
    ];
    for (words, code) in cases {
        let (_, closed) = std::io::pipe().unwrap();
        let status =
            folder.command(words).stdout(closed.try_clone().unwrap()).stderr(closed).status().unwrap();
        assert_eq!(status.code(), Some(code), "{words}");
    }
}
