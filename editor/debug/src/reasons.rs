//! One frame's notes of its decisions, in words.

use limber_document::kinds::{State, Transition};
use limber_document::{Build, Document, Key, Kind, Part};
use limber_runtime::parts::{Checks, Evidence, Note, Obstacle, PoseOp, RandomDef, SelectorDef, SwitchDef};
use limber_runtime::{Graph, Id, Value};

use super::naming::{conduit_of, machine_around, target_of, way_title, ways_of};
use super::wording::{Wording, number, value_text};

/// The kinds of [`Verdict`](crate::Verdict).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Outcome::words` says them")]
pub enum Outcome {
    Fired,
    NotFired,
    Chosen,
    NotChosen,
    Kept,
    Playing,
    Swung,
    NotSwung,
    Applied,
    NotApplied,
}

impl Outcome {
    /// For people.
    pub fn words(self) -> &'static str {
        match self {
            Self::Fired => "fired",
            Self::NotFired => "did not fire",
            Self::Chosen => "was chosen",
            Self::NotChosen => "was not chosen",
            Self::Kept => "was kept",
            Self::Playing => "is playing",
            Self::Swung => "swung",
            Self::NotSwung => "did not swing",
            Self::Applied => "was applied",
            Self::NotApplied => "was not applied",
        }
    }
}

/// One frame's notes, and what is needed to read them.
pub(super) struct Reasons<'a> {
    pub document: &'a Document,
    pub build: &'a Build,
    pub graph: &'a Graph,
    pub notes: &'a [Note],
}

