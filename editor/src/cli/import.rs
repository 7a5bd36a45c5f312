//! `limber import`.

use std::path::PathBuf;

use limber_project::Project;

use super::{Error, output};

#[derive(clap::Args)]
pub struct Import {
    /// The state machine, usually assets/MOD/asms/block/NAME.json; it stays where it is, as the graph's model
    #[arg(value_name = "ASM.json")]
    machine: PathBuf,
    /// The graph to write; its folder is made if need be
    #[arg(short, long, value_name = "GRAPH")]
    output: PathBuf,
    /// Replace the graph if it is already there
    #[arg(long)]
    force: bool,
}

impl Import {
    pub fn execute(self) -> Result<(), Error> {
        let mut project = Project::import(&self.machine)?;
        let graph = &self.output;
        if graph.exists() && !self.force {
            return Err(Error::in_file(
                graph,
                "is already there. Choose another name, or replace it with --force.",
            ));
        }
        for warning in project.assets().iter().flat_map(|assets| &assets.model().warnings) {
            output::warn(format_args!("{}: {warning}", self.machine.display()));
        }
        output::make_folder_for(graph)?;
        if self.force {
            project.save(graph).map(drop)?
        } else {
            project.save_new(graph)?
        }
        output::line(graph.display())
    }
}
