//! Items in the wrong place, wires and references that lead nowhere, bad settings and repeated names.

use std::fmt;

use foldhash::HashSet;

use crate::build::compile::Logic;
use crate::graph::items::{Found, Siblings};
use crate::graph::too_many_items;
use crate::kinds::{Acceptance, Conduit, Dataset, Kind, Slot, Subgraph};
use crate::reflect::{FieldInfo, Link, Role};
use crate::{Code, Document, Item, Key, Part, Problem, Scope};

/// What can be found without compiling.
pub(crate) struct Structure {
    problems: Vec<Problem>,
    /// The faults of nodes. A node that nothing is wired from yet is work in progress, and may have them.
    if_reached: Vec<Problem>,
}

impl Structure {
    pub fn problems_in(self, logic: &Logic) -> impl Iterator<Item = Problem> {
        self.if_reached
            .into_iter()
            .filter(|problem| !logic.unused.contains(&problem.key))
            .chain(self.problems)
    }
}

pub(crate) fn structure(document: &Document) -> Structure {
    let (mut problems, mut if_reached) = (Vec::new(), Vec::new());
    // The item that stands for the graph is not in its file.
    if document.items().len() - 1 > Document::MAX_ITEMS {
        problems.push(Problem::error(Code::OverLimit, &Key::root(), too_many_items()));
    }
    problems.extend(document.sources().conflicts.iter().map(|(place, conflict)| conflict.problem(place)));
    for (scope, siblings) in document.items.scopes() {
        let is_stray = scope.part().is_some_and(|part| part != Part::File) && !document.has_canvas(scope);
        for Found { key, item, .. } in siblings.iter() {
            let mut error = |code, message: String| problems.push(Problem::error(code, key, message));
            if is_stray {
                error(
                    Code::Misplaced,
                    format!(
                        "It lies in \"{scope}\", which is no item's canvas. Correct that name in the file."
                    ),
                );
            } else if !item.kind.fits(document, scope) {
                error(Code::Misplaced, misplaced(document, item));
            }
            for fault in
                item.survey.links.iter().filter_map(|link| faulty(document, siblings, key, item, link))
            {
                error(Code::BrokenLink, fault);
            }
            let faults = item.survey.faults.iter().map(|fault| Problem::error(Code::BadSetting, key, fault));
            let warnings =
                item.survey.warnings.iter().map(|warning| Problem::warning(Code::SuspectName, key, warning));
            let found = if scope.owner().is_some() { &mut if_reached } else { &mut problems };
            found.extend(faults.chain(warnings));

            let mut error = |code, message: String| problems.push(Problem::error(code, key, message));
            match &item.kind {
                Kind::Dataset(dataset) => {
                    for (code, fault) in faulty_dataset(document, key, dataset) {
                        error(code, fault);
                    }
                }
                // A bad preview setting must not stop an export.
                Kind::Preview(preview) => {
                    problems.extend(
                        preview.steering.validate().err().map(|why| {
                            Problem::warning(Code::BadSetting, key, format!("In the preview, {why}"))
                        }),
                    )
                }
                Kind::Accepted(acceptance) => problems.extend(lost_place(document, key, acceptance)),
                Kind::Conflict(conflict) => problems.push(conflict.problem(document)),
                Kind::Subgraph(node) => super::subgraphs::subgraph(document, key, node, &mut problems),
                Kind::Mask(mask) => {
                    let bad = mask.weights.iter().filter(|(_, weight)| !(0.0..=1.0).contains(*weight));
                    bad.for_each(|(joint, weight)| {
                        error(
                            Code::BadSetting,
                            format!("`{joint}` has the weight {weight}. Set it between 0 and 1."),
                        )
                    });
                }
                _ => {}
            }
        }
        repeats(document, scope, &mut problems);
    }
    datasets_alike(document, &mut problems);
    super::subgraphs::unmatched_datasets(document, &mut problems);
    Structure { problems, if_reached }
}

fn lost_place(document: &Document, key: &Key, acceptance: &Acceptance) -> Option<Problem> {
    // A subgraph that cannot be read has its own error, and may well have the item.
    let is_unread = |node: Key| document.inclusions.get(&node).is_some_and(|it| it.graph.is_err());
    let message = match &acceptance.place {
        Some(place) if document.item(place).is_some() || place.includers().any(is_unread) => return None,
        Some(place) => format!("It accepts a finding at \"{place}\", which does not exist."),
        None => "It names no place, so it accepts nothing.".to_owned(),
    };
    Some(Problem::warning(Code::BrokenLink, key, message + " Withdraw it in the Findings panel."))
}

