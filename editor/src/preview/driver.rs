//! Plays the game's part for the first character: walks it by the keyboard or a behaviour matrix's mobility,
//! and lets the pointer press it, push it and carry it.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec3;
use limber_document::kinds::{Driver, PreviewSettings};
use limber_document::reflect::{Ref, pin};
use limber_document::{Document, Scope};
use limber_runtime::ParameterKind::{Bool, Float, Trigger, Vector};
use limber_runtime::{Instance, ParameterKind, Value};

use limber_debug::{CharacterController, Steer};

use crate::physics::RagdollWorld;

/// In metres a second squared, and radians a second.
const ACCELERATION: f32 = 9.0;
const TURN_RATE: f32 = 9.0;
/// A click's push, in newton-seconds, and how far beside a body it may land, in metres.
const PUSH: f32 = 45.0;
const PUSH_REACH: f32 = 0.08;
/// A character that is no higher than this, in metres, stands on the ground.
const GROUND_CONTACT: f32 = 0.02;
/// For how many frames a push waits for the ragdoll that its click starts.
const PUSH_PATIENCE: u8 = 8;

/// What the user is doing to the character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    /// The way that the held keys lead in the world, if any are held, and whether to run.
    Keys(Vec3, bool),
    Action,
    Jump,
    Press(bool),
    /// A click along a ray, from its origin in a direction.
    Click(Vec3, Vec3),
    Carry(Vec3),
    LetGo,
}

/// The settings with the parameters that the keyboard driver finds by their names, where none is chosen.
pub fn with_found_parameters(document: &Document, mut settings: PreviewSettings) -> PreviewSettings {
    if settings.driver != Driver::Keyboard || !settings.find_parameters {
        return settings;
    }
    let wanted: [(_, &[&str], &[ParameterKind]); 6] = [
        (&mut settings.speed, &["speed", "movespeed"], &[Float]),
        (&mut settings.direction, &["direction", "movedirection"], &[Float]),
        (&mut settings.velocity, &["velocity"], &[Vector]),
        (&mut settings.jump, &["jump"], &[Trigger, Bool]),
        (&mut settings.grounded, &["grounded", "isgrounded", "onground"], &[Bool]),
        (&mut settings.vertical_speed, &["verticalspeed"], &[Float]),
    ];
    let parameters = document.own_children(&Scope::Parameters).filter_map(|(key, item)| {
        let info = item.kind.control_parameter()?;
        Some((key, info.name.to_lowercase().replace(['_', '-', ' '], ""), info.kind))
    });
    let parameters: Vec<_> = parameters.collect();
    for (chosen, names, kinds) in wanted.into_iter().filter(|wanted| wanted.0.get().is_none()) {
        let called = |name: &&str| parameters.iter().find(|it| it.1 == *name && kinds.contains(&it.2));
        *chosen = names.iter().find_map(called).map(|it| it.0.clone()).into();
    }
    settings
}

/// The names of the parameters that the preview's settings choose.
#[derive(Default)]
pub struct Wiring {
    pub speed: Option<String>,
    pub direction: Option<String>,
    pub heading: Option<String>,
    pub moving: Option<String>,
    pub action: Option<String>,
    velocity: Option<String>,
    jump: Option<String>,
    /// The same if it is a bool, which has to be cleared.
    jumping: Option<String>,
    grounded: Option<String>,
    vertical_speed: Option<String>,
    pub clicked: Option<String>,
    pub pressed: Option<String>,
    pub dragged: Option<String>,
    /// The bearing that the model faces at rest.
    rest_facing: f32,
}

impl Wiring {
    pub fn new(document: &Document, settings: &PreviewSettings, forward: Vec3) -> Self {
        let name = |of: &Ref<pin::ToParameter>| Some(document.name(of.get()?)?.to_owned());
        let settings = &with_found_parameters(document, settings.clone());
        let jump = settings.jump.get().and_then(|key| document.item(key)?.kind.control_parameter());
        Self {
            jump: name(&settings.jump),
            jumping: jump.filter(|jump| jump.kind == Bool).map(|jump| jump.name),
            grounded: name(&settings.grounded),
            vertical_speed: name(&settings.vertical_speed),
            speed: name(&settings.speed),
            velocity: name(&settings.velocity),
            direction: name(&settings.direction),
            heading: name(&settings.heading),
            moving: name(&settings.moving),
            action: name(&settings.action),
            clicked: name(&settings.clicked),
            pressed: name(&settings.pressed),
            dragged: name(&settings.dragged),
            rest_facing: bearing(forward),
        }
    }

    /// Turns the character so that its body faces along a bearing.
    pub fn steer(&self, facing: f32, velocity: Option<Vec3>) -> Steer {
        Steer { facing: Some(facing - self.rest_facing), velocity }
    }

