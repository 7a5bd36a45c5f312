//! Exports that play only part of a graph, for the preview. They run in the ordinary runtime.

use std::sync::Arc;

use glam::Vec3;
use limber_runtime::parts::{
    Owner, PoseIx, PoseOp, Program, SpeedDef, StateIx, TransitionDef, ValueDef, ValueIx, ValueOp, ValueType,
};
use limber_runtime::{Graph, Id, ParameterInfo, ParameterKind, Value};

use crate::{Key, free_name};

/// What to play.
#[derive(Clone, Debug, PartialEq)]
pub enum Isolation {
    /// A state or a pose node by itself.
    Solo(Key),
    /// The whole graph, held in this state. Reloading the real graph then carries on from there.
    StartIn(Key),
    /// One transition by itself.
    Transition {
        /// The transition.
        key: Key,
        /// The state that it leaves.
        from: Key,
        /// The fraction of that state at which it starts, whatever its condition.
        at: f32,
    },
}

/// A graph that plays only a part of the one that was built.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Isolated {
    /// The graph.
    pub graph: Arc<Graph>,
    /// A state's transition to itself starts again and again, until the parameter of this name is set to false.
    pub repeat_switch: Option<String>,
}

/// A graph that plays one motion matching node by itself, with a parameter for each of its inputs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IsolatedMatching {
    /// The graph.
    pub graph: Arc<Graph>,
    /// The name of the vector for its velocity.
    pub velocity: String,
    /// That for its facing, if the node is ever given one.
    pub facing: Option<String>,
    /// Those of the IDs for its tags.
    pub tags: Vec<String>,
}

impl IsolatedMatching {
    /// Rewrites a program, which `load` then makes a graph of.
    pub(super) fn new(
        mut program: Program,
        key: &Key,
        load: impl FnOnce(&Program) -> Option<Arc<Graph>>,
    ) -> Option<Self> {
        Isolation::Solo(key.clone()).apply(&mut program, &[])?;
        let node = program.poses.iter().position(|pose| pose.key == key.id())?;
        let PoseOp::Matching(mut def) = program.poses[node].op.clone() else { return None };
        let zero = Value::Vector(Vec3::ZERO);
        let strafes = super::matching_inputs::strafes(&program.values[def.facing.at()].op);
        let mut vector =
            |name| add_parameter(&mut program, name, (ParameterKind::Vector, ValueType::Vector), zero);
        let [velocity, facing] = ["velocity", "facing"].map(&mut vector);
        let tag =
            |_| add_parameter(&mut program, "tag", (ParameterKind::Id, ValueType::Id), Value::Id(Id::NONE));
        let (tags, tag_values) = (0..def.tags.len()).map(tag).unzip();
        def.velocity = velocity.1;
        def.facing = facing.1;
        def.tags = tag_values;
        program.poses[node].op = PoseOp::Matching(def);
        Some(Self { graph: load(&program)?, velocity: velocity.0, facing: strafes.then_some(facing.0), tags })
    }
}

/// A node on the way from the result, and the input or the state through which the way goes on.
struct Passage {
    node: usize,
    input: Option<PoseIx>,
    state: Option<StateIx>,
}

