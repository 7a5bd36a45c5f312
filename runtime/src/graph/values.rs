//! Reading value nodes: each is computed when first asked for, and at most once in an update.

use std::fmt;
use std::ops::Range;

use glam::Vec3;
use limber_format::program::{Owner, ValueIx};
use limber_format::{Id, Target, Value};

use super::{ResultSlot, Run, View};
use crate::state::{Flag, Slot, state};
use crate::tasks::WHOLE_BODY;

/// What a value node does.
pub(crate) type Compute = Box<dyn Fn(&mut Run<'_>) -> Value + Send + Sync>;

#[derive(Debug)]
pub(crate) enum ValueNode {
    Constant(Value),
    Parameter(u32),
    Computed(Computed),
}

pub(crate) struct Computed {
    /// Its key in the graph file.
    pub key: Id,
    pub result: ResultSlot,
    pub compute: Compute,
}

impl fmt::Debug for Computed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Computed").field("key", &self.key).finish_non_exhaustive()
    }
}

/// The value nodes that are reset together, when their state or their machine starts.
#[derive(Clone, Debug, Default)]
pub(crate) struct ValueGroup {
    /// Their results and their state, in the block.
    pub bytes: Range<usize>,
    pub holds: Vec<Hold>,
    /// The eases that a request feeds.
    pub request_eases: Vec<ValueIx>,
}

/// A value node that keeps its input from the moment at which its state starts, or is left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hold {
    pub node: ValueIx,
    pub at_exit: bool,
    pub state: Slot<HoldState>,
}

state! {
    pub(crate) struct HoldState {
        pub holds: Flag,
        pub value: f32,
    }
}

impl View<'_> {
    /// The value of a node, if this update has computed it.
    pub fn known(self, node: ValueIx) -> Option<Value> {
        match &self.graph.plan.values[node.at()] {
            &ValueNode::Constant(value) => Some(value),
            &ValueNode::Parameter(index) => Some(self.character.parameters[index as usize]),
            ValueNode::Computed(node) => node.result.get(&self.character.block, self.character.stamp),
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
        self.read(node, |&value| value)
    }

    #[inline(never)]
    fn computed(&mut self, node: &Computed) -> Value {
        if let Some(value) = node.result.get(&self.character.block, self.character.stamp) {
            return value;
        }
        let value = (node.compute)(self);
        self.character.computed += 1;
        node.result.set(&mut self.character.block, self.character.stamp, value)
    }

    /// Reads a constant or a parameter where it lies. Most inputs are one of the two.
    #[inline(always)]
    fn read<T>(&mut self, node: ValueIx, convert: impl Fn(&Value) -> T) -> T {
        match &self.graph.plan.values[node.at()] {
            ValueNode::Constant(value) => convert(value),
            &ValueNode::Parameter(index) => convert(&self.character.parameters[index as usize]),
            ValueNode::Computed(node) => convert(&self.computed(node)),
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

    #[inline(always)]
    pub fn float(&mut self, node: ValueIx) -> f32 {
        self.read(
            node,
            |value| if let &Value::Float(number) = value { number } else { as_number(*value) as f32 },
        )
    }

    #[inline(always)]
    pub fn weight(&mut self, node: ValueIx) -> f32 {
        self.float(node).clamp(0.0, 1.0)
    }

    pub fn id(&mut self, node: ValueIx) -> Id {
        self.read(node, |value| if let &Value::Id(id) = value { id } else { Id::NONE })
    }

    #[inline]
    pub fn vector(&mut self, node: ValueIx) -> Vec3 {
        self.read(node, |value| if let &Value::Vector(vector) = value { vector } else { Vec3::ZERO })
    }

    #[inline(always)]
    pub fn target(&mut self, node: ValueIx) -> Target {
        self.read(node, |value| if let &Value::Target(target) = value { target } else { Target::Unset })
    }

    pub fn mask(&mut self, node: ValueIx) -> u32 {
        match self.value(node) {
            // A restored mask can hold any number.
            Value::Mask(term) if term as usize <= self.frame.tasks.masks.terms.len() => term,
            _ => WHOLE_BODY,
        }
    }

    /// Read it whether or not there is a pose to mask: that can depend on skipped tasks, and the updates in
    /// which an ease or a hold is read must not.
    pub fn mask_term(&mut self, mask: Option<ValueIx>) -> u32 {
        mask.map_or(WHOLE_BODY, |mask| self.mask(mask))
    }

    /// Has values worked out again, after a request has been used up in mid-update.
    pub fn forget_request_readers(&mut self) {
        for result in &self.graph.plan.request_readers {
            result.forget(&mut self.character.block);
        }
    }

    pub fn reset_values(&mut self, owner: Owner) {
        let (bytes, blank) = (&self.graph.plan.values_of(owner).bytes, &self.graph.plan.layout.blank);
        self.character.block.bytes_mut()[bytes.clone()].copy_from_slice(&blank.bytes()[bytes.clone()]);
    }

    /// Makes the holds of one moment take their values now, though nothing may read them until later.
    pub fn take_holds(&mut self, owner: Owner, at_exit: bool) {
        for hold in self.graph.plan.values_of(owner).holds.iter().filter(|hold| hold.at_exit == at_exit) {
            self.value(hold.node);
            self.character.block[hold.state].holds = Flag::ON;
        }
    }

    pub fn release_holds(&mut self, owner: Owner) {
        for hold in &self.graph.plan.values_of(owner).holds {
            self.character.block[hold.state] = HoldState::default();
            if let ValueNode::Computed(node) = &self.graph.plan.values[hold.node.at()] {
                node.result.forget(&mut self.character.block);
            }
        }
    }

    /// An ease starts when it is first read, and by then the request that started its state would be gone.
    pub fn start_request_eases(&mut self, owner: Owner) {
        for &node in &self.graph.plan.values_of(owner).request_eases {
            self.value(node);
        }
    }
}
