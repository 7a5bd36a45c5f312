//! The edits that do the work of many: folding, making globals, aligning, and building blends and layers.

mod align;
mod blends;
mod fold;
mod globals;
mod layering;

use std::path::Path;
use std::sync::Arc;

use limber_document::edit::{History, Refusal, Transaction};
use limber_document::{Assets, Document, Key, Scope, arrange, compile};
use limber_project::Project;
use limber_runtime::{Graph, Instance, Value};
use limber_testing::key;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// Makes an edit, and checks that undoing and redoing it give the same bytes and markup.
#[track_caller]
fn undoable<T>(document: &mut Document, edit: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>) -> T {
    let snapshot = |document: &Document| (document.to_text(), document.markup().clone());
    let (mut history, before) = (History::default(), snapshot(document));
    let result = history.edit(document, "edit", None, edit).unwrap();
    let after = snapshot(document);
    history.undo(document).unwrap();
    assert_eq!(snapshot(document), before);
    history.redo(document).unwrap();
    assert_eq!(snapshot(document), after);
    assert_eq!(Document::from_text(Path::new("edited"), &after.0).unwrap().to_text(), after.0);
    result
}

#[track_caller]
fn refused<T>(
    document: &mut Document,
    edit: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
) -> Refusal {
    Transaction::apply(document, edit).err().expect("the edit is refused")
}

fn keys(list: &str) -> Vec<Key> {
    list.split_whitespace().map(key).collect()
}

fn sample(name: &str) -> (Document, Arc<Assets>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../samples/{name}/{name}.graph.ron"));
    let project = Project::open(&path).unwrap();
    (project.document().clone(), project.assets().unwrap().clone())
}

#[track_caller]
fn assert_no_overlap(document: &Document, scope: &Scope) {
    let frames: Vec<_> = arrange::frames(document, scope).into_iter().collect();
    for (at, (spot, frame)) in frames.iter().enumerate() {
        assert_eq!(frames[..at].iter().find(|other| frame.touches(other.1, 8.0)), None, "{spot}");
    }
}

/// The innermost state after each update of several runs, while parameters take these values at random.
/// The states are named without the group that a fold has put them in.
#[track_caller]
fn routes(document: &Document, assets: &Assets, inputs: &[(&str, Vec<Value>)]) -> Vec<String> {
    let build = compile(document, Ok(assets));
    let bytes = build.export(&Key::default_dataset()).unwrap_or_else(|| panic!("{:#?}", build.problems));
    let (graph, mut random) = (Arc::new(Graph::from_bytes(&bytes).unwrap()), SmallRng::seed_from_u64(7));
    let mut states = Vec::new();
    for _ in 0..12 {
        let mut instance = Instance::new(graph.clone());
        for frame in 0..150 {
            for (name, values) in inputs {
                if frame == 0 || random.random_bool(0.25) {
                    instance.set_value(name, values[random.random_range(..values.len())]).unwrap();
                }
            }
            instance.update(0.05).unwrap();
            let path = instance.states().pop().unwrap();
            states.push(
                path.split('/').filter(|name| !name.starts_with("Group")).collect::<Vec<_>>().join("/"),
            );
        }
    }
    states
}

#[track_caller]
fn assert_same_route(actual: &[String], expected: &[String], document: &Document) {
    if let Some(at) = actual.iter().zip(expected).position(|(a, b)| a != b) {
        let near = at.saturating_sub(3)..=at;
        panic!("{}\nupdate {at}: {:?}, not {:?}", document.to_text(), &actual[near.clone()], &expected[near]);
    }
}

fn switches<'a>(names: &[&'a str]) -> Vec<(&'a str, Vec<Value>)> {
    names.iter().map(|&name| (name, vec![Value::Bool(false), Value::Bool(true)])).collect()
}
