//! Things that nothing uses, and things that are waited for or named but do not exist.

use std::collections::BTreeMap;

use foldhash::HashSet;
use limber_runtime::Id;
use limber_runtime::parts::{PoseOp, ValueOp};

use crate::compile::{Filling, Logic};
use crate::kinds::{ClipCurve, Mask, Ragdoll};
use crate::{Assets, Document, Key, Problem, Scope, Topic};

pub(crate) fn across_datasets(
    document: &Document,
    assets: &Assets,
    logic: &Logic,
    fillings: &BTreeMap<Key, Filling>,
    problems: &mut Vec<Problem>,
) {
    for (scope, what) in [(Scope::Parameters, "parameter"), (Scope::Slots, "slot")] {
        for (key, _) in document.own_children(&scope).filter(|(key, _)| logic.unused.contains(key)) {
            problems.push(Problem::warning(
                key,
                format!("Nothing uses this {what}. Drag it onto a canvas, or delete it."),
            ));
        }
    }
    silent_events(document, logic, fillings, problems);
    missing_curves(document, logic, fillings, problems);

    let model = assets.model();
    let of_graph = |topic, message: &str| Problem { topic, ..Problem::warning(&Key::root(), message) };
    problems.extend(assets.warnings().iter().map(|warning| of_graph(Topic::Import, warning)));
    for clip in document.markup().keys().filter(|clip| model.find_clip(clip).is_none()) {
        let message = format!(
            "The model no longer has the clip `{clip}`. Its markup is kept: export the clip again, or move or discard the \
             markup in the Clips panel."
        );
        problems.push(of_graph(Topic::Markup(clip.clone()), &message));
    }
    // What a subgraph leaves unused is no concern of this graph's.
    let matters = |key: &Key| !(key.is_included() && logic.unused.contains(key));
    for (key, ragdoll) in document.all::<Ragdoll>(&Scope::Ragdolls).filter(|(key, _)| matters(key)) {
        let problem = if logic.unused.contains(key) { Problem::warning } else { Problem::error };
        problems.extend(ragdoll.faults(&model.skeleton).into_iter().map(|fault: String| problem(key, fault)));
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
            problems.push(Problem::warning(key, message));
        }
    }
}

fn silent_events(
    document: &Document,
    logic: &Logic,
    fillings: &BTreeMap<Key, Filling>,
    problems: &mut Vec<Problem>,
) {
    // A plugged-in graph can emit anything.
    if !logic.program.graph_slots.is_empty() {
        return;
    }
    let from_clips = fillings
        .values()
        .flat_map(|filling| &filling.clips)
        .flat_map(|clip| &clip.events)
        .map(|event| event.id);
    let from_states = logic.program.states.iter().flat_map(|state| &state.events).map(|event| event.0);
    let from_nodes = logic.program.poses.iter().filter_map(|pose| match &pose.op {
        PoseOp::Emit(def) => Some(def.id),
        _ => None,
    });
    let emitted: HashSet<Id> = from_clips.chain(from_states).chain(from_nodes).collect();
    let values = logic.program.values.iter().zip(&logic.value_keys);
    for (_, key) in values.filter(|(value, _)| matches!(value.op, ValueOp::Event(_))) {
        let names = document.item(key).into_iter().flat_map(|item| &item.survey.names);
        for name in names.filter(|name| !emitted.contains(&Id::new(&name.0))) {
            let message = format!(
                "No clip or state emits `{name}`. Add it as a clip event, a state event or a tag, or correct it."
            );
            problems.push(Problem::warning(key, message));
        }
    }
}

fn missing_curves(
    document: &Document,
    logic: &Logic,
    fillings: &BTreeMap<Key, Filling>,
    problems: &mut Vec<Problem>,
) {
    let curves = fillings.values().flat_map(|filling| &filling.clips).flat_map(|clip| &clip.curves);
    let known: HashSet<Id> = curves.map(|curve| curve.id).collect();
    // A plugged-in graph can bring any curve.
    for (value, key) in
        logic.program.values.iter().zip(&logic.value_keys).filter(|_| logic.program.graph_slots.is_empty())
    {
        if matches!(&value.op, ValueOp::Curve(curve) if !known.contains(&curve.0))
            && let Some(ClipCurve { id }) = document.get(key).filter(|node: &&ClipCurve| !node.id.is_empty())
        {
            let message = format!(
                "No clip of this graph has the curve `{id}`. Draw it in the Clips panel, or choose another."
            );
            problems.push(Problem::warning(key, message));
        }
    }
}
