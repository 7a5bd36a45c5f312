//! The nodes that run one solver over their input's pose and remember nothing: look-at, two-bone IK, offset and floor.

use std::fmt::Debug;

use glam::{Quat, Vec3};
use limber_format::program::{self, LookAtDef, OffsetDef, PoseIx, SoleDef, TwoBoneDef, ValueIx};
use limber_format::{Target, plain};
use limber_pose::ik::{EndRotation, Limb, LookAt, Offset, Sole, TwoBone};

use super::gate::Gate;
use crate::graph::{Lowering, Moved, Node, Run, Shown, Step};
use crate::tasks::{Goals, PoseTask, TaskContext, TaskHandle};

/// The value inputs of one kind of solver.
pub(super) trait Inputs: Debug + Send + Sync + 'static {
    type Solver: PoseTask<Goal: Debug>;

    /// `None` if there is nothing to do.
    fn read(&self, run: &mut Run<'_>) -> Option<Goal<Self>>;
}

type Goal<I> = <<I as Inputs>::Solver as PoseTask>::Goal;

#[derive(Debug)]
pub(super) struct Ik<I: Inputs> {
    gate: Gate,
    inputs: I,
    task: TaskHandle<Goal<I>>,
}

impl<I: Inputs> Ik<I> {
    fn new(gate: &program::Gate, inputs: I, solver: I::Solver, lowering: &mut Lowering<'_>) -> Self {
        Self { gate: Gate::lower(gate, lowering), inputs, task: lowering.task(solver, 1) }
    }
}

impl<I: Inputs> Node for Ik<I> {
    fn input(&self) -> Option<PoseIx> {
        Some(self.gate.input)
    }

    fn start(&self, run: &mut Run<'_>) {
        self.gate.start(run);
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        self.gate.advance(run, step)
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        self.gate.record(run, |run, input, weight| {
            let goal = self.inputs.read(run)?;
            Some(run.frame.tasks.modify(run.path, &self.task, input, weight, &[goal]))
        })
    }
}

#[inline(always)]
fn read_target(run: &mut Run<'_>, target: ValueIx) -> Option<Target> {
    Some(run.target(target)).filter(|target| !matches!(target, Target::Unset))
}

#[derive(Debug)]
pub(super) struct LookAtInputs {
    target: ValueIx,
}

pub(super) fn look_at(
    gate: &program::Gate,
    def: &LookAtDef,
    lowering: &mut Lowering<'_>,
) -> Ik<LookAtInputs> {
    let LookAtDef { target, ref spine, head, forward, up, eye, sideways, upwards, downwards, near } = *def;
    let solver = LookAt { spine: spine.clone(), head, forward, up, eye, sideways, upwards, downwards, near };
    Ik::new(gate, LookAtInputs { target }, solver, lowering)
}

impl Inputs for LookAtInputs {
    type Solver = LookAt;

    #[inline(always)]
    fn read(&self, run: &mut Run<'_>) -> Option<Target> {
        read_target(run, self.target)
    }
}

impl PoseTask for LookAt {
    type Goal = Target;

    fn run(&self, context: &mut TaskContext<'_>, mut goals: Goals<'_, Target>, weight: f32) {
        if let Some(at) = goals.next().and_then(|target| context.locate(target)) {
            self.solve(&mut context.rig, at, weight);
        }
    }
}

