//! Why a transition fired or did not, and why a machine or a selector chose as it did.
//!
//! No rule is applied here. A frame is played again, and the notes that the runtime takes as it decides are put
//! into words.

use limber_runtime::parts::{Checks, Evidence, Note, Obstacle, PoseOp};
use limber_runtime::{Graph, Id, Value};

use super::wording::{Wording, number, value_text};
use super::{FrameIx, Recording, Replay};
use crate::kinds::{Conduit, State, StateMachine, Transition};
use crate::{Build, Document, Key, Kind, Part, Scope, Spot};

/// What became of one transition, entry override or option.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// What it is about, such as `Idle to Move`.
    pub title: String,
    /// What happened.
    pub outcome: Outcome,
    /// The reason, with the values.
    pub reason: String,
    /// The latest frame up to this one in which it fired or the choice was made; failing that, the next.
    pub nearest: Option<FrameIx>,
}

/// The kinds of [`Verdict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Outcome::words` says them")]
pub enum Outcome {
    Fired,
    NotFired,
    Chosen,
    NotChosen,
}

impl Outcome {
    /// For people.
    pub fn words(self) -> &'static str {
        match self {
            Self::Fired => "fired",
            Self::NotFired => "did not fire",
            Self::Chosen => "was chosen",
            Self::NotChosen => "was not chosen",
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}: {}", self.title, self.outcome.words(), self.reason)
    }
}

/// Whether [`Inquiry::about`] has anything to say of an item.
pub fn has_reasons(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::Transition(_)
            | Kind::Conduit(_)
            | Kind::EntryOverride(_)
            | Kind::StateMachine(_)
            | Kind::Selector(_)
            | Kind::RandomSelector(_)
    )
}

/// A state's name after those of the states around it, as the runtime lists it: `Ground/Move`.
pub fn state_path(document: &Document, state: &Key) -> String {
    let mut names: Vec<&str> =
        document.ancestors(state).filter_map(|key| Some(&*document.get::<State>(key)?.name)).collect();
    names.reverse();
    names.join("/")
}

/// The states that a path can mean: those with just that path, or else those whose paths end with it.
pub fn find_state<'a>(document: &'a Document, path: &str) -> Vec<&'a Key> {
    let named = document
        .items()
        .filter(|(key, _)| document.get::<State>(key).is_some_and(|state| path.ends_with(&state.name)));
    let ending = format!("/{path}");
    let mut found: Vec<(String, &Key)> = named.map(|(key, _)| (state_path(document, key), key)).collect();
    let exact = found.iter().any(|state| state.0 == path);
    found.retain(|state| if exact { state.0 == path } else { state.0.ends_with(&ending) });
    found.sort();
    found.into_iter().map(|state| state.1).collect()
}

/// Asks a replay about its frames.
pub struct Inquiry<'a> {
    /// The graph as authored.
    pub document: &'a Document,
    /// Its build, which the replay plays.
    pub build: &'a Build,
    /// The inputs.
    pub recording: &'a Recording,
    /// Their replay.
    pub replay: &'a mut Replay,
}

impl Inquiry<'_> {
    /// The verdicts on a transition, a conduit, an entry override, a machine's entry or a selector.
    pub fn about(&mut self, key: &Key, frame: FrameIx) -> Vec<Verdict> {
        let document = self.document;
        match document.item(key).map(|item| &item.kind) {
            Some(Kind::Transition(_)) => self.transitions(&[key], None, frame),
            Some(Kind::Conduit(Conduit { from, to })) => {
                from.get().zip(to.get()).map(|(from, to)| self.between(from, to, frame)).unwrap_or_default()
            }
            Some(Kind::EntryOverride(_)) => {
                machine_around(document, key).map(|machine| self.choice(machine, frame)).unwrap_or_default()
            }
            Some(kind) if has_reasons(kind) => self.choice(key, frame),
            _ => Vec::new(),
        }
    }

    /// The same for an item, or for a machine's Entry or Global box.
    pub fn about_spot(&mut self, spot: &Spot, frame: FrameIx) -> Vec<Verdict> {
        match spot {
            Spot::Box(scope @ Scope::In(_, Part::Global)) => {
                let ways: Vec<&Key> = self.document.all::<Transition>(scope).map(|way| way.0).collect();
                self.transitions(&ways, None, frame)
            }
            Spot::Item(key) | Spot::Box(Scope::In(key, Part::Entry | Part::Logic)) => self.about(key, frame),
            Spot::Box(_) => Vec::new(),
        }
    }

    /// The verdicts on every transition that could lead from one state to another of the same machine.
    pub fn between(&mut self, from: &Key, to: &Key, frame: FrameIx) -> Vec<Verdict> {
        let document = self.document;
        let conduit = document.conduit(from, to).map(|conduit| conduit.scope(Part::Logic));
        let own = conduit.iter().flat_map(|scope| document.all::<Transition>(scope));
        let ways: Vec<&Key> = own.chain(document.globals_to(to)).map(|way| way.0).collect();
        if !ways.is_empty() {
            return self.transitions(&ways, Some(from), frame);
        }
        let reason = if conduit.is_some() { "the conduit is empty" } else { "no transition leads that way" };
        let title = format!("{} to {}", document.title(from), document.title(to));
        vec![Verdict { title, outcome: Outcome::NotFired, reason: reason.into(), nearest: None }]
    }

    fn transitions(&mut self, ways: &[&Key], from: Option<&Key>, frame: FrameIx) -> Vec<Verdict> {
        let subjects: Vec<Id> = ways.iter().map(|way| way.id()).collect();
        let Some((playhead, notes)) = self.replay.seek(self.recording, frame, &subjects) else {
            return Vec::new();
        };
        let told = Told {
            document: self.document,
            build: self.build,
            graph: playhead.instance.graph(),
            notes: &notes,
        };
        let verdict = |way: &&Key| {
            let (outcome, reason) = told.transition(way, from);
            Verdict {
                title: way_title(self.document, way),
                outcome,
                reason,
                nearest: self.nearest(way, frame),
            }
        };
        ways.iter().map(verdict).collect()
    }

    fn nearest(&self, key: &Key, frame: FrameIx) -> Option<FrameIx> {
        let frames = || self.replay.lanes().decisions(key.id());
        frames().rfind(|&at| at <= frame).or_else(|| frames().next())
    }

    /// A choice is made once, when its node starts, so the verdicts are those of the latest start.
    fn choice(&mut self, node: &Key, frame: FrameIx) -> Vec<Verdict> {
        let nearest = self.nearest(node, frame);
        let seen = nearest
            .filter(|&at| at <= frame)
            .and_then(|at| self.replay.seek(self.recording, at, &[node.id()]));
        let Some((playhead, notes)) = seen else {
            let reason = "it chooses when it starts, and has not started in the frames up to this one".into();
            return vec![Verdict { title: "An option".into(), outcome: Outcome::NotChosen, reason, nearest }];
        };
        let told = Told {
            document: self.document,
            build: self.build,
            graph: playhead.instance.graph(),
            notes: &notes,
        };
        told.choice(node.id())
            .into_iter()
            .map(|(title, outcome, reason)| Verdict { title, outcome, reason, nearest })
            .collect()
    }
}

