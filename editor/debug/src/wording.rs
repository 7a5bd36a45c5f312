//! A condition's outcome in words, from the values that the runtime had at that moment.

use std::cell::Cell;

use limber_document::reflect::Input;
use limber_document::{Build, Document};
use limber_runtime::parts::{Comparison, EventQuery, Evidence, LogicDef, StateQuery, ValueIx, ValueOp};
use limber_runtime::{Graph, Id, ParameterKind, Target, Value};

/// How many nodes of one condition are spelt out, which bounds the text of a huge one.
const MOST_NODES: usize = 60;

/// A number with at most three decimals, and none that are not needed.
pub fn number(number: f64) -> String {
    let text = if number.abs() < 1e9 { format!("{number:.3}") } else { return format!("{number:.2e}") };
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        short => short.into(),
    }
}

/// What an event of this character carries, for people.
pub fn carried_text(instance: &limber_runtime::Instance, event: &limber_runtime::Event) -> Option<String> {
    let value = event.value?;
    let id = || instance.name_of(value.id()?).map(str::to_owned);
    let joint = || instance.graph().skeleton().names().get(value.joint()?).cloned();
    value.number().map(|it| number(it.into())).or_else(id).or_else(joint)
}

/// A value for people.
pub fn value_text(graph: &Graph, value: Value) -> String {
    let point = |at: glam::Vec3| at.to_array().map(|part| number(part.into())).join(", ");
    match value {
        Value::Bool(holds) => holds.to_string(),
        Value::Int(whole) => whole.to_string(),
        Value::Float(float) => number(float.into()),
        Value::Id(Id::NONE) => "empty".into(),
        Value::Id(id) => graph.name_of(id).unwrap_or("a name that the graph never uses").into(),
        Value::Target(Target::Unset) => "unset".into(),
        Value::Vector(at) | Value::Target(Target::World(at, _) | Target::Character(at, _)) => point(at),
        _ => "set".into(),
    }
}

pub(super) struct Wording<'a> {
    pub document: &'a Document,
    pub build: &'a Build,
    pub graph: &'a Graph,
    pub evidence: &'a Evidence,
}

