//! Playing a test's script, and saying why an expectation failed.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use foldhash::HashSet;
use glam::Vec3;
use limber_document::Key;
use limber_document::kinds::{FindingKind, State};
use limber_runtime::Id;

use super::{GraphTest, Step};
use crate::monitor::Sighting;
use crate::naming::{WayTitles, machine_around, ways_of};
use crate::script::{Actor, Stage};
use crate::wording::unknown;
use crate::{Bench, FrameIx, Inquiry, Outcome, Recording, Replay, explore, find_state, number};

/// What came of a test.
#[derive(Debug, Default)]
pub struct Report {
    /// In the order of the script.
    pub failures: Vec<Failure>,
    /// The frames that it played.
    pub recording: Recording,
    /// What happened in them.
    pub replay: Replay,
}

/// A step that did not hold, or could not be done.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// Its place in the script, from 1.
    pub step: usize,
    /// What was found instead, and on further lines, why.
    pub message: String,
}

/// A test under way.
pub(super) struct Playing<'a> {
    bench: &'a Bench<'a>,
    pub actor: Actor<'a>,
    replay: Replay,
    /// The frames of the last `Play`, and the events and the faults in them.
    played: Range<FrameIx>,
    heard: BTreeSet<String>,
    seen: Vec<Sighting>,
    state_names: HashSet<String>,
}

fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

impl Bench<'_> {
    /// Runs a test whose file is in `folder`. It goes on after a failed expectation, but not after a bad input.
    pub fn run(&self, test: &GraphTest, folder: &Path) -> Report {
        let mut playing = match self.start(test, folder) {
            Ok(playing) => playing,
            Err(message) => {
                return Report { failures: vec![Failure { step: 1, message }], ..Report::default() };
            }
        };
        let mut failures = Vec::new();
        for (step, place) in test.script.iter().zip(1..) {
            if let Err(found) = playing.take(step) {
                let frame = playing.played.end.checked_sub(1).filter(|_| step.is_expectation());
                let when = frame.map(|frame| format!(" at frame {frame}")).unwrap_or_default();
                failures.push(Failure { step: place, message: format!("{}{when}: {found}", step.text()) });
                if !step.is_expectation() {
                    break;
                }
            }
        }
        let Playing { actor, mut replay, .. } = playing;
        let recording = actor.character.recording.unwrap_or_default();
        replay.play_on(&recording, || true);
        Report { failures, recording, replay }
    }

    pub(super) fn start<'a>(&'a self, test: &GraphTest, folder: &'a Path) -> Result<Playing<'a>, String> {
        let stage = Stage::new(*self, folder, &Key::default_dataset(), test.frame_rate)?;
        let state_names = stage.chart.program().states.iter().map(|state| state.name.clone()).collect();
        let mut actor = match test.script.iter().any(|step| step.forbidden().is_some()) {
            true => Actor::monitored(&stage, test.seed),
            false => Actor::new(&stage, test.seed),
        };
        actor.character.recording = Some(Recording::default());
        let (replay, played, heard, seen) = Default::default();
        Ok(Playing { bench: self, actor, replay, played, heard, seen, state_names })
    }
}

