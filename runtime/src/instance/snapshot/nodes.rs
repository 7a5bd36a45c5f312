//! The block in a snapshot: what nodes remember, and the values that the last update computed.

use limber_format::snapshot::{StateKey, StateOwner};
use limber_format::{Plain, SliceSink, Value};

use crate::graph::{Character, Plan, ValueNode};
use crate::state::Block;

/// The block has a result beside the number of its update, which is as long as the index that takes its place. A
/// result is at most one byte longer in a snapshot.
pub(super) fn most_bytes(plan: &Plan) -> usize {
    plan.layout.size() + plan.layout.parts().len() * size_of::<StateKey>() + plan.values.len()
}

pub(super) fn save_states(plan: &Plan, block: &Block, to: &mut SliceSink<'_>) {
    let (now, blank) = (block.bytes(), plan.layout.blank.bytes());
    for part in plan.layout.parts().iter().filter(|part| now[part.bytes()] != blank[part.bytes()]) {
        part.key.write(to);
        part.save(block, to);
    }
}

pub(super) fn load_states(plan: &Plan, block: &mut Block, from: &mut &[u8]) -> Option<()> {
    block.copy_from(&plan.layout.blank);
    let is_sound =
        |node: Option<u32>, block: &Block| node.is_none_or(|node| plan.nodes[node as usize].is_sound(block));
    // A node is checked once all of its parts are there.
    let (mut parts, mut unchecked) = (plan.layout.parts().iter(), None);
    while !from.is_empty() {
        let key = StateKey::read(from)?;
        parts.find(|part| part.key == key)?.restore(from, block)?;
        let node = (key.owner == StateOwner::PoseNode).then_some(key.index);
        if node != unchecked && !is_sound(unchecked, block) {
            return None;
        }
        unchecked = node;
    }
    is_sound(unchecked, block).then_some(())
}

pub(super) fn save_values(plan: &Plan, character: &Character, to: &mut SliceSink<'_>) {
    for (index, node) in (0u32..).zip(&plan.values) {
        if let ValueNode::Computed(node) = node
            && let Some(value) = node.result.get(&character.block, character.stamp)
        {
            (index, value).write(to);
        }
    }
}

pub(super) fn load_values(plan: &Plan, block: &mut Block, update: u32, from: &mut &[u8]) -> Option<()> {
    while !from.is_empty() {
        let (index, value): (u32, Value) = Plain::read(from)?;
        let ValueNode::Computed(node) = plan.values.get(index as usize)? else { return None };
        node.result.set(block, update, value);
    }
    Some(())
}
