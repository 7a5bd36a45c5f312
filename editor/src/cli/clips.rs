//! `limber clips`.

use std::path::PathBuf;

use limber_document::AddedFile;
use limber_files::Write;
use limber_import::Model;
use limber_project::{Addition, ClipFiles, Project, Take};
use serde::Serialize;

use super::input::FileKind;
use super::progress::Progress;
use super::{Error, output};
use crate::words::{counted, matching};

#[derive(clap::Args)]
pub struct Clips {
    /// The character's model file
    model: PathBuf,
    /// Files of clips to add, or folders of them [default: add none, and report on those there are]
    #[arg(value_name = "FILE|DIR")]
    places: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    files: Vec<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    clips: &'a [String],
    retargeted: bool,
    /// Each joint of the model that follows one of the file's, with that.
    joints: serde_json::Map<String, serde_json::Value>,
    /// The model's other joints, and the file's.
    unmatched: Vec<&'a str>,
    unused: Vec<&'a str>,
    #[serde(skip)]
    summary: String,
}

impl Clips {
    pub fn execute(self) -> Result<(), Error> {
        FileKind::among(&self.model, &[FileKind::Model])?;
        let mut project = Project::for_model_with(&self.model, &Progress::new().reading())?;
        let (paths, mut refusals) = self.find_files();
        let addition = add(&mut project, &ClipFiles::read(&paths, &Progress::new().reading()))?;
        refusals.extend(addition.refusals);

        let assets = project.assets().map_err(|why| Error::in_file(&self.model, why))?;
        assets
            .warnings()
            .iter()
            .for_each(|warning| output::warn(format_args!("{}: {warning}", self.model.display())));
        refusals.iter().for_each(|refusal| output::message(format_args!("error: {refusal}")));
        let is_asked = |path: &&String| self.places.is_empty() || addition.files.contains(path);
        let files = assets.files().iter().filter(|(path, _)| is_asked(path));
        let files: Vec<File> =
            files.filter_map(|(path, file)| File::of(path, file, assets.model())).collect();
        if self.json {
            output::json(&Report { files })?;
        } else {
            files.iter().try_for_each(File::print)?;
        }
        if refusals.is_empty() { Ok(()) } else { Err(Error::CheckFailed) }
    }

    /// The files to add, and what is wrong with the places that have none.
    fn find_files(&self) -> (Vec<PathBuf>, Vec<String>) {
        let (mut paths, mut refusals) = (Vec::new(), Vec::new());
        for place in &self.places {
            let found = ClipFiles::find(place);
            let refusal = || {
                format!("{}: the folder has no glTF, VRM, FBX or BVH file. Choose another.", place.display())
            };
            refusals.extend(found.is_empty().then(refusal));
            paths.extend(found);
        }
        (paths, refusals)
    }
}

/// Adds files to the markup on disk. If another command has got there first, the names that are free have changed,
/// so they are added afresh.
fn add(project: &mut Project, files: &ClipFiles) -> Result<Addition, Error> {
    loop {
        let addition = project.add_clip_files(files.clone());
        if project.save_markup_if_unchanged()? == Write::Done {
            return Ok(addition);
        }
        project.undo();
        project.refresh_markup(Take::All)?;
    }
}

impl<'a> File<'a> {
    fn of(path: &'a str, file: &'a AddedFile, model: &'a Model) -> Option<Self> {
        let transfer = file.transfer.as_ref().ok()?;
        let theirs = transfer.source().skeleton.names();
        let pairs = || model.skeleton.names().iter().zip(transfer.map());
        Some(Self {
            path,
            clips: &file.clips,
            retargeted: transfer.retargets(),
            joints: pairs()
                .filter_map(|(ours, it)| Some((ours.clone(), theirs[(*it)?].as_str().into())))
                .collect(),
            unmatched: pairs().filter(|(_, it)| it.is_none()).map(|(ours, _)| ours.as_str()).collect(),
            unused: transfer.unused().into_iter().map(|joint| theirs[joint].as_str()).collect(),
            summary: matching(transfer),
        })
    }

    fn print(&self) -> Result<(), Error> {
        output::line(format_args!("{}: {}. {}", self.path, counted(self.clips.len(), "clip"), self.summary))?;
        let clips = self.clips.iter().map(String::as_str).collect();
        let lists = [
            ("Clips", &clips),
            ("Unmatched in the model", &self.unmatched),
            ("Unused in the file", &self.unused),
        ];
        let mut lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        lists.try_for_each(|(title, names)| output::line(format_args!("  {title}: {}", names.join(", "))))
    }
}
