//! Walks a graph from its result, and writes the runtime's nodes.
//!
//! A fault never stops the walk: the node is left out, or a constant stands in for it, so that one
//! pass finds every problem. Faulty wires and settings are reported by `check::structure`.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use limber_import::Model;
use limber_runtime::Id;
use limber_runtime::parts::{
    LayerDef, MAX_POSE_DEPTH, MAX_VALUE_DEPTH, Owner, PoseDef, PoseIx, StateRef, ValueDef, ValueIx, ValueOp,
    ValueType,
};

use super::Logic;
use crate::graph::items::{Found, Siblings};
use crate::kinds::{Compiled, Constant, Graph, VirtualParameter};
use crate::reflect::{Input, PinType, Wire, pin};
use crate::{Code, Document, Key, Name, Problem, Scope, kinds};

/// Where the walk stands.
#[derive(Clone)]
pub(super) struct Place<'a> {
    pub key: Key,
    /// The canvas that wires must come from.
    pub canvas: Siblings<'a>,
    pub owner: Owner,
    /// Who owns the virtual parameters: the graph, or the state around the subgraph node whose file has them.
    pub home: Owner,
    pub state: Option<StateRef>,
    pub in_layer: bool,
    poses_deep: usize,
    values_deep: usize,
}

#[derive(Clone, Copy)]
enum Visit {
    Open,
    Done(Option<ValueIx>),
}

pub(crate) struct Compiler<'a> {
    pub document: &'a Document,
    pub(super) model: Option<&'a Model>,
    pub(super) logic: Logic,
    pub(super) place: Place<'a>,
    /// The index of each slot, mask and game slot that has been used.
    pub(super) indices: HashMap<Key, u32>,
    pub(super) names: BTreeSet<String>,
    /// Each with whether it is a graph slot's.
    pub(super) game_slot_names: HashSet<(bool, &'a String)>,
    /// For each value node, the buffered triggers that it depends on.
    pub(super) triggers_read: Vec<BTreeSet<u32>>,
    /// The copies that read the clock of the last update, by the index of their originals.
    pub(super) rewound: HashMap<u32, ValueIx>,
    /// These two go by the items' numbers.
    pub(super) reached: Vec<bool>,
    visits: Vec<Option<Visit>>,
    value_depths: Vec<usize>,
    problems: Vec<Problem>,
}

impl<'a> Compiler<'a> {
    pub fn run(document: &'a Document, model: Option<&'a Model>) -> (Logic, Vec<Problem>) {
        let (key, canvas) = (Key::root(), document.items.in_scope(&Scope::root()));
        let mut compiler = Self {
            document,
            model,
            logic: Logic::default(),
            place: Place {
                key,
                canvas,
                owner: Owner::Graph,
                home: Owner::Graph,
                state: None,
                in_layer: false,
                poses_deep: 0,
                values_deep: 0,
            },
            indices: HashMap::default(),
            names: BTreeSet::new(),
            game_slot_names: HashSet::default(),
            triggers_read: Vec::new(),
            rewound: HashMap::default(),
            reached: vec![false; document.items.numbers()],
            visits: vec![None; document.items.numbers()],
            value_depths: Vec::new(),
            problems: Vec::new(),
        };
        compiler.declare_parameters();
        let root = document.get::<Graph>(&Key::root()).and_then(|graph| compiler.pose(&graph.pose));
        compiler.logic.program.root = root;

        // Unused virtual parameters are compiled too, so that the editor can check and show them.
        let parameters = document.items.in_scope(&Scope::Parameters).iter();
        let unused: Vec<Found<'_>> = parameters.filter(|found| !compiler.reached[found.number]).collect();
        for (key, _) in document.all::<VirtualParameter>(&Scope::Parameters) {
            compiler.parameter(key);
        }
        unused.into_iter().for_each(|found| compiler.reached[found.number] = false);
        let unused = document.items.iter().filter(|found| !compiler.reached[found.number]);
        compiler.logic.unused = unused.map(|found| found.key.clone()).collect();
        compiler.logic.names = compiler.names.into_iter().collect();
        (compiler.logic, compiler.problems)
    }

