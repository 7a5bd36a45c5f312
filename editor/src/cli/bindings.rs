//! `limber bindings`.

use std::path::PathBuf;

use limber_project::bindings;
use limber_project::bindings::Language;

use super::{Error, input, output};

#[derive(clap::Args)]
pub struct Bindings {
    /// The graph file
    graph: PathBuf,
    /// The language to write
    #[arg(long, value_enum, ignore_case = true)]
    lang: Lang,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Lang {
    /// A module for limber-runtime
    Rust,
    /// A header for limber-capi, in C and C++
    C,
    /// A script for the Godot add-on
    Gdscript,
    /// A module for the web package
    Typescript,
    /// A class for the .NET library
    Csharp,
}

impl Bindings {
    pub fn execute(self) -> Result<(), Error> {
        let project = input::project(&self.graph)?;
        let build = input::checked_build(&self.graph, &project, &project.document().datasets());
        let bindings =
            bindings::Bindings::of(&project, &build).ok_or_else(|| input::does_not_compile(&self.graph))?;
        let language = match self.lang {
            Lang::Rust => Language::Rust,
            Lang::C => Language::C,
            Lang::Gdscript => Language::GdScript,
            Lang::Typescript => Language::TypeScript,
            Lang::Csharp => Language::CSharp,
        };
        let Some(file) = &self.output else { return output::line(bindings.code(language).trim_end()) };
        output::make_folder_for(file)?;
        Ok(bindings.save(language, file)?)
    }
}
