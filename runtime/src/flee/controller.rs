//! When an agent flees, and the speed and heading that it gives its graph.

use glam::{Vec2, Vec2Swizzles};

use super::plane::{EPSILON, at_angle};
use super::threat::Scene;
use super::{Directions, Steering, Threat};

/// One agent's flight. The game moves the agent by its [`velocity`](Self::velocity).
#[derive(Clone, Debug, PartialEq)]
pub struct Controller {
    directions: Directions,
    speed: f32,
    heading: f64,
    /// Seconds until the flight ends.
    flight_left: f64,
    /// Seconds until the direction is chosen again.
    lock_left: f64,
    threats_in_range: usize,
}

impl Controller {
    /// An agent at rest that faces `heading` degrees: 0 is +Z and 90 is +X. One that is not finite is 0.
    pub fn new(heading: f32) -> Self {
        let heading = if heading.is_finite() { wrapped(heading.into()) } else { 0.0 };
        let direction = at_angle(heading.to_radians()).yx().as_vec2();
        Self {
            directions: Directions { direction, ..Directions::default() },
            speed: 0.0,
            heading,
            flight_left: 0.0,
            lock_left: 0.0,
            threats_in_range: 0,
        }
    }

    /// Advances by `dt` seconds. A `dt` that is not above 0 changes nothing.
    ///
    /// A threat that closes in, or moves nearby, starts or extends a flight. Any in range steers it.
    pub fn update(&mut self, steering: &Steering, dt: f32, position: Vec2, threats: &[Threat]) {
        if dt.is_nan() || dt <= 0.0 {
            return;
        }
        let settings = steering.settings();
        let scene = Scene::new(settings, position, self.direction(), threats);
        let was_fleeing = self.is_fleeing();
        self.flight_left = (self.flight_left - f64::from(dt)).max(0.0);
        self.lock_left = (self.lock_left - f64::from(dt)).max(0.0);
        if scene.pushes().any(|push| push.is_active) {
            self.flight_left = settings.flee_time.into();
        }

        let in_range = scene.pushes().count();
        let has_news = std::mem::replace(&mut self.threats_in_range, in_range) != in_range;
        let is_blocked =
            steering.walls().is_some_and(|walls| !walls.is_clear(settings, scene.position, scene.heading));
        let must_choose = !was_fleeing || self.lock_left <= EPSILON || has_news || is_blocked;
        if self.is_fleeing() && must_choose && position.is_finite() {
            let run_on =
                || Directions { direction: steering.deflect(scene, scene.heading), ..Directions::default() };
            self.directions = steering.escape(scene).unwrap_or_else(run_on);
            self.lock_left = settings.lock_time.into();
        }

        let (goal, change) =
            (if self.is_fleeing() { settings.flee_speed } else { 0.0 }, settings.acceleration * dt);
        self.speed = goal.clamp(self.speed - change, self.speed + change);
        self.turn(f64::from(settings.turn_rate) * f64::from(dt));
    }

    /// Whether it is in flight. It still slows down for a moment afterwards.
    pub fn is_fleeing(&self) -> bool {
        self.flight_left > EPSILON
    }

    /// The unit vector of travel, which changes at once.
    pub fn direction(&self) -> Vec2 {
        self.directions.direction
    }

    /// That direction, with the pushes that it was chosen from.
    pub fn directions(&self) -> Directions {
        self.directions
    }

    /// Metres a second, for the graph's speed parameter.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// The direction times the speed.
    pub fn velocity(&self) -> Vec2 {
        self.direction() * self.speed
    }

    /// Where the model faces, in degrees above -180 and up to 180. It follows the direction.
    pub fn heading(&self) -> f32 {
        let heading = self.heading as f32;
        if heading == -180.0 { 180.0 } else { heading }
    }

    fn turn(&mut self, most: f64) {
        let goal = self.direction().as_dvec2();
        let turn = wrapped(libm::atan2(goal.x, goal.y).to_degrees() - self.heading);
        // A half turn goes the positive way, whichever way it was rounded.
        let turn = if turn < EPSILON - 180.0 { turn + 360.0 } else { turn };
        self.heading = wrapped(self.heading + turn.clamp(-most, most));
    }
}

fn wrapped(degrees: f64) -> f64 {
    180.0 - (180.0 - degrees).rem_euclid(360.0)
}
