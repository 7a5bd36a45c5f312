//! Walks and runs, built from the path of each foot.
//!
//! A leg's phase is 0 when its foot lands. On the ground the foot moves back exactly as fast as the
//! root moves forward, so it stands still in the world.

use glam::vec3;

use crate::clip::Clip;
use crate::curve::{smoothstep, through, wave};
use crate::rig::{Arm, Leg, Rig};
use crate::skeleton::Side;

#[derive(Clone, Copy)]
pub struct Gait {
    pub name: &'static str,
    pub speed: f32,
    /// The length of two steps, in sixtieths of a second.
    pub frames: u32,
    /// The foot that lands first, and the frame on which it does.
    pub first_step: (Side, u32),
    pub step: Step,
    pub carriage: Carriage,
    pub arms: ArmSwing,
}

#[derive(Clone, Copy)]
pub struct Step {
    /// The phases at which the foot comes flat, the heel starts to lift, and the toes leave.
    pub flat: f32,
    pub heel_off: f32,
    pub toe_off: f32,
    /// How far ahead of the root the foot lands.
    pub reach: f32,
    pub half_width: f32,
    pub toe_out: f32,
    pub landing_pitch: f32,
    pub leaving_pitch: f32,
    /// The ankle's way through the air: (share of the swing, forward, height, pitch).
    pub swing: [[f32; 4]; 3],
}

#[derive(Clone, Copy)]
pub struct Carriage {
    /// The hips' mean height, from standing.
    pub height: f32,
    pub bob: f32,
    /// The leg's phase at which the hips are lowest.
    pub lowest: f32,
    pub sway: f32,
    pub lean: f32,
    pub hunch: f32,
    pub hip_turn: f32,
    pub hip_drop: f32,
    pub shoulder_turn: f32,
    /// How far the shoulders rock over the standing foot.
    pub shoulder_rock: f32,
}

#[derive(Clone, Copy)]
pub struct ArmSwing {
    /// The upper arm's angle at the back of the swing and at the front.
    pub swing: [f32; 2],
    /// The elbow's bend at the back and at the front.
    pub bend: [f32; 2],
    pub out: f32,
    pub grip: f32,
    /// The phase of the same side's leg at which the arm is furthest forward.
    pub peak: f32,
}

pub const WALK: Gait = Gait {
    name: "walk",
    speed: 1.4,
    frames: 60,
    first_step: (Side::Left, 0),
    step: Step {
        flat: 0.1,
        heel_off: 0.28,
        toe_off: 0.6,
        reach: 0.3,
        half_width: 0.075,
        toe_out: 6.0,
        landing_pitch: -18.0,
        leaving_pitch: 63.0,
        swing: [[0.22, -0.35, 0.245, 62.0], [0.52, -0.03, 0.16, 18.0], [0.8, 0.275, 0.125, -13.0]],
    },
    carriage: Carriage {
        height: -0.031,
        bob: 0.017,
        lowest: 0.02,
        sway: 0.02,
        lean: 2.5,
        hunch: 0.5,
        hip_turn: 6.0,
        hip_drop: 3.0,
        shoulder_turn: 5.0,
        shoulder_rock: 0.6,
    },
    arms: ArmSwing { swing: [-22.0, 14.0], bend: [14.0, 36.0], out: 9.0, grip: 0.3, peak: 0.51 },
};

const WALK_HEAVY: Gait = Gait {
    name: "walk_heavy",
    speed: 1.4,
    frames: 68,
    first_step: (Side::Right, 0),
    step: Step {
        flat: 0.07,
        heel_off: 0.32,
        toe_off: 0.62,
        reach: 0.37,
        half_width: 0.15,
        toe_out: 14.0,
        landing_pitch: -14.0,
        leaving_pitch: 60.0,
        swing: [[0.22, -0.43, 0.25, 56.0], [0.52, 0.0, 0.19, 12.0], [0.8, 0.36, 0.17, -10.0]],
    },
    carriage: Carriage {
        height: -0.082,
        bob: 0.03,
        lowest: 0.08,
        sway: 0.055,
        lean: 7.0,
        hunch: 11.0,
        hip_turn: 9.0,
        hip_drop: 2.5,
        shoulder_turn: 11.0,
        shoulder_rock: 5.0,
    },
    arms: ArmSwing { swing: [-12.0, 26.0], bend: [26.0, 48.0], out: 19.0, grip: 0.9, peak: 0.55 },
};

