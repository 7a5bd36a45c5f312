//! What a panel can read, and the actions by which it asks for changes.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use limber_document::edit::{Refusal, Transaction};
use limber_document::markup::ClipMarkup;
use limber_document::{Document, Key, Problem, Scope, Spot, Topic};
use limber_import::Model;
use limber_project::Project;
use limber_runtime::Value;
use limber_runtime::parts::{NodeActivity, TransitionActivity};

use crate::checked::Checked;
use crate::command::Command;
use crate::comparison::Comparison;
use crate::focus::{Focus, Pane};
use crate::preview::{Control, Preview};
use crate::tab::Tab;

pub type Edit = Box<dyn FnOnce(&mut Transaction<'_>) -> Result<Follow, Refusal>>;

/// An edit that takes a file's path, as the document would write it.
pub type FileEdit = Arc<dyn Fn(&mut Transaction<'_>, String) -> Result<Follow, Refusal>>;
/// The same with a part of that model, which is empty for all of it.
pub type PropEdit = Arc<dyn Fn(&mut Transaction<'_>, String, String) -> Result<Follow, Refusal>>;

/// What to show once an edit has been made.
pub enum Follow {
    Nothing,
    Reveal(Key),
    Rename(Key),
    Select(Pane, Vec<Key>),
}

/// A request from a panel. The app carries them out after the frame is drawn.
pub enum Action {
    Edit(String, Edit),
    Select(Pane, BTreeSet<Spot>),
    Open(Scope),
    Reveal(Key),
    ShowTab(Tab),
    /// Brings the inspector in front of the panels that it shares a place with, unless that hides the graph.
    RaiseInspector,
    /// Shows a clip in the inspector and the preview.
    InspectClip(String),
    /// Chooses several clips, to drag or to build a blend from.
    ChooseClips(Vec<String>),
    /// Asks what to rename an ID to, everywhere.
    RenameId(limber_document::Name),
    /// Deletes items, asking first if others use them.
    Delete(Vec<Key>),
    /// Asks for a subgraph node's file, or for the one that a graph slot previews.
    ChooseGraphFile(Key),
    /// Asks for a model file, and makes the edit with this label.
    ChooseModelFile(&'static str, FileEdit),
    /// The same, and asks for a part too if the model has several.
    ChooseProp(&'static str, PropEdit),
    /// Opens the subgraph's file that this item comes from.
    EditOrigin(Key),
    /// Goes to the outer graph that plays this one.
    ShowHost,
    /// Lets this graph play by itself again.
    LeaveHost,
    Preview(Control),
    /// The same for the preview in which this graph plays, which may be its outer graph's.
    LivePreview(Control),
    /// Gives up the build that is under way.
    CancelBuild,
    Command(Command),
    Notice(String),
}

/// Something that is being dragged from a panel.
#[derive(Clone, Debug, PartialEq)]
pub enum Dragged {
    Clip(String),
    /// More than one clip.
    Clips(Vec<String>),
    /// A parameter, a slot or a mask.
    Item(Key),
}

impl Dragged {
    pub fn clips(&self) -> &[String] {
        match self {
            Self::Clip(clip) => std::slice::from_ref(clip),
            Self::Clips(clips) => clips,
            Self::Item(_) => &[],
        }
    }
}

#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub project: &'a Project,
    pub preview: &'a Preview,
    pub checked: &'a Checked,
    /// The subgraph node there.
    pub node: &'a Key,
}

pub struct Context<'a> {
    pub project: &'a Project,
    pub document: &'a Document,
    pub checked: &'a Checked,
    pub preview: &'a Preview,
    pub focus: &'a Focus,
    pub comparison: Option<&'a Comparison>,
    /// The outer graph that plays this one as a subgraph, if the preview shows that.
    pub host: Option<Host<'a>>,
    pub actions: &'a mut Vec<Action>,
}

impl Action {
    /// Goes to the place of a problem or a change.
    pub fn going_to(topic: &Topic, key: &Key) -> Self {
        match topic {
            Topic::Item => Self::Reveal(key.clone()),
            Topic::Import => Self::Command(Command::ImportSettings),
            Topic::Markup(clip) => Self::InspectClip(clip.clone()),
        }
    }
}

impl<'a> Context<'a> {
    pub fn model(&self) -> Option<&'a Arc<Model>> {
        self.project.assets().ok().map(|assets| assets.model())
    }

    /// Whether the clip of this name loops, as set or guessed.
    pub fn loops(&self, clip: &str, markup: &ClipMarkup) -> bool {
        self.project.assets().is_ok_and(|assets| assets.loops(clip, markup))
    }

    /// The preview in which this graph plays.
    pub fn live(&self) -> &'a Preview {
        self.host.map_or(self.preview, |host| host.preview)
    }

    /// The problems of the outer graph that plays this one, but for those that this one has by itself.
    pub fn host_problems(&self) -> Vec<&'a Problem> {
        let Some(host) = self.host else { return Vec::new() };
        let own: HashSet<_> =
            self.checked.build.problems.iter().map(|it| (it.key.within(host.node), it.code)).collect();
        host.checked.build.problems.iter().filter(|it| !own.contains(&(it.key.clone(), it.code))).collect()
    }

    /// This graph's problems, and then those of its outer graph.
    pub fn problems(&self) -> impl Iterator<Item = &'a Problem> + use<'a> {
        self.checked.build.problems.iter().chain(self.host_problems())
    }

    /// What an item is called there.
    pub fn live_key(&self, key: &Key) -> Key {
        self.host.map_or_else(|| key.clone(), |host| key.within(host.node))
    }

    /// How a pose node, a layer or a state is playing, if it is.
    pub fn running(&self, key: &Key) -> Option<NodeActivity> {
        self.live().running(&self.live_key(key))
    }

    /// How far a transition has come, while it runs.
    pub fn blending(&self, key: &Key) -> Option<&'a TransitionActivity> {
        self.live().watch.activity.transitions.get(&self.live_key(key).id())
    }

    /// The value of a parameter, or of a value node on an open canvas.
    pub fn value(&self, key: &Key) -> Option<Value> {
        self.live().value(&self.live_key(key))
    }

    pub fn act(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn control(&mut self, control: Control) {
        self.act(Action::Preview(control));
    }

    pub fn edit(
        &mut self,
        label: &str,
        edit: impl FnOnce(&mut Transaction<'_>) -> Result<(), Refusal> + 'static,
    ) {
        self.edit_then(label, |transaction| edit(transaction).map(|()| Follow::Nothing));
    }

    pub fn edit_then(
        &mut self,
        label: &str,
        edit: impl FnOnce(&mut Transaction<'_>) -> Result<Follow, Refusal> + 'static,
    ) {
        self.act(Action::Edit(label.to_owned(), Box::new(edit)));
    }
}
