//! Keeping a retargeted character's feet on the ground, and as still as the file's.
//!
//! Legs that point as the file's do put the feet elsewhere when the proportions differ. The lower sole sets the height
//! of the hips. Each foot is then shifted so that, while it is planted, it moves just as the file's does. The shift is
//! the least that does this, over the whole clip, and so returns to nothing while the foot swings.

use glam::{DVec2, Quat, Vec2, Vec3, Vec3Swizzles};

use super::reach::{Reach, Span, fade};
use super::rules::{Correction, GROUND_PLANE};
use crate::anatomy::footsteps::median_velocity;
use crate::anatomy::posture::{Biped, Placed};
use crate::model::body::Landmark;

/// The speeds over the ground, in leg lengths a second, up to which a foot is planted and from which it swings.
const PLANTED: [f32; 2] = [0.3, 0.9];
/// The heights, in leg lengths, up to which a sole has the file's height and from which it is left alone.
const NEAR_GROUND: [f32; 2] = [0.05, 0.25];
/// A file's feet dip into the floor by up to this many leg lengths. A clip that goes deeper steps down on purpose.
const DIP: f32 = 0.1;
/// The seconds in which a shift dies away, while a foot swings and while it is planted.
const MEMORY: [f32; 2] = [0.04, 10.0];
/// The furthest that a foot is shifted and that the hips sink, in leg lengths.
const MOST_SHIFT: f32 = 0.5;
const MOST_DROP: f32 = 0.15;
/// How fast the hips sink to let a foot reach, in leg lengths a second.
const DROP_RATE: f32 = 0.25;

/// The points of a foot that can touch the ground.
pub(super) struct Sole {
    /// Each with its height when the foot stands flat.
    pub points: Vec<(Landmark, f32)>,
    /// The one that a planted foot rolls over.
    pub pivot: Landmark,
    /// The tip of toes that can bend, with its height.
    pub tip: Option<(Landmark, f32)>,
}

impl Sole {
    /// How far the foot is pitched from flat in a pose.
    pub fn pitch(&self, pose: &Placed) -> Quat {
        let [(ankle, ankle_height), (toes, toes_height), ..] = self.points[..] else { return Quat::IDENTITY };
        let foot = pose.point(toes) - pose.point(ankle);
        raised(foot, toes_height - ankle_height - foot.y).inverse()
    }

    fn height(&self, pose: &Placed) -> f32 {
        self.points.iter().map(|&(point, flat)| pose.point(point).y - flat).fold(f32::INFINITY, f32::min)
    }
}

pub(super) struct Feet {
    /// The character's, then the file's.
    pub soles: [[Sole; 2]; 2],
    pub theirs: Biped,
    /// Unless the legs are left as they point.
    pub legs: Option<[Reach; 2]>,
    /// The character's leg length, and that over the file's.
    pub leg: f32,
    pub scale: f32,
    /// Motion capture starts anywhere on its stage. A clip that starts further out is moved to the origin.
    pub furthest_start: f32,
}

/// One foot in one frame, before any correction. Each pair is the character's, then the file's at that size.
pub(super) struct Step {
    heights: [f32; 2],
    pivots: [Vec3; 2],
    span: Option<Span>,
    /// From the toes to their tip, and the tip's height.
    toes: Option<(Vec3, f32)>,
}

impl Feet {
    /// The point of the file's space that becomes the origin, for a clip that starts in this pose.
    pub fn origin(&self, first: &Placed) -> Vec3 {
        let start = self.theirs.crotch(first) * GROUND_PLANE;
        if start.length() > self.furthest_start { start } else { Vec3::ZERO }
    }

    pub fn height_of_character(&self, pose: &Placed) -> f32 {
        self.soles[0][0].height(pose).min(self.soles[0][1].height(pose))
    }

    pub fn height_of_source(&self, pose: &Placed) -> f32 {
        self.soles[1][0].height(pose).min(self.soles[1][1].height(pose))
    }