pub const JOG: Gait = Gait {
    name: "jog",
    speed: 3.0,
    frames: 44,
    first_step: (Side::Left, 0),
    step: Step {
        flat: 0.045,
        heel_off: 0.14,
        toe_off: 0.34,
        reach: 0.24,
        half_width: 0.062,
        toe_out: 5.0,
        landing_pitch: -9.0,
        leaving_pitch: 56.0,
        swing: [[0.25, -0.47, 0.37, 84.0], [0.55, -0.09, 0.3, 42.0], [0.83, 0.26, 0.175, 0.0]],
    },
    carriage: Carriage {
        height: -0.056,
        bob: 0.032,
        lowest: 0.15,
        sway: 0.012,
        lean: 6.0,
        hunch: 2.0,
        hip_turn: 6.0,
        hip_drop: 3.5,
        shoulder_turn: 10.0,
        shoulder_rock: 1.0,
    },
    arms: ArmSwing { swing: [-42.0, 20.0], bend: [84.0, 108.0], out: 11.0, grip: 0.75, peak: 0.42 },
};

const RUN: Gait = Gait {
    name: "run",
    speed: 6.0,
    frames: 36,
    first_step: (Side::Right, 6),
    step: Step {
        flat: 0.025,
        heel_off: 0.105,
        toe_off: 0.235,
        reach: 0.29,
        half_width: 0.052,
        toe_out: 3.0,
        landing_pitch: -5.0,
        leaving_pitch: 60.0,
        swing: [[0.27, -0.56, 0.56, 118.0], [0.56, -0.03, 0.5, 62.0], [0.83, 0.41, 0.28, 0.0]],
    },
    carriage: Carriage {
        height: -0.069,
        bob: 0.031,
        lowest: 0.105,
        sway: 0.008,
        lean: 11.0,
        hunch: 4.0,
        hip_turn: 8.0,
        hip_drop: 3.5,
        shoulder_turn: 14.0,
        shoulder_rock: 1.0,
    },
    arms: ArmSwing { swing: [-55.0, 48.0], bend: [72.0, 105.0], out: 12.0, grip: 0.8, peak: 0.36 },
};

pub fn clips() -> Vec<Clip> {
    [WALK, WALK_HEAVY, JOG, RUN].map(|gait| gait.clip(0.0, move |phase| gait.pose(phase))).into()
}

impl Gait {
    pub fn duration(&self) -> f32 {
        self.frames as f32 / 60.0
    }

    fn landing_frame(&self, side: Side) -> u32 {
        let (first, frame) = self.first_step;
        if side == first { frame } else { frame + self.frames / 2 }
    }

    /// The loop, travelling `heading` degrees to the left of ahead and posed from the left leg's phase.
    pub fn clip(self, heading: f32, pose: impl Fn(f32) -> Rig + 'static) -> Clip {
        let [left, right] = Side::BOTH.map(|side| self.landing_frame(side) as f32 / 60.0);
        Clip::cycle(self.name, self.duration(), move |phase| Rig {
            heading,
            ..pose(phase - left / self.duration())
        })
        .travelling(self.speed, self.duration())
        .marker("left", left)
        .marker("right", right)
        .event("step_left", left)
        .event("step_right", right)
    }

