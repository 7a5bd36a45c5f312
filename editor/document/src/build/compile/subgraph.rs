//! Compiles a subgraph in place: its nodes join the program, and its parameters become what the node is given.

use limber_runtime::parts::{PoseIx, ValueOp};
use limber_runtime::{Id, Target, Value};

use super::Compiler;
use crate::kinds::{Argument, Arguments, Given, Graph};
use crate::reflect::PinType;
use crate::{Key, Part};

impl Compiler<'_> {
    /// The pose of the subgraph node that is being compiled. A file that cannot be used is reported by the checker.
    pub fn subgraph(&mut self, inputs: &Arguments) -> Option<PoseIx> {
        let (node, document) = (self.key().clone(), self.document);
        for input in &inputs.0 {
            // While the file cannot be read, what is wired to it still counts as used.
            let takes = input.takes.or_else(|| document.output(input.source.as_ref()?));
            let wired = self.wired(input.source.as_ref(), takes);
            let parameter =
                document.items.find(&input.parameter.within(&node)).filter(|_| input.takes.is_some());
            match (parameter, wired) {
                (Some(parameter), Some(value)) => self.stand_for(parameter, value),
                (Some(parameter), None) => {
                    let value = self.unwired(input);
                    self.declare(parameter, ValueOp::Constant(value));
                }
                (None, _) => {}
            }
        }
        let root = Key::root().within(&node);
        let (graph, canvas) =
            (document.get::<Graph>(&root)?, document.items.in_scope(&root.scope(Part::Pose)));
        self.reach(&root);
        self.at(|place| (place.canvas, place.home) = (canvas, place.owner), |it| it.pose(&graph.pose))
    }

    fn unwired(&mut self, input: &Argument) -> Value {
        match (&input.value, input.takes) {
            (Some(Given::Bool(value)), _) => Value::Bool(*value),
            (Some(Given::Int(value)), _) => Value::Int(*value),
            (Some(Given::Float(value)), _) => Value::Float(*value),
            (Some(Given::Id(name)), _) => Value::Id(self.id(name)),
            (Some(Given::Vector(value)), _) => Value::Vector(*value),
            (_, Some(PinType::Id)) => Value::Id(Id::NONE),
            (_, Some(PinType::Target)) => Value::Target(Target::Unset),
            _ => Value::Bool(false),
        }
    }
}
