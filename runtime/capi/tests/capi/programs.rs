//! Runs the tests that are written in C.

use std::path::{Path, PathBuf};

use limber_debug::{Recording, Replay};

use crate::support::{CRATE, Language, Library, Workshop, compiler, output};

fn stick(workshop: &Workshop) -> [PathBuf; 1] {
    workshop.export("tests/capi/stick/stick.graph.ron", ["default"])
}

#[test]
fn every_call_gives_what_the_stick_s_files_say() {
    let workshop = Workshop::new();
    workshop.run("tests/capi/c/stick.c", Language::C, Library::Shared, &stick(&workshop));
}

#[test]
fn misuse_gives_a_status_and_changes_nothing() {
    let workshop = Workshop::new();
    let others = workshop.export("../../samples/locomotion/locomotion.graph.ron", ["default"]);
    workshop.run("tests/capi/c/misuse.c", Language::C, Library::Shared, &[stick(&workshop), others].concat());
}

#[test]
fn guests_and_poses_go_into_slots() {
    let workshop = Workshop::new();
    let exports = ["bench", "sitting"]
        .map(|name| workshop.export(&format!("../../samples/bench/{name}.graph.ron"), ["default"]));
    workshop.run("tests/capi/c/slots.c", Language::C, Library::Shared, &exports.concat());
}

fn hero(workshop: &Workshop) -> [PathBuf; 1] {
    workshop.export("../../samples/hero/hero.graph.ron", ["default"])
}

#[test]
fn a_crowd_in_one_call_has_the_bits_of_a_call_for_each_step() {
    let workshop = Workshop::new();
    workshop.run("tests/capi/c/crowd.c", Language::C, Library::Shared, &hero(&workshop));
}

#[test]
fn a_ragdoll_lives_in_the_games_engine() {
    let workshop = Workshop::new();
    let export = workshop.export("../../samples/ragdoll/ragdoll.graph.ron", ["default"]);
    workshop.run("tests/capi/c/physics.c", Language::Cpp, Library::Shared, &export);
}

#[test]
fn a_recording_from_c_replays() {
    let workshop = Workshop::new();
    let ([export], path) = (hero(&workshop), workshop.0.path().join("hero.limrec"));
    workshop.run("tests/capi/c/debugging.c", Language::C, Library::Shared, &[export, path.clone()]);

    let (recording, damage) = Recording::open(&path).unwrap();
    assert_eq!((recording.frames(), damage), (0..90, None));
    let mut replay = Replay::of(&recording, Vec::new());
    replay.play_on(&recording, || true);
    assert_eq!(replay.divergence(), None);
    for (frame, state) in [(29, "Ground/Idle"), (30, "Ground/Move")] {
        assert!(replay.seek(&recording, frame, &[]).unwrap().0.instance.is_in_state(state), "{frame}");
    }
}

#[test]
fn a_program_written_for_the_first_header_links_and_finds_its_layouts() {
    Workshop::new().run("tests/capi/c/version_1.c", Language::C, Library::Shared, &[]);
}

#[test]
fn a_handle_of_another_kind_does_not_compile() {
    let source = Path::new(CRATE).join("tests/capi/c/wrong_kind.c");
    for language in [Language::C, Language::Cpp] {
        for (kind, compiles) in [("Float", true), ("Int", false), ("Trigger", false)] {
            let flags = ["-fsyntax-only", "-w", &format!("-DHANDLE=Limber{kind}Parameter")];
            assert_eq!(output(compiler(language, &source).args(flags)).status.success(), compiles, "{kind}");
        }
    }
}
