//! What the monitor remembers of a frame.

use std::sync::Arc;

use limber_runtime::Id;
use limber_runtime::parts::{Activity, Clip, Note, TaskInfo, TaskKind};

use crate::HeadlessCharacter;

/// What the game did before a frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Inputs {
    pub have_changed: bool,
    /// The parameters that have leapt: floats, vectors and targets.
    pub leaps: Vec<usize>,
    /// The dataset or a slot has changed.
    pub have_swapped: bool,
}

/// A clip that has a part in a pose.
#[derive(Clone, Debug)]
pub(super) struct Sample {
    pub clip: Arc<Clip>,
    pub time: f32,
    pub is_additive: bool,
    /// Its place among the frame's tasks.
    pub task: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub dt: f32,
    pub inputs: Inputs,
    pub activity: Activity,
    pub tasks: Vec<TaskInfo>,
    pub samples: Vec<Sample>,
    /// The transitions that have started, each with its length in seconds.
    pub started: Vec<(Id, f32)>,
    /// The states that have started.
    pub entered: Vec<Id>,
}

impl Frame {
    pub fn of(character: &HeadlessCharacter, inputs: Inputs, dt: f32) -> Self {
        let instance = &character.instance;
        let (activity, tasks) = (instance.activity(), instance.tasks());
        let mut is_additive = vec![false; tasks.len()];
        for (place, task) in tasks.iter().enumerate().rev() {
            let adds = matches!(task.kind, TaskKind::Layer { mode, .. } if mode.is_additive());
            for (side, &input) in task.inputs.iter().enumerate() {
                is_additive[input] = is_additive[place] || (adds && side == 1);
            }
        }
        let sample = |(task, info): (usize, &TaskInfo)| {
            let TaskKind::Sample { time, .. } = info.kind else { return None };
            Some(Sample {
                clip: instance.task_clip(task)?.clone(),
                time,
                is_additive: is_additive[task],
                task,
            })
        };
        let start = |note: &Note| {
            let &Note::Took { way, .. } = note else { return None };
            Some((way, activity.transitions.get(&way).map_or(0.0, |blend| blend.length)))
        };
        let samples = tasks.iter().enumerate().filter_map(sample).collect();
        let started = character.notes().iter().filter_map(start).collect();
        let entry = |note: &Note| if let &Note::Entered { state } = note { Some(state) } else { None };
        let entered = character.notes().iter().filter_map(entry).collect();
        Self { dt, inputs, activity, tasks, samples, started, entered }
    }

    pub fn has(&self, kind: &TaskKind) -> bool {
        self.tasks.iter().any(|task| task.kind == *kind)
    }

    /// The seconds by which a sample of a later frame has moved on since this one, if its clip played here too.
    pub fn advance_of(&self, later: &Sample) -> Option<f32> {
        let same = self.samples.iter().filter(|sample| Arc::ptr_eq(&sample.clip, &later.clip));
        same.map(|sample| later.time - sample.time).min_by(|a, b| a.abs().total_cmp(&b.abs()))
    }

    /// The same, unless the clip has looped or started again.
    pub fn steady_advance_of(&self, later: &Sample) -> Option<f32> {
        const FASTEST: f32 = 6.0;
        let most = (FASTEST * self.dt).min(0.5 * later.clip.keys.duration());
        self.advance_of(later).filter(|advance| advance.abs() <= most)
    }
}
