//! A graph plays the same whether it stands alone or inside a subgraph node, and edits around it keep it whole.

use std::collections::BTreeMap;
use std::sync::Arc;

use limber_document::edit::Transaction;
use limber_document::kinds::{Clip, Graph, Kind, SpeedScale, Subgraph};
use limber_document::{Document, Item, Key, PinType, Scope, arrange};
use limber_project::{Project, samples};
use limber_runtime::Event;
use limber_testing::Player;
use limber_testing::random::edits::random_edit;
use limber_testing::random::graphs::random_graph;
use limber_testing::random::inputs::{stir, time_step};
use limber_testing::random::{Dice, seeds};

/// A graph whose result is a subgraph node for `inner`, wired from parameters of its own.
fn wrapped(inner: &Document) -> Document {
    let (mut outer, shared) = (Document::empty(""), Arc::new(inner.clone()));
    let node = Transaction::apply(&mut outer, |edit| {
        let node = edit.add(&Scope::root(), Subgraph { file: "inner".into(), ..Subgraph::default() });
        inner.markup().iter().for_each(|(clip, markup)| edit.set_markup(clip, markup.clone()));
        edit.update(&Key::root(), |graph: &mut Graph| graph.pose = node.clone().into()).map(|()| node)
    });
    outer.include(|_| Ok(shared.clone()));
    Transaction::apply(&mut outer, |edit| edit.wire_parameters(&node.unwrap())).unwrap();
    outer
}

/// Random draws go by their nodes' keys, so that two uses of one file do not move in step.
fn without_draws(item: &Item) -> Kind {
    match &item.kind {
        Kind::Clip(clip) => Clip { random_start: false, ..clip.clone() }.into(),
        Kind::RandomSelector(_) | Kind::BehaviourMatrix(_) => {
            let first = item.survey.pins.iter().find(|pin| pin.takes == PinType::Pose);
            SpeedScale { pose: first.and_then(|pin| pin.source.clone()).into(), ..Default::default() }.into()
        }
        kind => kind.clone(),
    }
}

#[test]
fn a_graph_gives_the_same_bits_two_subgraphs_deep() {
    for seed in seeds(30) {
        let mut alone = random_graph(&mut Dice::new(seed), 3, false);
        let kinds: Vec<_> =
            alone.document.items().map(|(key, item)| (key.clone(), without_draws(item))).collect();
        alone.edit(|edit| kinds.into_iter().try_for_each(|(key, kind)| edit.set(&key, kind)));
        let direct = alone.graph("default");
        alone.document = wrapped(&wrapped(&alone.document));

        let mut runs = [direct, alone.graph("default")].map(|graph| (Player::new(graph), Dice::new(seed)));
        for _ in 0..100 {
            let [direct, nested] = runs.each_mut().map(|(it, dice)| {
                stir(dice, it);
                it.step(time_step(dice));
                let seen = |it: &Event| {
                    (it.id, it.kind, [it.weight, it.fraction], it.count, [it.outgoing, it.began, it.ended])
                };
                let events: Vec<_> = it.events().iter().map(seen).collect();
                format!(
                    "{:?}",
                    ([0, 1, 2, 3].map(|joint| it.joint(joint)), it.root_motion(), events, it.states())
                )
            });
            assert_eq!(direct, nested);
        }
    }
}

/// Every item, with the names of its pins, and where it stands.
fn contents(document: &Document) -> BTreeMap<Key, String> {
    let describe = |(key, item): (&Key, &Item)| {
        let spot = key.clone().into();
        let rows: Vec<String> =
            arrange::rows(document, &item.scope, &spot).into_iter().map(|row| row.label).collect();
        let kind = ron::to_string(&item.kind).unwrap();
        (key.clone(), format!("{} {kind} {rows:?} {:?}", item.scope, document.position(&spot)))
    };
    document.items().map(describe).collect()
}

#[test]
fn after_any_edit_the_subgraphs_are_as_if_the_file_had_just_been_opened() {
    let folder = tempfile::tempdir().unwrap();
    let path = samples::find("burden").unwrap().write(folder.path()).unwrap();
    let gait = Arc::new(Document::open(&folder.path().join("gait.graph.ron")).unwrap());
    let (mut project, mut clipboard, mut edits) = (Project::open(&path).unwrap(), String::new(), 0);
    let first = contents(project.document());
    for seed in seeds(10) {
        let dice = &mut Dice::new(seed);
        for _ in 0..60 {
            edits += usize::from(
                project.edit("Edit", None, |edit| random_edit(dice, edit, &mut clipboard)).is_ok(),
            );
            if dice.one_in(4) {
                project.undo();
            }
            let mut opened = Document::from_text(&path, &project.document().to_text()).unwrap();
            opened.include(|file| {
                if file == "gait.graph.ron" {
                    Ok(gait.clone())
                } else {
                    Err(limber_document::Code::UnreadableFile.fault(""))
                }
            });
            assert_eq!(contents(project.document()), contents(&opened));
        }
        while project.undo().is_some() {}
        assert_eq!(contents(project.document()), first);
    }
    assert!(edits > 100, "only {edits} edits were made");
}
