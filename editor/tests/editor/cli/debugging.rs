//! `limber why`, `limber test`, and recording a run.

use std::path::Path;

use super::Folder;

const HEADER: &str = "(\n    version: 1,\n    graph: \"locomotion.graph.ron\",\n    script: [";

#[test]
fn why_gives_the_reason_for_the_inputs_of_a_run() {
    let folder = Folder::with_sample("hero");
    let why = |words: &str| folder.limber(&format!("why hero.graph.ron {words}")).success();
    let inputs = "--set speed=0.08 --set speed=2@5";
    let early = why(&format!("--from Idle --to Move --frame 4 {inputs}"));
    assert_eq!(early.stdout, "Idle to Move did not fire: speed is 0.08, needs more than 0.1.\n");
    assert_eq!(early.stderr, "note: it fired at frame 5.\n");
    assert_eq!(
        why(&format!("--from Ground/Idle --to Move --frame 5 {inputs}")).stdout,
        "Idle to Move fired: speed is 2, which is more than 0.1.\n"
    );
    assert_eq!(
        why("--from C --to D --frame 20 --set attack=C --set attack=D@20").stdout,
        "Global to D did not fire: an empty conduit from C to D blocks it.\n"
    );
    assert!(
        why("--choice Slide --frame 9 --set slide=true@3")
            .stdout
            .contains("Starting in FromStand was chosen")
    );
}

#[test]
fn why_reads_a_recording_also_after_an_edit_or_a_crash() {
    let folder = Folder::with_sample("locomotion");
    folder.limber("run locomotion.graph.ron --frames 50 --set speed=0.5@5 --record walk.limrec").success();
    let why = |frame: u32| {
        folder.limber(&format!(
            "why locomotion.graph.ron --from Idle --to Move --recording walk.limrec --frame {frame}"
        ))
    };
    assert_eq!(why(5).success().stdout, "Idle to Move fired: speed is 0.5, which is more than 0.1.\n");
    why(50).fails(1, &["walk.limrec", "from 0 to 49"]);

    let whole = folder.read("walk.limrec");
    folder.write("walk.limrec", &whole[..whole.len() - 5]);
    assert!(why(5).success().stderr.contains("cut short. Its first 49 frames are open"));

    let text = String::from_utf8(folder.read("locomotion.graph.ron")).unwrap();
    folder.write("locomotion.graph.ron", text.replace("b: 0.1", "b: 0.7"));
    let edited = why(5).success();
    assert_eq!(edited.stdout, "Idle to Move did not fire: speed is 0.5, needs more than 0.7.\n");
    assert!(edited.stderr.contains("has changed since"));
}

#[test]
fn why_and_bake_say_from_which_frame_a_replay_differs() {
    let folder = Folder::with_sample("locomotion");
    folder.limber("run locomotion.graph.ron --frames 50 --set speed=0.5@5 --record walk.limrec").success();
    folder.write(
        "other.limrec",
        limber_testing::recordings::with_frame_halved(&folder.read("walk.limrec"), 20),
    );
    for command in
        ["why locomotion.graph.ron --from Idle --to Move --frame 5", "bake locomotion.graph.ron -o take.glb"]
    {
        let warnings = |file: &str| folder.limber(&format!("{command} --recording {file}")).success().stderr;
        assert!(!warnings("walk.limrec").contains("differs"));
        assert!(warnings("other.limrec").contains("differs from what the game played, from frame 20 on"));
    }
}

#[test]
fn why_names_what_it_cannot_find() {
    let folder = Folder::with_sample("hero");
    let why = |words: &str| folder.limber(&format!("why hero.graph.ron --frame 0 {words}"));
    why("--from Idel --to Move").fails(1, &["no state `Idel`", "Ground/Idle"]);
    why("--from Idle --to Flight").fails(1, &["Ground/Idle and Jump/Flight are in different machines"]);
    why("--choice nothing").fails(1, &["does not name one machine or selector"]);
    why("--from Idle --to Move --recording hero.graph.ron").fails(1, &["not a Limber recording"]);
    why("--from Idle --to Move --recording x --set speed=1").fails(2, &["--recording"]);
    why("--from Idle").fails(2, &["--to"]);
}

#[test]
fn every_sample_has_a_test_that_passes() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples");
    let outcome = Folder::new().limber_on("test", &samples);
    assert_eq!(outcome.code, Some(0), "{}", outcome.stdout);
    for sample in limber_project::samples::ALL {
        assert!(
            outcome
                .stdout
                .lines()
                .any(|line| line.starts_with("ok") && line.ends_with(&format!("{}.test.ron", sample.name)))
        );
    }
}

#[test]
fn test_says_why_each_failure_happened_and_what_nothing_reaches() {
    let folder = Folder::with_sample("locomotion");
    assert!(folder.limber("test .").success().stdout.ends_with("1 test: 1 passed, 0 failed.\n"));

    folder
        .write("locomotion.test.ron", format!("{HEADER}Set(\"speed\", 0.08), Play(3), State(\"Move\")],\n)"));
    folder.write("broken.TEST.RON", format!("{HEADER}Play(],\n)"));
    let outcome = folder.limber("test . --junit out.xml").fails(1, &[]);
    for expected in [
        "FAILED ./broken.TEST.RON\n  ./broken.TEST.RON:4:",
        "FAILED ./locomotion.test.ron\n  step 3, State(\"Move\") at frame 2: the current states are: Idle.\n",
        "    At frame 2, Idle to Move did not fire: speed is 0.08, needs more than 0.1.\n",
        "no test reaches 3 of its 4 states and transitions:\n  state Move\n  transition Idle to Move\n  transition Move to Idle\n",
        "2 tests: 0 passed, 2 failed.",
    ] {
        let expected = expected.replace('/', std::path::MAIN_SEPARATOR_STR);
        assert!(outcome.stdout.contains(&expected), "{expected:?} is not in:\n{}", outcome.stdout);
    }
    let xml = String::from_utf8(folder.read("out.xml")).unwrap();
    assert!(
        xml.contains(r#"tests="2""#)
            && xml.contains(r#"failures="2""#)
            && xml.contains("needs more than 0.1"),
        "{xml}"
    );
}

#[test]
fn a_test_reads_the_same_however_it_was_saved_and_a_folder_without_one_fails() {
    let folder = Folder::with_sample("locomotion");
    std::fs::create_dir(folder.path("测试 tests")).unwrap();
    folder.limber_on("test", &folder.path("测试 tests")).fails(1, &["no NAME.test.ron"]);
    let text = String::from_utf8(folder.read("locomotion.test.ron")).unwrap();
    let saved = format!(
        "\u{feff}{}",
        text.replace('\n', "\r\n")
            .replace("    ", "\t")
            .replace("\"locomotion.graph", "\"..\\\\locomotion.graph")
    );
    folder.write("测试 tests/走.test.ron", saved);
    assert!(folder.limber_on("test", &folder.path("测试 tests")).success().stdout.contains("1 passed"));
}
