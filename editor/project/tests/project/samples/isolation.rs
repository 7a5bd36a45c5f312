//! Every part of every sample can be previewed by itself.

use std::sync::{Arc, LazyLock};

use limber_document::kinds::{Conduit, Kind, Layer, State, Transition};
use limber_document::{Build, Content, Document, Isolation, Key, Part, PinType, kinds};
use limber_project::{Project, samples};
use limber_runtime::{Graph, Instance, RootMotion};

use super::{Actor, DT, export, path_of};

static SITTING: LazyLock<Arc<Graph>> = LazyLock::new(|| export(&path_of("bench", "sitting"), "default"));

fn each_sample(check: impl Fn(&Document, &Build)) {
    for sample in samples::ALL {
        let project = Project::open(&path_of(sample.name, sample.name)).unwrap();
        println!("sample {}", sample.name);
        check(project.document(), &project.build());
    }
}

fn isolated(build: &Build, what: &Isolation) -> Actor {
    let graph =
        build.isolated(&Key::default_dataset(), what).unwrap_or_else(|| panic!("no graph: {what:?}")).graph;
    let mut actor = Actor::new(&graph);
    // No transition leads into an empty slot.
    for slot in ["bench", "turret"].into_iter().filter_map(|name| graph.graph_slot(name).ok()) {
        actor.instance.plug(slot, Instance::new(SITTING.clone())).unwrap();
    }
    if let Ok(slot) = graph.pose_slot("cutscene") {
        actor.instance.supply_pose(slot, graph.skeleton().rest_pose(), RootMotion::NONE).unwrap();
    }
    actor
}

fn is_finite(actor: &mut Actor) -> bool {
    actor.instance.graph().clone().skeleton().names().iter().all(|joint| actor.joint(joint).is_finite())
}

fn is_current(actor: &Actor, key: &Key) -> bool {
    actor.instance.activity().nodes.get(&key.id()).is_some_and(|node| node.current)
}

#[test]
fn every_state_and_pose_node_plays_by_itself() {
    each_sample(|document, build| {
        for (key, _) in document.items() {
            let is_node = document.output(key) == Some(PinType::Pose) || document.get::<Layer>(key).is_some();
            let parts = match document.get::<State>(key) {
                Some(_) => vec![Isolation::Solo(key.clone()), Isolation::StartIn(key.clone())],
                None if is_node => vec![Isolation::Solo(key.clone())],
                None => continue,
            };
            // A layer's source plays in its place, and so does a subgraph's result.
            let result =
                document.get::<kinds::Graph>(&Key::root().within(key)).and_then(|graph| graph.pose.get());
            let playing =
                document.get::<Layer>(key).and_then(|layer| layer.source.get()).or(result).unwrap_or(key);
            for what in parts {
                let mut actor = isolated(build, &what);
                assert!(is_current(actor.play(10), playing), "{what:?}");
                assert!(is_finite(&mut actor), "{what:?}");
            }
        }
    });
}

/// The states that a transition leaves, and the one that it leads to.
fn ends<'a>(document: &'a Document, key: &Key, way: &'a Transition) -> (Vec<&'a Key>, &'a Key) {
    let scope = &document.item(key).unwrap().scope;
    if let Some(conduit) = document.get::<Conduit>(scope.owner().unwrap()) {
        return (vec![conduit.from.get().unwrap()], conduit.to.get().unwrap());
    }
    let to = way.to.get().unwrap();
    let states = document.all::<State>(&document.item(to).unwrap().scope).map(|(state, _)| state);
    (states.filter(|&state| state != to && document.conduit(state, to).is_none()).collect(), to)
}

#[test]
fn every_transition_starts_at_the_moment_asked_for() {
    each_sample(|document, build| {
        for (key, way) in
            document.items().filter_map(|(key, _)| Some((key, document.get::<Transition>(key)?)))
        {
            let (sources, to) = ends(document, key, way);
            for (index, from) in sources.into_iter().enumerate() {
                let mut alone = isolated(build, &Isolation::Solo(from.clone()));
                // A blend of loops that begin on the right foot begins half way through its cycle.
                let mut waiting =
                    isolated(build, &Isolation::Transition { key: key.clone(), from: from.clone(), at: 1.0 });
                waiting.instance.update(0.0).unwrap();
                let begins = waiting.instance.activity().nodes.get(&from.id()).map_or(0.0, |it| it.fraction);
                let length = alone.play(1).instance.state_track(from.id()).unwrap().length;
                // Motion matching has no length, but that of whichever step it takes.
                let mut nodes = document.children(&from.scope(Part::Pose));
                let matches = nodes.any(|(_, item)| matches!(item.kind, Kind::MotionMatching(_)));
                let length = if matches { 0.0 } else { length };
                for &at in if index == 0 { &[0.0, 0.35, 1.0][..] } else { &[0.35] } {
                    let what = Isolation::Transition { key: key.clone(), from: from.clone(), at };
                    let (mut actor, due) =
                        (isolated(build, &what), (length * (at - begins).max(0.0) / DT) as usize);
                    // A machine, here or in another graph, ends only when the last of its states does.
                    let waits = at == 1.0
                        && (matches!(document.content(from), Content::Machine(_))
                            || document.children(&from.scope(Part::Pose)).any(|(_, item)| {
                                matches!(item.kind, Kind::GraphSlot(_) | Kind::Subgraph(_))
                            }));
                    let start = (0..due + if waits || matches { 300 } else { 3 })
                        .position(|_| is_current(actor.play(1), to));
                    assert!(start.is_some_and(|start| start + 2 >= due), "{what:?}: {start:?}, not {due}");
                    assert!(is_current(actor.play(20), to) && is_finite(&mut actor), "{what:?}");
                }
            }
        }
    });
}
