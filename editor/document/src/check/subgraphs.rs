//! Subgraph nodes whose file cannot be used, or no longer has what they give it.

use crate::kinds::Subgraph;
use crate::{Document, Key, Problem};

const FORGET: &str = "Choose Remove leftovers in the inspector.";

pub(super) fn subgraph(document: &Document, key: &Key, node: &Subgraph, problems: &mut Vec<Problem>) {
    match document.inclusions.get(key).map(|inclusion| &inclusion.graph) {
        Some(Ok(_)) => {}
        Some(Err(why)) => return problems.push(Problem::error(key, why)),
        None if node.file.is_empty() => return,
        None => return problems.push(Problem::error(key, format!("{} has not been read.", node.file))),
    }
    if let Some(label) =
        document.inclusions.get(key).map(|it| &it.label).filter(|label| *label != node.label())
    {
        let message = format!(
            "Another subgraph is called `{}` too, so its slots go by `{label}`. Rename one.",
            node.label()
        );
        problems.push(Problem::warning(key, message));
    }
    for input in &node.inputs.0 {
        let name = &input.name;
        let wired = input.source.as_ref().and_then(|source| Some((source, document.output(source)?)));
        match (input.takes, wired) {
            (Some(takes), Some((source, gives))) if !takes.accepts(gives) => {
                let (takes, source, gives) = (takes.name(), document.title(source), gives.name());
                let message = format!("`{name}` takes {takes}, but {source} gives {gives}. Wire it again.");
                problems.push(Problem::error(key, message));
            }
            _ if !input.is_left_over() => {}
            (None, _) => {
                problems
                    .push(Problem::warning(key, format!("Its file has no parameter \"{name}\". {FORGET}")));
            }
            (Some(takes), _) => {
                let message =
                    format!("The value for `{name}` is not {}, and is not used. {FORGET}", takes.name());
                problems.push(Problem::warning(key, message));
            }
        }
    }
    for (dataset, slot) in document.left_over_fills(key) {
        let (dataset, slot) =
            (document.title(dataset), slot.split_outermost().map_or(slot.clone(), |it| it.1));
        let message = format!(
            "The dataset {dataset} fills its slot \"{slot}\", which its file does not have. {FORGET}"
        );
        problems.push(Problem::warning(key, message));
    }
}