/// The machine that a state, a transition or an entry override belongs to.
pub(super) fn machine_around<'a>(document: &'a Document, key: &'a Key) -> Option<&'a Key> {
    document.ancestors(key).find(|key| document.get::<StateMachine>(key).is_some())
}

/// The conduit that a transition is in, unless it is a global one.
fn conduit_of<'a>(document: &'a Document, way: &Key) -> Option<&'a Conduit> {
    document.get(document.item(way)?.scope.owner()?)
}

fn target_of<'a>(document: &'a Document, way: &Key) -> Option<&'a Key> {
    conduit_of(document, way).map_or(document.get::<Transition>(way)?.to.get(), |conduit| conduit.to.get())
}

/// `Idle to Move`, `Idle to Move (2)` for the second of several, or `Global to Hit`.
pub(super) fn way_title(document: &Document, way: &Key) -> String {
    let name = |state: Option<&Key>| state.map_or("?".into(), |state| document.title(state));
    let from = conduit_of(document, way).map_or("Global".into(), |conduit| name(conduit.from.get()));
    let to = target_of(document, way);
    let beside = document.item(way).into_iter().flat_map(|item| document.all::<Transition>(&item.scope));
    let alike: Vec<&Key> = beside.map(|way| way.0).filter(|other| target_of(document, other) == to).collect();
    match alike.iter().position(|other| *other == way).filter(|_| alike.len() > 1) {
        Some(place) => format!("{from} to {} ({})", name(to), place + 1),
        None => format!("{from} to {}", name(to)),
    }
}

/// Every transition of a machine.
pub(super) fn ways_of<'a>(document: &'a Document, machine: &Key) -> Vec<&'a Key> {
    let conduits =
        document.all::<Conduit>(&machine.scope(Part::States)).map(|(key, _)| key.scope(Part::Logic));
    let scopes = conduits.chain([machine.scope(Part::Global)]);
    scopes.flat_map(|scope| document.all::<Transition>(&scope).map(|way| way.0).collect::<Vec<_>>()).collect()
}

/// One frame's notes, and what is needed to read them.
struct Told<'a> {
    document: &'a Document,
    build: &'a Build,
    graph: &'a Graph,
    notes: &'a [Note],
}

impl Told<'_> {
    fn wording<'a>(&'a self, evidence: &'a Evidence) -> Wording<'a> {
        Wording { document: self.document, build: self.build, graph: self.graph, evidence }
    }

    fn state_name(&self, key: Id) -> &str {
        self.graph.program().states.iter().find(|state| state.key == key).map_or("?", |state| &state.name)
    }

    fn transition(&self, way: &Key, from: Option<&Key>) -> (Outcome, String) {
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

    /// The options of a node, each with its title and the item that it plays; and what a machine falls back on.
    fn options(&self, node: Id) -> Option<(&PoseOp, Vec<(String, Option<&Key>)>)> {
        let program = self.graph.program();
        let op = &program.poses.iter().find(|pose| pose.key == node)?.op;
        let options = match op {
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
            PoseOp::Selector(limber_runtime::parts::SelectorDef { options })
            | PoseOp::Random(limber_runtime::parts::RandomDef { options, .. }) => {
                let keys =
                    options.iter().map(|option| self.build.pose_node(program.poses[option.1.0 as usize].key));
                keys.map(|key| (key.map_or("An option".into(), |key| self.document.title(key)), key))
                    .collect()
            }
            _ => return None,
        };
        Some((op, options))
    }

    fn choice(&self, node: Id) -> Vec<(String, Outcome, String)> {
        let Some((op, options)) = self.options(node) else { return Vec::new() };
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
