//! The nodes that record one solver's task over their input's pose.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::gate::{Gate, Level};
use super::{Node, PoseOp, push_cell};
use crate::ik::defs::{FeetDef, LookAtDef, OffsetDef, TwoBoneDef};
use crate::ik::{Goal, Ground, Rig};
use crate::instance::reload::Previous;
use crate::program::layout::{Layout, Outlook, Room};
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program};
use crate::run::{Here, Moved, Run, Share, Shown, Step, View};
use crate::tasks::Op;
use crate::{Graph, Target};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IkDef {
    pub gate: Gate,
    pub solver: Solver,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Solver {
    LookAt(LookAtDef),
    TwoBone(TwoBoneDef),
    Offset(OffsetDef),
    Feet(FeetDef),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct IkCell {
    pub level: Level,
    /// Where the smoothed grounds of its feet begin.
    grounds: u32,
}

impl Solver {
    fn feet(&self) -> usize {
        if let Self::Feet(def) = self { def.feet.len() } else { 0 }
    }

    /// Runs the task. `goals` starts with those that the node recorded.
    pub(crate) fn solve(&self, rig: &mut Rig<'_>, goals: &[Goal], weight: f32) {
        match (self, goals) {
            (Self::LookAt(def), &[Goal::Look(target), ..]) => {
                rig.locate(target).inspect(|target| def.solve(rig, target.0, weight));
            }
            (Self::TwoBone(def), &[Goal::Reach { target, offset, pole }, ..]) => {
                def.solve(rig, target, offset, pole, weight)
            }
            (Self::Offset(def), &[Goal::Offset { shift, degrees }, ..]) => {
                def.solve(rig, shift, degrees, weight)
            }
            (Self::Feet(def), _) => def.solve(rig, goals, weight),
            _ => {}
        }
    }

    /// Adds the task's goals to the frame, unless there is nothing to do.
    fn record_goals(&self, run: &mut Run<'_>, cell: IkCell) -> Option<()> {
        let set = |target: Target| (target != Target::Unset).then_some(target);
        let goal =
            match self {
                Self::LookAt(def) => Goal::Look(set(run.target(def.target))?),
                Self::TwoBone(def) => {
                    let (target, offset) = (set(run.target(def.target))?, run.vector(def.offset));
                    let pole = def.pole.map_or(Target::Unset, |pole| run.target(pole));
                    let own_end = Target::Joint(def.limb.joints[2], Vec3::ZERO, Quat::IDENTITY);
                    ((target, offset, pole) != (own_end, Vec3::ZERO, Target::Unset))
                        .then_some(Goal::Reach { target, offset, pole })?
                }
                Self::Offset(def) => {
                    let (shift, degrees) = (run.vector(def.shift), run.vector(def.degrees));
                    (shift != Vec3::ZERO || degrees != Vec3::ZERO)
                        .then_some(Goal::Offset { shift, degrees })?
                }
                Self::Feet(def) => {
                    let grounds = &run.character.cells.grounds[cell.grounds as usize..][..def.feet.len()];
                    run.frame.tasks.goals.extend(grounds.iter().copied().map(Goal::Ground));
                    return Some(());
                }
            };
        run.frame.tasks.goals.push(goal);
        Some(())
    }
}

impl IkDef {
    /// Moves each foot's ground towards the one given; all the way, without a time step.
    fn follow_ground(&self, run: &mut Run<'_>, here: Here, dt: Option<f64>) {
        let Solver::Feet(def) = &self.solver else { return };
        let kept =
            dt.filter(|_| def.smoothing > 0.0).map_or(0.0, |dt| libm::powf(0.05, dt as f32 / def.smoothing));
        let first = run.character.cells.iks[here.cell].grounds as usize;
        for (at, foot) in (first..).zip(&def.feet) {
            let (height, normal) = (run.float(foot.height), run.vector(foot.normal).normalize_or(Vec3::Y));
            let ground = &mut run.character.cells.grounds[at];
            ground.height = (ground.height * kept + height * (1.0 - kept)).clamp(f32::MIN, f32::MAX);
            ground.normal = normal.lerp(ground.normal, kept);
        }
    }
}

impl Node for IkDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.gate.is_valid(limits)
            && match &self.solver {
                Solver::LookAt(def) => {
                    limits.value(def.target)
                        && limits.joints(def.spine.iter().map(|link| link.0).chain([def.head]))
                }
                Solver::TwoBone(def) => {
                    limits.value(def.target)
                        && limits.value(def.offset)
                        && limits.value(def.pole)
                        && limits.joints(def.limb.joints)
                }
                Solver::Offset(def) => {
                    limits.value(def.shift) && limits.value(def.degrees) && limits.joints([def.joint])
                }
                Solver::Feet(def) => {
                    limits.joints([def.hips])
                        && limits.inputs(&def.feet)
                        && def.feet.iter().all(|foot| {
                            limits.value(foot.height)
                                && limits.value(foot.normal)
                                && limits.joints(foot.leg.joints)
                        })
                }
            }
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.gate.input);
    }

    fn add_cell(&self, _: &Program, layout: &mut Layout) -> usize {
        let grounds = layout.blank.grounds.len();
        layout.blank.grounds.resize(grounds + self.solver.feet(), Ground::default());
        push_cell(&mut layout.blank.iks, IkCell { level: Level::default(), grounds: grounds as u32 })
    }

    fn outlook(&self, graph: &Graph, _: Here) -> Outlook {
        graph.outlook(self.gate.input).plus(Room { goals: self.solver.feet().max(1), ..Room::tasks(1) })
    }

    fn branch(&self, _: View<'_>, _: Here, _: usize) -> Option<PoseIx> {
        Some(self.gate.input)
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        run.character.cells.iks[here.cell].level = Level::default();
        run.start(self.gate.input);
        self.follow_ground(run, here, None);
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        let (moved, level) = self.gate.advance(run, run.character.cells.iks[here.cell].level, step);
        run.character.cells.iks[here.cell].level = level;
        self.follow_ground(run, here, Some(step.dt));
        moved
    }

    fn record(&self, run: &mut Run<'_>, here: Here) -> Shown {
        let shown = run.record(self.gate.input)?;
        let cell = run.character.cells.iks[here.cell];
        let (weight, goal) =
            (run.weight(self.gate.weight) * cell.level.get(), run.frame.tasks.goals.len() as u32);
        let solved = shown.of.filter(|_| weight > 0.0).and_then(|input| {
            self.solver.record_goals(run, cell)?;
            Some(run.frame.tasks.push(run.path, Op::Solve { node: here.node, goal, weight }, [input]))
        });
        Some(Share { of: solved.or(shown.of), ..shown })
    }

    fn resume(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        let (old, cells) = (previous.view, &mut run.character.cells);
        let before = old.character.cells.iks[old.graph.here(was).1.cell];
        cells.iks[here.cell].level = before.level;
        let feet = self.solver.feet();
        if matches!(&old.graph.program.poses[was.at()].op, PoseOp::Ik(def) if def.solver.feet() == feet) {
            cells.grounds[cells.iks[here.cell].grounds as usize..][..feet]
                .copy_from_slice(&old.character.cells.grounds[before.grounds as usize..][..feet]);
        }
    }
}