    /// The parameters for a character that faces one way and travels another, both in radians.
    pub fn motion(
        &self,
        speed: f32,
        moving: bool,
        [facing, travel]: [f32; 2],
    ) -> impl Iterator<Item = Setting> {
        let values = [
            (&self.speed, Value::Float(speed)),
            (&self.moving, Value::Bool(moving)),
            (&self.heading, Value::Float(shorter(facing).to_degrees())),
            (&self.direction, Value::Float(shorter(travel - facing).to_degrees())),
        ];
        values.into_iter().filter_map(|(name, value)| setting(name, value))
    }
}

/// A parameter's name, and a value for it.
pub type Setting = (String, Value);

pub fn tell(instance: &mut Instance, settings: &[Setting]) {
    for (name, value) in settings {
        instance.set_value(name, *value).ok();
    }
}

fn setting(name: &Option<String>, value: Value) -> Option<Setting> {
    Some((name.clone()?, value))
}

fn shorter(radians: f32) -> f32 {
    PI - (PI - radians).rem_euclid(TAU)
}

pub fn bearing(way: Vec3) -> f32 {
    way.x.atan2(way.z)
}

fn turned(from: f32, to: f32, dt: f32) -> f32 {
    from + shorter(to - from).clamp(-TURN_RATE * dt, TURN_RATE * dt)
}

#[derive(Default)]
pub struct PlayerInput {
    /// What is to be set before the next update.
    pub pending: Vec<Setting>,
    keys: (Vec3, bool),
    speed: f32,
    travel: f32,
    was_wishing: bool,
    carried: bool,
    /// How fast the character is falling, after it has been let go.
    falling: Option<f32>,
    push: Option<(Vec3, Vec3, u8)>,
    wants_to_jump: bool,
    /// It has jumped, and the graph has not been told that the jump is over.
    has_jumped: bool,
    flight: Option<Flight>,
}

/// A jump or a fall under the keyboard driver.
struct Flight {
    /// In the world, so that the arc does not follow the ground.
    height: f32,
    /// In metres a second.
    rising: f32,
}

impl PlayerInput {
    /// Whether the character is off the ground, where the camera should not follow it.
    pub fn is_airborne(&self) -> bool {
        self.carried || self.falling.is_some()
    }

    pub fn keys(&self) -> (Vec3, bool) {
        self.keys
    }

    pub fn touch(&mut self, touch: Touch, wiring: &Wiring, controller: &mut CharacterController) {
        let mut set = |name: &Option<String>, on: bool| self.pending.extend(setting(name, Value::Bool(on)));
        match touch {
            Touch::Keys(way, running) => self.keys = (way, running),
            Touch::Action => set(&wiring.action, true),
            Touch::Jump => self.wants_to_jump = true,
            Touch::Press(down) => set(&wiring.pressed, down),
            Touch::Click(origin, direction) => {
                set(&wiring.clicked, true);
                self.push = Some((origin, direction, PUSH_PATIENCE));
            }
            Touch::Carry(by) => {
                set(&wiring.dragged, true);
                self.carried = true;
                (self.falling, self.flight) = (None, None);
                controller.carry(by);
            }
            Touch::LetGo => (self.carried, self.falling) = (false, Some(0.0)),
        }
    }

    /// Decides how the character moves in this frame, and adds what the graph is to be told to `pending`.
    pub fn steer(
        &mut self,
        (settings, wiring): (&PreviewSettings, &Wiring),
        instance: &Instance,
        controller: &mut CharacterController,
        dt: f32,
    ) -> Steer {
        if let Some(speed) = &mut self.falling {
            *speed += settings.gravity * dt;
            controller.carry(Vec3::NEG_Y * *speed * dt);
            if !controller.is_above_ground() {
                self.falling = None;
                self.pending.extend(setting(&wiring.dragged, Value::Bool(false)));
            }
        }
        if self.is_airborne() {
            self.pending.extend(setting(&wiring.grounded, Value::Bool(false)));
            return Steer { facing: None, velocity: Some(Vec3::ZERO) };
        }
        let facing = bearing(controller.transform().transform_vector3(Vec3::Z)) + wiring.rest_facing;
        if settings.driver == Driver::Keyboard {
            let ((way, running), most) = (self.keys, ACCELERATION * dt);
            let moving = way != Vec3::ZERO;
            let goal = if !moving {
                0.0
            } else if running {
                settings.run_speed
            } else {
                settings.walk_speed
            };
            self.speed = goal.min(self.speed + most).max(self.speed - most);
            if wiring.velocity.is_some() {
                return self.wish((settings, wiring), (way * goal, facing), instance, controller, dt);
            }
            if moving {
                self.travel =
                    turned(if wiring.direction.is_some() { self.travel } else { facing }, bearing(way), dt);
            }
            let facing = if moving && wiring.direction.is_none() { self.travel } else { facing };
            self.pending.extend(wiring.motion(self.speed, moving, [facing, self.travel]));
            self.fly((settings, wiring), instance, controller, dt);
            let velocity = Vec3::new(self.travel.sin(), 0.0, self.travel.cos()) * self.speed;
            return wiring.steer(facing, (settings.in_place || self.flight.is_some()).then_some(velocity));
        }
        if self.flight.take().is_some() {
            self.falling = Some(0.0);
        }
        let Some(mobility) = instance.mobility() else { return Steer::default() };
        // The character speeds up as its walk blends in, and goes the way that it faces, so no foot slides far.
        let (goal, most) = (mobility.abs() * settings.walk_speed, 0.45 * ACCELERATION * dt);
        self.speed = goal.min(self.speed + most).max(self.speed - most);
        let facing = if mobility == 0.0 { facing } else { turned(facing, mobility * FRAC_PI_2, dt) };
        wiring.steer(facing, Some(Vec3::new(facing.sin(), 0.0, facing.cos()) * self.speed))
    }

