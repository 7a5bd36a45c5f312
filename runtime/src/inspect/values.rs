//! What value nodes give.

use std::collections::HashMap;

use limber_format::program::ValueIx;

use crate::{Id, Instance, Value};

#[doc(hidden)]
impl Instance {
    /// The values of the nodes whose keys are `wanted`. Those that the last update did not need are
    /// computed on a copy, so looking changes nothing.
    pub fn probe(&self, wanted: impl Fn(Id) -> bool) -> HashMap<Id, Value> {
        self.probe_nodes(&self.value_nodes(wanted))
    }

    /// The value nodes whose keys are `wanted`.
    pub fn value_nodes(&self, wanted: impl Fn(Id) -> bool) -> Vec<ValueIx> {
        let values = (0..).map(ValueIx).zip(&self.graph.program().values);
        values.filter(|(_, def)| wanted(def.key)).map(|(node, _)| node).collect()
    }

    /// The same as [`probe`](Self::probe), for nodes that have been looked up in this graph before.
    pub fn probe_nodes(&self, nodes: &[ValueIx]) -> HashMap<Id, Value> {
        let mut copy = self.clone();
        nodes
            .iter()
            .map(|&node| (self.graph.program().values[node.at()].key, copy.run().value(node)))
            .collect()
    }

    /// How many value nodes the last update computed.
    pub fn computed_values(&self) -> usize {
        self.character.computed as usize
    }
}
