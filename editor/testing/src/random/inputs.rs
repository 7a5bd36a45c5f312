//! Random things for a game to do between two updates.

use glam::{Quat, Vec3};
use limber_runtime::{Id, Instance, ParameterKind, Target, Value};

use super::Dice;

fn number(dice: &mut Dice) -> f32 {
    if dice.one_in(6) { dice.pick(&[0.0, 1.0, 1e-30, -1e9, f32::MAX]) } else { dice.between(-0.5, 3.0) }
}

/// Mostly a frame's length, and sometimes none or far more.
pub fn time_step(dice: &mut Dice) -> f32 {
    if dice.one_in(8) {
        dice.pick(&[0.0, 1e-7, 0.25, 1.0, 7.3, 1e6, f32::MAX])
    } else {
        dice.between(0.005, 0.08)
    }
}

/// Changes some of the parameters.
pub fn stir(dice: &mut Dice, instance: &mut Instance) {
    let graph = instance.graph().clone();
    for parameter in graph.parameters() {
        if !dice.one_in(8) {
            continue;
        }
        let vector = Vec3::from([(); 3].map(|()| number(dice)));
        let value = match parameter.kind {
            ParameterKind::Float => Value::Float(vector.x),
            ParameterKind::Int => Value::Int(vector.x as i32),
            ParameterKind::Id => Value::Id(Id::new(dice.pick(&["", "l", "l", "K1", "K3", "K4"]))),
            ParameterKind::Vector => Value::Vector(vector),
            ParameterKind::Target => Value::Target(dice.pick(&[
                Target::Unset,
                Target::at(vector),
                Target::Character(vector, Quat::IDENTITY),
            ])),
            _ => Value::Bool(dice.one_in(2)),
        };
        // A damaged graph can have two parameters of one name, and then refuses the second one's type.
        instance.set_value(&parameter.name, value).ok();
    }
}
