//! One open graph: its project, its latest build, its preview, its panels, and the care of its files.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use eframe::egui_wgpu::RenderState;
use limber_document::edit::{Outcome, Refusal};
use limber_document::kinds::Dataset;
use limber_document::{Build, Key, Part, Scope, Spot};
use limber_project::Project;

use super::recovery::Autosave;
use super::tabs::{SessionId, Shared};
use super::watch::Watcher;
use crate::checked::Checked;
use crate::comparison::Comparison;
use crate::context::{Action, Context, Edit, Follow};
use crate::focus::{Focus, Subject};
use crate::job;
use crate::job::{Job, Poll, Progress};
use crate::panels::Panels;
use crate::preview::{ClipPreview, Control, Preview};

/// A build that takes longer than this goes on in the background.
const PATIENCE: Duration = Duration::from_millis(60);

pub struct Session {
    pub project: Project,
    pub checked: Checked,
    pub preview: Preview,
    pub focus: Focus,
    pub panels: Panels,
    pub(super) autosave: Autosave,
    pub(super) watcher: Option<Watcher>,
    /// The files have changes that were not taken, because of unsaved edits.
    pub(super) changes_wait: bool,
    pub comparison: Option<Comparison>,
    /// Tells it from the other open graphs, and gives its place among them.
    pub(super) id: SessionId,
    /// The outer graph from which it was opened as a subgraph, and the node there.
    pub(super) host: Option<(SessionId, Key)>,
    /// What the other open graphs last heard of it.
    pub(super) shared: Option<Shared>,
    /// The latest build was given up.
    is_cancelled: bool,
    /// The revision of the document's logic that `checked` is for.
    built: Option<u64>,
    /// The next build, while it is under way.
    pub building: Option<Job<Checked>>,
    /// A new item whose first name is being typed.
    pub naming: Option<Key>,
    /// The parameters that its outer graph has had the chance to wire.
    pub old_parameters: HashSet<Key>,
    /// What it was inspecting, while its Timeline explains what a subgraph's tab has selected.
    own_subject: Option<Option<Subject>>,
    /// The inspected clip is long, and plays once it has been compressed.
    awaits_clip: bool,
    /// The user had paused the clip that was previewed before that one.
    holds_pause: bool,
}

impl Session {
    /// Its first build has yet to be made.
    pub fn new(project: Project, id: SessionId, render_state: Option<&RenderState>) -> Self {
        let (checked, mut preview) = (Checked::nothing(), Preview::default());
        // That shows the character meanwhile.
        preview.load(&project, &checked.build);
        preview.stale = false;
        let focus = Focus::new(project.document());
        Self {
            project,
            checked,
            preview,
            focus,
            panels: Panels::new(render_state),
            autosave: Autosave::default(),
            watcher: None,
            changes_wait: false,
            comparison: None,
            id,
            host: None,
            shared: None,
            is_cancelled: false,
            built: None,
            building: None,
            naming: None,
            old_parameters: HashSet::new(),
            own_subject: None,
            awaits_clip: false,
            holds_pause: false,
        }
    }

    /// Moves the preview on, and works out what this frame shows of it.
    pub fn advance(&mut self, dt: f32) {
        self.comparison.iter_mut().for_each(|comparison| comparison.follow(&self.project));
        self.preview.tick(&self.project, dt);
        let canvases = [&self.focus.primary].into_iter().chain(&self.focus.secondary);
        self.preview.observe(&self.project, &self.checked.build, canvases, self.focus.questioned());
    }

    /// The same for an outer graph, whose node `node` plays what `inner` is editing.
    pub fn advance_for(&mut self, dt: f32, inner: &Self, node: &Key) {
        let within = |scope: &Scope| Some(scope.owner()?.within(node).scope(scope.part()?));
        let canvases = [&inner.focus.primary].into_iter().chain(&inner.focus.secondary).filter_map(within);
        let canvases: Vec<Scope> = canvases.chain([node.scope(Part::File)]).collect();
        let questioned = inner.focus.questioned().and_then(|spot| match spot {
            Spot::Item(key) => Some(key.within(node).into()),
            Spot::Box(scope) => within(scope).map(Spot::Box),
        });
        // A clip that was watched in its own tab would hide the subgraph's playing.
        self.preview.clip = None;
        self.preview.tick(&self.project, dt);
        self.preview.observe(&self.project, &self.checked.build, canvases.iter(), questioned.as_ref());
        let subject = std::mem::replace(&mut self.focus.subject, questioned.map(Subject::Spot));
        self.own_subject.get_or_insert(subject);
    }

