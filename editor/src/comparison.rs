//! How the open graph differs from another version of it.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use limber_document::markup::Markup;
use limber_document::{Document, Spot};
use limber_files::FileError;
use limber_project::Project;
use limber_teams::{Change, MarkupFile, diff, diff_markup};

pub struct Comparison {
    /// What the graph is compared with: `the last commit`, or a file's name.
    pub title: String,
    pub changes: Vec<Change>,
    other: Document,
    other_markup: Option<Markup>,
    /// The revision of the document that the changes are those of.
    revision: Option<u64>,
    /// For each thing on a canvas, the changes at or inside it.
    marks: HashMap<Spot, Vec<usize>>,
}

/// A file's text in the last commit, if it is in it.
fn committed(path: &Path) -> Result<Option<String>, String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut git = Command::new("git");
    git.current_dir(path.parent().unwrap_or(path)).args(["cat-file", "blob", &format!("HEAD:./{name}")]);
    let shown = git.output().map_err(|_| "Git cannot be run. Install it, or compare with a file.")?;
    Ok(shown.status.success().then(|| limber_import::decode(&shown.stdout).0.into_owned()))
}

impl Comparison {
    fn new(title: String, other: Document) -> Self {
        Self { title, other, other_markup: None, changes: Vec::new(), revision: None, marks: HashMap::new() }
    }

    /// The error says why the file cannot be read.
    pub fn with_file(path: &Path) -> Result<Self, String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self::new(name.into(), Document::open(path).map_err(|error| error.to_string())?))
    }

    /// The error says why there is no such version.
    pub fn with_last_commit(project: &Project) -> Result<Self, String> {
        let path = project.path().ok_or("The graph has no file yet. Save it and commit it first.")?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let unreadable = |error: FileError| format!("In the last commit, {error}");
        let text = committed(path)?
            .ok_or_else(|| format!("Git has no commit of {name}. Commit it, or compare with a file."))?;
        let graph = Document::from_text(path, &text).map_err(unreadable)?;
        let path = project.markup_path();
        let markup = committed(&path).ok().flatten().map(|text| MarkupFile::from_text(&path, &text));
        let markup = markup.transpose().map_err(unreadable)?.map(|file| file.markup);
        Ok(Self { other_markup: markup, ..Self::new("the last commit".into(), graph) })
    }

    /// Lists the changes again if the graph has been edited.
    pub fn follow(&mut self, project: &Project) {
        let (document, revision) = (project.document(), project.history().revision());
        if self.revision.replace(revision) == Some(revision) {
            return;
        }
        (self.changes, self.marks) = (diff(&self.other, document), HashMap::new());
        for (index, change) in self.changes.iter().enumerate() {
            for key in document.ancestors(&change.key) {
                let canvas = document.item(key).map(|item| Spot::Box(item.scope.clone()));
                for spot in canvas.into_iter().chain([key.clone().into()]) {
                    self.marks.entry(spot).or_default().push(index);
                }
            }
        }
        self.changes
            .extend(self.other_markup.iter().flat_map(|old| diff_markup(old, &document.whole_markup())));
    }

    /// The changes at or inside something on a canvas.
    pub fn at(&self, spot: &Spot) -> impl Iterator<Item = &Change> + Clone {
        self.marks.get(spot).into_iter().flatten().map(|&index| &self.changes[index])
    }
}