    /// The pose at a phase of the left leg.
    pub fn pose(&self, phase: f32) -> Rig {
        let body = &self.carriage;
        let dip = |lag: f32| wave(2.0 * phase, 2.0 * (body.lowest + lag));
        let over_left = wave(phase, self.step.toe_off / 2.0);
        let hip_turn = -body.hip_turn * wave(phase, self.arms.peak - 0.5);
        let hip_drop = body.hip_drop * wave(phase, body.lowest / 2.0 + 0.1);
        let shoulder_turn = -body.shoulder_turn * wave(phase, self.arms.peak);
        let rock = -body.shoulder_rock * over_left;
        let phases = [phase, phase + 0.5].map(|phase| phase.rem_euclid(1.0));
        Rig {
            travel: 0.0,
            heading: 0.0,
            hips: vec3(body.sway * over_left, body.height - body.bob * dip(0.0), 0.0),
            pelvis: vec3(body.lean, hip_turn, hip_drop),
            torso: vec3(body.hunch + 45.0 * body.bob * dip(0.04), shoulder_turn - hip_turn, rock - hip_drop),
            gaze: vec3(2.0 + 0.5 * body.hunch + 30.0 * body.bob * dip(0.1), 0.15 * shoulder_turn, 0.3 * rock),
            arms: phases.map(|phase| self.arm(phase)),
            legs: phases.map(|phase| self.leg(phase)),
        }
    }

    fn arm(&self, phase: f32) -> Arm {
        let arms = &self.arms;
        let between = |[back, front]: [f32; 2], lag: f32| {
            back + (front - back) * (1.0 + wave(phase, arms.peak + lag)) / 2.0
        };
        Arm::swung(between(arms.swing, 0.0), arms.out, between(arms.bend, 0.05), between([6.0, 19.0], 0.0))
            .wrist(8.0, 5.0, between([-7.0, 6.0], 0.14))
            .grip(arms.grip)
    }

    pub fn leg(&self, phase: f32) -> Leg {
        if phase <= self.step.toe_off { self.standing_leg(phase) } else { self.swinging_leg(phase) }
    }

    fn standing_leg(&self, phase: f32) -> Leg {
        let step = &self.step;
        let rock = (1.0 - phase / step.flat).max(0.0);
        let push = ((phase - step.heel_off) / (step.toe_off - step.heel_off)).max(0.0);
        let forward = step.reach - self.speed * self.duration() * phase;
        Leg {
            pitch: step.landing_pitch * rock * rock + step.leaving_pitch * push * push,
            ..Leg::planted(step.half_width, forward, step.toe_out)
        }
    }

    /// Leaves and rejoins the standing path at that path's own speed along the ground.
    fn swinging_leg(&self, phase: f32) -> Leg {
        const NUDGE: f32 = 0.01;
        const HEIGHT: usize = 1;
        let step = &self.step;
        let values = |phase: f32| {
            let leg = self.standing_leg(phase);
            [leg.ankle().z, leg.ankle().y, leg.pitch]
        };
        let [forward, height, pitch] = std::array::from_fn(|channel| {
            let at = |phase: f32| values(phase)[channel];
            let slope = |phase: f32| (at(phase + NUDGE) - at(phase)) / NUDGE;
            let mut keys = vec![(step.toe_off, at(step.toe_off))];
            keys.extend(
                step.swing.map(|key| (step.toe_off + key[0] * (1.0 - step.toe_off), key[channel + 1])),
            );
            keys.push((1.0, at(0.0)));
            // The foot is still falling when it lands. Easing it down would make it skim the ground.
            let (last_phase, last_value) = keys[keys.len() - 2];
            let landing =
                if channel == HEIGHT { (at(0.0) - last_value) / (1.0 - last_phase) } else { slope(0.0) };
            through(&keys, [slope(step.toe_off - NUDGE), landing], phase)
        });
        let leaving = self.standing_leg(step.toe_off);
        let out =
            leaving.ankle().x + (step.half_width - leaving.ankle().x) * smoothstep(step.toe_off, 1.0, phase);
        // A foot that lands toes first bends them up to meet the ground.
        let reaching = if step.landing_pitch > 0.0 { smoothstep(0.75, 0.97, phase) } else { 0.0 };
        let airborne = smoothstep(step.toe_off, step.toe_off + 0.14, phase) * (1.0 - reaching);
        Leg { pitch, airborne, ..leaving }.with_ankle(vec3(out, height, forward))
    }
}
