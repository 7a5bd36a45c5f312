//! `limber fmt`, `diff` and `merge`.

use super::Folder;

const GRAPH: &str = "combat.graph.ron";

/// A copy of the graph with one replacement.
fn variant(folder: &Folder, name: &str, old: &str, new: &str) {
    folder.write(name, folder.read(GRAPH));
    folder.edit(name, old, new);
}

#[test]
fn fmt_lists_what_is_not_canonical_and_keeps_comments() {
    let folder = Folder::with_sample("combat");
    let (markup, both) = ("mannequin.clips.ron", "combat.graph.ron mannequin.clips.ron");
    for file in [GRAPH, markup] {
        folder.edit(file, "    version: 2,\n", "    // Ask first.\n    version: 1, // 走\n");
    }
    assert_eq!(folder.limber(&format!("fmt --check {both}")).success().stdout, "");

    let canonical = [GRAPH, markup].map(|file| folder.read(file));
    folder.edit(GRAPH, "length: 0.0", "length:0, window: None");
    folder.edit(markup, "    clips: {\n", "clips:{");
    let untidy = folder.read(GRAPH);
    let listed = format!("{GRAPH}\n{markup}\n");
    assert_eq!(folder.limber(&format!("fmt --check {both}")).fails(1, &[]).stdout, listed);
    assert_eq!(folder.read(GRAPH), untidy);
    assert_eq!(
        folder.limber(&format!("fmt mannequin.glb {both}")).fails(1, &["mannequin.glb"]).stdout,
        listed
    );
    assert_eq!([GRAPH, markup].map(|file| folder.read(file)), canonical);
}

#[test]
fn fmt_takes_test_files_too() {
    let folder = Folder::new();
    folder.write(
        "a.test.ron",
        "(graph: \"a.graph.ron\", // Which.\nversion: 1, script: [Play(1), State(\"A\")])",
    );
    folder.limber("fmt a.test.ron").success();
    let text = String::from_utf8(folder.read("a.test.ron")).unwrap();
    assert!(text.starts_with("( // Which.\n    version: 1,\n    graph: \"a.graph.ron\",\n"), "{text}");
}

#[test]
fn a_version_alone_is_no_change_and_a_merge_writes_the_latest() {
    let folder = Folder::with_sample("combat");
    variant(&folder, "old.graph.ron", "version: 2,", "version: 1,");
    folder.limber("fmt --check old.graph.ron").success();
    assert_eq!(folder.limber(&format!("diff old.graph.ron {GRAPH}")).success().stdout, "");
    folder.limber(&format!("merge old.graph.ron old.graph.ron {GRAPH}")).success();
    assert_eq!(folder.read("old.graph.ron"), folder.read(GRAPH));
}

#[test]
fn diff_prints_a_line_for_each_change() {
    let folder = Folder::with_sample("combat");
    variant(&folder, "new", "length: 0.0", "length: 0.1");
    assert_eq!(folder.limber(&format!("diff {GRAPH} new")).success().stdout, "C to E: length 0 → 0.1\n");
    assert_eq!(folder.limber("diff new new").success().stdout, "");
    folder.write(
        "mac",
        format!("// Old line ends.\r{}", String::from_utf8(folder.read("new")).unwrap().replace('\n', "\r")),
    );
    assert_eq!(folder.limber("diff new mac").success().stdout, "");
    folder.limber("diff new mannequin.glb").fails(1, &["mannequin.glb", "a model"]);
}

#[test]
fn merge_writes_where_it_is_told_and_nothing_if_a_file_is_unreadable() {
    let folder = Folder::with_sample("combat");
    variant(&folder, "ours", "length: 0.0", "length: 0.1");
    variant(&folder, "theirs", "length: 0.0", "length: 0.3");
    variant(&folder, "broken", "length: 0.0", "lenght: 0.3");
    let ours = folder.read("ours");
    folder.limber(&format!("merge {GRAPH} ours broken")).fails(1, &["broken:", "`length`"]);
    folder.limber(&format!("merge {GRAPH} ours theirs -o mannequin.glb")).fails(1, &["a model"]);
    folder
        .limber(&format!("merge {GRAPH} ours theirs -o out.graph.ron"))
        .fails(1, &["C to E", "0.1 in ours", "0.3 in theirs"]);
    assert_eq!(folder.read("ours"), ours);
    assert!(folder.limber("check out.graph.ron").fails(1, &["1 error"]).stdout.contains("Merge conflict"));
}

#[test]
fn markup_is_compared_and_merged_whatever_its_copies_are_called() {
    let folder = Folder::with_sample("combat");
    for (name, fields) in [
        ("base", "end: 1.0"),
        ("ours", "end: 2.0"),
        ("theirs", "start: 0.5, end: 1.0"),
        ("clash", "end: 3.0"),
    ] {
        folder.write(name, format!("(version: 1, clips: {{\"walk\": ({fields})}})"));
    }
    assert_eq!(folder.limber("diff base ours").success().stdout, "Clip walk: end 1 → 2\n");
    folder.limber("merge base ours theirs").success();
    assert_eq!(
        folder.limber("diff base ours").success().stdout,
        "Clip walk: start off → 0.5\nClip walk: end 1 → 2\n"
    );
    folder.limber("merge base ours clash").fails(1, &["Clip walk", "end is 2 in ours, and 3 in theirs"]);
    assert_eq!(folder.limber("diff ours ours").success().stdout, "");
    folder.limber(&format!("diff base {GRAPH}")).fails(1, &["base", "clip markup", "is a graph"]);
}
