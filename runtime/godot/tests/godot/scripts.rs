//! Runs the tests that are written in GDScript.

use std::path::Path;

use crate::project::{CRATE, Project, succeed};

const EXTRAS: &str = r#"(version: 1, model: "mannequin.glb", pose: "third",
    parameters: {"go": Trigger(name: "go"), "n": Int(name: "count \"odd\"\n# name 😀", default: 3), "v": Vector(name: "PI")},
    slots: {"idle": Slot(name: "idle")},
    datasets: {"default": Dataset(name: "default", slots: {"idle": Clip("run")},
        sockets: [(name: "hat", joint: "head", position: (0, 0.25, 0))])},
    graphs: {"root/pose": {
        "clip": Clip(slot: "idle"), "get": Parameter(of: "go"),
        "first": Emit(pose: "clip", when: "get", id: "damage", value: Number(2.5)),
        "second": Emit(pose: "first", when: "get", id: "surface", value: Id("gravel")),
        "third": Emit(pose: "second", when: "get", id: "dust", value: Joint("foot_l")),
    }})"#;

impl Project {
    /// With the mannequin, and the datasets `default` and `heavy` as `hero.limber` and `heavy.limber`.
    pub fn with_hero() -> Self {
        let project = Self::new();
        project.limber("new . --sample hero");
        project.limber("export hero.graph.ron -o hero.limber");
        project.limber("export hero.graph.ron --dataset heavy -o heavy.limber");
        project.write("extras.graph.ron", EXTRAS);
        project.limber("export extras.graph.ron -o extras.limber");
        project.limber("bindings extras.graph.ron --lang gdscript -o extras.gd");
        project.import();
        project
    }
}

#[test]
fn parameters_events_sockets_snapshots_and_reloading_work_from_gdscript() {
    let errors = Project::with_hero().run("tests/godot/scripts/features.gd", &[]).errors;
    assert!(!errors.contains("ERROR") && !errors.contains("WARNING"), "{errors}");
}

/// After a threaded load of any resource, its own kinds too, Godot now and then warns of a leaked object.
#[test]
fn a_graph_loads_on_another_thread() {
    let errors = Project::with_hero().run("tests/godot/scripts/threaded.gd", &[]).errors;
    assert!(!errors.contains("ERROR"), "{errors}");
}

#[test]
fn misuse_is_an_ordinary_error() {
    let errors = Project::with_hero().run("tests/godot/scripts/misuse.gd", &[]).errors;
    for words in [
        "Limber cannot play res://damaged.limber",
        "Limber cannot play the buffer",
        "Limber cannot play res://hero.limber",
        "(res://hero.limber): the graph has no `sped`",
        "the parameter `speed` has the type float, and cannot take this String",
        "the parameter `look` has the type target, and cannot take this Object",
        "the parameter `speed`: ",
        "no `cape`",
        "time step",
        "snapshot",
        "lacks 28 of the graph's 28 joints",
        "Model leads to no Node3D",
    ] {
        assert!(errors.contains(words), "no {words:?} in\n{errors}");
    }
}

#[test]
fn only_the_library_for_debug_builds_listens() {
    let project = Project::with_hero();
    let listens = || project.run("tests/godot/scripts/listening.gd", &[]).out.contains("listens: true");
    let free = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let settings = format!("config_version=5\n[limber]\nlink/port={free}\n");
    project.write("project.godot", &settings);
    assert!(listens());
    project.write("project.godot", format!("{settings}link/enabled=false\n"));
    assert!(!listens());

    project.write("project.godot", settings);
    let listing = "addons/limber/limber.gdextension";
    project.write(
        listing,
        std::fs::read_to_string(project.path(listing)).unwrap().replace("debug/", "release/"),
    );
    assert!(!listens());
}

const PRESET: &str = r#"[preset.0]
name="Linux"
platform="Linux"
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
"#;

#[test]
fn the_example_runs_jumps_and_attacks_also_from_an_exported_pack() {
    let project = Project::new();
    succeed(std::process::Command::new(Path::new(CRATE).join("example/assemble")).arg(project.path("")));
    project.write("override.cfg", "[limber]\nlink/enabled=false\n");
    let errors = project.run("tests/godot/scripts/example.gd", &[]).errors;
    assert!(!errors.contains("ERROR") && !errors.contains("WARNING"), "{errors}");

    // A pack leaves the libraries out, so it goes where there is the add-on and nothing else.
    let shipped = Project::new();
    project.write("export_presets.cfg", PRESET);
    succeed(project.godot().args(["--export-pack", "Linux"]).arg(shipped.path("game.pck")));
    shipped.write("override.cfg", "[limber]\nlink/enabled=false\n");
    let options =
        ["--main-pack", "game.pck", "--fixed-fps", "60", "--quit-after", "5000", "--script", "main.gd"];
    let printed = succeed(shipped.godot().args(options));
    assert!(printed.out.contains("The end") && !printed.errors.contains("ERROR"), "{}", printed.errors);
}