    pub fn measure(&self, ours: &Placed, theirs: &Placed) -> [Step; 2] {
        [0, 1].map(|side| {
            let [our_sole, their_sole] = [0, 1].map(|owner| &self.soles[owner][side]);
            let toes = |(tip, flat): (Landmark, f32)| {
                (ours.point(tip) - ours.position(tip.joint), ours.point(tip).y - flat)
            };
            Step {
                heights: [our_sole.height(ours), their_sole.height(theirs) * self.scale],
                pivots: [ours.point(our_sole.pivot), theirs.point(their_sole.pivot) * self.scale],
                span: self.legs.as_ref().map(|legs| legs[side].span(ours)),
                toes: our_sole.tip.map(toes),
            }
        })
    }

    /// One for each frame. A clip that ends as it starts is solved as a cycle.
    pub fn corrections(&self, times: &[f32], frames: &mut [[Step; 2]], is_cycle: bool) -> Vec<Correction> {
        let lower = |steps: &[Step; 2], owner: usize| steps[0].heights[owner].min(steps[1].heights[owner]);
        let climbs =
            (lower(&frames[frames.len() - 1], 1) - lower(&frames[0], 1)).abs() > NEAR_GROUND[0] * self.leg;
        if self.legs.is_some()
            && !climbs
            && frames.iter().flatten().all(|step| step.heights[1] > -DIP * self.leg)
        {
            frames.iter_mut().flatten().for_each(|step| step.heights[1] = step.heights[1].max(0.0));
        }
        let lift = |steps| Some(lower(steps, 1) - lower(steps, 0)).filter(|it| it.is_finite()).unwrap_or(0.0);
        let mut corrections: Vec<Correction> =
            frames.iter().map(|steps| Correction { lift: lift(steps), turns: Vec::new() }).collect();
        let Some(legs) = &self.legs else { return corrections };

        let ground = self.ground_velocity(times, frames);
        let slides = [0, 1].map(|side| self.slides(times, frames, side, ground, is_cycle));
        let shift = |frame: usize, side: usize| {
            let (step, slide) =
                (&frames[frame][side], slides[side][frame].clamp_length_max(MOST_SHIFT * self.leg));
            let rise = step.heights[1] - step.heights[0] - corrections[frame].lift;
            let above = step.heights[1] - lower(&frames[frame], 1).min(0.0);
            // However high the file's foot is, ours does not go through the ground.
            let rise = (rise * fade(above / self.leg, NEAR_GROUND)).max(rise - above);
            Vec3::new(slide.x, rise, slide.y)
        };
        let shifts: Vec<[Vec3; 2]> =
            (0..frames.len()).map(|frame| [shift(frame, 0), shift(frame, 1)]).collect();
        let drops = self.drops(times, frames, &shifts, is_cycle);
        for (frame, correction) in corrections.iter_mut().enumerate() {
            for (side, step) in frames[frame].iter().enumerate() {
                let Some(span) = &step.span else { continue };
                legs[side].bend(span, shifts[frame][side] + Vec3::Y * drops[frame], correction);
                if let Some(((toes, height), (tip, _))) = step.toes.zip(self.soles[0][side].tip) {
                    let depth = step.heights[1].min(0.0) - (height + correction.lift + shifts[frame][side].y);
                    correction.turns.extend((depth > 0.0).then(|| (tip.joint, raised(toes, depth))));
                }
            }
            correction.lift -= drops[frame];
        }
        corrections
    }

    /// How the ground passes under a clip that was made in place: the usual velocity of the lower foot.
    fn ground_velocity(&self, times: &[f32], frames: &[[Step; 2]]) -> Vec3 {
        let floor = frames.iter().flatten().map(|step| step.heights[1]).fold(f32::INFINITY, f32::min);
        let velocities =
            frames.array_windows().zip(times.array_windows()).filter_map(|([now, next], [from, to])| {
                let side = usize::from(now[1].heights[1] < now[0].heights[1]);
                let is_down = now[side].heights[1] - floor < NEAR_GROUND[0] * self.leg && to > from;
                is_down.then(|| (next[side].pivots[1] - now[side].pivots[1]).xz() / (to - from))
            });
        let median = median_velocity(velocities.collect());
        Vec3::new(median.x, 0.0, median.y)
    }