impl Reasons<'_> {
    fn wording<'a>(&'a self, evidence: &'a Evidence) -> Wording<'a> {
        Wording { document: self.document, build: self.build, graph: self.graph, evidence }
    }

    fn state_name(&self, key: Id) -> &str {
        self.graph.program().states.iter().find(|state| state.key == key).map_or("?", |state| &state.name)
    }

    pub fn transition(&self, way: &Key, from: Option<&Key>) -> (Outcome, String) {
        let document = self.document;
        let source = conduit_of(document, way).and_then(|conduit| conduit.from.get()).or(from);
        let is_source = |state: Id| source.is_none_or(|source| source.id() == state);
        let Some(machine) = machine_around(document, way) else {
            return (Outcome::NotFired, "it is in no machine".into());
        };
        let ours = ways_of(document, machine);
        let (mut current, mut found) = (None, None);
        for note in self.notes {
            let reason = match note {
                &Note::Ran { machine: key, state, checks } if key == machine.id() => {
                    current = Some(state);
                    self.unchecked(machine, checks, source.filter(|_| !is_source(state)), state)
                }
                Note::Took { way: key, from, evidence } if *key == way.id() && is_source(*from) => {
                    let reason = evidence.as_ref().map(|evidence| self.wording(evidence).condition());
                    return (Outcome::Fired, reason.unwrap_or_default());
                }
                &Note::Took { way: key, from, .. } if is_source(from) && found.is_none() => {
                    let winner = ours.iter().find(|other| other.id() == key);
                    winner.map(|winner| format!("an earlier transition won: {}", way_title(document, winner)))
                }
                Note::Refused { way: key, obstacle, evidence }
                    if *key == way.id() && current.is_some_and(is_source) =>
                {
                    Some(self.obstacle(way, current.unwrap_or_default(), *obstacle, evidence))
                }
                _ => None,
            };
            found = found.or(reason);
        }
        (Outcome::NotFired, found.unwrap_or_else(|| self.not_running(machine)))
    }

    /// Why a running machine did not come to the transition. `missed` is its source, if that was not current.
    fn unchecked(&self, machine: &Key, checks: Checks, missed: Option<&Key>, current: Id) -> Option<String> {
        let around = self.document.ancestors(machine).filter(|key| self.document.get::<State>(key).is_some());
        let mut left = around.filter(|state| !self.was_current(state));
        match (checks, missed) {
            (_, Some(source)) => Some(format!(
                "its source, {}, was not current; {} was",
                self.document.title(source),
                self.state_name(current)
            )),
            (Checks::Outgoing, _) => {
                let state =
                    left.next().map_or("a state around it".into(), |state| self.document.title(state));
                Some(format!(
                    "its machine is outgoing: {state} is being left, so nothing inside it starts a transition"
                ))
            }
            (Checks::Starting, _) => {
                Some("its machine has only just started, and is checked from the next frame on".into())
            }
            (Checks::Yes, _) => None,
        }
    }

    fn was_current(&self, state: &Key) -> bool {
        self.notes.iter().any(|note| matches!(note, Note::Ran { state: key, .. } if *key == state.id()))
    }

    fn not_running(&self, machine: &Key) -> String {
        let around = self.document.ancestors(machine).filter(|key| self.document.get::<State>(key).is_some());
        match around.filter(|state| !self.was_current(state)).last() {
            _ if !self.build.uses(machine) => "its machine is not wired to the result".into(),
            Some(state) => {
                format!("its machine is not running, since {} is not current", self.document.title(state))
            }
            None => "its machine is not running: the node above it plays another input".into(),
        }
    }

    fn obstacle(&self, way: &Key, current: Id, obstacle: Obstacle, evidence: &Evidence) -> String {
        let (document, wording) = (self.document, self.wording(evidence));
        let to = target_of(document, way);
        let (source, target) =
            (self.state_name(current), to.map(|to| document.title(to)).unwrap_or_default());
        let reason = match obstacle {
            Obstacle::Condition => return wording.condition(),
            Obstacle::AlreadyThere => format!("{target} is already current, and Restart is off"),
            Obstacle::Conduit => {
                let states = document
                    .item(to.unwrap_or(way))
                    .into_iter()
                    .flat_map(|item| document.all::<State>(&item.scope));
                let from = states.map(|state| state.0).find(|state| state.id() == current);
                let conduit = from.zip(to).and_then(|(from, to)| document.conduit(from, to));
                match conduit
                    .is_some_and(|key| document.all::<Transition>(&key.scope(Part::Logic)).next().is_some())
                {
                    true => format!("the conduit from {source} to {target} takes its place"),
                    false => format!("an empty conduit from {source} to {target} blocks it"),
                }
            }
            Obstacle::TargetLeaving => {
                format!("the target, {target}, is still blending out, and the transition is not forced")
            }
            Obstacle::NoPose => format!("the target, {target}, {}", self.no_pose(to)),
            Obstacle::Window(fraction) => {
                let window = document.get::<Transition>(way).and_then(|way| way.window.as_ref());
                let [from, to] =
                    window.map_or([0.0; 2], |window| [window.from, window.to]).map(|end| number(end.into()));
                format!(
                    "{source} has played {} of its length, and the window is from {from} to {to}",
                    number(fraction)
                )
            }
        };
        match wording.result() {
            Value::Bool(true) => reason,
            _ => format!("{reason}. Also, {}", wording.condition()),
        }
    }

    fn no_pose(&self, item: Option<&Key>) -> String {
        let is_slot = |key: &Key| {
            matches!(
                self.document.item(key).map(|item| &item.kind),
                Some(Kind::GraphSlot(_) | Kind::PoseSlot(_))
            )
        };
        match item.is_some_and(|item| self.document.subtree(item).iter().any(is_slot)) {
            true => "has no pose: the game has not filled its slot".into(),
            false => format!("has no pose in this dataset ({})", self.graph.dataset()),
        }
    }

    /// The options of a node, each with its title and the item that it plays. A machine's last is its entry state.
    fn options(&self, op: &PoseOp) -> Vec<(String, Option<&Key>)> {
        let program = self.graph.program();
        match op {
            PoseOp::Machine(machine) => {
                let states = machine.entry_overrides.iter().map(|way| way.1).chain([machine.entry]);
                states
                    .map(|state| {
                        (
                            format!("Starting in {}", program.states[state.0 as usize].name),
                            self.build.state_key(state),
                        )
                    })
                    .collect()
            }
            PoseOp::Selector(SelectorDef { options })
            | PoseOp::Switch(SwitchDef { selector: SelectorDef { options }, .. })
            | PoseOp::Random(RandomDef { options, .. }) => {
                let keys =
                    options.iter().map(|option| self.build.pose_node(program.poses[option.1.0 as usize].key));
                keys.map(|key| (key.map_or("An option".into(), |key| self.document.title(key)), key))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn choice(&self, node: Id) -> Vec<(String, Outcome, String)> {
        let Some(pose) = self.graph.program().poses.iter().find(|pose| pose.key == node) else {
            return Vec::new();
        };
        let (op, options) = (&pose.op, self.options(&pose.op));
        // A node that starts twice in a frame goes on with its second choice.
        let is_choice = |note: &Note| matches!(note, Note::Chose { node: key, .. } if *key == node);
        let Some(end) = self.notes.iter().rposition(is_choice) else { return Vec::new() };
        let weighed =
            &self.notes[self.notes[..end].iter().rposition(is_choice).map_or(0, |earlier| earlier + 1)..end];
        let chosen = match (&self.notes[end], op) {
            (Note::Chose { option: None, .. }, PoseOp::Machine(_)) => Some(options.len() - 1),
            (Note::Chose { option, .. }, _) => *option,
            _ => None,
        };
        let verdict = |(index, (title, item)): (usize, (String, Option<&Key>))| {
            let evidence = weighed.iter().find_map(|note| match note {
                Note::Weighed { node: key, option, evidence } if (*key, *option) == (node, index) => {
                    Some(evidence)
                }
                _ => None,
            });
            let is_chosen = chosen == Some(index);
            let reason = match (evidence.map(|evidence| evidence.as_ref().map(|it| self.wording(it))), op) {
                (None, _) if is_chosen => "it is the entry state, and no override held".into(),
                (None, _) => "an earlier one won".into(),
                (Some(None), _) => format!("it {}", self.no_pose(item)),
                (Some(Some(weight)), PoseOp::Random(def)) => {
                    let luck = match (is_chosen, def.avoid_repeats) {
                        (true, _) => "the draw fell on it",
                        (false, true) => "the draw, which leaves out the last choice, fell on another",
                        (false, false) => "the draw fell on another",
                    };
                    format!("its weight is {}, and {luck}", value_text(self.graph, weight.result()))
                }
                (Some(Some(condition)), _) if is_chosen && condition.result() != Value::Bool(true) => {
                    "it is the fallback, and no condition held".into()
                }
                (Some(Some(condition)), _) => condition.condition(),
            };
            (title, if is_chosen { Outcome::Chosen } else { Outcome::NotChosen }, reason)
        };
        options.into_iter().enumerate().map(verdict).collect()
    }
}
