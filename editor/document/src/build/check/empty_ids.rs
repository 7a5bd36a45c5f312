//! Nodes in which an ID has been left empty, as it is in a new node.

use foldhash::HashSet;
use limber_runtime::parts::{LogicDef, ValueIx, ValueOp};
use limber_runtime::{Id, Value};

use crate::build::compile::Logic;
use crate::kinds::IdConstant;
use crate::{Code, Document, Problem};

pub(crate) fn empty_ids(document: &Document, logic: &Logic, problems: &mut Vec<Problem>) {
    let values = &logic.program.values;
    // "Is neither empty nor one of these" is the way to ask for any other ID.
    let negated: HashSet<u32> = values
        .iter()
        .filter_map(|value| match value.op {
            ValueOp::Logic(LogicDef::Not(ValueIx(input))) => Some(input),
            _ => None,
        })
        .collect();
    for ((value, key), index) in values.iter().zip(&logic.value_keys).zip(0..) {
        if matches!(&value.op, ValueOp::Logic(LogicDef::IdIs(_, ids)) if ids.is_empty()) {
            let message = "It lists no ID, so it is never true. Add one, or delete the node.";
            problems.push(Problem::warning(Code::BadSetting, key, message));
        }
        let is_empty = match &value.op {
            // By itself an empty ID is the condition `is empty`.
            ValueOp::Logic(LogicDef::IdIs(_, ids)) => {
                ids.len() > 1 && ids.contains(&Id::NONE) && !negated.contains(&index)
            }
            ValueOp::Logic(LogicDef::IdToFloat { table, .. }) => table.iter().any(|row| row.0 == Id::NONE),
            // A subgraph's parameter that is left unset is such a constant too.
            ValueOp::Constant(Value::Id(Id::NONE)) => document.get::<IdConstant>(key).is_some(),
            _ => false,
        };
        if is_empty {
            problems.push(Problem::warning(
                Code::SuspectName,
                key,
                "An ID is empty, which stands for no ID at all. Type one, or remove it.",
            ));
        }
    }
}