    /// Takes back its inspector from the subgraph that it has been playing.
    pub fn come_in_front(&mut self) {
        if let Some(subject) = self.own_subject.take() {
            self.focus.subject = subject;
        }
    }

    /// Its panels, and what they read.
    pub fn lend<'a>(&'a mut self, actions: &'a mut Vec<Action>) -> (&'a mut Panels, Context<'a>) {
        let Self { project, checked, preview, focus, comparison, panels, .. } = self;
        let (document, comparison) = (project.document(), comparison.as_ref());
        (panels, Context { project, document, checked, preview, focus, comparison, host: None, actions })
    }

    /// Clears what lasts for one frame.
    pub fn end_frame(&mut self) {
        (self.focus.sought, self.focus.renaming, self.preview.view.highlighted_joint) = (None, false, None);
    }

    /// For a change that the history does not count, such as a model loaded again.
    pub fn invalidate(&mut self) {
        self.built = None;
    }

    /// Whether the build is that of the document as it stands.
    pub fn is_built(&self) -> bool {
        self.building.is_none() && self.built == Some(self.project.history().logic_revision())
    }

    /// Starts a build if the document has changed, and takes one that has ended.
    pub fn rebuild_if_changed(&mut self) {
        let mut patience = Duration::ZERO;
        if self.building.is_none() && !self.is_built() {
            let (document, assets) =
                (self.project.document().clone(), self.project.assets().cloned().map_err(str::to_owned));
            let folder = self.project.folder().to_owned();
            let watched = self.inspected_clip().cloned();
            let datasets: Vec<Key> = self.preview.datasets().cloned().collect();
            patience = if job::is_large(&document) { Duration::ZERO } else { PATIENCE };
            let build = move |progress: &Progress| {
                let assets = assets.as_ref().map_err(String::as_str);
                let checked = Checked::new(&document, &folder, assets, watched.as_ref(), progress)?;
                datasets.iter().for_each(|dataset| drop(checked.build.loaded(dataset)));
                Some(checked)
            };
            (self.building, self.built) =
                (Some(Job::spawn(build)), Some(self.project.history().logic_revision()));
        }
        match self.building.as_ref().map(|job| job.poll(patience)) {
            Some(Poll::Done(checked)) => {
                (self.building, self.is_cancelled) = (None, false);
                self.preview.load(&self.project, &checked.build);
                job::discard(std::mem::replace(&mut self.checked, checked));

                if std::mem::take(&mut self.awaits_clip)
                    && let Some(clip) = self.inspected_clip().cloned()
                {
                    self.inspect_clip(clip);
                }
            }
            Some(Poll::Failed) => self.cancel_build(),
            Some(Poll::Working) | None => {}
        }
        // The preview shows a clip only while that clip is what the user is working on.
        let subject = &self.focus.subject;
        self.preview
            .clip
            .take_if(|previewed| !matches!(subject, Some(Subject::Clip(clip)) if *clip == previewed.name));
    }

    /// The build of the document as it stands, unless that is still under way or was cancelled.
    pub fn current_build(&self) -> Option<Arc<Build>> {
        (self.is_built() && !self.is_cancelled).then(|| self.checked.exact.clone())
    }

    /// The project as it stands, and a way to its build, for work on another thread.
    pub fn snapshot(
        &self,
    ) -> (Project, impl FnOnce(&Project, &Progress) -> Option<Arc<Build>> + Send + use<>) {
        let current = self.current_build();
        let build = |project: &Project, progress: &Progress| {
            current.or_else(|| {
                Some(
                    Checked::new(project.document(), project.folder(), project.assets(), None, progress)?
                        .exact,
                )
            })
        };
        (self.project.clone(), build)
    }

    /// Gives up the build under way. The last good graph plays on until the next edit.
    pub fn cancel_build(&mut self) {
        (self.building, self.preview.stale, self.awaits_clip) = (None, true, false);
        self.is_cancelled = true;
    }

    /// The error says why the preview cannot do that.
    pub fn control(&mut self, control: Control) -> Result<(), String> {
        self.rebuild_if_changed();
        self.preview.control(&self.project, &self.checked.build, control)
    }

    fn inspected_clip(&self) -> Option<&String> {
        if let Some(Subject::Clip(clip)) = &self.focus.subject { Some(clip) } else { None }
    }

    pub fn inspect_clip(&mut self, clip: String) {
        let markup = self.project.document().markup_of(&clip);
        let is_held = std::mem::take(&mut self.holds_pause);
        let is_paused =
            self.preview.clip.as_ref().map_or(is_held || !self.preview.transport.playing, |it| it.is_paused);
        if self.project.assets().is_ok_and(|assets| !assets.is_quick(&clip, &markup)) {
            self.holds_pause = is_paused;
            // The next build compresses it, with progress.
            if !std::mem::replace(&mut self.awaits_clip, true) {
                self.invalidate();
            }
        } else if self.preview.clip.as_ref().is_none_or(|previewed| previewed.name != clip) {
            self.preview.clip = ClipPreview::new(&self.project, &clip).ok();
            self.preview.clip.iter_mut().for_each(|previewed| previewed.pause(is_paused));
        }
        self.focus.subject = Some(Subject::Clip(clip));
    }

    /// The canvases from the top down to the open one, to fall back on if it is deleted.
    fn trail(&self) -> Vec<Scope> {
        self.project.document().crumbs(&self.focus.primary).into_iter().map(|crumb| crumb.scope).collect()
    }

    /// Changes the project, and lets go of whatever that removes.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Project) -> T) -> T {
        let trail = self.trail();
        let result = change(&mut self.project);
        self.focus.repair(self.project.document(), &trail);
        result
    }

    pub fn edit(&mut self, label: &str, gesture: Option<u64>, edit: Edit) -> Result<(), Refusal> {
        let follow = self.change(|project| project.edit(label, gesture, edit))?;
        let document = self.project.document();
        match follow {
            Follow::Nothing => {}
            Follow::Reveal(key) => self.focus.reveal(document, &key),
            Follow::Select(pane, keys) => {
                let spots: BTreeSet<Spot> = keys.into_iter().map(Spot::Item).collect();
                // New things go downwards to where there is room, which may be out of sight.
                let depth = |spot: &&Spot| document.position(spot).map(|at| at.y as i64);
                self.focus.sought = spots.iter().max_by_key(depth).cloned();
                self.focus.select(document, pane, spots)
            }
            Follow::Rename(key) => {
                self.focus.reveal(document, &key);
                (self.focus.renaming, self.naming) = (true, Some(key.clone()));
                if document.get::<Dataset>(&key).is_some() {
                    self.preview.dataset = key;
                }
            }
        }
        Ok(())
    }

    /// Once a new item has its name, its key is made to match, so that the file reads well.
    pub fn end_naming(&mut self) {
        let Some((new, old)) = self.naming.take().and_then(|old| Some((self.project.rekey(&old).ok()?, old)))
        else {
            return;
        };
        if self.preview.dataset == old {
            self.preview.dataset = new.clone();
        }
        let (was_inspected, trail) = (self.focus.inspected() == Some(&old), self.trail());
        self.focus.repair(self.project.document(), &trail);
        if was_inspected {
            self.focus.reveal(self.project.document(), &new);
        }
    }

    /// Undoes or redoes a step, and shows the place that it changed.
    pub fn travel(&mut self, forward: bool) -> Option<Outcome> {
        let outcome = self.change(if forward { Project::redo } else { Project::undo })?;
        let document = self.project.document();
        match (&outcome.place, &outcome.clip) {
            (Some((_, Some(key))), _) => {
                // A condition's node is shown as its transition's row, where it may have been typed.
                let served = document.served_by(key);
                let is_row = document.item(served).is_some_and(|item| item.kind.is_ordered());
                self.focus.reveal(document, if is_row { served } else { key })
            }
            (Some((scope, None)), _) if document.has_canvas(scope) => {
                self.focus.reveal_scope(document, scope)
            }
            (None, Some(clip)) => self.inspect_clip(clip.clone()),
            _ => {}
        }
        Some(outcome)
    }
}
