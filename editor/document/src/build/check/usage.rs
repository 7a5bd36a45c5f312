//! Things that nothing uses, and things that are waited for or named but do not exist.

use foldhash::HashSet;
use limber_runtime::Id;
use limber_runtime::parts::ValueOp;

use crate::build::compile::Logic;
use crate::kinds::{ClipCurve, Dataset, Mask, Ragdoll};
use crate::{Assets, Code, Document, Key, Problem, Scope, Topic};

pub(crate) fn across_datasets(
    document: &Document,
    assets: &Assets,
    logic: &Logic,
    problems: &mut Vec<Problem>,
) {
    for (scope, what) in [(Scope::Parameters, "parameter"), (Scope::Slots, "slot")] {
        for (key, _) in document.own_children(&scope).filter(|(key, _)| logic.unused.contains(key)) {
            problems.push(Problem::warning(
                Code::Unused,
                key,
                format!("Nothing uses this {what}. Wire it into something that plays, or delete it."),
            ));
        }
    }
    silent_events(document, assets, logic, problems);
    missing_curves(document, assets, logic, problems);

    let model = assets.model();
    let of_import = |message: &String| Problem {
        topic: Topic::Import,
        ..Problem::warning(Code::Import, &Key::root(), message)
    };
    problems.extend(assets.warnings().iter().map(of_import));
    for joint in document.sources().import.far_joints.keys().filter(|it| model.skeleton.find(it).is_none()) {
        let message = format!(
            "The model has no joint `{joint}`, which is listed for far characters. Correct it under `far_joints` in the \
             markup file."
        );
        problems.push(Problem { code: Code::MissingJoint, ..of_import(&message) });
    }
    // What a subgraph leaves unused is no concern of this graph's.
    let matters = |key: &Key| !(key.is_included() && logic.unused.contains(key));
    for (key, ragdoll) in document.all::<Ragdoll>(&Scope::Ragdolls).filter(|(key, _)| matters(key)) {
        let problem = if logic.unused.contains(key) { Problem::warning } else { Problem::error };
        problems.extend(
            ragdoll.faults(&model.skeleton).into_iter().map(|fault| problem(fault.code, key, fault.message)),
        );
    }
    for (key, mask) in document.all::<Mask>(&Scope::Masks).filter(|(key, _)| matters(key)) {
        let lost: Vec<&str> = mask
            .weights
            .keys()
            .map(String::as_str)
            .filter(|joint| model.skeleton.find(joint).is_none())
            .collect();
        if !lost.is_empty() {
            let message = format!(
                "The model has no joint `{}`. Set the weights again in the Masks panel.",
                lost.join("`, `")
            );
            problems.push(Problem::warning(Code::MissingJoint, key, message));
        }
    }
}

/// The names of the clips that the graph plays in any dataset, whether or not that is being built.
fn played_clips<'a>(document: &'a Document, logic: &Logic) -> HashSet<&'a str> {
    let mut clips = HashSet::default();
    for (dataset, _) in document.all::<Dataset>(&Scope::Datasets) {
        let lineage = document.lineage(dataset);
        clips.extend(logic.slot_keys.iter().filter_map(|slot| document.cell_in(&lineage, slot).clip));
    }
    clips
}

fn silent_events(document: &Document, assets: &Assets, logic: &Logic, problems: &mut Vec<Problem>) {
    let listens = logic.program.values.iter().any(|value| matches!(value.op, ValueOp::Event(_)));
    // A plugged-in graph can emit anything.
    if !listens || !logic.program.graph_slots.is_empty() {
        return;
    }
    let from_clips = played_clips(document, logic)
        .into_iter()
        .flat_map(|clip| assets.events(clip, &document.markup_of(clip)))
        .map(|event| event.id);
    let emitted: HashSet<Id> = from_clips.chain(logic.program.events().map(|(id, _)| id)).collect();
    let values = logic.program.values.iter().zip(&logic.value_keys);
    for (_, key) in values.filter(|(value, _)| matches!(value.op, ValueOp::Event(_))) {
        let names = document.item(key).into_iter().flat_map(|item| &item.survey.names);
        for name in names.filter(|name| !emitted.contains(&Id::new(&name.0))) {
            let message = format!(
                "No clip or state emits `{name}`. Add it as a clip event, a state event or a tag, or correct it."
            );
            problems.push(Problem::warning(Code::MissingEvent, key, message));
        }
    }
}

fn missing_curves(document: &Document, assets: &Assets, logic: &Logic, problems: &mut Vec<Problem>) {
    let reads = logic.program.values.iter().any(|value| matches!(value.op, ValueOp::Curve(_)));
    // A plugged-in graph can bring any curve.
    if !reads || !logic.program.graph_slots.is_empty() {
        return;
    }
    let known: HashSet<Id> = played_clips(document, logic)
        .into_iter()
        .flat_map(|clip| assets.curve_ids(clip, &document.markup_of(clip)))
        .collect();
    for (value, key) in logic.program.values.iter().zip(&logic.value_keys) {
        if matches!(&value.op, ValueOp::Curve(curve) if !known.contains(&curve.0))
            && let Some(ClipCurve { id }) = document.get(key).filter(|node: &&ClipCurve| !node.id.is_empty())
        {
            let message = format!(
                "No clip of this graph has the curve `{id}`. Draw it in the Clips panel, or choose another."
            );
            problems.push(Problem::warning(Code::MissingCurve, key, message));
        }
    }
}
