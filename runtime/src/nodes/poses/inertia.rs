//! Inertial blends, for the nodes that switch between poses at once.
//!
//! Only the new pose plays. A task keeps the last two poses that it gave, and blends from where they were heading.

use glam::Vec3;
use limber_format::program::{EarlyJoints, Easing, RootMotionFrom, TIME_TOLERANCE};
use limber_format::recording::Detail;
use limber_pose::{Momentum, Pose, Transform, momentum};

use crate::clip::RootMotion;
use crate::graph::{Lowering, Moved, Run, Share, Shown, View};
use crate::state::{Block, Flag, Maybe, Slot, Slots, from_tag, state, to_tag};
use crate::tasks::{Goals, PoseTask, TaskContext, TaskHandle};

/// A pose that was last computed longer ago, in seconds, is no longer on anyone's screen.
const STALE: f64 = 0.25;
const LANES: usize = 8;
const MOMENTUM: usize = size_of::<Momentum>() / size_of::<f32>();

#[derive(Debug)]
pub(crate) struct Inertia {
    state: Slot<InertiaState>,
    task: TaskHandle<Moment>,
    memory: Memory,
}

state! {
    /// Where the node and its blend stand.
    pub(crate) struct Moment {
        /// The seconds since the node started, and before the last update.
        time: f64,
        time_before: f64,
        /// How often it has started, and how often switched.
        starts: u32,
        switches: u32,
        /// That of the blend while it lasts, and then 0.
        length: f32,
        elapsed: f32,
        early_mask: Maybe<u32>,
        early_share: f32,
    }
}

state! {
    struct InertiaState {
        moment: Moment,
        /// The root's travel and turn in a second: in the last update, and at the switch.
        velocity: [f32; 4],
        kept_velocity: [f32; 4],
        /// The tag of a [`RootMotionFrom`].
        root_motion: u8,
    }
}

impl Moment {
    fn progress(self) -> Option<f32> {
        (self.length > 0.0).then(|| (self.elapsed / self.length).clamp(0.0, 1.0))
    }
}

impl Inertia {
    /// Call it once the node's bounds are set.
    pub fn lower(lowering: &mut Lowering<'_>) -> Self {
        let joints = lowering.assets.skeleton.len();
        let rows = Pose::float_count(joints) / LANES;
        let padded = |mask: &Vec<f32>| {
            mask.chunks(LANES).map(|it| std::array::from_fn(|lane| *it.get(lane).unwrap_or(&0.0))).collect()
        };
        let state = lowering.state(InertiaState::default());
        let memory = Memory {
            history: lowering.state(History::default()),
            poses: [0; 2].map(|_| lowering.states(rows, Row::default())),
            momenta: lowering.states(joints.div_ceil(LANES) * MOMENTUM, Row::default()),
        };
        let task = DeadBlend { memory, masks: lowering.assets.masks.iter().map(padded).collect() };
        Self { state, task: lowering.task(task, 1), memory }
    }

    /// After a reload: goes on where another was.
    pub fn take_over(&self, run: &mut Run<'_>, before: &Self, old: View<'_>) {
        let (block, theirs) = (&mut run.character.block, &old.character.block);
        if run.graph.shares_skeleton(old.graph) {
            block[self.state] = theirs[before.state];
            block[self.memory.history] = theirs[before.memory.history];
            for (ours, old) in self.memory.rows().into_iter().zip(before.memory.rows()) {
                block[ours].copy_from_slice(&theirs[old]);
            }
        }
    }

    /// Forgets the poses of an earlier run.
    pub fn start(&self, block: &mut Block) {
        let starts = block[self.state].moment.starts.wrapping_add(1);
        block[self.state] =
            InertiaState { moment: Moment { starts, ..Moment::default() }, ..InertiaState::default() };
    }

    /// The pose has just been switched.
    pub fn begin(
        &self,
        block: &mut Block,
        length: f32,
        early: Option<EarlyJoints>,
        root_motion: RootMotionFrom,
    ) {
        let state = &mut block[self.state];
        state.moment = Moment {
            switches: state.moment.switches.wrapping_add(1),
            length: if f64::from(length) > TIME_TOLERANCE { length } else { 0.0 },
            elapsed: 0.0,
            early_mask: early.map(|early| early.mask).into(),
            early_share: early.map_or(1.0, |early| early.share),
            ..state.moment
        };
        state.kept_velocity = state.velocity;
        state.root_motion = to_tag(root_motion);
    }

    /// The progress and the length of the blend, while it lasts.
    pub fn blend(&self, block: &Block) -> Option<(f32, f32)> {
        let moment = block[self.state].moment;
        Some((moment.progress()?, moment.length))
    }

    /// The source's root motion is taken to go on at the velocity that it had.
    pub fn advance(&self, block: &mut Block, dt: f64, moved: Moved) -> Moved {
        let (state, seconds) = (&mut block[self.state], dt as f32);
        if dt <= 0.0 {
            return moved;
        }
        state.moment.time_before = state.moment.time;
        state.moment.time += dt;
        if state.moment.length > 0.0 {
            state.moment.elapsed += seconds;
        }
        if f64::from(state.moment.elapsed) >= f64::from(state.moment.length) - TIME_TOLERANCE {
            (state.moment.length, state.moment.elapsed) = (0.0, 0.0);
        }
        let mut moved = moved?;
        if let Some(progress) = state.moment.progress() {
            let [x, y, z, yaw] = state.kept_velocity;
            let kept = RootMotion::new(Vec3::new(x, y, z) * seconds, yaw * seconds);
            moved.of = match from_tag(state.root_motion) {
                RootMotionFrom::Blend => kept.lerp(moved.of, Easing::Smooth.apply(progress)),
                RootMotionFrom::Source => kept,
                RootMotionFrom::Target => moved.of,
            };
        }
        let velocity = moved.of.translation.extend(moved.of.yaw) / seconds;
        state.velocity = if velocity.is_finite() { velocity.into() } else { [0.0; 4] };
        Some(moved)
    }

