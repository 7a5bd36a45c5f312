//! Notes that an update takes of its own decisions, from which the debugger says why.
//!
//! Without the `record` feature, none of this is compiled into an update.

#![allow(missing_docs, reason = "only `parts` shows these types")]

use limber_format::program::ValueIx;
use limber_format::{Id, Value};
use limber_pose::matching::PerFeature;

use super::Run;
use crate::tasks::GuestPath;

/// The decisions of one update, in order.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The keys of the transitions, machines and selectors whose reasons are wanted.
    pub subjects: Vec<Id>,
    pub notes: Vec<Note>,
}

/// A condition, with what it and every node under it were at the moment of a decision.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub condition: ValueIx,
    pub values: Vec<(ValueIx, Value)>,
}

/// Items are named by their keys.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// A machine has advanced with `state` current.
    Ran {
        machine: Id,
        state: Id,
        checks: Checks,
    },
    Entered {
        state: Id,
    },
    /// A transition has started. Only a subject has evidence.
    Took {
        way: Id,
        from: Id,
        evidence: Option<Evidence>,
    },
    /// A subject was checked, and could not start.
    Refused {
        way: Id,
        obstacle: Obstacle,
        evidence: Evidence,
    },
    /// A machine or a selector has started and chosen: the index of an entry override or an option.
    Chose {
        node: Id,
        option: Option<usize>,
    },
    /// A one-shot that is a subject has read its pin, while `playing` was its latest shot.
    Asked {
        node: Id,
        asked: Id,
        answer: Answer,
        playing: Option<Id>,
    },
    /// A subject has looked at an entry override or an option. One with no pose has no evidence.
    Weighed {
        node: Id,
        option: usize,
        evidence: Option<Evidence>,
    },
    /// A behaviour matrix has gone to the state or the hook with the index `to`, or stays in it.
    Behaved {
        node: Id,
        to: usize,
        cause: Cause,
    },
    /// A motion matching node has searched. Only a subject has candidates.
    Searched {
        node: Id,
        occasion: Occasion,
        switched: bool,
        candidates: Option<Box<Candidates>>,
    },
    /// A note of the graph that is plugged in along the graph slots with these indices.
    OfGuest {
        slots: Vec<usize>,
        note: Box<Note>,
    },
}

/// What has made a motion matching node search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Start,
    /// A transition or a blend has asked for a place in the step.
    Sync,
    Interval,
    /// The wanted velocity or facing has changed.
    Wish,
    /// The frame that plays lacks the wanted tags.
    Tags,
    /// The take ends, or the part of it that may be played.
    End,
}

/// What a search chose among.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidates {
    /// The frame that was playing, and could go on.
    pub current: Option<Candidate>,
    /// What another had to cost less than.
    pub limit: f32,
    /// The cheapest first. No two are close together in one take.
    pub best: Vec<Candidate>,
}

/// A frame of a take.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub clip: String,
    pub time: f32,
    pub costs: PerFeature,
}

/// What has chosen a behaviour matrix's state.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Start,
    Hook,
    /// A hook is over, and the rest state follows.
    Rest,
    Next,
    Previous,
    /// A draw from the row of `from`. Each column has its weight times its factor, or `None` if it is disabled.
    Draw {
        from: usize,
        weights: Vec<Option<f64>>,
    },
}

/// What a one-shot makes of the name that it is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The shot with this index.
    Started(usize),
    NotAsked,
    /// It is an ID that has stayed set since its shot started.
    Unchanged,
    Unknown,
    NoClip,
    /// A state around the node is being left.
    Outgoing,
    /// A shot plays that cannot be interrupted.
    Busy,
}

/// Whether a machine checks its transitions in an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    Yes,
    /// A state around it is being left.
    Outgoing,
    /// A transition has only just started the state around it.
    Starting,
}

/// What keeps a transition from starting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// A global transition's target is the current state.
    AlreadyThere,
    /// The current state has a conduit to a global transition's target.
    Conduit,
    TargetLeaving,
    NoPose,
    /// The source, at this fraction, has not touched the window.
    Window(f64),
    Condition,
}

impl Run<'_> {
    #[inline(always)]
    pub(crate) fn traces(&self) -> bool {
        cfg!(feature = "record") && self.frame.trace.is_some()
    }

    /// Whether notes are taken on any item in particular.
    #[inline(always)]
    pub(crate) fn has_subjects(&self) -> bool {
        self.traces() && self.frame.trace.as_ref().is_some_and(|trace| !trace.subjects.is_empty())
    }

    #[inline(always)]
    pub(crate) fn note(&mut self, note: impl FnOnce(&mut Self) -> Note) {
        if self.traces() {
            self.write_note(note);
        }
    }

    /// As `note`, but only if `key` is a subject.
    #[inline(always)]
    pub(crate) fn note_on(&mut self, key: Id, note: impl FnOnce(&mut Self) -> Note) {
        if self.traces() && self.is_subject(key) {
            self.write_note(note);
        }
    }

    #[cold]
    fn write_note(&mut self, note: impl FnOnce(&mut Self) -> Note) {
        let mut note = note(self);
        if self.path != GuestPath::default() {
            note = Note::OfGuest { slots: self.path.slots().collect(), note: Box::new(note) };
        }
        if let Some(trace) = &mut self.frame.trace {
            trace.notes.push(note);
        }
    }

    pub(crate) fn is_subject(&self, key: Id) -> bool {
        self.frame.trace.as_ref().is_some_and(|trace| trace.subjects.contains(&key))
    }

    /// Values that the decision did not need are computed on a copy, so that looking changes nothing.
    pub(crate) fn evidence(&self, condition: ValueIx) -> Evidence {
        let (mut character, mut frame) = (self.character.clone(), self.frame.clone());
        let mut copy =
            Run { graph: self.graph, character: &mut character, frame: &mut frame, path: self.path };
        let (mut values, mut waiting) = (std::collections::BTreeMap::new(), vec![condition]);
        while let Some(node) = waiting.pop() {
            if values.insert(node, copy.value(node)).is_none() {
                self.graph.source.program.values[node.at()].op.inputs(&mut |input| waiting.push(input));
            }
        }
        Evidence { condition, values: values.into_iter().collect() }
    }

    /// Notes that a choice is about to read an option's condition or weight, or has found it without a pose.
    #[inline(always)]
    pub(crate) fn note_option(&mut self, node: Id, option: usize, read: Option<ValueIx>) {
        self.note_on(node, |run| Note::Weighed {
            node,
            option,
            evidence: read.map(|value| run.evidence(value)),
        });
    }
}
