//! The live values on the open canvases. Finding their nodes takes a pass over the graph, so it is done once.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use limber_document::{Build, Scope};
use limber_project::Project;
use limber_runtime::parts::ValueIx;
use limber_runtime::{Graph, Id, Instance, Value};

#[derive(Default)]
pub(super) struct Watch {
    /// What the nodes were found for.
    canvases: Vec<Scope>,
    graph: Weak<Graph>,
    nodes: Vec<ValueIx>,
    /// The nodes that only pass a value on, each with the one that has it.
    aliases: Vec<(Id, Id)>,
}

impl Watch {
    pub fn values<'a>(
        &mut self,
        project: &Project,
        build: &Build,
        instance: &Instance,
        canvases: impl Iterator<Item = &'a Scope>,
    ) -> HashMap<Id, Value> {
        let (canvases, graph): (Vec<Scope>, _) =
            (canvases.cloned().collect(), Arc::downgrade(instance.graph()));
        if canvases != self.canvases || !graph.ptr_eq(&self.graph) {
            let shown = canvases.iter().flat_map(|scope| project.document().children(scope));
            let mut wanted: HashSet<Id> = shown.map(|(key, _)| key.id()).collect();
            let aliases: Vec<(Id, Id)> =
                build.aliases().iter().copied().filter(|alias| wanted.contains(&alias.0)).collect();
            wanted.extend(aliases.iter().map(|alias| alias.1));
            let nodes = instance.value_nodes(|key| wanted.contains(&key));
            *self = Self { canvases, graph, nodes, aliases };
        }
        let mut values = instance.probe_nodes(&self.nodes);
        for (alias, of) in &self.aliases {
            values.get(of).copied().map(|value| values.insert(*alias, value));
        }
        values
    }
}
