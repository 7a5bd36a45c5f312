//! Pins each foot in the world while it is on the ground, and eases it back to the animation afterwards.

use glam::{Affine3A, Vec3};

use super::Rig;
use super::legs::{FootOffset, Leg, Legs, Span};
use super::rotation::{about, ramp};
use crate::portable;

/// The share of the legs' [`max_drop`](Legs::max_drop) by which any foot may pull the hips down. A straight leg has
/// no reach to spare, so with none its foot would snap to the animation.
const SLACK: f32 = 0.15;

/// Foot locking.
#[derive(Clone, Debug)]
pub struct FootLock {
    /// The legs.
    pub legs: Legs,
    /// A foot is let go once it is this far from its animated place, or out of the leg's reach. A jump of half that at once is a teleport.
    pub max_drag: f32,
    /// Past this many radians from its animated heading, a held foot swivels.
    pub max_twist: f32,
    /// The seconds in which a foot returns to the animation.
    pub release: f32,
}

/// How a foot meets the ground in the animation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Contact {
    /// It does not.
    #[default]
    Lifted,
    /// With its toes up.
    Heel,
    /// Flat, or with its heel up.
    Ball,
}

/// What a lock is doing with its foot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grip {
    /// The foot is off the ground.
    #[default]
    Free,
    /// It is pinned by its heel.
    Heel,
    /// It is pinned by its ball.
    Ball,
    /// It was dragged too far, and is pinned again once it is back.
    Dragged,
}

/// What the caller keeps of one foot from a pose to the next. The default is a foot that is as animated.
#[derive(Clone, Copy, Debug, Default)]
pub struct FootPin {
    /// What is being done with it.
    pub grip: Grip,
    /// Where its heel was put, in the world.
    pub heel: Vec3,
    /// Where its ball was put.
    pub ball: Vec3,
    /// The way that its rolling axis pointed.
    pub across: Vec3,
    /// How far that was from the animation.
    pub offset: FootOffset,
    /// The change of that in a second.
    pub rate: FootOffset,
    /// The seconds until it is back at the animation.
    pub left: f32,
    /// How far it pulled the hips down when it was last held.
    pub drop: f32,
}

impl FootPin {
    /// Whether the foot is pinned.
    pub fn is_held(&self) -> bool {
        matches!(self.grip, Grip::Heel | Grip::Ball)
    }

    /// The foot has left the ground, and has `release` seconds to return to the animation.
    pub fn lift(&mut self, release: f32) {
        if self.is_held() {
            self.left = release;
        }
        self.grip = Grip::Free;
    }

    /// Follows the cubic that starts with the offset and its rate, and comes to rest at zero. So letting go
    /// changes neither the foot's place nor its speed at once.
    fn ease(&mut self, dt: f32) {
        let Self { offset, rate, left, .. } = *self;
        if dt >= left {
            (self.offset, self.rate, self.left, self.drop) = Default::default();
            return;
        }
        let gone = dt / left;
        let rest = 1.0 - gone;
        self.offset = offset.times(rest * rest * (1.0 + 2.0 * gone)).plus(rate.times(rest * rest * dt));
        self.rate = offset.times(-6.0 * gone * rest / left).plus(rate.times(rest * (1.0 - 3.0 * gone)));
        self.left = left - dt;
    }

    fn is_finite(&self) -> bool {
        let places = [self.heel, self.ball, self.across].iter().all(|vector| vector.is_finite());
        places
            && self.offset.is_finite()
            && self.rate.is_finite()
            && self.left.is_finite()
            && self.drop.is_finite()
    }
}

/// A foot as it is animated, in the character's space.
struct Sole {
    leg: Span,
    /// These two count from the ankle.
    heel: Vec3,
    ball: Vec3,
    across: Vec3,
}

impl Sole {
    fn of(rig: &Rig<'_>, leg: &Leg) -> Self {
        let ankle = rig.model(leg.limb.joints[2]);
        let [heel, ball, across] = [leg.heel, leg.ball, leg.across].map(|it| ankle.transform_vector3(it));
        Self { leg: Span::of(rig, leg), heel, ball, across }
    }
}