    pub fn record(&self, run: &mut Run<'_>, shown: Shown) -> Shown {
        let (shown, moment) = (shown?, run.character.block[self.state].moment);
        let weight = moment.progress().map_or(1.0, |progress| Easing::Smooth.apply(progress));
        let of = shown.of.map(|input| run.frame.tasks.modify(run.path, &self.task, input, weight, &[moment]));
        Some(Share { of, ..shown })
    }
}

state! {
    /// One number of eight joints.
    struct Row {
        lanes: [f32; LANES],
    }
}

state! {
    /// What the task remembers of the poses that it has given.
    struct History {
        starts: u32,
        switches: u32,
        /// When each of the two was given, if it was.
        times: [Maybe<f64>; 2],
        newer_is_second: Flag,
        /// The time of the pose that the momenta are from, while there are any.
        left_at: Maybe<f64>,
    }
}

#[derive(Clone, Copy, Debug)]
struct Memory {
    history: Slot<History>,
    poses: [Slots<Row>; 2],
    momenta: Slots<Row>,
}

#[derive(Debug)]
struct DeadBlend {
    memory: Memory,
    /// The graph's named masks.
    masks: Vec<Vec<[f32; LANES]>>,
}

impl Memory {
    fn rows(&self) -> [Slots<Row>; 3] {
        [self.poses[0], self.poses[1], self.momenta]
    }

    fn joint(&self, block: &Block, pose: usize, joint: usize) -> Transform {
        let rows = &block[self.poses[pose]];
        Transform::from_channels(Pose::float_places(joint).map(|at| rows[at / LANES].lanes[at % LANES]))
    }

    /// Works out where the poses before the switch were heading. Returns the time of the last, if it is fresh.
    fn take_momenta(
        &self,
        block: &mut Block,
        history: History,
        moment: Moment,
        target: &Pose,
    ) -> Option<f64> {
        let (newer, times) = (usize::from(history.newer_is_second.get()), history.times);
        let latest = times[newer].get().filter(|time| moment.time_before - time < STALE)?;
        let earlier = times[1 - newer].get().filter(|time| latest - time < STALE);
        let (older, seconds) = earlier.map_or((newer, 1.0), |time| (1 - newer, (latest - time) as f32));
        for (joint, target) in target.iter().enumerate() {
            let poses = [older, newer].map(|pose| self.joint(block, pose, joint));
            let rows = &mut block[self.momenta][joint / LANES * MOMENTUM..];
            for (row, number) in rows.iter_mut().zip(momentum(poses, seconds, target, moment.length)) {
                row.lanes[joint % LANES] = number;
            }
        }
        Some(latest)
    }
}

impl PoseTask for DeadBlend {
    type Goal = Moment;
    const REMEMBERS: bool = true;

    fn runs_at(_: Detail) -> bool {
        true
    }

    fn run(&self, context: &mut TaskContext<'_>, mut goals: Goals<'_, Moment>, weight: f32) {
        let (Some(moment), TaskContext { rig, block, backend, .. }) = (goals.next(), context) else { return };
        let mut history = block[self.memory.history];
        if history.starts != moment.starts {
            history = History { starts: moment.starts, left_at: history.left_at, ..History::default() };
        }
        match moment.progress() {
            Some(_) if history.switches != moment.switches => {
                history.left_at = self.memory.take_momenta(block, history, moment, rig.pose()).into();
            }
            // What is blank takes no room in a snapshot.
            None if history.left_at.get().is_some() => {
                block[self.memory.momenta].fill(Row::default());
                history.left_at = None.into();
            }
            _ => {}
        }
        history.switches = moment.switches;

        if let Some((progress, left_at)) = moment.progress().zip(history.left_at.get()) {
            let early = Easing::Smooth.apply((progress / moment.early_share).min(1.0));
            let mask = moment.early_mask.get().and_then(|mask| self.masks.get(mask as usize));
            let shares = mask.into_iter().flatten().copied().chain(std::iter::repeat([0.0; LANES]));
            let weights = shares.map(|shares| shares.map(|share| weight + (early - weight) * share));
            let momenta = block[self.memory.momenta].iter_mut().map(bytemuck::cast_mut);
            rig.pose_mut().blend_from_momenta(*backend, momenta, (moment.time - left_at) as f32, weights);
        }

        // A second pose of one moment replaces the first.
        let (mut newer, mut times) = (usize::from(history.newer_is_second.get()), history.times);
        if times[newer].get() != Some(moment.time) {
            newer = 1 - newer;
        }
        times[newer] = Some(moment.time).into();
        block[self.memory.history] = History { times, newer_is_second: (newer == 1).into(), ..history };
        let rows = &mut block[self.memory.poses[newer]];
        rig.pose().each_row(|index, lanes| rows[index].lanes = lanes);
    }
}
