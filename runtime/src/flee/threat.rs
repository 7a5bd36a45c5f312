//! What an agent flees from, and how hard each threat pushes.

use glam::{DVec2, Vec2};

use super::Settings;
use super::plane::unit_or;

/// Something to flee from. One with a value that is not finite is ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Threat {
    /// Where it is, in metres.
    pub position: Vec2,
    /// How it moves, in metres a second. The agent's own velocity plays no part.
    pub velocity: Vec2,
}

impl Threat {
    /// A threat that stands still. It steers a flight, but never starts one.
    pub const fn still(position: Vec2) -> Self {
        Self::moving(position, Vec2::ZERO)
    }

    /// A threat on the move.
    pub const fn moving(position: Vec2, velocity: Vec2) -> Self {
        Self { position, velocity }
    }
}

/// An agent among threats.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    settings: &'a Settings,
    threats: &'a [Threat],
    pub position: DVec2,
    /// A unit vector.
    pub heading: DVec2,
}

/// A threat in range, as the agent feels it.
#[derive(Clone, Copy)]
pub(super) struct Push {
    /// The unit vector from the threat to the agent.
    pub away: DVec2,
    pub weight: f64,
    /// It starts or extends a flight.
    pub is_active: bool,
}

impl<'a> Scene<'a> {
    pub fn new(settings: &'a Settings, position: Vec2, heading: Vec2, threats: &'a [Threat]) -> Self {
        Self { settings, threats, position: position.into(), heading: unit_or(heading.into(), DVec2::Y) }
    }

    pub fn pushes(self) -> impl Iterator<Item = Push> + Clone {
        self.threats.iter().filter_map(move |threat| self.push(threat))
    }

    /// The weighted mean of something about each push, unless no threat is in range.
    pub fn mean(self, of: impl Fn(DVec2) -> DVec2) -> Option<DVec2> {
        let add = |(sum, total), push: Push| (sum + push.weight * of(push.away), total + push.weight);
        let (sum, total) = self.pushes().fold((DVec2::ZERO, 0.0), add);
        (total > 0.0).then(|| sum / total)
    }

    fn push(self, threat: &Threat) -> Option<Push> {
        let settings = self.settings;
        let (offset, velocity) = (self.position - threat.position.as_dvec2(), threat.velocity.as_dvec2());
        // Rounded like the settings, so that a threat set exactly on a radius is within it.
        let distance = offset.length() as f32;
        if !(distance <= settings.alert_radius && velocity.is_finite()) {
            return None;
        }
        let away = unit_or(offset, self.heading);
        let (closing, still) = (velocity.dot(away), f64::from(settings.still_speed));
        let urgency = if closing > still {
            1.0 + (closing / f64::from(settings.approach_scale)).min(settings.approach_bonus.into())
        } else if closing < -still {
            settings.depart_factor.into()
        } else {
            1.0
        };
        let nearness =
            (1.0 - offset.length() / f64::from(settings.alert_radius)).max(settings.min_weight.into());
        let brushes_past = distance <= settings.close_radius && velocity.length() > still;
        Some(Push { away, weight: nearness * urgency, is_active: closing > still || brushes_past })
    }
}