#[derive(Debug)]
pub(super) struct TwoBoneInputs {
    target: ValueIx,
    offset: ValueIx,
    pole: Option<ValueIx>,
    /// The goal that the limb has reached already: its own end.
    idle: Reach,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reach {
    target: Target,
    /// Added to the target, in the character's space.
    offset: Vec3,
    pole: Target,
}

plain!(Reach { target, offset, pole });

pub(super) fn lower_limb(def: &program::Limb) -> Limb {
    Limb { joints: def.joints, folds: def.folds, home: def.home, max_bend: def.max_bend }
}

pub(super) fn two_bone(
    gate: &program::Gate,
    def: &TwoBoneDef,
    lowering: &mut Lowering<'_>,
) -> Ik<TwoBoneInputs> {
    let rotation = match def.rotation {
        program::EndRotation::WithLimb => EndRotation::WithLimb,
        program::EndRotation::AsAnimated => EndRotation::AsAnimated,
        program::EndRotation::AsTarget => EndRotation::AsTarget,
    };
    let own_end = Target::Joint(def.limb.joints[2], Vec3::ZERO, Quat::IDENTITY);
    let idle = Reach { target: own_end, offset: Vec3::ZERO, pole: Target::Unset };
    let inputs = TwoBoneInputs { target: def.target, offset: def.offset, pole: def.pole, idle };
    Ik::new(gate, inputs, TwoBone { limb: lower_limb(&def.limb), rotation }, lowering)
}

impl Inputs for TwoBoneInputs {
    type Solver = TwoBone;

    #[inline(always)]
    fn read(&self, run: &mut Run<'_>) -> Option<Reach> {
        let target = read_target(run, self.target)?;
        let offset = run.vector(self.offset);
        let pole = self.pole.map_or(Target::Unset, |pole| run.target(pole));
        Some(Reach { target, offset, pole }).filter(|&reach| reach != self.idle)
    }
}

impl PoseTask for TwoBone {
    type Goal = Reach;

    fn run(&self, context: &mut TaskContext<'_>, mut goals: Goals<'_, Reach>, weight: f32) {
        let Some(Reach { target, offset, pole }) = goals.next() else { return };
        let Some(at) = context.locate(target) else { return };
        let turn = (self.rotation == EndRotation::AsTarget).then(|| context.orient(target)).flatten();
        let (turn, pole) = (turn.unwrap_or_default(), context.locate(pole));
        self.solve(&mut context.rig, at + offset, turn, pole, weight);
    }
}

#[derive(Debug)]
pub(super) struct OffsetInputs {
    shift: ValueIx,
    degrees: ValueIx,
}

pub(super) fn offset(gate: &program::Gate, def: &OffsetDef, lowering: &mut Lowering<'_>) -> Ik<OffsetInputs> {
    let OffsetDef { joint, shift, degrees, own_axes, with_children } = *def;
    Ik::new(gate, OffsetInputs { shift, degrees }, Offset { joint, own_axes, with_children }, lowering)
}

impl Inputs for OffsetInputs {
    type Solver = Offset;

    fn read(&self, run: &mut Run<'_>) -> Option<[Vec3; 2]> {
        Some([run.vector(self.shift), run.vector(self.degrees)]).filter(|&goal| goal != [Vec3::ZERO; 2])
    }
}

impl PoseTask for Offset {
    /// The shift, and the turn in degrees.
    type Goal = [Vec3; 2];

    fn run(&self, context: &mut TaskContext<'_>, mut goals: Goals<'_, [Vec3; 2]>, weight: f32) {
        if let Some([shift, degrees]) = goals.next() {
            self.solve(&mut context.rig, shift, degrees, weight);
        }
    }
}

#[derive(Debug)]
pub(super) struct NoInputs;

pub(super) fn floor(gate: &program::Gate, defs: &[SoleDef], lowering: &mut Lowering<'_>) -> Ik<NoInputs> {
    let sole =
        |def: &SoleDef| Sole { leg: lower_limb(&def.leg), points: def.points.clone(), floor: def.floor };
    Ik::new(gate, NoInputs, defs.iter().map(sole).collect(), lowering)
}

impl Inputs for NoInputs {
    type Solver = Vec<Sole>;

    fn read(&self, _: &mut Run<'_>) -> Option<[u8; 0]> {
        Some([])
    }
}

impl PoseTask for Vec<Sole> {
    type Goal = [u8; 0];

    fn run(&self, context: &mut TaskContext<'_>, _: Goals<'_, [u8; 0]>, weight: f32) {
        self.iter().for_each(|sole| sole.keep_above_floor(&mut context.rig, weight));
    }
}
