//! `limber inspect`.

use std::path::PathBuf;

use limber_import::Model;
use limber_runtime::{Graph, Skeleton};
use serde::Serialize;

use super::input::{self, FileKind};
use super::{Error, output};
use crate::words::counted;

/// Joints deeper than this are indented no further, so that a long chain stays on the screen.
const MAX_INDENT: usize = 24;

#[derive(clap::Args)]
pub struct Inspect {
    /// A model or an export
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Contents<'a> {
    joints: &'a [String],
    parents: Vec<Option<usize>>,
    clips: Vec<Clip<'a>>,
    #[serde(flatten)]
    details: Details<'a>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Details<'a> {
    Model { meshes: usize, triangles: usize, textures: usize, warnings: &'a [String] },
    Export { dataset: &'a str, parameters: Vec<Parameter<'a>>, sockets: Vec<Socket<'a>> },
}

#[derive(Serialize)]
struct Clip<'a> {
    name: &'a str,
    duration: f32,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Serialize)]
struct Socket<'a> {
    name: &'a str,
    joint: &'a str,
}

impl Inspect {
    pub fn execute(self) -> Result<(), Error> {
        if FileKind::among(&self.file, &[FileKind::Model, FileKind::Export])? == FileKind::Export {
            return self.print(&Contents::of_export(&input::export(&self.file)?));
        }
        let assets = input::model(&self.file)?;
        let warnings = [&assets.model().warnings, assets.warnings()].concat();
        for warning in &warnings {
            output::warn(format_args!("{}: {warning}", self.file.display()));
        }
        self.print(&Contents::of_model(assets.model(), &warnings))
    }

    fn print(&self, contents: &Contents<'_>) -> Result<(), Error> {
        if self.json { output::json(contents) } else { output::line(contents.lines().join("\n")) }
    }
}

impl<'a> Contents<'a> {
    fn new(
        skeleton: &'a Skeleton,
        clips: impl Iterator<Item = (&'a str, f32)>,
        details: Details<'a>,
    ) -> Self {
        Self {
            joints: skeleton.names(),
            parents: (0..skeleton.len()).map(|joint| skeleton.parent(joint)).collect(),
            clips: clips.map(|(name, duration)| Clip { name, duration }).collect(),
            details,
        }
    }

    fn of_model(model: &'a Model, warnings: &'a [String]) -> Self {
        let details = Details::Model {
            meshes: model.meshes.len(),
            triangles: model.meshes.iter().map(|mesh| mesh.indices.len() / 3).sum(),
            textures: model.textures.len(),
            warnings,
        };
        Self::new(
            &model.skeleton,
            model.clips.iter().map(|clip| (clip.name.as_str(), clip.duration)),
            details,
        )
    }

    fn of_export(graph: &'a Graph) -> Self {
        let parameters =
            graph.parameters().iter().map(|it| Parameter { name: &it.name, kind: it.kind.to_string() });
        let joints = graph.skeleton().names();
        let sockets = graph.sockets().iter().map(|it| Socket { name: it.name(), joint: &joints[it.joint()] });
        let details = Details::Export {
            dataset: graph.dataset(),
            parameters: parameters.collect(),
            sockets: sockets.collect(),
        };
        Self::new(graph.skeleton(), graph.clips(), details)
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        match &self.details {
            Details::Model { triangles, textures, .. } => {
                lines.push(format!(
                    "Model with {} and {}",
                    counted(*triangles, "triangle"),
                    counted(*textures, "texture")
                ));
            }
            Details::Export { dataset, parameters, sockets } => {
                lines.push(format!("Export of the dataset {dataset}"));
                lines.push(format!("\n{}", counted(parameters.len(), "parameter")));
                lines.extend(parameters.iter().map(|it| format!("  {:<8} {}", it.kind, it.name)));
                if !sockets.is_empty() {
                    lines.push(format!("\n{}", counted(sockets.len(), "socket")));
                    lines.extend(sockets.iter().map(|it| format!("  {} on {}", it.name, it.joint)));
                }
            }
        }
        lines.push(format!("\n{}", counted(self.clips.len(), "clip")));
        for (index, Clip { name, duration }) in self.clips.iter().enumerate() {
            lines.push(format!("  #{index:<3} {duration:>7.3} s  {name}"));
        }
        lines.push(format!("\n{}", counted(self.joints.len(), "joint")));
        let mut depths: Vec<usize> = Vec::new();
        for (name, parent) in self.joints.iter().zip(&self.parents) {
            let depth = parent.map_or(1, |parent| depths[parent] + 1);
            depths.push(depth);
            lines.push(format!("{}{name}", "  ".repeat(depth.min(MAX_INDENT))));
        }
        lines
    }
}
