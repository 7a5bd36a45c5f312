//! Where a value node keeps its result in the block, with the number of the update that computed it.

use glam::{Quat, Vec3};
use limber_format::program::ValueType;
use limber_format::{Id, Target, Value};

use crate::state::{Block, Layout, Slot, state};

/// Overflow stops at the largest float, and NaN becomes 0, so that no arithmetic can poison a pose.
pub(crate) fn finite(number: f32) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(f32::MIN, f32::MAX) }
}

state! {
    struct PackedTarget {
        /// 0 if it is unset, 1 in the world, 2 by the character, or else 3 more than its joint.
        frame: u32,
        position: [f32; 3],
        rotation: [f32; 4],
    }
}

impl PackedTarget {
    fn new(target: Target) -> Self {
        let frame = match target {
            Target::World(..) => 1,
            Target::Character(..) => 2,
            Target::Joint(joint, ..) => 3 + u32::from(joint),
            _ => 0,
        };
        let (at, turn) = target.placement().unwrap_or_default();
        Self { frame, position: at.to_array().map(finite), rotation: turn.to_array().map(finite) }
    }

    fn get(self) -> Target {
        let (at, turn) = (Vec3::from(self.position), Quat::from_array(self.rotation));
        match self.frame {
            0 => Target::Unset,
            1 => Target::World(at, turn),
            2 => Target::Character(at, turn),
            joint => Target::Joint((joint - 3) as u16, at, turn),
        }
    }
}

/// The number of an update, and then a value of one type. Update 0 is none, so all zeros is a node that is reset.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResultSlot {
    update: Slot<u32>,
    kind: ValueType,
}

fn size(kind: ValueType) -> usize {
    match kind {
        ValueType::Bool | ValueType::Int | ValueType::Float | ValueType::Mask => size_of::<u32>(),
        ValueType::Id => size_of::<u64>(),
        ValueType::Vector => size_of::<Vec3>(),
        ValueType::Target => size_of::<PackedTarget>(),
    }
}

impl ResultSlot {
    pub fn new(kind: ValueType, layout: &mut Layout) -> Self {
        Self { update: layout.add_cache(size(kind)), kind }
    }

    /// The value, if this update computed it.
    #[inline(always)]
    pub fn get(self, block: &Block, update: u32) -> Option<Value> {
        (block.get(self.update) == update).then(|| self.read(block))
    }

    /// Keeps a value, and returns it as it has been kept: finite, and of the slot's type.
    #[inline(always)]
    pub fn set(self, block: &mut Block, update: u32, value: Value) -> Value {
        block.set(self.update, update);
        let at = self.update;
        match (self.kind, value) {
            (ValueType::Bool, Value::Bool(on)) => block.set(at.next(), u32::from(on)),
            (ValueType::Int, Value::Int(number)) => block.set(at.next(), number),
            (ValueType::Float, Value::Int(number)) => block.set(at.next(), number as f32),
            (ValueType::Float, Value::Float(number)) => block.set(at.next(), finite(number)),
            (ValueType::Id, Value::Id(id)) => block.set(at.next(), id.to_bits()),
            (ValueType::Vector, Value::Vector(vector)) => block.set(at.next(), vector.map(finite)),
            (ValueType::Target, Value::Target(target)) => block.set(at.next(), PackedTarget::new(target)),
            (ValueType::Mask, Value::Mask(term)) => block.set(at.next(), term),
            _ => (0..size(self.kind)).for_each(|byte| block.set(at.next().nth(byte), 0u8)),
        }
        self.read(block)
    }

    /// Has the node computed again when it is next read.
    pub fn forget(self, block: &mut Block) {
        block.set(self.update, 0);
    }

    #[inline(always)]
    fn read(self, block: &Block) -> Value {
        let at = self.update;
        match self.kind {
            ValueType::Bool => Value::Bool(block.get::<u32>(at.next()) != 0),
            ValueType::Int => Value::Int(block.get(at.next())),
            ValueType::Float => Value::Float(block.get(at.next())),
            ValueType::Id => Value::Id(Id::from_bits(block.get(at.next()))),
            ValueType::Vector => Value::Vector(block.get(at.next())),
            ValueType::Target => Value::Target(block.get::<PackedTarget>(at.next()).get()),
            ValueType::Mask => Value::Mask(block.get(at.next())),
        }
    }
}
