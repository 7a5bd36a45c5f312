//! The commands that add clips to the model: from other files, by cutting and by mirroring.

use std::path::{Path, PathBuf};

use limber_project::{ClipFiles, Project};

use super::App;
use super::dialogs::Dialog;
use super::files::{Read, reporter};
use crate::focus::Subject;
use crate::job::Job;
use crate::tab::Tab;
use crate::words::{counted, matching};

/// A dialog lists this many of the files that were not added.
const MOST_REFUSALS: usize = 8;

impl App {
    pub(super) fn show_import_settings(&mut self) {
        self.session.panels.clips.shows_sources = true;
        self.show_tab(Tab::Clips);
    }

    /// Reads files, and those in folders, in the background.
    pub(super) fn start_adding_clips(&mut self, places: Vec<PathBuf>) {
        if self.project().assets().is_err() {
            let message = "The graph's model is not loaded. Choose it with File > Locate model first.".into();
            return self.dialog = Some(Dialog::Error { title: "No clips were added", message });
        }
        self.dialog = Some(Dialog::Opening(Job::spawn(move |progress| {
            progress.report("Looking for files".into(), None)?;
            let paths: Vec<PathBuf> = places.iter().flat_map(|place| ClipFiles::find(place)).collect();
            Some(Read::Clips(ClipFiles::read(&paths, &reporter(progress))))
        })));
    }

    pub(super) fn add_clips(&mut self, files: ClipFiles) {
        let addition = self.session.project.add_clip_files(files);
        self.session.invalidate();
        let added = self
            .project()
            .assets()
            .into_iter()
            .flat_map(|assets| addition.files.iter().filter_map(|path| assets.files().get(path)));
        if let Some(first) = added.flat_map(|file| &file.clips).next().cloned() {
            self.show_clips(vec![first]);
            self.notices.tell(summary(self.project(), &addition.files));
        }
        let mut lines: Vec<String> = addition.refusals.iter().take(MOST_REFUSALS).cloned().collect();
        let more = addition.refusals.len() - lines.len();
        lines.extend((more > 0).then(|| format!("And {more} more.")));
        if addition.files.is_empty() && lines.is_empty() {
            lines.push("There is no other glTF, VRM, FBX or BVH file there. Choose another.".into());
        }
        if !lines.is_empty() {
            let title =
                if addition.files.is_empty() { "No clips were added" } else { "Some files were not added" };
            self.dialog = Some(Dialog::Error { title, message: lines.join("\n") });
        }
    }

    /// Chooses clips, and inspects the first.
    fn show_clips(&mut self, clips: Vec<String>) {
        clips.first().cloned().into_iter().for_each(|clip| self.session.inspect_clip(clip));
        self.session.focus.clips = clips;
        self.show_tab(Tab::Clips);
        self.show_tab(Tab::Inspector);
    }

    /// The inspected clip, followed by those that are chosen with it.
    pub(super) fn chosen_clips(&mut self) -> Option<Vec<String>> {
        let focus = &self.session.focus;
        let Some(Subject::Clip(clip)) = &focus.subject else {
            self.notices.warn("Click a clip in the Clips panel first.".into());
            return None;
        };
        let is_chosen = focus.clips.contains(clip);
        let others = focus.clips.iter().filter(|other| is_chosen && *other != clip);
        Some([clip].into_iter().chain(others).cloned().collect())
    }

    pub(super) fn mirror_clips(&mut self) {
        let Some((clips, assets)) = self.chosen_clips().zip(self.project().assets().ok().cloned()) else {
            return;
        };
        let images = self.session.project.edit("Mirror clip", None, |edit| {
            clips.iter().map(|clip| edit.mirror_clip(&assets, clip)).collect::<Result<Vec<_>, _>>()
        });
        match images {
            Ok(images) => self.show_clips(images),
            Err(refusal) => self.notices.warn(refusal.0),
        }
    }

    pub(super) fn cut_clip(&mut self) {
        let Some((clips, assets)) = self.chosen_clips().zip(self.project().assets().ok().cloned()) else {
            return;
        };
        let time = self.session.preview.clip.as_ref().map_or(0.0, |previewed| previewed.time);
        let stretch = self.session.panels.clips.take_stretch(&clips);
        let cuts = self.session.project.edit("Cut clip", None, |edit| {
            let cut = |clip: &String| match stretch {
                Some(stretch) => edit.cut_stretch(&assets, clip, stretch),
                None => edit.cut_clip(&assets, clip, time),
            };
            clips.iter().map(cut).collect::<Result<Vec<_>, _>>()
        });
        match cuts {
            Ok(cuts) => {
                // The take stays on show with its playhead, for the next cut.
                if let [cut] = &cuts[..] {
                    self.session.panels.clips.start_renaming(cut);
                }
                self.show_tab(Tab::Clips);
            }
            Err(refusal) => self.notices.warn(refusal.0),
        }
    }
}

/// How many clips came, and how well the file that matches worst does.
fn summary(project: &Project, paths: &[String]) -> String {
    let files = || {
        project.assets().into_iter().flat_map(|assets| paths.iter().filter_map(|it| assets.files().get(it)))
    };
    let clips = counted(files().map(|file| file.clips.len()).sum(), "clip");
    let transfers = files().filter_map(|file| file.transfer.as_ref().ok());
    let worst = transfers.min_by_key(|transfer| transfer.map().iter().flatten().count());
    let source = match paths {
        [path] => Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned(),
        _ => counted(paths.len(), "file"),
    };
    format!("Added {clips} from {source}. {}", worst.map(matching).unwrap_or_default())
}
