//! Moving a running character to another export: another dataset, or an edited graph.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use foldhash::fast::FixedState;
use limber_format::Id;
use limber_format::program::PoseIx;
use limber_format::snapshot::StateOwner;

use super::slots::position;
use crate::error::SwapError;
use crate::graph::{Graph, IdMap, Instance, Plan, Previous, Run, ValueNode, View};
use crate::state::Part;

/// The running nodes of a character, by their keys.
fn running_nodes(view: View<'_>) -> IdMap<PoseIx> {
    let mut running = IdMap::default();
    let mut waiting: Vec<PoseIx> = view.graph.plan.root.into_iter().collect();
    while let Some(node) = waiting.pop() {
        running.insert(view.graph.plan.key(node), node);
        waiting.extend(view.running(node));
    }
    running
}

/// Has a node, and those that then run under it, take over from those of `old` with the same key and type.
fn resume(run: &mut Run<'_>, node: PoseIx, old: View<'_>, running: &IdMap<PoseIx>) {
    let plan = &run.graph.plan;
    let kind = |node: &dyn Any| node.type_id();
    if let Some(&was) = running.get(&plan.key(node))
        && kind(old.graph.plan.node(was)) == kind(plan.node(node))
    {
        plan.node(node).resume(run, Previous { view: old, node: was, successor: node });
    }
    run.each_running(node, |run, input| resume(run, input, old, running));
}

/// The state of each value node that has any, by the node's key and the state's size.
fn memories(plan: &Plan) -> HashMap<(Id, usize), &Part, FixedState> {
    let parts = plan.layout.parts().iter().filter(|part| part.key.owner == StateOwner::ValueNode);
    parts
        .filter_map(|part| match &plan.values[part.key.index as usize] {
            ValueNode::Computed(node) => Some(((node.key, part.bytes().len()), part)),
            _ => None,
        })
        .collect()
}

impl Instance {
    /// Changes to another dataset of the same graph, in mid-blend too. States and sync times are kept.
    pub fn set_dataset(&mut self, graph: Arc<Graph>) -> Result<(), SwapError> {
        if graph.identity.program != self.graph.identity.program {
            return Err(SwapError::OtherGraph);
        }
        if !graph.shares_skeleton(&self.graph) {
            return Err(SwapError::OtherSkeleton);
        }
        for (node, before) in graph.plan.nodes.iter().zip(&self.graph.plan.nodes) {
            node.change_dataset(&mut self.character.block, &**before);
        }
        self.keep_event_names();
        self.graph = graph;
        self.character.jump();
        self.reserve();
        if self.character.started && self.character.nesting == 0 {
            if let Some(root) = self.graph.plan.root {
                self.run().refresh(root);
            }
            self.record();
        }
        Ok(())
    }

    /// Changes to any other graph, usually an edited export of the same one, and carries on.
    ///
    /// Parameters and slots are matched by name, and running states, blends and clips by their keys in
    /// the graph file. Whatever has no match starts afresh. Unlike an update, this allocates.
    pub fn reload(&mut self, graph: Arc<Graph>) {
        self.keep_event_names();
        let mut old = std::mem::replace(self, Instance::with_seed(graph, self.character.seed));
        self.ragdolls = std::mem::take(&mut old.ragdolls);
        self.frame.motion = old.frame.motion;
        self.frame.dt = old.frame.dt;
        self.frame.mobility = old.frame.mobility;
        self.take_inputs(&old);
        self.take_curves(&old);
        if let Some(root) = self.graph.plan.root.filter(|_| old.character.started) {
            let mut run = self.run();
            run.start_once(root);
            resume(&mut run, root, old.view(), &running_nodes(old.view()));
            self.take_memories(&old);
        }
        // After the start above, whose random choices were all replaced.
        self.take_streams(&old);
        if self.graph.shares_skeleton(&old.graph) {
            // Guests move after the start above, which would otherwise restart them.
            for (name, guest) in old.graph.plan.graph_slots.iter().zip(&mut old.character.guests) {
                if let Some(index) = position(&self.graph.plan.graph_slots, Id::new(name)) {
                    self.character.guests[index] = guest.take();
                }
            }
        }
        self.nest(old.character.nesting, old.character.feeds_ragdoll);
        self.expire_values();
        self.reserve();
        if self.character.nesting == 0 {
            self.record();
        }
    }

    fn take_inputs(&mut self, old: &Instance) {
        for (from, &name) in old.graph.plan.parameter_ids.iter().enumerate() {
            if let Some(to) = self.graph.parameter_index(name)
                && self.write(to, old.character.parameters[from]).is_ok()
            {
                self.character.buffers[to] = old.character.buffers[from];
            }
        }
        if self.graph.shares_skeleton(&old.graph) {
            for (name, supplied) in old.graph.plan.pose_slots.iter().zip(&old.character.supplied) {
                if let Some(index) = position(&self.graph.plan.pose_slots, Id::new(name)) {
                    self.character.supplied[index].clone_from(supplied);
                }
            }
            // Stand-ins, so that nodes which need a filled graph slot can start.
            for (name, guest) in old.graph.plan.graph_slots.iter().zip(&old.character.guests) {
                if let Some(index) = position(&self.graph.plan.graph_slots, Id::new(name)) {
                    self.character.guests[index] =
                        guest.as_ref().map(|guest| Box::new(Instance::new(guest.graph.clone())));
                }
            }
        }
        let (new, old) = (&mut self.character, &old.character);
        new.world = old.world;
        new.time = old.time;
        new.nesting = old.nesting;
        new.jumps = old.jumps.wrapping_add(1);
        new.former_names.clone_from(&old.former_names);
        new.starts = old.starts;
        new.holding = old.holding.clone();
    }

    fn take_streams(&mut self, old: &Instance) {
        let before: IdMap<_> = old.graph.plan.streams.iter().copied().collect();
        for &(key, stream) in &self.graph.plan.streams {
            if let Some(&theirs) = before.get(&key) {
                self.character.block[stream] = old.character.block[theirs];
            }
        }
    }

    /// Copies what eases, holds and crossings remember.
    fn take_memories(&mut self, old: &Instance) {
        let before = memories(&old.graph.plan);
        for (node, part) in memories(&self.graph.plan) {
            if let Some(theirs) = before.get(&node) {
                part.take_over(&mut self.character.block, theirs, &old.character.block);
            }
        }
    }
}
