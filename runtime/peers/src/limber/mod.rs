//! Limber: a graph, played through the runtime's public API.

pub mod c;
mod graph;

use std::sync::Arc;

use limber_runtime::glam::Mat4;
use limber_runtime::parts::Export;
use limber_runtime::{Detail, Graph, Instance, Scratch, Target, Transform, Value};

use crate::Fallible;
use crate::library::{Crowd, Library};
use crate::work::{STEP, Work};
use crate::workload::Output;

pub const LIBRARY: Library = Library {
    name: "limber",
    spawn,
    plays_all: true,
    blend: |[a, b, c, d]| a.lerp(b, 0.5).lerp(c.lerp(d, 0.5), 0.5),
    tolerance: 0.0005,
};

struct Characters {
    graph: Arc<Graph>,
    scratch: Scratch,
    instances: Vec<Instance>,
    output: Output,
    matrices: Vec<Mat4>,
    locals: Vec<Transform>,
    clip_bytes: usize,
}

fn spawn(work: &Work, phases: &[f32]) -> Fallible<Box<dyn Crowd>> {
    let (bytes, targets) = (graph::export(work)?, graph::targets(work)?);
    let graph = Arc::new(Graph::from_bytes(&bytes)?);
    let mut instances = Vec::with_capacity(phases.len());
    for phase in phases {
        let instance = instances.push_mut(Instance::new(graph.clone()));
        for &(name, at) in &targets {
            instance.set_value(name, Value::Target(Target::at(at)))?;
        }
        instance.update(phase * work.cycle())?;
    }
    let joints = phases.len() * graph.skeleton().len();
    Ok(Box::new(Characters {
        scratch: Scratch::new(graph.skeleton()),
        graph,
        instances,
        output: work.output,
        matrices: vec![Mat4::IDENTITY; joints],
        locals: vec![Transform::IDENTITY; joints],
        clip_bytes: Export::from_bytes(&bytes)?.clips.iter().map(|clip| clip.keys.size_in_bytes()).sum(),
    }))
}

impl Crowd for Characters {
    fn frame(&mut self) {
        let (skeleton, joints) = (self.graph.skeleton(), self.graph.skeleton().len());
        for (index, instance) in self.instances.iter_mut().enumerate() {
            instance.update(STEP).expect("the step is valid");
            let Some(pose) = instance.pose(&mut self.scratch, Detail::Full) else { continue };
            match self.output {
                Output::Matrices => pose.model_matrices(skeleton, &mut self.matrices[index * joints..]),
                Output::Locals => pose.local_transforms(&mut self.locals[index * joints..]),
            }
        }
    }

    fn matrices(&self, character: usize) -> Vec<Mat4> {
        let skeleton = self.graph.skeleton();
        let own = character * skeleton.len()..(character + 1) * skeleton.len();
        match self.output {
            Output::Matrices => self.matrices[own].to_vec(),
            Output::Locals => crate::work::compose(skeleton, self.locals[own].iter().copied()),
        }
    }

    fn clip_bytes(&self) -> Option<usize> {
        Some(self.clip_bytes)
    }
}
