//! An empty Godot project outside the checkout, with the add-on dropped into it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const CRATE: &str = env!("CARGO_MANIFEST_DIR");

const SETTINGS: &str =
    "config_version=5\n[debug]\ngdscript/warnings/untyped_declaration=2\n[limber]\nlink/port=0\n";

pub struct Project(TempDir);

/// What a script has printed.
pub struct Printed {
    pub out: String,
    pub errors: String,
}

pub fn program(variable: &str, usual: &str) -> Command {
    Command::new(std::env::var_os(variable).unwrap_or(OsString::from(usual)))
}

#[track_caller]
pub fn succeed(command: &mut Command) -> Printed {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?} does not start: {error}"));
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?} ended with {}:\n{out}\n{errors}", output.status);
    Printed { out, errors }
}

pub fn corpus(file: &str) -> PathBuf {
    Path::new(&std::env::var_os("LIMBER_CORPUS").expect("set LIMBER_CORPUS")).join(file)
}

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        let addon = std::env::var_os("LIMBER_ADDON").expect("set LIMBER_ADDON to what `build` prints");
        std::fs::create_dir(project.path("addons")).unwrap();
        succeed(Command::new("cp").arg("-R").arg(addon).arg(project.path("addons")));
        project.write("project.godot", SETTINGS);
        // Without a window, Godot crashes at the end of the run in which it first finds any extension.
        std::fs::create_dir(project.path(".godot")).unwrap();
        project.write(".godot/extension_list.cfg", "res://addons/limber/limber.gdextension\n");
        project.copy(Path::new(CRATE).join("tests/godot/scripts/test.gd"), "test.gd");
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn copy(&self, from: impl AsRef<Path>, name: &str) {
        self.write(name, std::fs::read(from).unwrap());
    }

    pub fn limber(&self, words: &str) -> String {
        succeed(program("LIMBER", "limber").current_dir(self.path("")).args(words.split(' '))).out
    }

    pub fn godot(&self) -> Command {
        let mut godot = program("GODOT", "godot");
        godot.arg("--headless").arg("--path").arg(self.path(""));
        godot
    }

    /// Opens it in Godot's editor, which imports its models.
    pub fn import(&self) {
        succeed(self.godot().arg("--import"));
    }

    /// Runs a script, whose path starts at the crate's folder. It must reach its end, with no fault in GDScript or Rust.
    #[track_caller]
    pub fn run(&self, script: &str, arguments: &[&str]) -> Printed {
        self.copy(Path::new(CRATE).join(script), "main.gd");
        let options = ["--fixed-fps", "60", "--quit-after", "100000", "--script", "main.gd", "--"];
        let printed = succeed(self.godot().args(options).args(arguments));
        let has_fault =
            ["SCRIPT ERROR", "panic", "FAILED"].iter().any(|fault| printed.errors.contains(fault));
        assert!(printed.out.contains("The end") && !has_fault, "{}\n{}", printed.out, printed.errors);
        printed
    }
}
