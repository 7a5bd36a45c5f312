//! Value nodes: computed when first asked for, and at most once in an update.
//!
//! A node's words in the instance are the stamp of the update that computed it, the result, and any
//! memory of its own. All zeros is a node that has been reset.

mod clock;
pub mod defs;
mod events;
mod float;
mod logic;
mod mask;
mod memory;
mod spatial;
mod state;
mod words;

use glam::Vec3;

use self::defs::{Owner, ValueOp};
use crate::program::ValueIx;
use crate::run::{Run, View};
use crate::{Id, Target, Value};

/// What a kind of value node does.
pub(crate) trait Compute {
    fn inputs(&self, _visit: &mut dyn FnMut(ValueIx)) {}

    /// Whether indices other than the inputs are in range.
    fn is_valid(&self, _program: &crate::program::Program) -> bool {
        true
    }

    /// `memory` is the index of the node's first word after its result.
    fn compute(&self, run: &mut Run<'_>, memory: usize) -> Value;
}

impl View<'_> {
    /// The value of a node, if this update has computed it.
    #[inline]
    pub fn known(self, node: ValueIx) -> Option<Value> {
        let def = &self.graph.program.values[node.at()];
        match def.op {
            ValueOp::Constant(value) => Some(value),
            ValueOp::Parameter(index) => Some(self.character.parameters[index as usize]),
            _ => {
                let words = &self.character.cells.words[self.graph.layout.word_of[node.at()] as usize..];
                (words[0] == self.character.stamp).then(|| def.kind.read(&words[1..]))
            }
        }
    }

    pub fn last_weight(self, node: ValueIx) -> f32 {
        self.known(node).map_or(0.0, |value| as_number(value).clamp(0.0, 1.0) as f32)
    }
}

fn as_number(value: Value) -> f64 {
    match value {
        Value::Float(number) => number.into(),
        Value::Int(number) => number.into(),
        _ => 0.0,
    }
}

// An input of the wrong type reads as that type's zero. The compiler never writes one.
impl Run<'_> {
    #[inline(never)]
    pub fn value(&mut self, node: ValueIx) -> Value {
        if let Some(value) = self.view().known(node) {
            return value;
        }
        let def = &self.graph.program.values[node.at()];
        let at = self.graph.layout.word_of[node.at()] as usize;
        let value = def.op.compute(self, at + 1 + def.kind.words());
        self.character.computed += 1;
        let words = &mut self.character.cells.words[at..];
        words[0] = self.character.stamp;
        def.kind.write(value, &mut words[1..]);
        def.kind.read(&words[1..])
    }

    /// Reads a constant or a parameter where it lies. Most inputs are one of the two.
    #[inline(always)]
    fn read<T>(&mut self, node: ValueIx, convert: impl Fn(&Value) -> T) -> T {
        match &self.graph.program.values[node.at()].op {
            ValueOp::Constant(value) => convert(value),
            &ValueOp::Parameter(index) => convert(&self.character.parameters[index as usize]),
            _ => convert(&self.value(node)),
        }
    }

    pub fn bool(&mut self, node: ValueIx) -> bool {
        self.read(node, |value| matches!(value, Value::Bool(true)))
    }

    /// A float or an int, exactly.
    #[inline]
    pub fn number(&mut self, node: ValueIx) -> f64 {
        self.read(node, |&value| as_number(value))
    }

    pub fn float(&mut self, node: ValueIx) -> f32 {
        self.number(node) as f32
    }

    pub fn weight(&mut self, node: ValueIx) -> f32 {
        self.float(node).clamp(0.0, 1.0)
    }

    pub fn id(&mut self, node: ValueIx) -> Id {
        self.read(node, |value| if let &Value::Id(id) = value { id } else { Id::NONE })
    }

    pub fn vector(&mut self, node: ValueIx) -> Vec3 {
        if let Value::Vector(vector) = self.value(node) { vector } else { Vec3::ZERO }
    }

    pub fn target(&mut self, node: ValueIx) -> Target {
        if let Value::Target(target) = self.value(node) { target } else { Target::Unset }
    }

    /// Has values worked out again, after a request has been used up in mid-update.
    pub fn forget_request_readers(&mut self) {
        for &stamp in &self.graph.layout.request_readers {
            self.character.cells.words[stamp as usize] = 0;
        }
    }

    pub fn reset_values(&mut self, owner: Owner) {
        self.character.cells.words[self.graph.layout.values_of(owner).words.clone()].fill(0);
    }
}
