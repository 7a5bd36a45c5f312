//! `limber bindings`: its code is compiled against the real libraries, and run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{EVERY_TYPE, Folder, Outcome};

const RUST_GAME: &str = r#"
#![deny(warnings)]
use limber_runtime::{Graph, Instance, Target, glam::Vec3};
mod names;
fn main() {
    let graph = std::sync::Arc::new(Graph::open("game.limber").unwrap());
    let new = || Instance::new(graph.clone());
    let _ = (Target::Unset, Vec3::ZERO);
    BODY
}"#;

const C_GAME: &str = r#"
#include <stdio.h>
#include "names.h"
#include "names.h"
#define OK(call) if ((call) != LIMBER_OK) return puts(limber_last_error()), 1
int main(void) {
    LimberGraph *graph;
    LimberInstance *it;
    OK(limber_graph_open("game.limber", &graph));
    OK(limber_instance_new(graph, 0, &it));
    BODY
    return 0;
}"#;

/// Where Cargo has built this test and the libraries.
fn libraries() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("")
}

fn tool(variable: &str, usual: &str) -> Command {
    Command::new(std::env::var_os(variable).unwrap_or(usual.into()))
}

impl Folder {
    fn with_graph(text: &str) -> Self {
        let folder = Self::with_sample("locomotion");
        folder.write("g.graph.ron", text);
        folder.deliver("g");
        folder
    }

    #[track_caller]
    fn deliver(&self, graph: &str) {
        for words in
            ["export -o game.limber", "bindings --lang rust -o names.rs", "bindings --lang c -o names.h"]
        {
            self.limber_on(words, Path::new(&format!("{graph}.graph.ron"))).success();
        }
    }

    /// What the program prints, or else what the compiler does.
    fn build_and_run(&self, compiler: &mut Command) -> Result<String, String> {
        let program = self.path("game").with_extension(std::env::consts::EXE_EXTENSION);
        let built = Outcome::of(compiler.arg("-o").arg(&program).current_dir(self.path("")));
        // Cargo's search path could lead to a library from an earlier build.
        let mut game = Command::new(program);
        game.current_dir(self.path("")).env_remove("LD_LIBRARY_PATH");
        match built.code {
            Some(0) => Ok(Outcome::of(&mut game).success().stdout),
            _ => Err(built.stderr),
        }
    }

    fn rust(&self, body: &str) -> Result<String, String> {
        self.write("game.rs", RUST_GAME.replace("BODY", body));
        let files = libraries().read_dir().unwrap().map(|entry| entry.unwrap().path());
        let is_runtime = |path: &PathBuf| {
            path.file_name().unwrap().to_string_lossy().starts_with("liblimber_runtime-")
                && path.extension().is_some_and(|ending| ending == "rlib")
        };
        let runtime =
            files.filter(is_runtime).max_by_key(|path| path.metadata().unwrap().modified().unwrap());
        let runtime = format!("limber_runtime={}", runtime.unwrap().display());
        self.build_and_run(
            tool("RUSTC", "rustc")
                .args(["game.rs", "--edition=2024", "--extern", &runtime, "-L"])
                .arg(libraries()),
        )
    }

