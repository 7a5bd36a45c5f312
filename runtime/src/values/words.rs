//! Values packed into 32-bit words, which keeps an instance small and its state plain data.

use glam::{Quat, Vec3};

use super::defs::ValueType;
use crate::{Id, Target, Value};

pub(super) fn read_u64(words: &[u32]) -> u64 {
    u64::from(words[0]) | u64::from(words[1]) << 32
}

pub(super) fn write_u64(bits: u64, words: &mut [u32]) {
    words[..2].copy_from_slice(&[bits as u32, (bits >> 32) as u32]);
}

/// Overflow stops at the largest float, and NaN becomes 0, so that no arithmetic can poison a pose.
pub(super) fn finite(number: f32) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(f32::MIN, f32::MAX) }
}

fn write_floats(numbers: &[f32], words: &mut [u32]) {
    words.iter_mut().zip(numbers).for_each(|(word, &number)| *word = finite(number).to_bits());
}

fn read_floats<const N: usize>(words: &[u32]) -> [f32; N] {
    std::array::from_fn(|at| f32::from_bits(words[at]))
}

impl ValueType {
    pub(crate) fn words(self) -> usize {
        match self {
            Self::Bool | Self::Int | Self::Float | Self::Mask => 1,
            Self::Id => 2,
            Self::Vector => 3,
            Self::Target => 8,
        }
    }

    pub(super) fn write(self, value: Value, words: &mut [u32]) {
        match (self, value) {
            (Self::Bool, Value::Bool(on)) => words[0] = on.into(),
            (Self::Int, Value::Int(number)) => words[0] = number as u32,
            (Self::Float, Value::Int(number)) => write_floats(&[number as f32], words),
            (Self::Float, Value::Float(number)) => write_floats(&[number], words),
            (Self::Id, Value::Id(id)) => write_u64(id.0, words),
            (Self::Vector, Value::Vector(vector)) => write_floats(&vector.to_array(), words),
            (Self::Mask, Value::Mask(term)) => words[0] = term,
            (Self::Target, Value::Target(target)) => {
                words[0] = match target {
                    Target::Unset => 0,
                    Target::World(..) => 1,
                    Target::Character(..) => 2,
                    Target::Joint(joint, ..) => 3 + u32::from(joint),
                };
                let (at, turn) = target.placement().unwrap_or_default();
                write_floats(&at.to_array(), &mut words[1..]);
                write_floats(&turn.to_array(), &mut words[4..]);
            }
            _ => words[..self.words()].fill(0),
        }
    }

    pub(super) fn read(self, words: &[u32]) -> Value {
        match self {
            Self::Bool => Value::Bool(words[0] != 0),
            Self::Int => Value::Int(words[0] as i32),
            Self::Float => Value::Float(f32::from_bits(words[0])),
            Self::Id => Value::Id(Id(read_u64(words))),
            Self::Vector => Value::Vector(read_floats(words).into()),
            Self::Mask => Value::Mask(words[0]),
            Self::Target => {
                let (at, turn) =
                    (Vec3::from(read_floats(&words[1..])), Quat::from_array(read_floats(&words[4..])));
                Value::Target(match words[0] {
                    0 => Target::Unset,
                    1 => Target::World(at, turn),
                    2 => Target::Character(at, turn),
                    joint => Target::Joint((joint - 3) as u16, at, turn),
                })
            }
        }
    }
}
