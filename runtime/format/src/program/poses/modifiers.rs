//! The pose nodes that change one input's time, events, root motion or physics.

use serde::{Deserialize, Serialize};

use super::PoseSettings;
use crate::program::{Limits, PoseIx, Program, ValueIx};
use crate::{Body, Id};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpeedDef {
    pub input: PoseIx,
    /// Below 0 it counts as 0.
    pub scale: ValueIx,
}

impl PoseSettings for SpeedDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.value(self.scale)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.input);
    }
}

/// The settings apply in the order in which they stand here.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RootOverrideDef {
    pub input: PoseIx,
    /// Which of the input's X, Y and Z to keep.
    pub axes: [bool; 3],
    /// The direction of travel, relative to the character. A zero vector leaves it alone.
    pub direction: Option<ValueIx>,
    /// Metres a second.
    pub speed: Option<ValueIx>,
    pub speed_scale: ValueIx,
    pub max_speed: Option<ValueIx>,
    pub turn_scale: ValueIx,
    /// The direction to turn to, relative to the character. A zero vector leaves the turn alone.
    pub facing: Option<ValueIx>,
    /// Degrees a second.
    pub max_turn_rate: Option<ValueIx>,
}

impl PoseSettings for RootOverrideDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        let optional = [self.direction, self.speed, self.max_speed, self.facing, self.max_turn_rate];
        optional.into_iter().all(|value| limits.value(value))
            && limits.value(self.speed_scale)
            && limits.value(self.turn_scale)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.input);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EmitDef {
    pub input: PoseIx,
    /// Read after the input has advanced, so that it can see the input's events.
    pub when: ValueIx,
    pub id: Id,
    /// The event has no weight, so conditions see it and the game does not.
    pub private: bool,
    /// It is stored in the section `EventValues`.
    #[serde(skip)]
    pub value: Option<crate::EventValue>,
}

impl PoseSettings for EmitDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.value(self.when)
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.input);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gate {
    pub input: PoseIx,
    pub weight: ValueIx,
    /// A lasting event under the node.
    pub off_during: Option<Id>,
    /// The seconds that switching off or on takes.
    pub fade: f32,
}

impl Gate {
    pub(super) fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.value(self.weight) && (0.0..f32::INFINITY).contains(&self.fade)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WarpDef {
    pub gate: Gate,
    /// The ranged events during which the motion may change.
    pub event: Id,
    pub aim: WarpAim,
}

#[derive(Clone, Debug)]
pub enum WarpAim {
    /// Leave so many degrees to the left of the facing at the node's start, or of the way to a target.
    Direction {
        degrees: ValueIx,
        target: Option<ValueIx>,
    },
    Landing(Landing),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Landing {
    pub target: ValueIx,
    pub facing: Facing,
    pub match_height: bool,
    /// Be on the target when the last warp event ends, and not when the clip does.
    pub at_event_end: bool,
    pub max_shift: f32,
    /// In radians.
    pub max_turn: f32,
}

/// Which way a target warp leaves the character facing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    AsTarget,
    AlongTheWay,
    AsClip,
}

impl PoseSettings for WarpDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.gate.is_valid(limits)
            && match &self.aim {
                WarpAim::Direction { degrees, target } => limits.value(*degrees) && limits.value(*target),
                WarpAim::Landing(landing) => limits.value(landing.target) && landing.max_shift >= 0.0,
            }
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.gate.input);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RagdollDef {
    pub gate: Gate,
    /// Parents come first.
    pub bodies: Vec<Body>,
    /// A hash of `bodies`, by which a reload knows whether the bodies in the world still fit.
    pub shape: Id,
    pub strength: ValueIx,
    pub support: ValueIx,
    pub impulse: ValueIx,
    pub impulse_in_world: bool,
    /// The impulse is given each time that this turns true.
    pub push: ValueIx,
    pub pushed_body: u16,
}

impl PoseSettings for RagdollDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        self.gate.is_valid(limits)
            && [self.strength, self.support, self.impulse, self.push]
                .into_iter()
                .all(|value| limits.value(value))
            && (usize::from(self.pushed_body) + 1..=Body::MAX_PER_RAGDOLL).contains(&self.bodies.len())
            && limits.joints(self.bodies.iter().map(|body| body.joint))
            && self.bodies.iter().enumerate().all(|(index, body)| body.is_valid(index))
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        visit(self.gate.input);
    }
}