    /// Checks that C and C++ agree, and that both print `expected` or both refuse with words that hold it.
    #[track_caller]
    fn c(&self, body: &str, expected: Result<&str, &str>) {
        // The flags are those of gcc and clang.
        if !cfg!(unix) {
            return;
        }
        self.write("game.c", C_GAME.replace("BODY", body));
        let include = Path::new(env!("CARGO_MANIFEST_DIR")).join("../runtime/capi/include");
        for (mut compiler, flags) in
            [(tool("CC", "cc"), ["-std=c99", "-xc"]), (tool("CXX", "c++"), ["-std=c++11", "-xc++"])]
        {
            compiler
                .args(flags)
                .args(["game.c", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I"])
                .arg(&include);
            compiler
                .arg("-L")
                .arg(libraries())
                .arg("-llimber_capi")
                .arg(format!("-Wl,-rpath,{}", libraries().display()));
            match (self.build_and_run(&mut compiler), expected) {
                (Err(refusal), Err(words)) => assert!(refusal.contains(words), "{refusal}"),
                (outcome, _) => assert_eq!(outcome.as_deref().map_err(String::as_str), expected),
            }
        }
    }

    /// The identifier of each constant in a module of `names.rs`.
    fn identifiers(&self, module: &str) -> Vec<String> {
        let code = String::from_utf8(self.read("names.rs")).unwrap();
        let lines = code
            .lines()
            .skip_while(|line| *line != format!("pub mod {module} {{"))
            .take_while(|line| *line != "}");
        lines
            .filter_map(|line| Some(line.strip_prefix("    pub const ")?.split_once(':')?.0.to_owned()))
            .collect()
    }
}

/// A graph with each name as an int parameter, a tag of its one state, a compared ID and a pose slot.
fn graph_of(names: &BTreeSet<String>) -> String {
    let each = |line: &dyn Fn(usize, &String) -> String| -> String {
        names.iter().enumerate().map(|(index, name)| line(index, name)).collect()
    };
    let list = each(&|_, name| format!("{name:?},"));
    let parameters = each(&|index, name| format!("\"p{index}\": Int(name: {name:?}),"));
    let slots = each(&|index, name| format!("\"s{index}\": PoseSlot(name: {name:?}),"));
    let options = each(&|index, _| format!("(pose: \"s{index}\", condition: \"is\"),"));
    format!(
        r#"(version: 1, model: "mannequin.glb", pose: "body", parameters: {{ {parameters} }},
            datasets: {{ "default": Dataset(name: "default") }},
            graphs: {{
                "root/pose": {{ "body": StateMachine(entry: "only") }},
                "body/states": {{ "only": State(name: "Only", pose: "pick", tags: [{list}]) }},
                "only/pose": {{ "pick": Selector(options: [{options}]), {slots} }},
                "pick/logic": {{ "is": IdIs(id: "id", one_of: [{list}]), "id": Name(id: "speed") }},
            }})"#
    )
}

fn awkward_names() -> BTreeSet<String> {
    let chosen = "speed|Speed|SPEED|SPEED_|speed_|_speed|sp__eed|move speed|move-speed|move_speed|MOVE_SPEED_xa18dc8b7|\
        type|self|Self|crate|int|class|NULL|None|Id|limber|2d|速度|高度|é|e\u{301}|ß|a\"b|a\\|*/|/*|//|??/|???=|a\nb|a\\\nb|\
        a\rb|\u{202e}x|{0}|%n|_|#|🦀|嬾堔圕|儑尖奋";
    let pieces =
        ["a", "A", "b", "_", " ", "0", "x", "*", "/", "?", "\\", "\"", "'", "\n", "\t", "字", "fn", "-"];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(10);
    let mut name =
        |_| (0..random.random_range(1..6)).map(|_| pieces[random.random_range(..pieces.len())]).collect();
    let names =
        (0..200).map(&mut name).chain(chosen.split('|').map(String::from)).chain(["long ".repeat(99)]);
    names.filter(|name: &String| !name.trim().is_empty()).collect()
}

#[test]
fn any_names_give_code_that_compiles_and_means_them() {
    let names = awkward_names();
    let folder = Folder::with_graph(&graph_of(&names));
    let identifiers = folder.identifiers("parameters");
    assert_eq!(identifiers.len(), names.len());
    // The hashes are FNV-1a, worked out in Python. The last two names agree in the lower half of theirs.
    let documented = [
        ("speed", "SPEED"),
        ("Speed", "Speed"),
        ("SPEED", "SPEED_"),
        ("type", "TYPE"),
        ("move speed", "MOVE_SPEED_xa18dc8b7"),
        ("速度", "NAME_x4f2a3254"),
        ("嬾堔圕", "NAME_x8525d552316a97c3"),
        ("儑尖奋", "NAME_x562a2631316a97c3"),
    ];
    for (name, identifier) in documented {
        assert_eq!(identifiers[names.iter().position(|known| known == name).unwrap()], identifier);
    }

    // Each program compares every constant with its name, given as numbers, and counts those that agree.
    let (mut rust, mut c) =
        ("let (mut it, mut n) = (new(), 0);".to_owned(), "int n = 0; int32_t got;".to_owned());
    for (index, (name, it)) in names.iter().zip(&identifiers).enumerate() {
        let (bytes, octal) =
            (name.as_bytes(), name.bytes().map(|byte| format!("\\{byte:03o}")).collect::<String>());
        rust += &format!(
            "let name = str::from_utf8(&{bytes:?}).unwrap(); it.set(names::parameters::{it}, {index}).unwrap();
            n += i32::from(it.value(name) == Some(limber_runtime::Value::Int({index})) && names::pose_slots::{it} == name
                && [names::events::{it}, names::ids::{it}] == [name.into(); 2]);\n"
        );
        c += &format!(
            "{{ LimberIntParameter by_name; const char *name = \"{octal}\";
            OK(limber_graph_int_parameter(graph, name, &by_name)); OK(limber_set_int(it, G_PARAMETER_{it}, {index}));
            OK(limber_get_int(it, by_name, &got));
            n += got == {index} && G_EVENT_{it} == limber_id(name) && G_ID_{it} == limber_id(name)
                && limber_id(G_POSE_SLOT_{it}) == limber_id(name); }}\n"
        );
    }
    let count = names.len().to_string();
    assert_eq!(folder.rust(&(rust + r#"print!("{n}");"#)), Ok(count.clone()));
    folder.c(&(c + r#"printf("%d", n);"#), Ok(&count));

    // With half of the names gone, no identifier means another name than before.
    let fewer: BTreeSet<String> = names.iter().step_by(2).cloned().collect();
    for (name, identifier) in
        fewer.iter().zip(Folder::with_graph(&graph_of(&fewer)).identifiers("parameters"))
    {
        let before =
            identifiers.iter().position(|known| *known == identifier).and_then(|at| names.iter().nth(at));
        assert!(before == Some(name) || (before.is_none() && identifier == "NAME_x316a97c3"), "{name:?}");
    }
}

#[test]
fn each_type_has_its_handle_and_a_rename_or_another_type_breaks_the_build() {
    let folder = Folder::with_graph(EVERY_TYPE);
    let rust = r#"use names::{ids, parameters::*};
        let setters: [fn(&mut Instance) -> _; 8] = [
            |_| Ok(()), |it| it.set(BOOL, true), |it| it.fire(TRIGGER), |it| it.set(INT, -3), |it| it.set(FLOAT, 2.5),
            |it| it.set(ID, ids::WALK_ID), |it| it.set(VECTOR, Vec3::X * 7.0), |it| it.set(TARGET, Target::at(Vec3::Z * 5.0)),
        ];
        for set in setters {
            let mut it = new();
            it.update(0.1).and_then(|()| set(&mut it)).and_then(|()| it.update(0.1)).unwrap();
            print!("{} ", it.states()[0]);
        }"#;
    let rust = rust.replace("WALK_ID", &folder.identifiers("ids")[0]);
    let c = r#"LimberVec3 vector = {1, 2, 3};
        LimberTarget target = {LIMBER_SPACE_WORLD, 0, {0, 0, 5}, {0, 0, 0, 1}};
        float got;
        OK(limber_set_bool(it, G_PARAMETER_BOOL, true)); OK(limber_fire(it, G_PARAMETER_TRIGGER));
        OK(limber_set_int(it, G_PARAMETER_INT, -3)); OK(limber_set_id(it, G_PARAMETER_ID, 0));
        OK(limber_set_vector(it, G_PARAMETER_VECTOR, vector)); OK(limber_set_target(it, G_PARAMETER_TARGET, &target));
        OK(limber_set_float(it, G_PARAMETER_FLOAT, 2.5f)); OK(limber_get_float(it, G_PARAMETER_FLOAT, &got));
        printf("%g", got);"#;
    assert_eq!(folder.rust(&rust).as_deref(), Ok("No Yes Yes Yes Yes Yes Yes Yes "));
    folder.c(c, Ok("2.5"));

    for (changed, in_rust, in_c) in [
        ("Float(name: \"Float\")", "FLOAT", "G_PARAMETER_FLOAT"),
        ("Int(name: \"float\")", "mismatched types", "LimberIntParameter"),
    ] {
        folder.write("g.graph.ron", EVERY_TYPE.replace("Float(name: \"float\")", changed));
        folder.deliver("g");
        assert!(folder.rust(&rust).is_err_and(|refusal| refusal.contains(in_rust)), "{changed}");
        folder.c(c, Err(in_c));
    }
}

#[test]
fn a_game_hears_events_by_their_constants_whatever_the_graph_is_called() {
    let folder = Folder::with_sample("locomotion");
    std::fs::rename(folder.path("locomotion.graph.ron"), folder.path("limber 2.graph.ron")).unwrap();
    folder.deliver("limber 2");
    let lines = folder.limber("run game.limber --set speed=3 --frames 120").lines();
    let events = lines.iter().flat_map(|line| super::items(&line["events"]));
    let steps = events.filter(|event| event["id"] == "step_left").count().to_string();
    assert_ne!(steps, "0");

    let rust = r#"let (mut it, mut n) = (new(), 0);
        it.set(names::parameters::SPEED, 3.0).unwrap();
        for _ in 0..120 {
            it.update(1.0 / 60.0).unwrap();
            n += it.events().iter().filter(|event| matches!(event.id, names::events::STEP_LEFT)).count();
        }
        print!("{n}");"#;
    let c = r#"int n = 0;
        OK(limber_set_float(it, NAME_LIMBER_2_PARAMETER_SPEED, 3));
        for (int frame = 0; frame < 120; frame++) {
            LimberEvent event;
            OK(limber_instance_update(it, 1.0f / 60));
            for (size_t at = 0; limber_instance_event(it, at, &event) == LIMBER_OK; at++)
                switch (event.id) { case NAME_LIMBER_2_EVENT_STEP_LEFT: n++; }
        }
        printf("%d", n);"#;
    assert_eq!(folder.rust(rust), Ok(steps.clone()));
    folder.c(c, Ok(&steps));
}

#[test]
fn it_replaces_only_bindings_that_are_out_of_date() {
    let folder = Folder::with_graph(EVERY_TYPE);
    let printed = folder.limber("bindings g.graph.ron --lang c").success().stdout;
    assert_eq!(printed.as_bytes(), folder.read("names.h"));
    let from_windows = printed.replace('\n', "\r\n");
    folder.write("names.h", &from_windows);
    folder.limber("bindings g.graph.ron --lang c -o names.h").success();
    assert_eq!(folder.read("names.h"), from_windows.as_bytes());

    folder.write("main.rs", "fn main() {}\n");
    for file in ["main.rs", "g.graph.ron", "mannequin.glb"] {
        let before = folder.read(file);
        folder
            .limber(&format!("bindings g.graph.ron --lang rust -o {file}"))
            .fails(1, &[file, "not earlier bindings"]);
        assert!(folder.read(file) == before);
    }
    folder.edit("g.graph.ron", "Clip(\"walk\")", "Clip(\"gone\")");
    folder.limber("bindings g.graph.ron --lang rust").fails(1, &["gone", "does not compile"]);
    folder.limber("bindings g.graph.ron --lang go").fails(2, &["rust"]);
}