    /// The item being compiled.
    pub fn key(&self) -> &Key {
        &self.place.key
    }

    pub fn error(&mut self, code: Code, message: impl Into<String>) {
        self.problems.push(Problem::error(code, &self.place.key, message));
    }

    pub fn warn(&mut self, code: Code, message: impl Into<String>) {
        self.problems.push(Problem::warning(code, &self.place.key, message));
    }

    pub fn id(&mut self, name: &Name) -> Id {
        if !self.names.contains(&name.0) {
            self.names.insert(name.0.clone());
        }
        Id::new(&name.0)
    }

    pub(super) fn at<T>(
        &mut self,
        change: impl FnOnce(&mut Place<'a>),
        compile: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.place.clone();
        change(&mut self.place);
        let result = compile(self);
        self.place = before;
        result
    }

    pub fn in_scope<T>(&mut self, scope: Scope, compile: impl FnOnce(&mut Self) -> T) -> T {
        let canvas = self.document.items.in_scope(&scope);
        self.at(|place| place.canvas = canvas, compile)
    }

    /// Notes that the result depends on an item.
    pub(super) fn reach(&mut self, key: &Key) {
        self.document.items.find(key).inspect(|found| self.reached[found.number] = true);
    }

    /// The node that a wire into a pin of this type comes from, if the wire is sound.
    fn source(&self, source: Option<&Key>, takes: PinType) -> Option<Found<'a>> {
        self.place.canvas.node(source?).filter(|Found { item, .. }| {
            item.kind.fits(self.document, &item.scope)
                && self.document.output_of(&item.kind).is_some_and(|output| takes.accepts(output))
        })
    }

