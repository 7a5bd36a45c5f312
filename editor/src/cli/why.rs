//! `limber why`.

use std::path::PathBuf;

use limber_debug::{Inquiry, Replay, find_state, has_reasons, state_path};
use limber_document::kinds::State;
use limber_document::{Document, Key};

use super::drive::Drive;
use super::{Error, input, output, recorded};

#[derive(clap::Args)]
pub struct Why {
    /// A graph file
    #[arg(value_name = "GRAPH")]
    file: PathBuf,
    /// The state that the transition leaves: its name, or a path such as Ground/Idle
    #[arg(long, value_name = "STATE", requires = "to", required_unless_present = "choice")]
    from: Option<String>,
    /// The state that it leads to
    #[arg(long, value_name = "STATE", requires = "from")]
    to: Option<String>,
    /// Ask instead about a machine, a selector, a behaviour matrix, a one-shot, a graph slot, spring bones, a foot lock, a stride warp or motion matching: its name, or its path in the editor
    #[arg(long, value_name = "NODE", conflicts_with = "from")]
    choice: Option<String>,
    /// The frame to ask about, from 0
    #[arg(long, value_name = "N")]
    frame: usize,
    /// Take the inputs from a recording
    #[arg(long, value_name = "FILE", conflicts_with = "drive")]
    recording: Option<PathBuf>,
    /// The dataset to play [default: default, or the recording's]
    #[arg(long, value_name = "NAME")]
    dataset: Option<String>,
    #[command(flatten)]
    drive: Drive,
}

impl Why {
    pub fn execute(self) -> Result<(), Error> {
        let project = input::project(&self.file)?;
        let (document, dataset) = (project.document(), input::dataset(&project, self.dataset.as_deref())?);
        let build = input::whole_build(&self.file, &project, std::slice::from_ref(&dataset));
        let graph = build.loaded(&dataset).ok_or_else(|| input::does_not_compile(&self.file))?;
        let (recording, graphs) = match &self.recording {
            Some(path) => {
                let opened = recorded::open(path, document, &build, graph, self.dataset.is_some())?;
                recorded::check_frame(path, &opened.0, self.frame)?;
                opened
            }
            None => {
                let frames = (self.frame as u64).max(self.drive.last_frame().unwrap_or(0)).saturating_add(1);
                (self.drive.play((&self.file, graph), frames, true, |_, _| Ok(()))?, Vec::new())
            }
        };
        let replay = &mut Replay::of(&recording, graphs);
        let mut inquiry = Inquiry { document, build: &build, recording: &recording, replay };
        let verdicts = match (&self.from, &self.to, &self.choice) {
            (Some(from), Some(to), _) => {
                let (from, to) = self.states(document, from, to)?;
                inquiry.between(from, to, self.frame)
            }
            (.., name) => {
                inquiry.about(self.node(document, name.as_deref().unwrap_or_default())?, self.frame)
            }
        };
        verdicts.iter().try_for_each(|verdict| output::line(format_args!("{verdict}.")))?;
        let nearest =
            verdicts.iter().filter_map(|verdict| verdict.nearest).min_by_key(|at| at.abs_diff(self.frame));
        if let Some(at) = nearest.filter(|&at| at != self.frame) {
            output::message(format_args!(
                "note: it {} at frame {at}.",
                if self.choice.is_some() { "chose" } else { "fired" }
            ));
        }
        Ok(())
    }

    /// The one pair of states of one machine that the names can mean.
    fn states<'a>(&self, document: &'a Document, from: &str, to: &str) -> Result<(&'a Key, &'a Key), Error> {
        let find = |name: &str| match find_state(document, name) {
            found if found.is_empty() => {
                let states = document.items().filter(|(key, _)| document.get::<State>(key).is_some());
                let mut paths: Vec<String> = states.map(|(key, _)| state_path(document, key)).collect();
                paths.sort();
                Err(Error::in_file(
                    &self.file,
                    format!(
                        "there is no state `{name}`. {}",
                        output::choices(paths.iter().map(String::as_str))
                    ),
                ))
            }
            found => Ok(found),
        };
        let (sources, targets) = (find(from)?, find(to)?);
        let pairs = sources.iter().flat_map(|&from| targets.iter().map(move |&to| (from, to)));
        let message = match pairs
            .filter(|(from, to)| document.machine_of(from) == document.machine_of(to))
            .collect::<Vec<_>>()[..]
        {
            [pair] => return Ok(pair),
            [] => format!(
                "{} and {} are in different machines, so no transition joins them. Name two states of one machine.",
                state_path(document, sources[0]),
                state_path(document, targets[0])
            ),
            [(first, _), ..] => format!(
                "several machines have those states. Give a path, such as {}.",
                state_path(document, first)
            ),
        };
        Err(Error::in_file(&self.file, message))
    }

    fn node<'a>(&self, document: &'a Document, name: &str) -> Result<&'a Key, Error> {
        let nodes =
            document.items().filter(|(_, item)| has_reasons(&item.kind) && item.kind.info().output.is_some());
        let mut paths: Vec<(String, &Key)> = nodes.map(|(key, _)| (document.path(key), key)).collect();
        paths.sort();
        let is_meant = |(path, key): &&(String, &Key)| {
            path == name
                || path.ends_with(&format!("/{name}"))
                || key.as_str() == name
                || state_path(document, key) == name
        };
        match paths.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [only] => Ok(only.1),
            _ => {
                let choices = output::choices(paths.iter().map(|path| path.0.as_str()));
                Err(Error::in_file(
                    &self.file,
                    format!("`{name}` does not name one machine or selector. {choices}"),
                ))
            }
        }
    }
}
