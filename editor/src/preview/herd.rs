//! The flee driver: many characters, steered away from threats as a game would steer them.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec2, Vec3, Vec3Swizzles};
use limber_debug::{CharacterController, Steer};
use limber_document::kinds::PreviewSettings;
use limber_runtime::flee::{Controller, Directions, Steering, Threat, Walls};
use limber_runtime::{Instance, ParameterKind};

use super::driver::{Setting, Wiring, bearing, tell};
use super::pawn::{Pawn, Tick};

/// How far apart characters keep, in metres. The steering knows nothing of the herd, so this is the game's part.
const ELBOW_ROOM: f32 = 0.6;
/// A threat that chases stops this far from a character.
const CAUGHT: f32 = 0.5;
/// The side of the square that everything starts in when there are no walls.
const OPEN_GROUND: f32 = 10.0;

#[derive(Default)]
pub struct Herd {
    /// One for the first character, and then one for each of `others`.
    agents: Vec<Agent>,
    pub others: Vec<Member>,
    pub threats: Vec<Chaser>,
    steering: Steering,
}

struct Agent {
    controller: Controller,
    position: Vec2,
}

/// A character that plays the same graph as the first one, with its own seed.
pub struct Member {
    pub instance: Instance,
    pub joints: Vec<Mat4>,
    pub pawn: Pawn,
}

pub struct Chaser {
    pub position: Vec2,
    /// Where it was in the last update, which gives a dragged one its velocity.
    before: Vec2,
    /// It is under the pointer, and does not chase.
    pub held: bool,
}

fn on_ground(at: Vec2) -> Vec3 {
    Vec3::new(at.x, 0.0, at.y)
}

impl Herd {
    pub fn walls(&self) -> Option<Walls> {
        self.steering.walls()
    }

    /// Where each character is, and its directions while it flees.
    pub fn flights(&self) -> impl Iterator<Item = (Vec2, Directions)> {
        self.agents
            .iter()
            .filter(|agent| agent.controller.is_fleeing())
            .map(|agent| (agent.position, agent.controller.directions()))
    }

    /// Takes on new settings and the first character's graph, and keeps everyone who is already there.
    pub fn arrange(&mut self, settings: &PreviewSettings, first: &Instance, first_at: Vec2) {
        let walls = Walls::new(Vec2::splat(-0.5 * settings.arena), Vec2::splat(0.5 * settings.arena)).ok();
        self.steering = Steering::new(settings.steering).unwrap_or(self.steering).with_walls(walls);
        let side = if walls.is_some() { settings.arena } else { OPEN_GROUND };

        let (count, threats) = (settings.herd.clamp(1, 64) as usize, settings.threats.clamp(0, 16) as usize);
        for index in self.agents.len()..count {
            // A sunflower's spiral fills a disc evenly, whatever the number.
            let (angle, radius) =
                (2.4 * index as f32, (0.09 * side * (index as f32).sqrt()).min(0.45 * side));
            let position = if index == 0 { first_at } else { Vec2::from_angle(angle) * radius };
            self.agents.push(Agent { controller: Controller::new((1.7 * angle).to_degrees()), position });
        }
        self.agents.truncate(count);
        self.others.truncate(count - 1);
        for member in
            self.others.iter_mut().filter(|member| !Arc::ptr_eq(member.instance.graph(), first.graph()))
        {
            member.instance.reload(first.graph().clone());
        }
        for (seed, agent) in (0..).zip(&self.agents).skip(self.others.len() + 1) {
            let facing = agent.controller.heading().to_radians();
            let pawn = Pawn::new(CharacterController::at(on_ground(agent.position), facing));
            let instance = Instance::with_seed(first.graph().clone(), seed);
            self.others.push(Member { instance, joints: Vec::new(), pawn });
        }
        for index in self.threats.len()..threats {
            let position = Vec2::from_angle(0.5 + TAU * index as f32 / threats as f32) * 0.47 * side;
            self.threats.push(Chaser { position, before: position, held: false });
        }
        self.threats.truncate(threats);
    }

    /// Moves the threats and the agents on.
    pub fn think(&mut self, chase_speed: f32, dt: f32) {
        if dt <= 0.0 {
            return;
        }
        let (walls, agents) = (self.walls(), &mut self.agents);
        let inside = |at: Vec2| walls.map_or(at, |walls| walls.clamp(at));
        let mut threats = Vec::new();
        for threat in &mut self.threats {
            let prey = agents
                .iter()
                .map(|agent| agent.position - threat.position)
                .min_by(|a, b| a.length().total_cmp(&b.length()));
            if let Some(to) = prey.filter(|to| to.length() > CAUGHT && !threat.held) {
                threat.position += to.clamp_length_max(chase_speed.max(0.0) * dt);
            }
            let velocity = (threat.position - std::mem::replace(&mut threat.before, threat.position)) / dt;
            threats.push(Threat::moving(threat.position, velocity));
        }
        let before: Vec<Vec2> = agents.iter().map(|agent| agent.position).collect();
        for Agent { controller, position } in agents {
            controller.update(&self.steering, dt, *position, &threats);
            let jostle = |other: &Vec2| {
                (*position - other).normalize_or_zero() * (ELBOW_ROOM - position.distance(*other)).max(0.0)
            };
            let room: Vec2 = before.iter().map(jostle).sum();
            *position = inside(*position + controller.velocity() * dt + room * (6.0 * dt).min(0.5));
        }
    }

    /// How character number `index` gets from `world` to where its agent is, and what its graph is told.
    pub fn steer(&self, index: usize, world: Affine3A, wiring: &Wiring, dt: f32) -> (Steer, Vec<Setting>) {
        let Agent { controller, position } = &self.agents[index];
        let facing = controller.heading().to_radians();
        let velocity = if dt > 0.0 { on_ground(*position - world.translation.xz()) / dt } else { Vec3::ZERO };
        let told = wiring.motion(
            controller.speed(),
            controller.is_fleeing(),
            [facing, bearing(on_ground(controller.direction()))],
        );
        (wiring.steer(facing, Some(velocity)), told.collect())
    }

    /// Plays the other characters, with the parameters that the first one has before its update.
    pub fn advance_others(&mut self, first: &Instance, wiring: &Wiring, tick: &mut Tick<'_>) {
        for index in 0..self.others.len() {
            let (steer, told) = self.steer(index + 1, self.others[index].pawn.world(), wiring, tick.dt);
            let Member { instance, joints, pawn } = &mut self.others[index];
            for info in first.graph().parameters() {
                let value = first
                    .value(&info.name)
                    .filter(|&value| info.kind != ParameterKind::Trigger || value != info.default);
                value.and_then(|value| instance.set_value(&info.name, value).ok());
            }
            tell(instance, &told);
            pawn.advance(instance, joints, steer, tick);
        }
    }
}
