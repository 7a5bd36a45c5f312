//! Keeps a transition's plan up to date. In a large graph it follows an edit a moment after the preview.

use std::sync::{Arc, Weak};
use std::time::Duration;

use eframe::egui::Ui;
use limber_document::{Build, Key};

use crate::context::Context;
use crate::job::{self, Job, Poll};
use crate::preview::{Plan, Trial};

/// What a trial is made for.
#[derive(Clone)]
struct Subject {
    build: Weak<Build>,
    dataset: Key,
    key: Key,
    from: Key,
    at: f32,
}

impl Subject {
    fn is_same_transition(&self, other: &Self) -> bool {
        (&self.key, &self.from) == (&other.key, &other.from)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.is_same_transition(other)
            && self.build.ptr_eq(&other.build)
            && (&self.dataset, self.at) == (&other.dataset, other.at)
    }

    fn trial(&self) -> Option<Trial> {
        Trial::new(&*self.build.upgrade()?, &self.dataset, self.key.clone(), self.from.clone(), self.at)
    }
}

#[derive(Default)]
pub(super) struct Planner {
    trial: Option<(Subject, Option<Trial>)>,
    next: Option<(Subject, Job<Trial>)>,
    /// With the preview's revision that it was measured at.
    plan: Option<(u64, Option<Plan>)>,
}

impl Planner {
    pub fn plan(&mut self, ui: &Ui, cx: &Context<'_>, [key, from, to]: [&Key; 3], at: f32) -> Option<&Plan> {
        let (build, dataset) = (Arc::downgrade(&cx.checked.build), cx.preview.dataset.clone());
        let wanted = Subject { build, dataset, key: key.clone(), from: from.clone(), at };
        if self.trial.as_ref().is_none_or(|(subject, _)| !subject.is_same(&wanted)) {
            if job::is_large(cx.document) {
                self.follow(wanted.clone());
                ui.request_repaint();
            } else {
                (self.trial, self.plan) = (Some((wanted.clone(), wanted.trial())), None);
            }
        }
        let (subject, trial) =
            self.trial.as_ref().filter(|(subject, _)| subject.is_same_transition(&wanted))?;
        if self.plan.as_ref().is_none_or(|(revision, _)| *revision != cx.preview.revision) {
            let plan = trial
                .as_ref()
                .and_then(|trial| cx.preview.plan(cx.project, trial, [key, from, to], subject.at));
            self.plan = Some((cx.preview.revision, plan));
        }
        self.plan.as_ref()?.1.as_ref()
    }

    /// Starts on the next trial in the background, or takes the one that has been made.
    fn follow(&mut self, wanted: Subject) {
        let (subject, job) =
            self.next.take().unwrap_or_else(|| (wanted.clone(), Job::spawn(move |_| wanted.trial())));
        let trial = match job.poll(Duration::ZERO) {
            Poll::Working => return self.next = Some((subject, job)),
            Poll::Done(trial) => Some(trial),
            Poll::Failed => None,
        };
        job::discard(self.trial.replace((subject, trial)));
        self.plan = None;
    }
}
