//! Pins each foot in the world while its contact curve says that it is on the ground.
//!
//! Only a pose tells where a foot is. So the task is given the pins of an earlier update as its goals, and leaves its
//! own for the next update to take over. Running it twice gives the same pose, and not running it keeps the old pins.

use glam::Vec3;
use limber_format::program::{ContactCurves, FootLockDef, MAX_LEGS, PoseIx};
use limber_pose::ik::{self, Contact, FootOffset, FootPin, Grip};

use super::gate::Gate;
use super::stride_warp::lower_legs;
use crate::graph::{Lowering, Moved, Node, Run, Shown, Step, View};
use crate::state::{Flag, Maybe, Slots, state};
use crate::tasks::{Goals, PoseTask, TaskContext, TaskHandle};

/// A foot is on the ground above this value of its curve. In a blend, it must be so in nearly all that plays.
const CONTACT: f32 = 0.75;
const ON_HEEL: f32 = 0.5;
/// After so many seconds without a pose, nobody remembers where the feet were.
const LONGEST_GAP: f32 = 0.25;

#[derive(Debug)]
pub(crate) struct FootLock {
    gate: Gate,
    pub contacts: Vec<ContactCurves>,
    release: f32,
    feet: Slots<FootState>,
    task: TaskHandle<FootGoal>,
}

state! {
    struct FootState {
        /// As the last pose before this update left it.
        pin: PackedPin,
        /// The seconds since that pose.
        age: f32,
        /// As this update's pose has left it.
        posed: Maybe<PackedPin>,
    }
}

state! {
    pub(crate) struct FootGoal {
        pin: PackedPin,
        age: f32,
        contact: Flag,
        on_heel: Flag,
    }
}

state! {
    struct PackedPin {
        /// An index into `GRIPS`.
        grip: u8,
        heel: Vec3,
        ball: Vec3,
        across: Vec3,
        shift: Vec3,
        twist: f32,
        shift_rate: Vec3,
        twist_rate: f32,
        left: f32,
        drop: f32,
    }
}

const GRIPS: [Grip; 4] = [Grip::Free, Grip::Heel, Grip::Ball, Grip::Dragged];

impl PackedPin {
    fn new(FootPin { grip, heel, ball, across, offset, rate, left, drop }: FootPin) -> Self {
        let grip = GRIPS.iter().position(|&known| known == grip).unwrap_or(0) as u8;
        let FootOffset { shift, twist } = offset;
        Self {
            grip,
            heel,
            ball,
            across,
            shift,
            twist,
            shift_rate: rate.shift,
            twist_rate: rate.twist,
            left,
            drop,
        }
    }

    fn get(self) -> FootPin {
        let Self { grip, heel, ball, across, shift, twist, shift_rate, twist_rate, left, drop } = self;
        let grip = GRIPS.get(usize::from(grip)).copied().unwrap_or_default();
        let rate = FootOffset { shift: shift_rate, twist: twist_rate };
        FootPin { grip, heel, ball, across, offset: FootOffset { shift, twist }, rate, left, drop }
    }
}

#[derive(Debug)]
struct LockTask {
    solver: ik::FootLock,
    feet: Slots<FootState>,
}

impl FootLock {
    pub fn lower(def: &FootLockDef, lowering: &mut Lowering<'_>) -> Self {
        let FootLockDef { ref gate, ref legs, ref contacts, max_drag, max_twist, release } = *def;
        let gate = Gate::lower(gate, lowering);
        let feet = lowering.states(contacts.len(), FootState::default());
        let solver = ik::FootLock { legs: lower_legs(legs), max_drag, max_twist, release };
        let task = lowering.task(LockTask { solver, feet }, contacts.len());
        Self { gate, contacts: contacts.clone(), release, feet, task }
    }

    /// Whether the last update's task has run.
    pub fn is_posed(&self, view: View<'_>) -> bool {
        view.character.block[self.feet.at(0)].posed.get().is_some()
    }

    /// Each foot as the latest pose has left it.
    pub fn pins(&self, view: View<'_>) -> impl Iterator<Item = FootPin> {
        view.character.block[self.feet].iter().map(|foot| foot.posed.get().unwrap_or(foot.pin).get())
    }
}

impl Node for FootLock {
    fn input(&self) -> Option<PoseIx> {
        Some(self.gate.input)
    }

    fn start(&self, run: &mut Run<'_>) {
        run.character.block[self.feet].fill(FootState::default());
        self.gate.start(run);
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let character = &mut *run.character;
        for (foot, curves) in character.block[self.feet].iter_mut().zip(&self.contacts) {
            if let Some(pin) = foot.posed.get() {
                *foot = FootState { pin, ..FootState::default() };
            } else if foot.age > LONGEST_GAP {
                *foot = FootState::default();
            } else if character.curves.value(curves.contact) <= CONTACT {
                // The curves are still those of the update that had no pose.
                let mut pin = foot.pin.get();
                pin.lift(self.release);
                foot.pin = PackedPin::new(pin);
            }
            foot.age += step.dt as f32;
        }
        self.gate.advance(run, step)
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        self.gate.record(run, |run, input, weight| {
            let mut goals = [FootGoal::default(); MAX_LEGS];
            let feet = run.character.block[self.feet].iter().zip(&self.contacts);
            for (goal, (&FootState { pin, age, .. }, curves)) in goals.iter_mut().zip(feet) {
                let [contact, heel] = [curves.contact, curves.heel].map(|id| run.character.curves.value(id));
                *goal = FootGoal {
                    pin,
                    age,
                    contact: (contact > CONTACT).into(),
                    on_heel: (heel > ON_HEEL).into(),
                };
            }
            Some(run.frame.tasks.modify(run.path, &self.task, input, weight, &goals[..self.contacts.len()]))
        })
    }
}

impl PoseTask for LockTask {
    type Goal = FootGoal;
    const REMEMBERS: bool = true;

    fn run(&self, context: &mut TaskContext<'_>, goals: Goals<'_, FootGoal>, weight: f32) {
        let (mut pins, mut contacts, mut dt) =
            ([FootPin::default(); MAX_LEGS], [Contact::Lifted; MAX_LEGS], 0.0);
        for ((goal, pin), contact) in goals.zip(&mut pins).zip(&mut contacts) {
            *pin = goal.pin.get();
            if goal.contact.get() {
                *contact = if goal.on_heel.get() { Contact::Heel } else { Contact::Ball };
            }
            dt = goal.age;
        }
        self.solver.solve(&mut context.rig, &mut pins, &contacts, dt, weight);
        for (foot, pin) in context.block[self.feet].iter_mut().zip(pins) {
            foot.posed = Some(PackedPin::new(pin)).into();
        }
    }
}
