//! The pure function: from an agent and its threats to a direction.

use glam::{DVec2, Vec2};

use super::gaps::gaps;
use super::plane::{EPSILON, at_angle, best, unit_or};
use super::threat::Scene;
use super::{SettingError, Settings, Threat, Walls};

/// Checked settings, and the walls if there are any. It holds no state, so a herd can share one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    settings: Settings,
    walls: Option<Walls>,
}

/// The way to flee, with the two pushes that it was mixed from. All are zero with no threat in range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Directions {
    /// The unit vector to travel along, after the walls have had their say.
    pub direction: Vec2,
    /// The mean push away from the threats. Its length is 1 when they agree, and 0 when they cancel.
    pub radial: Vec2,
    /// The unit vector across the line along which the threats press, or through a ring's widest gap.
    pub sideways: Vec2,
}

impl Steering {
    /// Steering on open ground.
    ///
    /// # Errors
    /// As [`Settings::validate`].
    pub fn new(settings: Settings) -> Result<Self, SettingError> {
        settings.validate().map(|()| Self { settings, walls: None })
    }

    /// The same steering inside other walls, or none.
    #[must_use]
    pub fn with_walls(self, walls: impl Into<Option<Walls>>) -> Self {
        Self { walls: walls.into(), ..self }
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The walls.
    pub fn walls(&self) -> Option<Walls> {
        self.walls
    }

    /// Which way an agent at `position` should flee.
    ///
    /// `heading` is the way that it travels, of any length, and settles ties; one that is zero or not
    /// finite counts as +Z. The order of the threats does not matter. A position that is not finite has
    /// no threat in range.
    pub fn steer(&self, position: Vec2, heading: Vec2, threats: &[Threat]) -> Directions {
        self.escape(Scene::new(&self.settings, position, heading, threats)).unwrap_or_default()
    }

    /// `None` with no threat in range.
    pub(super) fn escape(&self, scene: Scene<'_>) -> Option<Directions> {
        let radial = scene.mean(|away| away)?;
        // With their angles doubled, pushes from both ends of a line add up instead of cancelling.
        let line = scene.mean(|away| away.rotate(away))?;
        let sideways = if line.length() >= f64::from(self.settings.ring_threshold) {
            self.across(scene, at_angle(libm::atan2(line.y, line.x) / 2.0), radial)?
        } else {
            through_widest_gap(scene)?
        };
        let (share, coherence) = (f64::from(self.settings.radial_share), radial.length().min(1.0));
        let wanted = unit_or(share * radial + (1.0 - share * coherence) * sideways, sideways);
        let direction = self.deflect(scene, wanted);
        Some(Directions { direction, radial: radial.as_vec2(), sideways: sideways.as_vec2() })
    }

    pub(super) fn deflect(&self, scene: Scene<'_>, wanted: DVec2) -> Vec2 {
        self.walls.map_or(wanted, |walls| walls.deflect(&self.settings, scene, wanted)).as_vec2()
    }

    /// The side is chosen in world space, so that it does not flip as the agent crosses a pincer's middle.
    fn across(&self, scene: Scene<'_>, line: DVec2, radial: DVec2) -> Option<DVec2> {
        let lean = line.perp().dot(radial);
        let side = if lean.abs() > f64::from(self.settings.side_threshold) {
            line.perp() * lean.signum()
        } else {
            best([line.perp(), -line.perp()].into_iter().map(|side| (side, [side.dot(scene.heading), 0.0])))?
        };
        let mean = scene.mean(|away| {
            let agreement = away.perp().dot(side);
            if agreement.abs() > EPSILON { away.perp() * agreement.signum() } else { DVec2::ZERO }
        })?;
        Some(unit_or(mean, side))
    }
}

fn through_widest_gap(scene: Scene<'_>) -> Option<DVec2> {
    let bearings = scene.pushes().map(|push| libm::atan2(-push.away.y, -push.away.x));
    best(gaps(bearings).map(|(middle, width)| {
        let way = at_angle(middle);
        (way, [width, way.dot(scene.heading)])
    }))
}
