//! Subgraph nodes whose file cannot be used, no longer has what they give it, or has datasets that never play.

use foldhash::HashSet;
use limber_files::paths::file_name;

use crate::kinds::{Dataset, Subgraph};
use crate::{Code, Document, Key, Problem, Scope};

const FORGET: &str = "Choose Remove leftovers in the inspector.";

pub(super) fn subgraph(document: &Document, key: &Key, node: &Subgraph, problems: &mut Vec<Problem>) {
    match document.inclusions.get(key).map(|inclusion| &inclusion.graph) {
        Some(Ok(_)) => {}
        Some(Err(why)) => return problems.push(Problem::error(why.code, key, &why.message)),
        None if node.file.is_empty() => return,
        None => {
            return problems.push(Problem::error(
                Code::UnreadableFile,
                key,
                format!("{} has not been read.", node.file),
            ));
        }
    }
    if let Some(label) =
        document.inclusions.get(key).map(|it| &it.label).filter(|label| *label != node.label())
    {
        let message = format!(
            "Another subgraph is called `{}` too, so its slots go by `{label}`. Rename one.",
            node.label()
        );
        problems.push(Problem::warning(Code::Duplicate, key, message));
    }
    for input in &node.inputs.0 {
        let name = &input.name;
        let wired = input.source.as_ref().and_then(|source| Some((source, document.output(source)?)));
        match (input.takes, wired) {
            (Some(takes), Some((source, gives))) if !takes.accepts(gives) => {
                let (takes, source, gives) = (takes.name(), document.title(source), gives.name());
                let message = format!("`{name}` takes {takes}, but {source} gives {gives}. Wire it again.");
                problems.push(Problem::error(Code::BrokenLink, key, message));
            }
            _ if !input.is_left_over() => {}
            (None, _) => {
                problems.push(Problem::warning(
                    Code::LeftOver,
                    key,
                    format!("Its file has no parameter \"{name}\". {FORGET}"),
                ));
            }
            (Some(takes), _) => {
                let message =
                    format!("The value for `{name}` is not {}, and is not used. {FORGET}", takes.name());
                problems.push(Problem::warning(Code::LeftOver, key, message));
            }
        }
    }
    for (dataset, slot) in document.left_over_fills(key) {
        let (dataset, slot) =
            (document.title(dataset), slot.split_outermost().map_or(slot.clone(), |it| it.1));
        let message = format!(
            "The dataset {dataset} fills its slot \"{slot}\", which its file does not have. {FORGET}"
        );
        problems.push(Problem::warning(Code::LeftOver, key, message));
    }
}

/// Reports the datasets of each subgraph's file that the file around it never asks for, at the first node that
/// joins those two files.
pub(super) fn unmatched_datasets(document: &Document, problems: &mut Vec<Problem>) {
    let mut seen = HashSet::default();
    for key in document.inclusions.keys() {
        let origin = document.origin(key);
        let outer =
            origin.as_ref().and_then(|origin| document.included_graph(&origin.node)).unwrap_or(document);
        let (Some(inner), Some(node)) = (document.included_graph(key), document.get::<Subgraph>(key)) else {
            continue;
        };
        if !seen.insert((std::ptr::from_ref(outer), std::ptr::from_ref(inner))) {
            continue;
        }
        let matched =
            outer.all::<Dataset>(&Scope::Datasets).filter_map(|(_, it)| inner.dataset_named(&it.name));
        // A parent plays through its children.
        let played: HashSet<&Key> = matched.flat_map(|dataset| inner.lineage(dataset)).collect();
        for (_, dataset) in inner.all::<Dataset>(&Scope::Datasets).filter(|(key, _)| !played.contains(key)) {
            let message = format!(
                "The dataset `{}` of {} never plays, as no dataset of {} matches it. Add one of that name, or rename \
                 one of the two.",
                dataset.name,
                file_name(&node.file),
                origin.as_ref().map_or("this graph", |origin| origin.file_name())
            );
            problems.push(Problem::warning(Code::Unused, key, message));
        }
    }
}