    fn compile_node(&mut self, node: Found<'a>, deeper: impl FnOnce(&mut Place<'a>)) -> Option<Compiled> {
        self.reached[node.number] = true;
        let enter = |place: &mut Place<'a>| {
            place.key = node.key.clone();
            deeper(place);
        };
        self.at(enter, |compiler| node.item.kind.describe().compile(compiler))
    }

    fn report_cycle(&mut self, key: &Key) {
        self.problems.push(Problem::error(
            Code::Cycle,
            key,
            "It depends on itself. Take out a wire of the cycle.",
        ));
    }

    fn single_use(&mut self, source: Option<&Key>, takes: PinType) -> Option<Compiled> {
        let node @ Found { key, number, .. } = self.source(source, takes)?;
        match self.visits[number].replace(Visit::Open) {
            Some(Visit::Open) => self.report_cycle(key),
            Some(Visit::Done(_)) => self.problems.push(Problem::error(
                Code::BrokenLink,
                key,
                "A pose can feed only one input. Duplicate the node.",
            )),
            None if self.place.poses_deep >= MAX_POSE_DEPTH => {
                self.error(Code::OverLimit, format!("Pose nodes and machines are nested more than {MAX_POSE_DEPTH} deep here. Flatten the graph."));
            }
            None => {
                let compiled = self.compile_node(node, |place| place.poses_deep += 1);
                self.visits[number] = Some(Visit::Done(None));
                return compiled;
            }
        }
        None
    }

    pub fn pose(&mut self, wire: &Wire<pin::Pose>) -> Option<PoseIx> {
        let key = wire.get()?;
        let op = match self.single_use(Some(key), PinType::Pose)? {
            Compiled::Pose(op) => op,
            Compiled::SamePose(pose) => {
                self.logic.subgraphs.push((key.id(), self.logic.pose_keys[pose.0 as usize].id()));
                return Some(pose);
            }
            _ => return None,
        };
        self.logic.program.poses.push(PoseDef { key: key.id(), op });
        self.logic.pose_keys.push(key.clone());
        Some(PoseIx(self.logic.pose_keys.len() as u32 - 1))
    }

    pub fn layer(&mut self, wire: &Wire<pin::Layer>) -> Option<LayerDef> {
        if let Compiled::Layer(layer) = self.single_use(wire.get(), PinType::Layer)? {
            Some(layer)
        } else {
            None
        }
    }

    pub fn input<T: Constant>(&mut self, input: &Input<T>) -> ValueIx {
        <dyn kinds::Compiler<'_>>::input(self, input)
    }

    /// A value that has no node of its own.
    pub(super) fn unnamed(&mut self, kind: ValueType, op: ValueOp) -> ValueIx {
        self.push_value(Id::NONE, self.place.key.clone(), kind, op)
    }

    pub fn wire<T: pin::Takes>(&mut self, wire: &Wire<T>) -> Option<ValueIx> {
        self.wired(wire.get(), T::TYPE)
    }

    pub(super) fn wired(&mut self, source: Option<&Key>, takes: Option<PinType>) -> Option<ValueIx> {
        self.source(source, takes?).and_then(|source| self.value(source))
    }

    /// The value of a control or virtual parameter.
    pub fn parameter(&mut self, key: &Key) -> Option<ValueIx> {
        let parameter =
            self.document.items.find(key).filter(|found| self.document.is_parameter_item(found.item))?;
        self.reached[parameter.number] = true;
        self.value(parameter)
    }

    pub(super) fn declare(&mut self, Found { key, item, number }: Found<'a>, op: ValueOp) {
        let kind = self.document.output_of(&item.kind).and_then(PinType::value_type);
        let value = kind.map(|kind| self.push_value(key.id(), key.clone(), kind, op));
        self.visits[number] = Some(Visit::Done(value));
    }

    /// Makes an item give a value that has been compiled already.
    pub(super) fn stand_for(&mut self, item: Found<'a>, value: ValueIx) {
        self.logic.aliases.push((item.key.id(), self.logic.value_keys[value.0 as usize].id()));
        self.visits[item.number] = Some(Visit::Done(Some(value)));
    }

    fn value(&mut self, node @ Found { key, item, number }: Found<'a>) -> Option<ValueIx> {
        match self.visits[number] {
            Some(Visit::Done(value)) => return value,
            Some(Visit::Open) => {
                self.report_cycle(key);
                return None;
            }
            None if self.place.values_deep >= MAX_VALUE_DEPTH => {
                self.report_long_chain();
                return None;
            }
            None => self.visits[number] = Some(Visit::Open),
        }
        let kind = self.document.output_of(&item.kind).and_then(PinType::value_type);
        let value = match (self.compile_node(node, |place| place.values_deep += 1), kind) {
            (Some(Compiled::Value(op)), Some(kind)) => Some(self.push_value(key.id(), key.clone(), kind, op)),
            (Some(Compiled::Same(value)), _) => {
                self.stand_for(node, value);
                Some(value)
            }
            _ => None,
        };
        self.visits[number] = Some(Visit::Done(value));
        value
    }

    fn report_long_chain(&mut self) {
        self.error(
            Code::OverLimit,
            format!("It is fed by a chain of more than {MAX_VALUE_DEPTH} value nodes. Shorten the chain."),
        );
    }

    pub(super) fn push_value(&mut self, id: Id, key: Key, kind: ValueType, op: ValueOp) -> ValueIx {
        let mut deepest = 0;
        op.inputs(&mut |input| deepest = deepest.max(self.value_depths[input.0 as usize]));
        if deepest == MAX_VALUE_DEPTH {
            self.report_long_chain();
        }
        self.value_depths.push(deepest + 1);
        self.triggers_read.push(self.triggers_read_by(&op));
        self.logic.program.values.push(ValueDef { key: id, kind, owner: self.place.owner, op });
        self.logic.value_keys.push(key);
        ValueIx(self.value_depths.len() as u32 - 1)
    }
}