    /// Tells the graph the velocity that the keys ask for, and leaves it to the graph to get there.
    fn wish(
        &mut self,
        (settings, wiring): (&PreviewSettings, &Wiring),
        (velocity, facing): (Vec3, f32),
        instance: &Instance,
        controller: &mut CharacterController,
        dt: f32,
    ) -> Steer {
        let moving = velocity != Vec3::ZERO;
        self.travel = if moving { bearing(velocity) } else { self.travel };
        // While no key is held, the parameter is the animator's to set.
        if std::mem::replace(&mut self.was_wishing, moving) || moving {
            self.pending.extend(setting(&wiring.velocity, Value::Vector(velocity)));
        }
        self.pending.extend(wiring.motion(self.speed, moving, [facing, self.travel]));
        self.fly((settings, wiring), instance, controller, dt);
        let carried = Vec3::Z.rotate_y(self.travel) * self.speed;
        Steer { facing: None, velocity: (settings.in_place || self.flight.is_some()).then_some(carried) }
    }

    /// Jumps and falls. Gravity leaves the character to a clip whose root motion rises or sinks.
    fn fly(
        &mut self,
        (settings, wiring): (&PreviewSettings, &Wiring),
        instance: &Instance,
        controller: &mut CharacterController,
        dt: f32,
    ) {
        let (height, is_standing) =
            (controller.transform().translation.y, controller.clearance() <= GROUND_CONTACT);
        let jumps = std::mem::take(&mut self.wants_to_jump) && is_standing && self.flight.is_none();
        if jumps {
            self.pending.extend(setting(&wiring.jump, Value::Bool(true)));
            let rising = (2.0 * settings.gravity * settings.jump_height).sqrt();
            (self.flight, self.has_jumped) = ((rising > 0.0).then_some(Flight { height, rising }), true);
        } else if self.flight.is_none()
            && !is_standing
            && dt > 0.0
            && instance.root_motion().translation().y == 0.0
        {
            self.flight = Some(Flight { height, rising: 0.0 });
        }
        if let Some(flight) = &mut self.flight {
            flight.height += (flight.rising - 0.5 * settings.gravity * dt) * dt;
            flight.rising -= settings.gravity * dt;
            controller.carry(Vec3::Y * (flight.height - height));
        }
        self.flight.take_if(|flight| flight.rising <= 0.0 && !controller.is_above_ground());

        let is_grounded = self.flight.is_none() && controller.clearance() <= GROUND_CONTACT;
        if is_grounded && !jumps && std::mem::take(&mut self.has_jumped) {
            self.pending.extend(setting(&wiring.jumping, Value::Bool(false)));
        }
        let rising = self.flight.as_ref().map_or(0.0, |flight| flight.rising);
        self.pending.extend(setting(&wiring.grounded, Value::Bool(is_grounded)));
        self.pending.extend(setting(&wiring.vertical_speed, Value::Float(rising)));
    }

    /// Gives a click's push once there is a body to take it.
    pub fn deliver_push(&mut self, ragdolls: &mut RagdollWorld, wiring: &Wiring) {
        self.push = self.push.take().and_then(|(origin, direction, patience)| {
            // The click's trigger may replace the ragdoll that is there now.
            let settled = wiring.clicked.is_none() || patience < PUSH_PATIENCE;
            let met = settled && ragdolls.push(origin, direction, PUSH_REACH, direction * PUSH);
            (!met).then_some((origin, direction, patience.checked_sub(1)?))
        });
    }
}
