//! `limber screenshot`, and `limber FILE` as far as it gets without a display.

use super::Folder;

#[test]
fn a_screenshot_shows_the_window_as_the_flags_leave_it() {
    let folder = Folder::with_sample("locomotion");
    let shoot = |flags: &str| {
        folder
            .limber(&format!("screenshot locomotion.graph.ron -o shot.png --size 1000x640 {flags}"))
            .success();
        image::load_from_memory(&folder.read("shot.png")).unwrap().into_luma8()
    };
    let mean = |picture: &image::GrayImage| {
        picture.iter().map(|&grey| f64::from(grey)).sum::<f64>() / picture.len() as f64
    };
    let (idle, running, light) = (shoot(""), shoot("--set speed=6 --open Move"), shoot("--light"));
    assert_eq!(idle.dimensions(), (1000, 640));
    assert!(mean(&idle) < 80.0 && mean(&light) > 180.0);

    // The preview takes the top right corner, and the canvas the middle.
    for (left, top) in [(780, 110), (300, 100)] {
        let differs =
            |(x, y): (u32, u32)| idle.get_pixel(x, y).0[0].abs_diff(running.get_pixel(x, y).0[0]) > 40;
        let changed =
            (left..left + 180).flat_map(|x| (top..top + 180).map(move |y| (x, y))).filter(|&at| differs(at));
        assert!(changed.count() > 300);
    }
}

#[test]
fn a_file_that_cannot_be_shown_is_named() {
    let folder = Folder::with_sample("locomotion");
    folder.limber("export locomotion.graph.ron -o game.limber").success();
    folder.write("cut.glb", &folder.read("mannequin.glb")[..5000]);
    folder.write("cut.graph.ron", &folder.read("locomotion.graph.ron")[..700]);
    for file in ["missing.graph.ron", "missing.glb", "cut.graph.ron", "cut.glb", "game.limber"] {
        for words in [file.to_owned(), format!("screenshot {file} -o shot.png")] {
            let outcome = folder.limber(&words);
            assert!(outcome.code == Some(1) && outcome.stderr.contains(file), "{words}: {outcome:?}");
        }
    }
    assert!(!folder.path("shot.png").exists());
}

#[test]
fn no_flag_that_names_a_result_replaces_a_source_file() {
    let folder = Folder::with_sample("locomotion");
    for words in ["screenshot locomotion.graph.ron -o", "run locomotion.graph.ron --record", "test . --junit"]
    {
        for file in ["locomotion.graph.ron", "locomotion.test.ron", "mannequin.glb"] {
            let before = folder.read(file);
            folder.limber(&format!("{words} {file}")).fails(1, &[file, "would replace"]);
            assert!(folder.read(file) == before);
        }
    }
}

#[test]
fn each_shell_is_told_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().limber(&format!("completions {shell}")).success().stdout;
        assert!(["bindings", "all-datasets"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn a_mistyped_command_is_wrong_usage_and_a_missing_display_is_explained() {
    let folder = Folder::with_sample("locomotion");
    assert_eq!(folder.limber("exprot").code, Some(2));
    if cfg!(target_os = "linux") {
        let outcome = folder.limber("locomotion.graph.ron");
        assert!(outcome.code == Some(1) && outcome.stderr.contains("needs a display"), "{outcome:?}");
        assert!(!outcome.stderr.contains(".rs:"), "{outcome:?}");
    }
}
