//! Folding the states of a first graph, each of which has a global transition.

use limber_document::edit::Transaction;
use limber_document::kinds::State;
use limber_document::{Document, Key};

use crate::timed;

const COUNTS: [usize; 3] = [760, 3040, 12_160];

pub fn report() {
    println!("| States | Fold all | Fold half |\n|---|---|---|");
    for count in COUNTS {
        let clips: Vec<String> = (0..count).map(|clip| format!("clip {clip}")).collect();
        let mut document = Document::empty("");
        Transaction::apply(&mut document, |edit| edit.start_with_clips(&clips)).unwrap();
        let keys = document.items().map(|(key, _)| key);
        let states: Vec<Key> = keys.filter(|key| document.get::<State>(key).is_some()).cloned().collect();
        let [all, half] = [count, count / 2].map(|folded| {
            let mut document = document.clone();
            timed(|| Transaction::apply(&mut document, |edit| edit.fold_states(&states[..folded])).unwrap()).1
        });
        println!("| {count} | {all:.1?} | {half:.1?} |");
    }
}
