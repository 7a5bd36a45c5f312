//! A parameter's value as a test file or a command line has it. What it means depends on the parameter's type.

use std::fmt;

use glam::{Quat, Vec3};
use limber_runtime::{Graph, Id, ParameterKind, Target, Value};
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// `true`, `3`, `1.5`, `"sword"` or `[0.0, 1.0, 2.0]`.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// A bool.
    Bool(bool),
    /// An int, or a float.
    Whole(i64),
    /// A float.
    Number(f32),
    /// An ID.
    Name(String),
    /// A vector, or a target in the world: a point, then a turn in degrees or as a quaternion. None is no target.
    Numbers(Vec<f32>),
}

impl Setting {
    /// Reads what is typed on a command line for a parameter of this kind, where nothing has quotes or brackets.
    pub fn parse(text: &str, kind: ParameterKind) -> Self {
        let number = |text: &str| text.trim().parse().ok().filter(|number: &f32| number.is_finite());
        let parsed = match (kind, text.trim().to_ascii_lowercase().as_str()) {
            (ParameterKind::Id, _) => None,
            (ParameterKind::Bool | ParameterKind::Trigger, "true" | "1") => Some(Self::Bool(true)),
            (ParameterKind::Bool | ParameterKind::Trigger, "false" | "0") => Some(Self::Bool(false)),
            (ParameterKind::Int, text) => text.parse().ok().map(Self::Whole),
            (ParameterKind::Float, text) => number(text).map(Self::Number),
            (_, "none") => Some(Self::Numbers(Vec::new())),
            (_, text) => text.split(',').map(number).collect::<Option<_>>().map(Self::Numbers),
        };
        parsed.unwrap_or_else(|| Self::Name(text.to_owned()))
    }

    /// What it means for a parameter of this kind. The error says what to write instead, in a test file.
    pub fn value(&self, kind: ParameterKind) -> Result<Value, &'static str> {
        let point = |numbers: &[f32]| Vec3::from_slice(numbers);
        match (kind, self) {
            (ParameterKind::Bool | ParameterKind::Trigger, &Self::Bool(on)) => Ok(Value::Bool(on)),
            (ParameterKind::Bool | ParameterKind::Trigger, _) => Err("true or false"),
            (ParameterKind::Int, &Self::Whole(whole)) if let Ok(whole) = whole.try_into() => {
                Ok(Value::Int(whole))
            }
            (ParameterKind::Int, _) => Err("a whole number, such as 3"),
            (ParameterKind::Float, &Self::Whole(whole)) => Ok(Value::Float(whole as f32)),
            (ParameterKind::Float, &Self::Number(number)) => Ok(Value::Float(number)),
            (ParameterKind::Float, _) => Err("a number, such as 1.5"),
            (ParameterKind::Id, Self::Name(name)) => Ok(Value::Id(Id::new(name))),
            (ParameterKind::Id, _) => Err("a name in quotes"),
            (ParameterKind::Vector, Self::Numbers(numbers)) if numbers.len() == 3 => {
                Ok(Value::Vector(point(numbers)))
            }
            (ParameterKind::Vector, _) => Err("[x, y, z]"),
            (_, Self::Numbers(numbers)) if matches!(numbers.len(), 0 | 3 | 4 | 7) => {
                Ok(Value::Target(match numbers[..] {
                    [] => Target::Unset,
                    [_, _, _, degrees] => {
                        Target::World(point(numbers), Quat::from_rotation_y(degrees.to_radians()))
                    }
                    [_, _, _, x, y, z, w] => Target::World(point(numbers), Quat::from_xyzw(x, y, z, w)),
                    _ => Target::at(point(numbers)),
                }))
            }
            _ => Err("[x, y, z], [x, y, z, degrees], or [] for no target"),
        }
    }

    /// `round` is applied to every float. A target has to be in the world.
    pub(crate) fn of(value: Value, graph: &Graph, round: impl Fn(f32) -> f32) -> Self {
        let numbers = |numbers: &[f32]| Self::Numbers(numbers.iter().map(|&number| round(number)).collect());
        match value {
            Value::Bool(on) => Self::Bool(on),
            Value::Int(whole) => Self::Whole(whole.into()),
            Value::Float(number) => Self::Number(round(number)),
            Value::Id(Id::NONE) => Self::Name(String::new()),
            // Any name that the graph never uses acts the same.
            Value::Id(id) => Self::Name(graph.name_of(id).unwrap_or("(another name)").to_owned()),
            Value::Vector(vector) => numbers(&vector.to_array()),
            Value::Target(Target::World(at, turn)) if turn.abs_diff_eq(Quat::IDENTITY, 1e-6) => {
                numbers(&at.to_array())
            }
            Value::Target(Target::World(at, turn)) if turn.x.abs() + turn.z.abs() < 1e-6 => {
                numbers(&at.extend((2.0 * turn.y.atan2(turn.w)).to_degrees()).to_array())
            }
            Value::Target(Target::World(at, turn)) => {
                numbers(&[&at.to_array()[..], &turn.to_array()].concat())
            }
            _ => Self::Numbers(Vec::new()),
        }
    }
}

impl Serialize for Setting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(on) => on.serialize(serializer),
            Self::Whole(whole) => whole.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Name(name) => name.serialize(serializer),
            Self::Numbers(numbers) => numbers.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Setting {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnySetting)
    }
}

struct AnySetting;

impl<'de> Visitor<'de> for AnySetting {
    type Value = Setting;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("true, false, a number, a name in quotes, or numbers in square brackets")
    }

    fn visit_bool<E>(self, on: bool) -> Result<Setting, E> {
        Ok(Setting::Bool(on))
    }

    fn visit_i64<E>(self, whole: i64) -> Result<Setting, E> {
        Ok(Setting::Whole(whole))
    }

    fn visit_u64<E: de::Error>(self, whole: u64) -> Result<Setting, E> {
        whole.try_into().map(Setting::Whole).map_err(E::custom)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Setting, E> {
        Ok(Setting::Number(number as f32))
    }

    fn visit_str<E>(self, name: &str) -> Result<Setting, E> {
        Ok(Setting::Name(name.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Setting, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Setting::Numbers)
    }
}
