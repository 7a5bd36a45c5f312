//! `limber completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Arguments, Error, output};

#[derive(clap::Args)]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<(), Error> {
        // The generator would panic if its reader went away.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "limber", &mut script);
        output::line(String::from_utf8_lossy(&script).trim_end())
    }
}