fn misplaced(document: &Document, item: &Item) -> String {
    let name = item.kind.info().name;
    let in_virtual = item.scope.owner().is_some_and(|owner| document.is_parameter(owner));
    if in_virtual && item.kind.needs_state() {
        format!(
            "A virtual parameter belongs to no state, so it cannot use {name}. Put the node in a state or a transition."
        )
    } else {
        format!("{name} cannot lie in \"{}\". Move it or delete it.", item.scope)
    }
}

fn faulty(
    document: &Document,
    siblings: Siblings<'_>,
    key: &Key,
    item: &Item,
    link: &Link,
) -> Option<String> {
    let (field, to) = (Label(link.field), &link.key);
    let wired = matches!(link.role, Role::Wire(_)).then(|| siblings.node(to)).flatten();
    let Some(source) = wired.map(|source| source.item).or_else(|| document.item(to)) else {
        return Some(format!("{field} refers to \"{to}\", which does not exist. Set it again."));
    };
    let title = || document.title(to);
    match link.role {
        Role::Ref(target) if document.can_refer_to_item(key, target, (to, source)) => None,
        Role::Ref(target) => {
            Some(format!("{field} refers to {}, which is not a {}. Choose one.", title(), target.name()))
        }
        Role::Wire(_)
            if link
                .field
                .hint
                .inside
                .map_or_else(|| source.scope != item.scope, |part| source.scope != key.scope(part)) =>
        {
            Some(format!("{field} is wired from {}, which is on another canvas. Wire it again.", title()))
        }
        Role::Wire(takes) => match document.output_of(&source.kind) {
            // Its pins have names and types of their own, and their own check.
            Some(_) if matches!(item.kind, Kind::Subgraph(_)) => None,
            Some(gives) if takes.accepts(gives) => None,
            Some(gives) => Some(format!(
                "{field} takes {}, but {} gives {}. Wire it again.",
                takes.name(),
                title(),
                gives.name()
            )),
            None => {
                Some(format!("{field} takes {}, but {} gives nothing. Wire it again.", takes.name(), title()))
            }
        },
    }
}

/// A field's label, which is made only if a message needs it.
struct Label(&'static FieldInfo);

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.label())
    }
}

fn faulty_dataset(document: &Document, key: &Key, dataset: &Dataset) -> Vec<(Code, String)> {
    let mut faults = Vec::new();
    let oldest = document.lineage(key).last().and_then(|oldest| document.parent_dataset(oldest));
    if oldest == Some(key) {
        faults.push((Code::Cycle, "It inherits from itself. Give it another parent.".to_owned()));
    }
    if *key == Key::default_dataset() && (dataset.parent.get().is_some() || dataset.name != "default") {
        faults.push((
            Code::BadSetting,
            "This dataset must be called `default` and have no parent. Correct it in the file.".to_owned(),
        ));
    }
    let is_of_subgraph =
        |slot: &Key| slot.split_outermost().is_some_and(|it| document.get::<Subgraph>(&it.0).is_some());
    let strays =
        dataset.slots.keys().filter(|slot| document.get::<Slot>(slot).is_none() && !is_of_subgraph(slot));
    faults.extend(strays.map(|slot| {
        (Code::BrokenLink, format!("It fills \"{slot}\", which is not a slot's key. Correct it in the file."))
    }));
    faults
}

fn datasets_alike(document: &Document, problems: &mut Vec<Problem>) {
    for (key, Dataset { name, .. }) in document.all::<Dataset>(&Scope::Datasets) {
        let first = document.items.datasets_called(name).next().and_then(|first| document.name(first));
        if let Some(first) = first.filter(|first| first != name) {
            let message = format!(
                "`{name}` and `{first}` differ only in letter case, which does not count between files. Rename one."
            );
            problems.push(Problem::warning(Code::Duplicate, key, message));
        }
    }
}

fn repeats(document: &Document, scope: &Scope, problems: &mut Vec<Problem>) {
    if scope.part().is_some_and(|part| part != Part::States) {
        return;
    }
    let mut names = HashSet::default();
    for (key, name) in document.children(scope).filter_map(|(key, item)| Some((key, item.kind.name()?))) {
        if !name.is_empty() && !names.insert(name) {
            problems.push(Problem::error(
                Code::Duplicate,
                key,
                format!("Another is called `{name}` too. Rename one."),
            ));
        }
    }
    let mut pairs = HashSet::default();
    for (key, conduit) in document.all::<Conduit>(scope) {
        if !pairs.insert((conduit.from.get(), conduit.to.get())) {
            problems.push(Problem::error(
                Code::Duplicate,
                key,
                "Another conduit joins the same states. Put all the transitions in one.",
            ));
        }
    }
}
