//! Why a transition fired or did not, and why a machine or a selector chose as it did.
//!
//! No rule is applied here. A frame is played again, and the notes that the runtime takes as it decides are put
//! into words.

mod footwork;
mod guest;
mod matching;
mod matrix;
mod one_shot;
mod springs;

use limber_document::kinds::{Conduit, Transition};
use limber_document::{Build, Document, Key, Kind, Part, Scope, Spot};
use limber_runtime::Id;

use super::naming::{WayTitles, machine_around};
use super::reasons::{Outcome, Reasons};
use super::{FrameIx, Recording, Replay};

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
            | Kind::BehaviourMatrix(_)
            | Kind::GraphSlot(_)
            | Kind::SpringBones(_)
            | Kind::OneShot(_)
            | Kind::MotionMatching(_)
            | Kind::FootLock(_)
            | Kind::StrideWarp(_)
    )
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
    /// The verdicts on a transition, a conduit, an entry override, a machine's entry, a selector or another node that
    /// [`has_reasons`].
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
            Some(Kind::BehaviourMatrix(_)) => self.matrix(key.id(), None, frame),
            Some(Kind::GraphSlot(node)) => self.graph_slot(&node.name, frame).into_iter().collect(),
            Some(Kind::SpringBones(_)) => self.springs(key, frame).into_iter().collect(),
            Some(Kind::MotionMatching(_)) => self.matching(key, frame),
            Some(Kind::OneShot(_)) => {
                let nearest = self.nearest(key, frame);
                let seen = self.replay.seek(self.recording, frame, &[key.id()]);
                Vec::from_iter(
                    seen.map(|(at, notes)| one_shot::verdict(at.instance.graph(), &notes, key.id(), nearest)),
                )
            }
            Some(Kind::FootLock(_) | Kind::StrideWarp(_)) => {
                let Some((mut playhead, _)) = self.replay.seek(self.recording, frame, &[]) else {
                    return Vec::new();
                };
                if frame + 1 == self.recording.frames().end {
                    footwork::pose_latest(&mut playhead);
                }
                footwork::verdicts(&playhead.instance, key.id())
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
        let reasons = Reasons {
            document: self.document,
            build: self.build,
            graph: playhead.instance.graph(),
            notes: &notes,
        };
        let mut titles = WayTitles::new(self.document);
        let verdict = |way: &&Key| {
            let (outcome, reason) = reasons.transition(way, from);
            Verdict { title: titles.of(way), outcome, reason, nearest: self.nearest(way, frame) }
        };
        ways.iter().map(verdict).collect()
    }

    fn springs(&mut self, node: &Key, frame: FrameIx) -> Option<Verdict> {
        let (playhead, _) = self.replay.seek(self.recording, frame, &[])?;
        let (outcome, reason) = springs::of(&playhead.instance, node.id());
        Some(Verdict { title: "The chains".into(), outcome, reason: reason.into(), nearest: None })
    }

    /// The verdicts are on what plays, and on the latest search.
    fn matching(&mut self, node: &Key, frame: FrameIx) -> Vec<Verdict> {
        let seen = self.replay.seek(self.recording, frame, &[]);
        let Some(playing) = seen.and_then(|(at, _)| matching::playing(&at.instance, node.id())) else {
            let reason = "the node is not running, or its slots are empty".into();
            return vec![Verdict {
                title: "A take".into(),
                outcome: Outcome::NotChosen,
                reason,
                nearest: None,
            }];
        };
        let nearest = self.nearest(node, frame).filter(|&at| at <= frame);
        let seen = nearest.and_then(|at| self.replay.seek(self.recording, at, &[node.id()]));
        let searched = seen.map(|(_, notes)| matching::searched(&notes, node.id(), nearest));
        [playing].into_iter().chain(searched.unwrap_or_default()).collect()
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
        let reasons = Reasons {
            document: self.document,
            build: self.build,
            graph: playhead.instance.graph(),
            notes: &notes,
        };
        reasons
            .choice(node.id())
            .into_iter()
            .map(|(title, outcome, reason)| Verdict { title, outcome, reason, nearest })
            .collect()
    }
}
