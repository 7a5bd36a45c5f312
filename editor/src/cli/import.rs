//! `limber import`.

use std::path::PathBuf;

use limber_document::Project;

use super::input::FileKind;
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
        if graph.exists() && FileKind::of(graph).is_some_and(|kind| kind != FileKind::Graph) {
            return Err(Error::in_file(
                graph,
                "is not a graph, so it is not replaced. Choose a name that ends in .graph.ron.",
            ));
        }
        for warning in project.assets().iter().flat_map(|assets| &assets.model().warnings) {
            output::warn(format_args!("{}: {warning}", self.machine.display()));
        }
        output::make_folder_for(graph)?;
        project.save(graph)?;
        output::line(graph.display())
    }
}
