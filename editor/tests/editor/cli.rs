//! The command line, run as a process.

mod bad_input;
mod bake;
mod bindings;
#[cfg(unix)]
mod cache;
mod commands;
mod corpus;
mod debugging;
mod explore;
mod git;
mod import;
mod overwriting;
#[path = "../../import/tests/import/rigs.rs"]
mod rigs;
mod run;
mod springs;
mod teams;
mod window;
#[cfg(windows)]
mod windows;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use glam::Vec3;
use serde_json::Value;
use tempfile::TempDir;

/// A graph with a parameter of each type. It is in the state `Yes` while any has one particular value.
const EVERY_TYPE: &str = include_str!("cli/every_type.graph.ron");

/// A folder of its own in which commands run.
struct Folder(TempDir);

/// What a command printed, and how it ended.
#[derive(Debug)]
struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with_sample(name: &str) -> Self {
        let folder = Self::new();
        folder.limber(&format!("new . --sample {name}")).success();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{name} lacks {old}");
        self.write(name, text.replacen(old, new, 1));
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `limber` with these words, and no display.
    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_limber"));
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env("XDG_CACHE_HOME", self.path("cache")).args(words.split_whitespace());
        command
    }

    fn limber(&self, words: &str) -> Outcome {
        Outcome::of(&mut self.command(words))
    }

    /// The same, with a path that may hold spaces as the last argument.
    fn limber_on(&self, words: &str, file: &Path) -> Outcome {
        Outcome::of(self.command(words).arg(file))
    }
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    fn success(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self
    }

    /// Checks the exit code, and that standard error mentions each of `parts`.
    #[track_caller]
    fn fails(self, code: i32, parts: &[&str]) -> Self {
        assert_eq!(self.code, Some(code), "{self:?}");
        assert!(
            parts.iter().all(|part| self.stderr.contains(part)),
            "expected {parts:?} in: {}",
            self.stderr
        );
        self
    }

    #[track_caller]
    fn lines(self) -> Vec<Value> {
        self.success().stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

#[track_caller]
fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

#[track_caller]
fn point(value: &Value) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| number(&value[axis])))
}

#[track_caller]
fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}
