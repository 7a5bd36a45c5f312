//! The rectangle that an agent stays inside, and how it bends a flight.

use glam::{DVec2, Vec2};

use super::plane::{EPSILON, best, unit_or};
use super::threat::Scene;
use super::{SettingError, Settings};

/// A rectangle on the ground, with sides along X and Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walls {
    min: Vec2,
    max: Vec2,
}

impl Walls {
    /// The walls between two corners.
    ///
    /// # Errors
    /// Unless both are finite, and `min` is below `max` on each axis.
    pub fn new(min: Vec2, max: Vec2) -> Result<Self, SettingError> {
        let encloses = min.is_finite() && max.is_finite() && min.cmplt(max).all();
        if encloses { Ok(Self { min, max }) } else { Err(SettingError::Walls(min, max)) }
    }

    /// The corner with the least X and Z.
    pub fn min(self) -> Vec2 {
        self.min
    }

    /// The corner with the greatest X and Z.
    pub fn max(self) -> Vec2 {
        self.max
    }

    /// The nearest point inside. Steering avoids the walls, but only this keeps an agent from crossing one.
    pub fn clamp(self, position: Vec2) -> Vec2 {
        position.clamp(self.min, self.max)
    }

    /// The distance to the nearest wall, which is negative outside.
    fn room(self, point: DVec2) -> f64 {
        (point - self.min.as_dvec2()).min(self.max.as_dvec2() - point).min_element()
    }

    pub(super) fn is_clear(self, settings: &Settings, from: DVec2, way: DVec2) -> bool {
        self.room(from + f64::from(settings.look_ahead) * way) >= -EPSILON
    }

    /// The way to go in place of `wanted`.
    pub(super) fn deflect(self, settings: &Settings, scene: Scene<'_>, wanted: DVec2) -> DVec2 {
        let inward = unit_or(self.min.as_dvec2().midpoint(self.max.into()) - scene.position, wanted);
        let cone = libm::cos(f64::from(settings.centre_cone).to_radians());
        let is_inward_safe = || scene.pushes().all(|push| -push.away.dot(inward) < cone);
        let room = self.room(scene.position);
        // Rounded like the setting, so that an agent set exactly on the margin is not within it.
        if room < -EPSILON || ((room as f32) < settings.wall_margin && is_inward_safe()) {
            return inward;
        }
        let is_clear = |way: &DVec2| self.is_clear(settings, scene.position, *way);
        if is_clear(&wanted) {
            return wanted;
        }
        let scored = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].map(|way| {
            let towards = |away: DVec2| DVec2::splat((-away.dot(way)).max(0.0));
            let danger = scene.mean(|away| towards(away) * towards(away)).unwrap_or_default().x;
            (way, [f64::from(settings.keep_bias) * way.dot(scene.heading) - danger, way.dot(wanted)])
        });
        best(scored.into_iter().filter(|(way, _)| is_clear(way))).unwrap_or(inward)
    }
}
