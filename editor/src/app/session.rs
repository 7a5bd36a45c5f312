//! One open graph: its project, its latest build, its preview and where the user is in it.

use limber_document::edit::{Outcome, Refusal};
use limber_document::kinds::Dataset;
use limber_document::{Project, Scope, Spot};

use crate::checked::Checked;
use crate::context::{Edit, Follow};
use crate::focus::{Focus, Subject};
use crate::preview::{Audition, Control, Preview};

pub struct Session {
    pub project: Project,
    pub checked: Checked,
    pub preview: Preview,
    pub focus: Focus,
    /// The revision of the document's logic that `checked` is for.
    built: Option<u64>,
}

impl Session {
    pub fn new(project: Project) -> Self {
        let (checked, mut preview) = (Checked::new(&project), Preview::default());
        preview.load(&project, &checked.build);
        Self {
            focus: Focus::new(project.document()),
            built: Some(project.history().logic_revision()),
            project,
            checked,
            preview,
        }
    }

    /// Moves the preview on, and works out what this frame shows of it.
    pub fn advance(&mut self, dt: f32) {
        self.preview.tick(dt);
        let canvases = [&self.focus.primary].into_iter().chain(&self.focus.secondary);
        self.preview.observe(&self.project, &self.checked.build, canvases);
    }

    /// Clears what lasts for one frame.
    pub fn end_frame(&mut self) {
        (self.focus.sought, self.focus.renaming, self.preview.highlighted_joint) = (None, false, None);
    }

    /// For a change that the history does not count, such as a model loaded again.
    pub fn invalidate(&mut self) {
        self.built = None;
    }

    pub fn rebuild_if_changed(&mut self) {
        let revision = Some(self.project.history().logic_revision());
        if std::mem::replace(&mut self.built, revision) != revision {
            self.checked = Checked::new(&self.project);
            self.preview.load(&self.project, &self.checked.build);
        }
        // The preview shows a clip only while that clip is what the user is working on.
        let subject = &self.focus.subject;
        self.preview
            .audition
            .take_if(|audition| !matches!(subject, Some(Subject::Clip(clip)) if *clip == audition.name));
    }

    pub fn control(&mut self, control: Control) {
        self.rebuild_if_changed();
        self.preview.control(&self.project, &self.checked.build, control);
    }

    pub fn inspect_clip(&mut self, clip: String) {
        if self.preview.audition.as_ref().is_none_or(|audition| audition.name != clip) {
            self.preview.audition = Audition::new(&self.project, &clip).ok();
        }
        self.focus.subject = Some(Subject::Clip(clip));
    }

    /// The canvases from the top down to the open one, to fall back on if it is deleted.
    fn trail(&self) -> Vec<Scope> {
        self.project.document().crumbs(&self.focus.primary).into_iter().map(|crumb| crumb.scope).collect()
    }

    pub fn edit(&mut self, label: &str, gesture: Option<u64>, edit: Edit) -> Result<(), Refusal> {
        let trail = self.trail();
        let follow = self.project.edit(label, gesture, edit)?;
        let document = self.project.document();
        self.focus.repair(document, &trail);
        match follow {
            Follow::Nothing => {}
            Follow::Reveal(key) => self.focus.reveal(document, &key),
            Follow::Select(pane, keys) => {
                self.focus.select(document, pane, keys.into_iter().map(Spot::Item).collect())
            }
            Follow::Rename(key) => {
                self.focus.reveal(document, &key);
                self.focus.renaming = true;
                if document.get::<Dataset>(&key).is_some() {
                    self.control(Control::Dataset(key));
                }
            }
        }
        Ok(())
    }

    /// Undoes or redoes a step, and shows the place that it changed.
    pub fn travel(&mut self, forward: bool) -> Option<Outcome> {
        let trail = self.trail();
        let outcome = if forward { self.project.redo() } else { self.project.undo() }?;
        let document = self.project.document();
        self.focus.repair(document, &trail);
        match (&outcome.place, &outcome.clip) {
            (Some((_, Some(key))), _) => self.focus.reveal(document, key),
            (Some((scope, None)), _) if document.has_canvas(scope) => {
                drop(self.focus.reveal_scope(document, scope))
            }
            (None, Some(clip)) => self.inspect_clip(clip.clone()),
            _ => {}
        }
        Some(outcome)
    }
}
