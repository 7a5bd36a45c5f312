//! The shape of the ground: level, or a ridge that repeats for ever, smooth or in steps.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// The ridges run across this direction, which is askew so that a character's two feet stand differently.
/// The first one climbs away from the camera, which shows its steps.
const ACROSS: Vec2 = Vec2::new(0.6, -0.8);
/// Treads from a valley to the next crest. As in scene.wgsl.
const TREADS: f32 = 6.0;
/// The origin lies on the edge of a tread, halfway up.
const FIRST_TREAD: f32 = TREADS / 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Terrain {
    /// The depth of one tread, and how much it rises. Level ground has no rise.
    pub tread: f32,
    pub rise: f32,
    pub stepped: bool,
}

impl Terrain {
    pub fn is_level(self) -> bool {
        self.rise == 0.0
    }

    /// Which tread a point is on, with the fraction through it.
    pub fn place(self, at: Vec2) -> f32 {
        if self.is_level() { 0.0 } else { at.dot(ACROSS) / self.tread + FIRST_TREAD }
    }

    fn ramp(self, place: f32) -> f32 {
        (TREADS - (place.rem_euclid(2.0 * TREADS) - TREADS).abs() - FIRST_TREAD) * self.rise
    }

    /// The height under a point.
    pub fn height(self, at: Vec3) -> f32 {
        let place = self.place(at.xz());
        self.ramp(if self.stepped { place.floor() } else { place })
    }

    /// The height for a character's origin, which glides over steps as a game's capsule does.
    pub fn stance(self, at: Vec3) -> f32 {
        self.ramp(self.place(at.xz()) - if self.stepped { 0.5 } else { 0.0 })
    }

    pub fn normal(self, at: Vec3) -> Vec3 {
        let tread = self.place(at.xz()).floor();
        let climb = if self.stepped || self.is_level() {
            0.0
        } else {
            (self.ramp(tread + 1.0) - self.ramp(tread)) / self.tread
        };
        Vec3::new(-ACROSS.x * climb, 1.0, -ACROSS.y * climb).normalize()
    }

    /// The corners of a solid block under each tread within about `reach` of a point.
    pub fn blocks(self, around: Vec3, reach: f32) -> impl Iterator<Item = Vec<Vec3>> {
        let (middle, count) = (self.place(around.xz()).floor(), (reach / self.tread).ceil() as i32);
        let sideways = around.xz().dot(ACROSS.perp());
        (-count..=count).map(move |offset| {
            let tread = middle + offset as f32;
            let edge = |place: f32| {
                let top = self.ramp(if self.stepped { tread } else { place });
                [
                    (-reach, top),
                    (reach, top),
                    (-reach, top - 4.0 * self.tread),
                    (reach, top - 4.0 * self.tread),
                ]
                .map(|(side, y)| {
                    let at = ACROSS * (place - FIRST_TREAD) * self.tread + ACROSS.perp() * (sideways + side);
                    Vec3::new(at.x, y, at.y)
                })
            };
            [edge(tread), edge(tread + 1.0)].concat()
        })
    }

    /// What the shader needs: treads per metre along X and Z, the place of `origin`, and the rise, which is
    /// negative for steps.
    pub fn uniform(self, origin: Vec3) -> glam::Vec4 {
        let rate = if self.is_level() { Vec2::ZERO } else { ACROSS / self.tread };
        let place = self.place(origin.xz()).rem_euclid(2.0 * TREADS);
        rate.extend(place).extend(if self.stepped { -self.rise } else { self.rise })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ridge_climbs_from_the_origin_and_repeats() {
        let slope = Terrain { tread: 0.5, rise: 0.1, stepped: false };
        let along = |metres: f32| Vec3::new(0.6, 0.0, -0.8) * metres;
        for (metres, smooth, stepped) in
            [(0.25, 0.05, 0.0), (-0.25, -0.05, -0.1), (1.6, 0.28, 0.3), (6.25, 0.05, 0.0)]
        {
            assert!((slope.height(along(metres)) - smooth).abs() < 1e-5, "{metres}");
            assert!(
                (Terrain { stepped: true, ..slope }.height(along(metres)) - stepped).abs() < 1e-5,
                "{metres}"
            );
        }
        assert!(slope.normal(along(0.25)).dot(along(0.5) + Vec3::Y * 0.1).abs() < 1e-6);
        assert_eq!(
            (Terrain::default().height(along(3.0)), Terrain::default().normal(along(3.0))),
            (0.0, Vec3::Y)
        );
    }
}
