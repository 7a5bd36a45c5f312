//! Flee steering.

mod controller;
mod properties;
mod settings;
mod steering;

use limber_runtime::flee::{Steering, Threat, Walls};
use limber_runtime::glam::Vec2;

fn arena() -> Steering {
    Steering::default().with_walls(Walls::new(Vec2::splat(-5.0), Vec2::splat(5.0)).unwrap())
}

fn still(positions: &[[f32; 2]]) -> Vec<Threat> {
    positions.iter().map(|&position| Threat::still(position.into())).collect()
}

fn moving(position: [f32; 2], velocity: [f32; 2]) -> Threat {
    Threat::moving(position.into(), velocity.into())
}

#[track_caller]
fn assert_near(actual: Vec2, expected: [f32; 2]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-4), "{actual} is not {expected:?}");
}
