//! Long runs of random edits.

use limber_document::edit::History;
use limber_document::{Document, Key, Scope, arrange, compile};
use limber_runtime::Graph;
use limber_testing::random::edits::{canvases, keys, random_edit};
use limber_testing::random::graphs::random_graph;
use limber_testing::random::inputs::{stir, time_step};
use limber_testing::random::{Dice, seeds};
use limber_testing::{Player, assert_sound};

fn assert_tidy(document: &Document) {
    for canvas in canvases(document) {
        let spots = arrange::spots(document, &canvas);
        assert_eq!(arrange::frames(document, &canvas).len(), spots.len());
        let frames: Vec<_> = arrange::tidy(document, &canvas).into_values().collect();
        assert_eq!(frames.len(), spots.len());
        for (at, frame) in frames.iter().enumerate() {
            assert!(!frames[..at].iter().any(|other| frame.touches(*other, 1.0)), "{canvas}: {frames:?}");
        }
    }
}

/// The document's indices answer as a look through every item does.
fn assert_indexed(document: &Document) {
    let keys = keys(document);
    for key in &keys {
        let uses =
            |user: &&Key| document.item(user).unwrap().survey.links.iter().any(|link| link.key == *key);
        assert_eq!(document.users(key), keys.iter().filter(uses).collect::<Vec<_>>(), "{key}");
    }
}

#[test]
fn tidy_layouts_never_overlap() {
    seeds(10).for_each(|seed| assert_tidy(&random_graph(&mut Dice::new(seed), 3, false).document));
}

#[test]
fn every_edit_undoes_and_redoes_exactly_and_leaves_a_document_that_works() {
    let snapshot = |document: &Document| (document.to_text(), document.markup().clone());
    let mut played = 0;
    for seed in seeds(12) {
        let dice = &mut Dice::new(seed);
        let mut sketch = random_graph(dice, 1, seed % 2 == 0);
        let mut it = Player::new(sketch.graph("default"));
        let (document, mut history, mut clipboard) =
            (&mut sketch.document, History::default(), String::new());
        let (first, clone) = (snapshot(document), document.clone());
        for _ in 0..100 {
            let (revision, gesture) = (history.revision(), dice.pick(&[None, None, Some(1)]));
            history.edit(document, "Edit", gesture, |edit| random_edit(dice, edit, &mut clipboard)).ok();
            if history.revision() == revision {
                continue;
            }
            let build = compile(document, Ok(&sketch.assets));
            match build.export(&dice.pick(&document.children(&Scope::Datasets).collect::<Vec<_>>()).0.clone())
            {
                Some(bytes) => {
                    it.reload(Graph::from_bytes(&bytes).unwrap().into());
                    for _ in 0..5 {
                        stir(dice, &mut it);
                        it.update(time_step(dice)).unwrap();
                        assert_sound(it.instance.pose(&mut it.scratch, Default::default()).unwrap());
                    }
                    played += 1;
                }
                None if seed % 3 > 0 => drop(history.undo(document)),
                None => {}
            }
        }
        while history.redo(document).is_some() {}
        let last = snapshot(document);
        assert_eq!(snapshot(&clone), first);
        assert_indexed(document);
        assert_tidy(document);
        assert_eq!(Document::from_text("last".as_ref(), &last.0).unwrap().to_text(), last.0);
        while history.undo(document).is_some() {}
        assert_eq!(snapshot(document), first);
        assert_indexed(document);
        while history.redo(document).is_some() {}
        assert_eq!(snapshot(document), last);
    }
    assert!(played > 200, "only {played} documents played");
}
