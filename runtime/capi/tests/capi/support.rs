//! Building C programs against the libraries, and running them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use limber_project::Project;
use tempfile::TempDir;

pub const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Clone, Copy)]
pub enum Language {
    C,
    Cpp,
}

#[derive(Clone, Copy)]
pub enum Library {
    Static,
    Shared,
}

/// A command that compiles `source`, with every warning an error.
pub fn compiler(language: Language, source: &Path) -> Command {
    let (variable, usual, flags) = match language {
        Language::C => ("CC", "cc", ["-std=c99", "-xc"]),
        Language::Cpp => ("CXX", "c++", ["-std=c++11", "-xc++"]),
    };
    let mut command = Command::new(std::env::var_os(variable).unwrap_or(OsString::from(usual)));
    command
        .args(["-g", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I"])
        .arg(Path::new(CRATE).join("include"));
    command.args(flags).arg(source).arg("-xnone");
    command
}

pub fn output(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| panic!("{:?} does not start: {error}", command.get_program()))
}

fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = output(command);
    assert!(status.success(), "{command:?} ended with {status}:\n{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// A folder for a test's exports and programs.
pub struct Workshop(pub TempDir);

impl Workshop {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Exports each dataset of a graph, whose path starts at the crate's folder.
    pub fn export<const N: usize>(&self, graph: &str, datasets: [&str; N]) -> [PathBuf; N] {
        let graph = Path::new(CRATE).join(graph);
        let build = Project::open(&graph).unwrap().build();
        datasets.map(|dataset| {
            let path =
                self.0.path().join(format!("{}.{dataset}.limber", graph.file_prefix().unwrap().display()));
            std::fs::write(&path, build.export(&dataset.parse().unwrap()).unwrap()).unwrap();
            path
        })
    }

    /// Builds a program and gives what it prints. With `LIMBER_VALGRIND` set, any leak or memory error fails it.
    pub fn run(&self, source: &str, language: Language, library: Library, arguments: &[PathBuf]) -> String {
        let program = self.0.path().join("program");
        // Cargo leaves the libraries beside the test.
        let libraries = std::env::current_exe().unwrap().parent().unwrap().to_owned();
        let mut compiler = compiler(language, &Path::new(CRATE).join(source));
        match library {
            Library::Static => compiler.arg(libraries.join("liblimber_capi.a")).args(["-lpthread", "-ldl"]),
            Library::Shared => compiler
                .arg("-L")
                .arg(&libraries)
                .args(["-llimber_capi", "-Xlinker", "-rpath", "-Xlinker"])
                .arg(&libraries),
        };
        succeed(compiler.args(["-lm", "-o"]).arg(&program));

        let mut command = Command::new(&program);
        if std::env::var_os("LIMBER_VALGRIND").is_some() {
            command = Command::new("valgrind");
            command.args(["-q", "--error-exitcode=99", "--leak-check=full", "--show-leak-kinds=all"]);
            command.arg("--errors-for-leak-kinds=all").arg(&program);
        }
        // Cargo's search path could lead to a library from an earlier build.
        succeed(command.env_remove("LD_LIBRARY_PATH").args(arguments))
    }
}
