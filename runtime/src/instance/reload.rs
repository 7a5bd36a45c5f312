//! Moving a running character to another export: another dataset, or an edited graph.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::sync::Arc;

use super::Instance;
use super::slots::position;
use crate::nodes::defs::PoseOp;
use crate::program::PoseIx;
use crate::run::{Run, View};
use crate::{Graph, Id, SwapError};

/// The instance that a reload takes over from.
pub(crate) struct Previous<'a> {
    pub view: View<'a>,
    running: BTreeMap<Id, PoseIx>,
}

impl<'a> Previous<'a> {
    fn new(view: View<'a>) -> Self {
        let mut running = BTreeMap::new();
        let mut waiting: Vec<PoseIx> = view.graph.program.root.into_iter().collect();
        while let Some(node) = waiting.pop() {
            running.insert(view.graph.here(node).1.key, node);
            waiting.extend(view.running(node));
        }
        Self { view, running }
    }

    fn resume(&self, run: &mut Run<'_>, node: PoseIx) {
        let (op, here) = run.graph.here(node);
        let kind = |graph: &Graph, node: PoseIx| discriminant(&graph.program.poses[node.at()].op);
        if let Some(&was) = self.running.get(&here.key)
            && kind(self.view.graph, was) == kind(run.graph, node)
        {
            op.resume(run, here, self, was);
        }
        run.each_running(node, |run, input| self.resume(run, input));
    }
}

impl Instance {
    /// Changes to another dataset of the same graph, in mid-blend too. States and sync times are kept.
    pub fn set_dataset(&mut self, graph: Arc<Graph>) -> Result<(), SwapError> {
        if graph.fingerprint != self.graph.fingerprint {
            return Err(SwapError::OtherGraph);
        }
        if !graph.shares_skeleton(&self.graph) {
            return Err(SwapError::OtherSkeleton);
        }
        for (pose, &cell) in graph.program.poses.iter().zip(&graph.layout.cell_of) {
            if let PoseOp::Clip(clip) = &pose.op {
                clip.change_dataset(&mut self.character.cells.clips[cell as usize], &self.graph, &graph);
            }
        }
        self.keep_event_names();
        self.graph = graph;
        self.character.jump();
        self.make_room();
        if self.character.started && self.character.nesting == 0 {
            let mut run = self.run();
            run.graph.program.root.inspect(|&root| run.refresh(root));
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
        (self.frame.motion, self.frame.dt, self.frame.mobility) =
            (old.frame.motion, old.frame.dt, old.frame.mobility);
        self.take_inputs(&old);
        self.take_curves(&old);
        if let Some(root) = self.graph.program.root.filter(|_| old.character.started) {
            let mut run = self.run();
            run.start_once(root);
            Previous::new(old.view()).resume(&mut run, root);
            self.take_memories(&old);
        }
        // After the start above, whose random choices were all replaced.
        self.take_streams(&old);
        if self.graph.shares_skeleton(&old.graph) {
            // Guests move after the start above, which would otherwise restart them.
            for (name, guest) in old.graph.program.graph_slots.iter().zip(&mut old.character.guests) {
                if let Some(index) = position(&self.graph.program.graph_slots, Id::new(name)) {
                    self.character.guests[index] = guest.take();
                }
            }
        }
        self.nest(old.character.nesting, old.character.feeds_ragdoll);
        self.expire_values();
        self.make_room();
        if self.character.nesting == 0 {
            self.record();
        }
    }

    fn take_inputs(&mut self, old: &Instance) {
        for (from, &name) in old.graph.parameter_ids.iter().enumerate() {
            if let Some(to) = self.graph.parameter_index(name)
                && self.write(to, old.character.parameters[from]).is_ok()
            {
                self.character.buffers[to] = old.character.buffers[from];
            }
        }
        if self.graph.shares_skeleton(&old.graph) {
            for (name, supplied) in old.graph.program.pose_slots.iter().zip(&old.character.supplied) {
                if let Some(index) = position(&self.graph.program.pose_slots, Id::new(name)) {
                    self.character.supplied[index].clone_from(supplied);
                }
            }
            // Stand-ins, so that nodes which need a filled graph slot can start.
            for (name, guest) in old.graph.program.graph_slots.iter().zip(&old.character.guests) {
                if let Some(index) = position(&self.graph.program.graph_slots, Id::new(name)) {
                    self.character.guests[index] =
                        guest.as_ref().map(|guest| Box::new(Instance::new(guest.graph.clone())));
                }
            }
        }
        let (new, old) = (&mut self.character, &old.character);
        (new.world, new.time, new.nesting) = (old.world, old.time, old.nesting);
        new.jumps = old.jumps.wrapping_add(1);
        new.former_names.clone_from(&old.former_names);
        (new.starts, new.holding) = (old.starts, old.holding.clone());
    }

    fn take_streams(&mut self, old: &Instance) {
        self.character.random = old.character.random.clone();
        let keys = |graph: &Graph| {
            graph.layout.streams.iter().map(|&node| graph.here(node).1.key).collect::<Vec<_>>()
        };
        let before: BTreeMap<Id, _> = keys(&old.graph).into_iter().zip(&old.character.streams).collect();
        for (key, stream) in keys(&self.graph).into_iter().zip(&mut self.character.streams) {
            before.get(&key).inspect(|&before| stream.clone_from(before));
        }
    }

    /// Copies what eases and holds remember.
    fn take_memories(&mut self, old: &Instance) {
        let memories = |graph: &Graph| -> BTreeMap<(Id, usize), usize> {
            let values = graph.program.values.iter().zip(&graph.layout.word_of);
            values
                .filter(|(def, _)| def.op.memory_words() > 0)
                .map(|(def, &at)| ((def.key, def.op.memory_words()), at as usize + 1 + def.kind.words()))
                .collect()
        };
        let before = memories(&old.graph);
        for (node @ (_, words), to) in memories(&self.graph) {
            if let Some(&from) = before.get(&node) {
                self.character.cells.words[to..][..words]
                    .copy_from_slice(&old.character.cells.words[from..][..words]);
            }
        }
    }
}