impl Isolation {
    /// Rewrites a program. `None` if the thing to play has no part in it.
    pub(super) fn apply(&self, program: &mut Program, subgraphs: &[(Id, Id)]) -> Option<()> {
        let (Self::Solo(key) | Self::StartIn(key) | Self::Transition { from: key, .. }) = self;
        let id = key.id();
        let way = way_to(program, subgraphs.iter().find(|it| it.0 == id).map_or(id, |it| it.1))?;
        let transition = match self {
            Self::Transition { key, at, .. } => Some(forced_at(program, way.first()?, key.id(), *at)?),
            _ => None,
        };
        let one = add_value(program, ValueType::Float, ValueOp::Constant(Value::Float(1.0)));
        for passage in &way {
            // A matrix is held in one state as any machine is.
            let op = &mut program.poses[passage.node].op;
            if let (PoseOp::Matrix(matrix), Some(_)) = (&op, passage.state) {
                *op = PoseOp::Machine(matrix.machine.clone());
            }
            match (&mut program.poses[passage.node].op, passage.state, passage.input) {
                (PoseOp::Machine(machine), Some(state), _) => {
                    (machine.entry, machine.entry_overrides, machine.globals) =
                        (state, Vec::new(), Vec::new());
                    let states =
                        &mut program.states[machine.first_state.0 as usize..][..machine.state_count as usize];
                    states.iter_mut().for_each(|state| state.transitions.clear());
                }
                _ if matches!(self, Self::StartIn(_)) => {}
                // A difference means nothing by itself, so it keeps its base.
                (PoseOp::Layers(def), _, Some(input))
                    if def.layers.iter().any(|it| it.source == input && it.mode.is_additive()) =>
                {
                    def.layers.retain(|layer| layer.source == input);
                    def.layers.iter_mut().for_each(|layer| layer.weight = one);
                }
                (op, _, Some(input)) => *op = PoseOp::Speed(SpeedDef { input, scale: one }),
                _ => {}
            }
        }
        if let Some(transition) = transition {
            // The moment asked for has to come in the source's first pass.
            for pose in &mut program.poses {
                if let PoseOp::Clip(clip) = &mut pose.op {
                    clip.random_start = false;
                }
            }
            program.states[way.first()?.state?.0 as usize].transitions.push(transition);
        }
        Some(())
    }
}

fn add_value(program: &mut Program, kind: ValueType, op: ValueOp) -> ValueIx {
    program.values.push(ValueDef { key: Id::NONE, kind, owner: Owner::Graph, op });
    ValueIx(program.values.len() as u32 - 1)
}

/// Returns the name that it has got, and its value.
fn add_parameter(
    program: &mut Program,
    name: &str,
    (kind, value_type): (ParameterKind, ValueType),
    default: Value,
) -> (String, ValueIx) {
    let name = free_name(name, ' ', |name| program.parameters.iter().all(|it| it.name != name));
    program.parameters.push(ParameterInfo::new(name.clone(), kind, default, 0.0));
    (name, add_value(program, value_type, ValueOp::Parameter(program.parameters.len() as u32 - 1)))
}

fn forced_at(program: &mut Program, from: &Passage, key: Id, at: f32) -> Option<TransitionDef> {
    let PoseOp::Machine(machine) = &program.poses[from.node].op else { return None };
    let way = program.states[from.state?.0 as usize]
        .transitions
        .iter()
        .chain(&machine.globals)
        .find(|way| way.key == key)?
        .clone();
    let condition = match Some(way.target) == from.state {
        true => add_parameter(program, "repeat", (ParameterKind::Bool, ValueType::Bool), Value::Bool(true)).1,
        false => add_value(program, ValueType::Bool, ValueOp::Constant(Value::Bool(true))),
    };
    Some(TransitionDef { condition, window: Some([at, 1.0]), ..way })
}

/// The nodes from the one that holds the state, layer or pose node `key`, out to the result.
fn way_to(program: &Program, key: Id) -> Option<Vec<Passage>> {
    let mut users: Vec<Option<Passage>> = program.poses.iter().map(|_| None).collect();
    let (mut way, mut inner) = (Vec::new(), None);
    for (node, pose) in program.poses.iter().enumerate() {
        pose.op.each_input(program, &mut |input| {
            users[input.0 as usize] = Some(Passage { node, input: Some(input), state: None })
        });
        match &pose.op {
            _ if pose.key == key => inner = Some(node),
            PoseOp::Layers(def) => {
                inner = def
                    .layers
                    .iter()
                    .find(|layer| layer.key == key)
                    .map(|layer| layer.source.0 as usize)
                    .or(inner)
            }
            _ => {}
        }
        let Some(machine) = pose.op.machine() else { continue };
        for index in machine.states() {
            let (def, state) = (&program.states[index.0 as usize], Some(index));
            if let Some(input) = def.pose {
                users[input.0 as usize] = Some(Passage { node, input: Some(input), state });
            }
            if def.key == key {
                way.push(Passage { node, input: def.pose, state });
                inner = Some(node);
            }
        }
    }
    let mut inner = inner?;
    while let Some(passage) = users[inner].take() {
        inner = passage.node;
        way.push(passage);
    }
    (program.root?.0 as usize == inner).then_some(way)
}