impl FootLock {
    /// Solves a pose that comes `dt` seconds after the one that left `pins`. `contacts` says how the feet meet the
    /// ground. Both have an entry for each leg, and `weight` is from 0 to 1.
    pub fn solve(&self, rig: &mut Rig<'_>, pins: &mut [FootPin], contacts: &[Contact], dt: f32, weight: f32) {
        let inward = portable::inverse_affine(rig.world);
        let mut offsets = [FootOffset::default(); Legs::MAX];
        let mut teleported = false;
        for ((leg, pin), &contact) in self.legs.legs.iter().zip(&mut *pins).zip(contacts) {
            teleported |= self.follow(pin, &Sole::of(rig, leg), contact, rig.world, inward, dt).is_none();
        }
        for (((leg, pin), &contact), offset) in
            self.legs.legs.iter().zip(pins).zip(contacts).zip(&mut offsets)
        {
            if teleported {
                *pin = FootPin::default();
                self.follow(pin, &Sole::of(rig, leg), contact, rig.world, inward, dt);
            }
            if !pin.is_finite() {
                *pin = FootPin::default();
            }
            *offset = pin.offset.times(weight);
        }
        self.legs.move_feet(rig, &offsets);
    }

    /// Draws a foot in as far as the hips cannot sink to it, and tells whether it had to. The pull of a foot that has
    /// been let go fades, or the body would do the splits to reach a foot in the air.
    fn keep_within_reach(&self, pin: &mut FootPin, leg: &Span) -> bool {
        let most = self.legs.max_drop;
        let drop = match pin.is_held() {
            true => most,
            false => (pin.drop * ramp(pin.left, 0.0, self.release)).max(SLACK * most),
        };
        let share = leg.share_within(pin.offset.shift, drop);
        pin.offset.shift *= share;
        if pin.is_held() {
            pin.drop = leg.drop_for(pin.offset.shift).max(0.0);
        }
        if share < 1.0 {
            // It goes no further out.
            let outward = pin.offset.shift.normalize_or_zero();
            pin.rate.shift -= outward * pin.rate.shift.dot(outward).max(0.0);
        }
        share < 1.0
    }

    /// Moves a pin on to this pose. `None` if the character has been teleported.
    fn follow(
        &self,
        pin: &mut FootPin,
        sole: &Sole,
        contact: Contact,
        world: Affine3A,
        inward: Affine3A,
        dt: f32,
    ) -> Option<()> {
        let pivot = match contact {
            Contact::Lifted => Grip::Free,
            Contact::Heel => Grip::Heel,
            Contact::Ball => Grip::Ball,
        };
        if pivot == Grip::Free {
            pin.lift(self.release);
        }
        let (was_held, mut swivels) = (pin.is_held(), false);
        if was_held {
            let across = inward.transform_vector3(pin.across);
            let wanted = libm::atan2f(sole.across.cross(across).y, sole.across.with_y(0.0).dot(across));
            let twist = wanted.min(self.max_twist).max(-self.max_twist);
            let (anchor, point) =
                if pivot == Grip::Heel { (pin.heel, sole.heel) } else { (pin.ball, sole.ball) };
            let ankle = inward.transform_point3(anchor) - portable::rotate(about(Vec3::Y, twist), point);
            let offset = FootOffset { shift: (ankle - sole.leg.ankle).with_y(0.0), twist };
            if offset.shift.distance(pin.offset.shift) > 0.5 * self.max_drag {
                return None;
            }
            if dt > 0.0 {
                pin.rate = offset.plus(pin.offset.times(-1.0)).times(1.0 / dt);
            }
            pin.offset = offset;
            swivels = twist != wanted;
        } else {
            pin.ease(dt);
        }
        let is_out_of_reach = self.keep_within_reach(pin, &sole.leg);
        if was_held && (is_out_of_reach || pin.offset.shift.length() > self.max_drag) {
            pin.grip = Grip::Dragged;
            pin.left = self.release;
        }
        let is_returning = pin.grip == Grip::Dragged && (was_held || pin.left > 0.0);
        if !is_returning {
            pin.grip = pivot;
        }

        // What is pinned is not worked out again, so that rounding cannot make it creep.
        let turn = about(Vec3::Y, pin.offset.twist);
        let placed = |point: Vec3| {
            world.transform_point3(sole.leg.ankle + pin.offset.shift + portable::rotate(turn, point))
        };
        let (heel, ball) = (placed(sole.heel), placed(sole.ball));
        let stays = |grip: Grip| was_held && pin.grip == grip;
        pin.heel = if stays(Grip::Heel) { pin.heel.with_y(heel.y) } else { heel };
        pin.ball = if stays(Grip::Ball) { pin.ball.with_y(ball.y) } else { ball };
        if !was_held || swivels {
            pin.across = world.transform_vector3(portable::rotate(turn, sole.across));
        }
        Some(())
    }
}
