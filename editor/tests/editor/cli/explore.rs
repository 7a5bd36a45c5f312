//! `limber explore`.

use super::{Folder, items, number};

const GRAPH: &str = "combat.graph.ron";
const BLEND: &str = r#"is-b", length: 0.15"#;
const CUT: &str = r#"is-b", length: 0.0"#;

#[test]
fn a_clean_graph_succeeds_and_lists_what_it_accepts() {
    let folder = Folder::with_sample("combat");
    let outcome = folder.limber("explore combat.graph.ron -o found").success();
    assert!(outcome.stdout.is_empty() && !folder.path("found").exists());
    outcome.fails(0, &["0 findings, 1 accepted", "Reached 13 of 13"]);
    let report = folder.limber("explore combat.graph.ron --json --frames 20000 --seed 7").success().json();
    assert!(items(&report["findings"]).is_empty() && report["frames"] == 20000);
    assert_eq!(report["accepted"][0]["path"], "C to E/Transition");
}

#[test]
fn the_ragdoll_is_clean_with_its_physics() {
    let folder = Folder::with_sample("ragdoll");
    folder.limber("explore ragdoll.graph.ron --frames 8000").fails(0, &["0 findings", "Reached 6 of 6"]);
}

#[test]
fn a_finding_is_printed_and_written_as_a_test_that_fails_until_it_is_mended() {
    let folder = Folder::with_sample("combat");
    folder.edit(GRAPH, BLEND, CUT);
    let text = folder.limber("explore combat.graph.ron").fails(1, &["1 finding, 1 accepted"]).stdout;
    assert!(text.starts_with("pop: combat.graph.ron: Global to B: `"), "{text}");

    let explore = || folder.limber("explore combat.graph.ron --json -o tests/found").fails(1, &[]).json();
    let report = explore();
    assert_eq!(report, explore());
    let [finding] = items(&report["findings"]) else { panic!("{report}") };
    assert!(finding["kind"] == "pop" && finding["key"] == "to-b" && number(&finding["size"]) > 0.5);
    assert!(items(&finding["inputs"]).contains(&r#"Set("attack", "B")"#.into()));
    assert_eq!(folder.list("tests/found"), ["combat-pop-to-b.test.ron"]);

    let (file, note) = ("tests/found/combat-pop-to-b.test.ron", "// Seen in the second level.\n(");
    folder.edit(file, "(", note);
    explore();
    assert!(folder.read(file).starts_with(note.as_bytes()) && folder.list("tests/found").len() == 2);

    assert!(folder.limber("test tests").fails(1, &[]).stdout.contains("NoPop"));
    folder.edit(GRAPH, CUT, BLEND);
    folder.limber("test tests").success();
}

#[test]
fn odd_names_stay_text_in_the_json_the_test_and_its_file_name() {
    let folder = Folder::with_sample("locomotion");
    let graph = "locomotion.graph.ron";
    folder.edit(graph, r#"name: "Move""#, r#"name: "..\\a \"b\" ),\n""#);
    folder.edit(graph, r#"name: "speed""#, r#"name: "s\"), Play(9""#);
    folder.edit(graph, "is: AtMost, b: 0.1", "is: Below, b: 0.0");
    let report = folder.limber("explore locomotion.graph.ron --json -o found").fails(1, &[]).json();
    assert_eq!(report["findings"][0]["path"], "..\\a \"b\" ),\n");
    assert_eq!(folder.list("found"), ["locomotion-stuck-move.test.ron"]);
    assert!(folder.limber("test found").fails(1, &[]).stdout.contains("leads out of it"));
}

#[test]
fn bad_input_is_refused_and_no_other_file_is_replaced() {
    let folder = Folder::with_sample("combat");
    folder.limber("explore mannequin.glb").fails(1, &["mannequin.glb", "Choose a graph"]);
    folder.limber("explore combat.graph.ron --dataset heavy").fails(1, &["heavy"]);
    folder.limber("explore combat.graph.ron --frames 0").fails(2, &["--frames"]);
    folder.edit(GRAPH, BLEND, CUT);
    folder.write("combat-pop-to-b.test.ron", folder.read(GRAPH));
    assert!(folder.limber("explore combat.graph.ron -o .").fails(1, &[]).stdout.contains("to-b-2.test.ron"));
    assert_eq!(folder.read("combat-pop-to-b.test.ron"), folder.read(GRAPH));
    folder.edit(GRAPH, r#"Clip("attack_a")"#, r#"Clip("gone")"#);
    folder.limber("explore combat.graph.ron").fails(1, &["gone", "does not compile"]);
}
