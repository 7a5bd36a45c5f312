//! Steering away from threats, which a game calls to produce parameters.
//!
//! A push away from the threats is mixed with a sideways push that they all share, so a surrounded
//! agent slips out instead of freezing. It suits open arenas, not mazes, and does not promise escape.
//!
//! [`Steering::steer`] is a pure function that gives a direction. A [`Controller`] turns that into
//! a speed and a heading for one agent:
//!
//! ```
//! use limber_runtime::flee::{Controller, Settings, Steering, Threat, Walls};
//! use limber_runtime::glam::vec2;
//!
//! let walls = Walls::new(vec2(-5.0, -5.0), vec2(5.0, 5.0))?;
//! let steering = Steering::new(Settings::default())?.with_walls(walls); // One for a whole herd.
//! let (mut sheep, mut position) = (Controller::new(0.0), vec2(0.0, 0.0));
//!
//! let (dt, wolf) = (0.1, Threat::moving(vec2(-2.0, 0.0), vec2(1.0, 0.0)));
//! sheep.update(&steering, dt, position, &[wolf]);
//! position = walls.clamp(position + sheep.velocity() * dt);
//! assert!(sheep.is_fleeing() && position.x > 0.0);
//! # Ok::<(), limber_runtime::flee::SettingError>(())
//! ```
//!
//! Vectors are `[x, z]` on the ground, so a `Vec2`'s `y` is the world's Z. Angles are in **degrees**,
//! as a graph's parameters take them. No call allocates, and all give the same bits on every platform.

mod controller;
mod gaps;
mod plane;
mod settings;
mod steering;
mod threat;
mod walls;

pub use controller::Controller;
pub use settings::{Setting, SettingError, Settings};
pub use steering::{Directions, Steering};
pub use threat::Threat;
pub use walls::Walls;
