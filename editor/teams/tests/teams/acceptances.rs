//! Accepted findings in a merge.

use limber_document::edit::{Refusal, Transaction};
use limber_document::kinds::FindingKind::{Pop, Slide};
use limber_document::{Document, Scope};
use limber_teams::merge;
use limber_testing::{key, samples};

fn base() -> Document {
    Document::open(&samples::path_of("locomotion", "locomotion")).unwrap()
}

fn edited(change: impl FnOnce(&mut Transaction<'_>) -> Result<(), Refusal>) -> Document {
    let mut document = base();
    Transaction::apply(&mut document, change).unwrap();
    document
}

#[test]
fn both_sides_keep_what_they_accept_and_what_both_accept_is_there_once() {
    let (cut, blend, stop) = (key("idle-move-go"), key("gaits"), key("move-idle-go"));
    let ours = edited(|edit| edit.accept(Pop, &cut).and(edit.accept(Slide, &blend)));
    let theirs = edited(|edit| edit.accept(Pop, &stop).and(edit.accept(Pop, &cut)));
    let merged = merge(&base(), &ours, &theirs).document;
    assert!(!merged.has_conflicts() && merged.children(&Scope::Accepted).count() == 3);
    for (kind, place) in [(Pop, &cut), (Slide, &blend), (Pop, &stop)] {
        assert!(merged.acceptance(kind, place).is_some(), "{place}");
    }
}

#[test]
fn accepting_a_finding_at_an_item_that_the_other_side_has_deleted_is_a_conflict() {
    let ours = edited(|edit| edit.accept(Pop, &key("idle-move-go")));
    let theirs = edited(|edit| edit.remove(&[key("idle-move")]));
    let merged = merge(&base(), &ours, &theirs).document;
    assert!(merged.has_conflicts());
    let settled = limber_testing::settled(merged, limber_document::kinds::Side::Theirs);
    assert_eq!(settled.to_text(), theirs.to_text());
}