    /// The shifts `c` over the ground that minimise the integral of `|c|² + memory² |c' + slip|²`.
    fn slides(
        &self,
        times: &[f32],
        frames: &[[Step; 2]],
        side: usize,
        ground: Vec3,
        is_cycle: bool,
    ) -> Vec<Vec2> {
        let link = |([now, next], [from, to]): (&[[Step; 2]; 2], &[f32; 2])| {
            let [ours, theirs] = [0, 1].map(|owner| next[side].pivots[owner] - now[side].pivots[owner]);
            let seconds = to - from;
            let planted = fade((theirs / seconds - ground).length() / self.leg, PLANTED);
            let memory = MEMORY[0] * (MEMORY[1] / MEMORY[0]).powf(planted);
            let stiffness = Some(memory * memory / seconds).filter(|it| it.is_finite() && ours.is_finite());
            stiffness.map_or(Link::default(), |it| Link {
                seconds: seconds.into(),
                stiffness: it.into(),
                slip: (ours - theirs).xz().as_dvec2(),
            })
        };
        let links: Vec<Link> = frames.array_windows().zip(times.array_windows()).map(link).collect();
        // The middle one of three cycles has forgotten the ends.
        let skipped = if is_cycle { links.len() } else { 0 };
        let shifts = least_shifts(&links.repeat(if is_cycle { 3 } else { 1 }));
        shifts[skipped..][..frames.len()].iter().map(|shift| shift.as_vec2()).collect()
    }

    /// How far the hips sink in each frame, so that both feet reach.
    fn drops(&self, times: &[f32], frames: &[[Step; 2]], shifts: &[[Vec3; 2]], is_cycle: bool) -> Vec<f32> {
        let needed = |(step, shift): (&Step, &Vec3)| {
            let span = step.span?;
            let way = span.points[2] + *shift - span.points[0];
            Some(-way.y - (span.reach().powi(2) - way.xz().length_squared()).max(0.0).sqrt())
        };
        let most = |(steps, shifts): (&[Step; 2], &[Vec3; 2])| {
            steps.iter().zip(shifts).filter_map(needed).fold(0.0, f32::max).min(MOST_DROP * self.leg)
        };
        let mut drops: Vec<f32> = frames.iter().zip(shifts).map(most).collect();
        let last = drops.len() - 1;
        for _ in 0..=usize::from(is_cycle) {
            if is_cycle {
                let seam = drops[0].max(drops[last]);
                (drops[0], drops[last]) = (seam, seam);
            }
            let steps = (0..last)
                .map(|frame| [frame, frame + 1])
                .chain((0..last).rev().map(|frame| [frame + 1, frame]));
            for [from, to] in steps {
                drops[to] =
                    drops[to].max(drops[from] - DROP_RATE * self.leg * (times[to] - times[from]).abs());
            }
        }
        drops
    }
}

/// The turn that lifts the tip of some toes by `depth`.
fn raised(toes: Vec3, depth: f32) -> Quat {
    let pitch = |height: f32| (height / toes.length()).clamp(-1.0, 1.0).asin();
    let Some(axis) = toes.cross(Vec3::Y).try_normalize() else { return Quat::IDENTITY };
    Quat::from_axis_angle(axis, pitch(toes.y + depth) - pitch(toes.y))
}

/// From one frame to the next.
#[derive(Clone, Copy, Default)]
struct Link {
    seconds: f64,
    stiffness: f64,
    slip: DVec2,
}

/// The normal equations are tridiagonal, so this is the Thomas algorithm.
fn least_shifts(links: &[Link]) -> Vec<DVec2> {
    let (mut diagonal, mut shifts) = (vec![1e-6; links.len() + 1], vec![DVec2::ZERO; links.len() + 1]);
    for (frame, link) in links.iter().enumerate() {
        diagonal[frame] += link.seconds / 2.0 + link.stiffness;
        shifts[frame] += link.stiffness * link.slip;
        let factor = link.stiffness / diagonal[frame];
        diagonal[frame + 1] += link.seconds / 2.0 + link.stiffness * (1.0 - factor);
        shifts[frame + 1] = factor * shifts[frame] - link.stiffness * link.slip;
    }
    shifts[links.len()] /= diagonal[links.len()];
    for (frame, link) in links.iter().enumerate().rev() {
        shifts[frame] = (shifts[frame] + link.stiffness * shifts[frame + 1]) / diagonal[frame];
    }
    shifts
}
