//! Where a take goes: its speed and its facing over time, and the places and the beat of steps that follow from those.

use glam::{Quat, Vec3};

use super::stepping::cycle;
use crate::curve::through;

/// The seconds, the metres a second and the degrees to the left.
pub type Waypoint = (f32, f32, f32);

const STEP: f32 = 1.0 / 240.0;
/// A course is known for this many seconds before and after its take, since steps are planned ahead.
const MARGIN: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub time: f32,
    pub place: Vec3,
    pub speed: f32,
    /// In degrees to the left.
    pub yaw: f32,
    /// The left foot lands at each whole number, and the right one halfway between.
    pub phase: f32,
}

impl Moment {
    pub fn facing(&self) -> Quat {
        Quat::from_rotation_y(self.yaw.to_radians())
    }
}

pub struct Course(Vec<Moment>);

impl Course {
    pub fn through(waypoints: &[Waypoint]) -> Self {
        let speeds: Vec<_> = waypoints.iter().map(|&(time, speed, _)| (time, speed)).collect();
        let yaws: Vec<_> = waypoints.iter().map(|&(time, _, yaw)| (time, yaw)).collect();
        let at = |time| [&speeds, &yaws].map(|keys| through(keys, [0.0; 2], time));
        Self::new(waypoints[waypoints.len() - 1].0, at, cycle)
    }

    /// Two steps take exactly `seconds`.
    pub fn steady(speed: f32, turn: f32, seconds: f32) -> Self {
        Self::new(seconds, |time| [speed, turn * time], |_| seconds)
    }

    /// `at` gives the speed and the yaw, and `cycle` the seconds of two steps at a speed.
    fn new(seconds: f32, at: impl Fn(f32) -> [f32; 2], cycle: impl Fn(f32) -> f32) -> Self {
        let (mut moments, mut last) = (Vec::new(), Moment::default());
        let before = (MARGIN / STEP).round() as i32;
        for index in -before..=before + (seconds / STEP) as i32 {
            let time = index as f32 * STEP;
            let [speed, yaw] = at(time);
            last = Moment { time, speed, yaw, ..last };
            last.place += last.facing() * Vec3::Z * speed * STEP;
            last.phase += STEP / cycle(speed);
            moments.push(last);
        }
        let start = moments[before as usize];
        let from_start =
            |it: Moment| Moment { place: it.place - start.place, phase: it.phase - start.phase, ..it };
        Self(moments.into_iter().map(from_start).collect())
    }

    /// The moment at which something that only grows has a value.
    fn find(&self, value: f32, of: fn(&Moment) -> f32) -> Moment {
        let next = self.0.partition_point(|moment| of(moment) < value).clamp(1, self.0.len() - 1);
        let (from, to) = (self.0[next - 1], self.0[next]);
        let share = (value - of(&from)) / (of(&to) - of(&from));
        let mix = |of: fn(&Moment) -> f32| of(&from) + (of(&to) - of(&from)) * share;
        Moment {
            time: mix(|it| it.time),
            place: from.place.lerp(to.place, share),
            speed: mix(|it| it.speed),
            yaw: mix(|it| it.yaw),
            phase: mix(|it| it.phase),
        }
    }

    pub fn at(&self, time: f32) -> Moment {
        self.find(time, |moment| moment.time)
    }

    pub fn at_phase(&self, phase: f32) -> Moment {
        self.find(phase, |moment| moment.phase)
    }

    pub fn root(&self, time: f32) -> (Vec3, Quat) {
        let moment = self.at(time);
        (moment.place, moment.facing())
    }
}