impl Playing<'_> {
    /// The error is what was found instead.
    pub fn take(&mut self, step: &Step) -> Result<(), String> {
        match step {
            &Step::Play(frames) => self.play(frames as usize),
            Step::State(path) => self.expect_state(path, true),
            Step::NotState(path) => self.expect_state(path, false),
            Step::Event(name) => self.expect_event(name, true),
            Step::NoEvent(name) => self.expect_event(name, false),
            &Step::Travelled { metres, within } => match self.actor.character.travelled() {
                found if (found - f64::from(metres)).abs() <= f64::from(within) => Ok(()),
                found => Err(format!("it has travelled {} m. {}", number(found), self.states_so_far())),
            },
            Step::Joint { name, at, within } => self.expect_joint(name, Vec3::from(*at), *within),
            Step::NotStuck(path) => self.expect_way_out(path),
            Step::Reachable(title) => self.expect_reachable(title),
            _ if let Some(kind) = step.forbidden() => self.expect_none(kind),
            input => self.actor.give(input),
        }
    }

    fn play(&mut self, frames: usize) -> Result<(), String> {
        self.heard.clear();
        self.seen.clear();
        self.played = self.played.end..self.played.end + frames;
        for _ in 0..frames {
            self.seen.extend(self.actor.play()?);
            let instance = &self.actor.character.instance;
            let names = instance
                .events()
                .iter()
                .filter(|event| !event.ended)
                .filter_map(|event| instance.name_of(event.id));
            self.heard.extend(names.map(str::to_owned));
        }
        Ok(())
    }

    pub fn heard(&self) -> &BTreeSet<String> {
        &self.heard
    }

    fn expect_event(&mut self, name: &str, wanted: bool) -> Result<(), String> {
        let frames = format!("frames {} to {}", self.played.start, self.played.end.saturating_sub(1));
        match (self.heard.contains(name), wanted) {
            // Without this, a misspelt NoEvent could never fail.
            (false, _) if self.actor.character.instance.name_of(Id::new(name)).is_none() => Err(unknown(
                "event",
                name,
                self.bench
                    .project
                    .document()
                    .names()
                    .into_iter()
                    .map(|name| name.0.as_str())
                    .chain(self.heard.iter().map(String::as_str)),
            )),
            (false, true) => {
                Err(format!("the events in {frames} were: {}. {}", list(&self.heard), self.states_so_far()))
            }
            (true, false) => Err(format!("it was reported in {frames}. {}", self.states_so_far())),
            _ => Ok(()),
        }
    }

    fn expect_joint(&mut self, name: &str, at: Vec3, within: f32) -> Result<(), String> {
        let skeleton = self.actor.character.instance.graph().skeleton();
        let joint = skeleton
            .find(name)
            .ok_or_else(|| unknown("joint", name, skeleton.names().iter().map(String::as_str)))?;
        let found = self.actor.character.joint(joint).unwrap_or(Vec3::NAN);
        if found.distance(at) <= within {
            return Ok(());
        }
        let place = found.to_array().map(|part| number(part.into())).join(", ");
        Err(format!(
            "it is at ({place}), {} m away. {}",
            number(found.distance(at).into()),
            self.states_so_far()
        ))
    }

    fn expect_none(&self, kind: FindingKind) -> Result<(), String> {
        let document = self.bench.project.document();
        let is_fault =
            |seen: &&Sighting| seen.kind == kind && document.acceptance(kind, &seen.place).is_none();
        self.seen.iter().find(is_fault).map_or(Ok(()), |seen| {
            Err(format!(
                "in frame {}, at {}: {}",
                seen.frame,
                crate::place_title(document, &seen.place),
                seen.message
            ))
        })
    }

    fn expect_way_out(&self, path: &str) -> Result<(), String> {
        let document = self.bench.project.document();
        let mut states = find_state(document, path);
        if states.is_empty() {
            return Err(unknown(
                "state",
                path,
                self.actor.stage.chart.program().states.iter().map(|it| it.name.as_str()),
            ));
        }
        states.retain(|state| document.acceptance(FindingKind::Stuck, state).is_none());
        match states.iter().any(|state| explore::is_stuck(&self.actor, state.id())) {
            true => Err("no input that was tried leads out of it.".into()),
            false => Ok(()),
        }
    }

    fn expect_reachable(&self, title: &str) -> Result<(), String> {
        let (document, stage) = (self.bench.project.document(), &self.actor.stage);
        let mut titles = WayTitles::new(document);
        let items = stage.chart.states_and_transitions().filter_map(|id| stage.chart.key(id));
        let mut items: Vec<(String, &Key)> = items.map(|key| (titles.in_full(key), key)).collect();
        items.sort();
        if !items.iter().any(|item| item.0 == title) {
            return Err(unknown("state or transition", title, items.iter().map(|item| item.0.as_str())));
        }
        items.retain(|(own, key)| own == title && document.acceptance(FindingKind::Unreached, key).is_none());
        let dataset = self.bench.project.dataset(self.actor.character.instance.graph().dataset());
        let stage = Stage::new(
            *self.bench,
            self.bench.project.folder(),
            &dataset.map_err(|it| it.message)?,
            explore::FRAME_RATE,
        )?;
        match explore::reaches(stage, &items.iter().map(|item| item.1.id()).collect::<Vec<_>>()) {
            true => Ok(()),
            false => Err("no input that was tried reaches it.".into()),
        }
    }

    /// The latest states that the character has been through, which is most often what changed.
    fn states_so_far(&mut self) -> String {
        self.inquiry();
        let spans = self.replay.lanes().machines.iter().flat_map(|lane| &lane.spans);
        let mut starts: Vec<_> = spans.map(|span| (span.frames.start, &span.name)).collect();
        starts.sort_by_key(|start| start.0);
        let latest = starts[starts.len().saturating_sub(8)..].iter();
        format!(
            "The latest states to start were: {}.",
            list(latest.map(|(frame, name)| format!("{name} at frame {frame}")))
        )
    }

    fn inquiry(&mut self) -> Option<Inquiry<'_>> {
        let recording = self.actor.character.recording.as_ref()?;
        self.replay.play_on(recording, || true);
        Some(Inquiry {
            document: self.bench.project.document(),
            build: self.bench.build,
            recording,
            replay: &mut self.replay,
        })
    }

    fn could_be_state(&self, path: &str) -> bool {
        // A guest's and a behaviour matrix's states are no items of the document.
        !self.actor.character.instance.graph().program().graph_slots.is_empty()
            || path.char_indices().any(|(start, _)| self.state_names.contains(&path[start..]))
            || !find_state(self.bench.project.document(), path).is_empty()
    }

    fn expect_state(&mut self, path: &str, wanted: bool) -> Result<(), String> {
        let (document, states) = (self.bench.project.document(), self.actor.character.instance.states());
        let is_current = states.iter().any(|state| state == path || state.ends_with(&format!("/{path}")));
        // A name that no state has is not current either, but is more likely a slip.
        if !is_current && !self.could_be_state(path) {
            let states = &self.actor.character.instance.graph().program().states;
            return Err(unknown("state", path, states.iter().map(|state| state.name.as_str())));
        }
        if is_current == wanted {
            return Ok(());
        }
        let meant = find_state(document, path);
        let reasons = meant.first().and_then(|state| self.reasons(state, wanted)).unwrap_or_default();
        Err([format!("the current states are: {}.", list(&states))]
            .into_iter()
            .chain(reasons)
            .collect::<Vec<_>>()
            .join("\n"))
    }

    /// Why a state is not current, or why it is.
    fn reasons(&mut self, state: &Key, wanted: bool) -> Option<Vec<String>> {
        let (document, frame) = (self.bench.project.document(), self.played.end.checked_sub(1)?);
        let running = self.actor.character.instance.running_states();
        let is_current = |key: &Key| running.iter().any(|state| state.key == key.id() && state.current);
        let around = document.ancestors(state).filter(|key| document.get::<State>(key).is_some());
        let missed = around.filter(|key| !is_current(key)).last().unwrap_or(state);
        let machine = machine_around(document, missed)?;
        let current = document.outline(machine).into_iter().find(|key| is_current(key))?;
        let mut inquiry = self.inquiry()?;

        // How the machine came to where it is, and then what keeps it from where it should be.
        let entered = inquiry.replay.lanes().decisions(current.id()).next_back()?;
        let fired = |way: &&Key| inquiry.replay.lanes().decisions(way.id()).any(|at| at == entered);
        let cause = ways_of(document, machine).into_iter().rfind(fired).unwrap_or(machine);
        let came = inquiry
            .about(cause, entered)
            .into_iter()
            .filter(|it| matches!(it.outcome, Outcome::Fired | Outcome::Chosen));
        let mut lines: Vec<String> = came.map(|verdict| format!("At frame {entered}, {verdict}.")).collect();
        if wanted {
            lines.extend(
                inquiry
                    .between(current, missed, frame)
                    .iter()
                    .map(|verdict| format!("At frame {frame}, {verdict}.")),
            );
        }
        Some(lines)
    }
}
