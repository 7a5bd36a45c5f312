//! An output replaces only a file of its own kind, and commands that run together lose nothing.

use std::fs;

use super::Folder;

const GRAPH: &str = "combat.graph.ron";

/// Each command that writes a file, up to that file's name.
const WRITERS: [&str; 8] = [
    "export combat.graph.ron -o",
    "run combat.graph.ron --frames 2 --record",
    "test combat.test.ron --junit",
    "bindings combat.graph.ron --lang c -o",
    "bake combat.graph.ron --frames 2 -o",
    "screenshot combat.graph.ron --size 640x480 -o",
    "merge combat.graph.ron combat.graph.ron combat.graph.ron -o",
    "merge mannequin.clips.ron mannequin.clips.ron mannequin.clips.ron -o",
];

fn set_read_only(folder: &Folder, name: &str, is_read_only: bool) {
    let mut permissions = folder.path(name).metadata().unwrap().permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(folder.path(name), permissions).unwrap();
}

#[test]
fn each_output_replaces_its_own_kind_and_no_other_whatever_the_name() {
    let folder = Folder::with_sample("combat");
    let name = |writer: &str| if writer.starts_with("bake") { "out.glb" } else { "out.bin" };
    let mut contents = Vec::from(WRITERS.map(|writer| {
        folder.limber(&format!("{writer} {}", name(writer))).success();
        let written = folder.read(name(writer));
        fs::remove_file(folder.path(name(writer))).unwrap();
        written
    }));
    contents.extend([
        folder.read("combat.test.ron"),
        folder.read("mannequin.glb"),
        vec![0, 0, 128, 63],
        "Notes".into(),
    ]);
    for (own, writer) in WRITERS.into_iter().enumerate() {
        let (target, command) = (name(writer), format!("{writer} {}", name(writer)));
        for (_, content) in contents.iter().enumerate().filter(|(kind, _)| *kind != own) {
            folder.write(target, content);
            folder.limber(&command).fails(1, &[target]);
            assert!(folder.read(target) == *content, "{command}");
        }
        // Bindings that are up to date are not written, so these are a little older.
        folder.write(target, [&contents[own][..], b"\n"].concat());
        let earlier = folder.read(target);
        folder.limber(&command).success();
        assert!(folder.read(target) != earlier, "{command}");

        folder.write(target, &earlier);
        set_read_only(&folder, target, true);
        folder.limber(&command).fails(1, &[target, "read-only"]);
        assert!(folder.read(target) == earlier, "{command}");
        // Windows does not delete a read-only file.
        set_read_only(&folder, target, false);
        fs::remove_file(folder.path(target)).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_what_lies_behind_it_decides() {
    let folder = Folder::with_sample("combat");
    let graph = folder.read(GRAPH);
    for (link, target) in [("trap.limber", GRAPH), ("latest.limber", "new.limber")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    folder.limber(&format!("export {GRAPH} -o trap.limber")).fails(1, &["trap.limber", "not an export"]);
    assert_eq!(folder.read(GRAPH), graph);
    folder.limber(&format!("export {GRAPH} -o latest.limber")).success();
    assert!(
        folder.path("latest.limber").is_symlink() && folder.read("new.limber").starts_with(b"\x89LIMBER")
    );
}

#[test]
fn fmt_and_clips_refuse_a_read_only_file() {
    let folder = Folder::with_sample("combat");
    folder.edit(GRAPH, "version: 2", "version:2");
    folder.write("take.bvh", take());
    [GRAPH, "mannequin.clips.ron"].into_iter().for_each(|file| set_read_only(&folder, file, true));
    folder.limber(&format!("fmt {GRAPH}")).fails(1, &[GRAPH, "read-only"]);
    folder.limber("clips mannequin.glb take.bvh").fails(1, &["mannequin.clips.ron", "read-only"]);
}

fn take() -> String {
    let joint = "ROOT hips\n{\nOFFSET 0 1 0\nCHANNELS 3 Xposition Yposition Zposition\nEnd Site\n{\nOFFSET 0 1 0\n}\n}";
    format!("HIERARCHY\n{joint}\nMOTION\nFrames: 2\nFrame Time: 0.1\n0 1 0\n0 1 1\n")
}

#[test]
fn clips_that_are_added_side_by_side_are_all_kept_each_under_a_name_of_its_own() {
    let folder = Folder::with_sample("combat");
    let files: Vec<String> =
        (0..12).map(|number| format!("day{}/take{}.bvh", number % 2, number / 2)).collect();
    ["day0", "day1"].into_iter().for_each(|day| fs::create_dir(folder.path(day)).unwrap());
    files.iter().for_each(|file| folder.write(file, take()));
    std::thread::scope(|scope| {
        for file in &files {
            scope.spawn(|| folder.limber(&format!("clips mannequin.glb {}", *file)).success());
        }
    });
    let report = folder.limber("clips mannequin.glb --json").success().json();
    let clips = super::items(&report["files"]).iter().map(|file| file["clips"][0].as_str().unwrap());
    assert_eq!(std::collections::BTreeSet::from_iter(clips).len(), files.len());
}

/// Exports the sample with these further datasets into a folder.
fn export_all(folder: &Folder, datasets: &[&str], into: &str) -> super::Outcome {
    let lines =
        datasets.iter().enumerate().map(|(key, name)| format!("\"d{key}\": Dataset(name: {name:?}),"));
    folder.write("g.graph.ron", folder.read(GRAPH));
    folder.edit("g.graph.ron", "datasets: {", &format!("datasets: {{{}", String::from_iter(lines)));
    folder.limber(&format!("export g.graph.ron --all-datasets -o {into}"))
}

#[test]
fn no_order_of_the_datasets_gives_a_file_name_to_another() {
    let folder = Folder::with_sample("combat");
    export_all(&folder, &["a b", "a_b", "Orc", "orc"], "first").success();
    export_all(&folder, &["orc", "a_b", "Orc", "a b"], "second").success();
    assert_eq!((folder.list("first").len(), folder.list("first")), (5, folder.list("second")));
    for name in folder.list("first") {
        assert!(folder.read(&format!("first/{name}")) == folder.read(&format!("second/{name}")), "{name}");
    }
}

#[test]
fn a_file_that_holds_another_dataset_is_refused_and_left_over_exports_are_named() {
    let folder = Folder::with_sample("combat");
    export_all(&folder, &["a b", "orc"], "out").success();
    folder.write("out/g.notes.limber", "Notes");
    folder.write("out/g.big.orc.limber", folder.read("out/g.orc.limber"));
    let (before, listed) = (folder.read("out/g.a_b.limber"), folder.list("out"));
    export_all(&folder, &["elf", "a_b"], "out").fails(1, &["g.a_b.limber", "`a b`", "`a_b`"]);
    assert!(folder.read("out/g.a_b.limber") == before && folder.list("out") == listed);

    let said = export_all(&folder, &["a b", "elf"], "out").success().stderr;
    let warnings: Vec<&str> = said.lines().filter(|line| line.contains("no dataset")).collect();
    assert!(matches!(warnings[..], [only] if only.contains("g.orc.limber")), "{said}");
}

#[test]
fn a_screenshot_does_not_replace_the_model_s_texture() {
    let folder = Folder::new();
    folder.write(
        "m.gltf",
        r#"{"asset": {"version": "2.0"}, "nodes": [{"name": "root"}], "images": [{"uri": "skin.png"}]}"#,
    );
    folder.write("skin.png", b"\x89PNG\r\n\x1a\n");
    folder.write("g.graph.ron", r#"(version: 1, model: "m.gltf")"#);
    folder.limber("screenshot g.graph.ron -o skin.png").fails(1, &["skin.png", "texture"]);
}
