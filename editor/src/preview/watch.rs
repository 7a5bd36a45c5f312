//! What is running, and the live values on the open canvases. Finding their nodes takes a pass over the graph, so it
//! is done once.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Weak};

use limber_document::{Build, Scope};
use limber_project::Project;
use limber_runtime::parts::{Activity, ValueIx};
use limber_runtime::{Graph, Id, Instance, Value};

#[derive(Default)]
pub struct Watch {
    pub activity: Activity,
    pub(super) values: HashMap<Id, Value>,
    /// What the nodes were found for.
    canvases: Vec<Scope>,
    graph: Weak<Graph>,
    nodes: Vec<ValueIx>,
    /// The nodes that only pass a value on, each with the one that has it.
    aliases: Vec<(Id, Id)>,
}

impl Watch {
    /// Makes the next look find the nodes again, as a new build needs.
    pub(super) fn invalidate(&mut self) {
        self.graph = Weak::new();
    }

    pub(super) fn look<'a>(
        &mut self,
        project: &Project,
        build: &Build,
        instance: &Instance,
        canvases: impl Iterator<Item = &'a Scope>,
    ) {
        self.activity = instance.activity();
        for (subgraph, result) in build.subgraphs() {
            if let Some(&running) = self.activity.nodes.get(result) {
                self.activity.nodes.insert(*subgraph, running);
            }
        }
        let (canvases, graph): (Vec<Scope>, _) =
            (canvases.cloned().collect(), Arc::downgrade(instance.graph()));
        if canvases != self.canvases || !graph.ptr_eq(&self.graph) {
            let shown = canvases.iter().flat_map(|scope| project.document().children(scope));
            let mut wanted: HashSet<Id> = shown.map(|(key, _)| key.id()).collect();
            let aliases: Vec<(Id, Id)> =
                build.aliases().iter().copied().filter(|alias| wanted.contains(&alias.0)).collect();
            wanted.extend(aliases.iter().map(|alias| alias.1));
            self.nodes = instance.value_nodes(|key| wanted.contains(&key));
            self.aliases = aliases;
            self.canvases = canvases;
            self.graph = graph;
        }
        self.values = instance.probe_nodes(&self.nodes);
        for (alias, of) in &self.aliases {
            if let Some(&value) = self.values.get(of) {
                self.values.insert(*alias, value);
            }
        }
    }
}
