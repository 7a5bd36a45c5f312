//! What only Windows has: files that cannot be replaced while they are open, and many spellings of one path.

use std::fs::File;
use std::io::Read;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

use super::Folder;

const SHARE_READ: u32 = 1;
const SHARE_WRITE: u32 = 2;
const SHARE_DELETE: u32 = 4;

const EXPORT: &str = "export locomotion.graph.ron -o game.limber";
const IN_USE: &str = "open in another program";

fn hold(folder: &Folder, name: &str, shared: u32) -> File {
    File::options().read(true).share_mode(shared).open(folder.path(name)).unwrap()
}

/// A folder whose `game.limber` differs from what `EXPORT` writes, and those two contents.
fn with_older_export() -> (Folder, Vec<u8>, Vec<u8>) {
    let folder = Folder::with_sample("locomotion");
    folder.limber(EXPORT).success();
    let new = folder.read("game.limber");
    let old = new[..100].to_vec();
    folder.write("game.limber", &old);
    (folder, old, new)
}

#[test]
fn an_export_is_replaced_under_a_game_that_allows_it_and_the_game_reads_on() {
    let (folder, old, new) = with_older_export();
    let listed = folder.list(".");
    let mut game = hold(&folder, "game.limber", SHARE_READ | SHARE_WRITE | SHARE_DELETE);
    folder.limber(EXPORT).success();
    let mut seen = Vec::new();
    game.read_to_end(&mut seen).unwrap();
    drop(game);
    assert!(seen == old && folder.read("game.limber") == new);
    assert_eq!(folder.list("."), listed);
}

#[test]
fn an_export_waits_for_a_game_that_is_loading_the_file() {
    let (folder, _, new) = with_older_export();
    let game = hold(&folder, "game.limber", SHARE_READ);
    std::thread::scope(|scope| {
        let export = scope.spawn(|| folder.limber(EXPORT).success());
        // The folder is locked just before the first try.
        while !folder.path(".limber-lock").exists() && !export.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        std::thread::sleep(Duration::from_millis(200));
        drop(game);
    });
    assert!(folder.read("game.limber") == new);
}

#[test]
fn an_export_that_a_game_keeps_to_itself_is_left_whole_and_the_error_says_why() {
    let (folder, old, _) = with_older_export();
    let listed = folder.list(".");
    // As C's `fopen`, as .NET's `File.OpenRead`, and sharing nothing.
    for shared in [SHARE_READ | SHARE_WRITE, SHARE_READ, 0] {
        let game = hold(&folder, "game.limber", shared);
        folder.limber(EXPORT).fails(1, &["game.limber", IN_USE]);
        drop(game);
        assert!(folder.read("game.limber") == old);
        assert_eq!(folder.list("."), listed);
    }
}

#[test]
fn a_source_that_another_program_keeps_to_itself_is_named() {
    let folder = Folder::with_sample("locomotion");
    for file in ["locomotion.graph.ron", "mannequin.glb", "mannequin.clips.ron"] {
        let _other = hold(&folder, file, 0);
        folder.limber(EXPORT).fails(1, &[file, IN_USE]);
    }
}

#[test]
fn a_stored_path_is_the_same_however_the_folders_were_spelt() {
    let folder = Folder::new();
    folder.limber(r"new Game\Art --sample locomotion").success();
    let verbatim = folder.path("Game").canonicalize().unwrap();
    assert!(verbatim.to_string_lossy().starts_with(r"\\?\"));
    let shouted = folder.path("Game").to_string_lossy().to_uppercase();
    for (index, game) in
        [Path::new("Game"), Path::new("game"), Path::new(&shouted), &verbatim].iter().enumerate()
    {
        let graphs = format!("graphs{index}");
        folder.limber_on(r"new --model Game\Art\mannequin.glb", &game.join(&graphs)).success();
        let text = String::from_utf8(folder.read(&format!("Game/{graphs}/mannequin.graph.ron"))).unwrap();
        assert!(text.contains(r#"model: "../Art/mannequin.glb""#), "{}: {text:.200}", game.display());
        assert!(!text.contains('\r'));
    }
}

#[test]
fn a_folder_may_have_any_letters_and_a_path_longer_than_260() {
    let folder = Folder::new();
    let deep = vec!["Übung_動作_folder"; 20].join(r"\");
    folder.limber(&format!("new {deep} --sample locomotion")).success();
    for _ in 0..2 {
        folder.limber(&format!(r"export {deep}\locomotion.graph.ron -o {deep}\game.limber")).success();
    }
    assert_eq!(folder.limber(&format!(r"run {deep}\game.limber --frames 3")).lines().len(), 3);
}

#[test]
fn a_name_that_windows_forbids_is_explained() {
    let folder = Folder::with_sample("locomotion");
    let listed = folder.list(".");
    folder
        .limber("export locomotion.graph.ron -o what?.limber")
        .fails(1, &["what?.limber", "without any of"]);
    assert_eq!(folder.list("."), listed);
}