impl Wording<'_> {
    /// Why the condition holds, or what it lacks.
    pub fn condition(&self) -> String {
        match self.op(self.evidence.condition) {
            ValueOp::Constant(Value::Bool(true)) => "it has no condition".into(),
            ValueOp::Constant(_) => "its condition is set to never".into(),
            _ => self.clause(self.evidence.condition, true, &Cell::new(MOST_NODES)),
        }
    }

    /// What the node that was read came to.
    pub fn result(&self) -> Value {
        self.value(self.evidence.condition)
    }

    fn op(&self, node: ValueIx) -> &ValueOp {
        &self.graph.program().values[node.0 as usize].op
    }

    fn value(&self, node: ValueIx) -> Value {
        let values = &self.evidence.values;
        values.binary_search_by_key(&node, |known| known.0).map_or(Value::Bool(false), |at| values[at].1)
    }

    fn is_constant(&self, node: ValueIx) -> bool {
        matches!(self.op(node), ValueOp::Constant(_))
    }

    fn name(&self, node: ValueIx) -> String {
        let def = &self.graph.program().values[node.0 as usize];
        match (&def.op, self.build.value_key(node).filter(|key| key.id() == def.key)) {
            (&ValueOp::Parameter(index), _) => self.graph.parameters()[index as usize].name.clone(),
            (ValueOp::Constant(_), _) | (_, None) => "the value".into(),
            (_, Some(key)) => {
                self.document.condition_text(&Input { source: Some(key.clone()), constant: false })
            }
        }
    }

    /// A value, with all its digits if three decimals would make it look equal to one of `others`.
    fn text(&self, node: ValueIx, others: &[ValueIx]) -> String {
        let text = |node| value_text(self.graph, self.value(node));
        let looks_equal =
            |&other: &ValueIx| text(other) == text(node) && self.value(other) != self.value(node);
        match self.value(node) {
            Value::Float(exact) if others.iter().any(looks_equal) => exact.to_string(),
            _ => text(node),
        }
    }

    /// What a value is compared with: `0.1`, or `top speed (6)`.
    fn bound(&self, node: ValueIx, compared: ValueIx) -> String {
        let text = self.text(node, &[compared]);
        if self.is_constant(node) { text } else { format!("{} ({text})", self.name(node)) }
    }

    /// The facts that make a bool what it is. Those that keep it from being `wanted` say what they need.
    fn clause(&self, node: ValueIx, wanted: bool, budget: &Cell<usize>) -> String {
        if budget.replace(budget.get().saturating_sub(1)) == 0 {
            return "…".into();
        }
        let holds = self.value(node) == Value::Bool(true);
        let against = |subject: ValueIx, others: &[ValueIx], test: String| {
            let link = if holds == wanted { "which is" } else { "needs" };
            format!("{} is {}, {link} {test}", self.name(subject), self.text(subject, others))
        };
        let either = |yes: &str, no: &str| if holds { yes.to_owned() } else { no.to_owned() };
        match self.op(node) {
            ValueOp::Logic(LogicDef::Not(input)) => self.clause(*input, !wanted, budget),
            ValueOp::Logic(logic @ (LogicDef::And(inputs) | LogicDef::Or(inputs))) if !inputs.is_empty() => {
                let deciding = inputs.iter().filter(|&&input| self.value(input) == self.value(node));
                let one_will_do = holds != wanted && matches!(logic, LogicDef::Or(_)) == wanted;
                let clauses: Vec<String> =
                    deciding.take(budget.get()).map(|&input| self.clause(input, wanted, budget)).collect();
                clauses.join(if one_will_do { "; or " } else { "; " })
            }
            &ValueOp::Logic(LogicDef::Compare(a, comparison, b)) => {
                let swapped = self.is_constant(a) && !self.is_constant(b);
                let (a, b) = if swapped { (b, a) } else { (a, b) };
                against(a, &[b], format!("{}{}", relation(comparison, wanted, swapped), self.bound(b, a)))
            }
            &ValueOp::Logic(LogicDef::InRange { value, min, max }) => {
                let (side, [low, high]) =
                    (if wanted { "from" } else { "outside" }, [min, max].map(|end| self.bound(end, value)));
                against(value, &[min, max], format!("{side} {low} to {high}"))
            }
            ValueOp::Logic(LogicDef::IdIs(id, _)) if holds && wanted => {
                format!("{} is {}", self.name(*id), self.text(*id, &[]))
            }
            ValueOp::Logic(LogicDef::IdIs(id, any)) => {
                let names: Vec<String> =
                    any.iter().map(|&id| value_text(self.graph, Value::Id(id))).collect();
                against(
                    *id,
                    &[],
                    format!("{}{}", if wanted { "" } else { "other than " }, names.join(" or ")),
                )
            }
            &ValueOp::Parameter(index)
                if self.graph.parameters()[index as usize].kind == ParameterKind::Trigger =>
            {
                format!("{} {}", self.name(node), either("was fired", "was not fired"))
            }
            ValueOp::State(def) if def.query == StateQuery::Finished => {
                either("the state has finished", "the state has not finished")
            }
            ValueOp::State(def) if def.query == StateQuery::FullyIn => {
                either("the state is fully in", "the state is still blending")
            }
            ValueOp::Event(def) if def.query != EventQuery::Fraction => {
                format!("{} {}", self.name(node), either("was reported", "was not reported"))
            }
            _ if holds == wanted => format!("{} is {holds}", self.quoted(node)),
            _ => format!("{} is {holds}, needs {wanted}", self.quoted(node)),
        }
    }

    /// A bool's name can be a sentence, such as `aim is set`.
    fn quoted(&self, node: ValueIx) -> String {
        let name = self.name(node);
        if name.contains(" is ") { format!("\u{201c}{name}\u{201d}") } else { name }
    }
}

/// The words for a comparison or for its opposite, with its sides swapped or not.
fn relation(comparison: Comparison, wanted: bool, swapped: bool) -> &'static str {
    let allows =
        |a: f64, b: f64| (if swapped { comparison.holds(b, a) } else { comparison.holds(a, b) }) == wanted;
    match (allows(0.0, 1.0), allows(0.0, 0.0), allows(1.0, 0.0)) {
        (true, false, false) => "less than ",
        (true, true, false) => "at most ",
        (false, true, true) => "at least ",
        (false, false, true) => "more than ",
        (true, false, true) => "other than ",
        _ => "equal to ",
    }
}

/// The error for a name that is not among the `known` ones.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    match limber_files::nearest(name, known) {
        Some(nearest) => format!("there is no {what} `{name}`. The nearest is `{nearest}`."),
        None => format!("there is no {what} `{name}`, nor any other."),
    }
}
