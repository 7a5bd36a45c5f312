//! Turning like conduits into a global transition.

use limber_document::kinds::Transition;
use limber_document::{Override, Part};
use limber_testing::{Sketch, assert_mentions, key};

use super::{assert_same_route, keys, refused, routes, switches, undoable};

/// From `A` and `B`, two like ways lead to `T`. `C` has none, and `D` another.
const MACHINE: &str = "clip X 0 1 1
    Bool p
    Bool q
    Bool r
    state m A pose: @X
    state m B pose: @X
    state m C pose: @X
    state m D pose: @X
    state m T pose: @X
    way A T condition: <And(inputs: [$p, $q])>, forced: true
    way A T condition: $r, length: 0.5, forced: true
    way A B condition: $q, forced: true
    way B C condition: $p, forced: true
    way B T condition: <And(inputs: [$p, $q])>, forced: true
    way B T condition: $r, length: 0.5, forced: true
    way C A condition: $q, forced: true
    way D T condition: $p, forced: true
    way T A condition: <Not(input: $p)>, forced: true
    global m D condition: <And(inputs: [$r, $q])>, forced: true";

#[test]
fn like_conduits_become_globals_and_behaviour_is_kept() {
    let Sketch { mut document, assets } = Sketch::new(MACHINE);
    let inputs = switches(&["p", "q", "r"]);
    let expected = routes(&document, &assets, &inputs);
    assert!(["A", "B", "C", "D", "T"].iter().all(|state| expected.iter().any(|visited| visited == state)));

    let like = document.like_conduits(&key("B~T"));
    assert_eq!(like, keys("A~T B~T"));
    let first = undoable(&mut document, |edit| edit.conduits_to_global(&like));
    assert_eq!(document.all::<Transition>(&key("m").scope(Part::Global)).next().unwrap().0, &first);
    assert_eq!(
        document.globals_to(&key("T")).map(|(_, way)| way.length.constant).collect::<Vec<_>>(),
        [0.2, 0.5]
    );
    let role = |from| document.conduit(&key(from), &key("T")).map(|conduit| document.conduit_role(conduit));
    assert_eq!(
        ["A", "B", "C", "D", "T"].map(role),
        [None, None, Some(Override::Blocks), Some(Override::Overrides), None]
    );
    assert_same_route(&routes(&document, &assets, &inputs), &expected, &document);
}

#[test]
fn a_conduit_from_the_target_to_itself_becomes_restart() {
    let script = "Bool p\nstate m A\nstate m T\nway A T condition: $p\nway T T condition: $p";
    for (conduits, restart) in [("A~T T~T", true), ("A~T", false)] {
        let mut document = Sketch::new(script).document;
        let global = undoable(&mut document, |edit| edit.conduits_to_global(&keys(conduits)));
        assert_eq!(document.get::<Transition>(&global).unwrap().restart, restart);
    }
}

#[test]
fn unlike_conduits_are_refused_naming_the_difference() {
    let cases = [
        ("way B T condition: $q", "B~T", "`p` and `q`"),
        ("way B T condition: $p, length: 0.3", "B~T", "differ in Length"),
        ("way B T condition: $p, forced: true", "B~T", "differ in Forced"),
        ("block B T", "B~T", "1 and 0 transitions"),
        ("way A B condition: $p", "A~B", "different states"),
        ("global m T condition: $q", "", "global transition already"),
        ("", "B", "not a conduit"),
    ];
    for (line, other, words) in cases {
        let script =
            format!("Bool p\nBool q\nstate m A\nstate m B\nstate m T\nway A T condition: $p\n{line}");
        let mut document = Sketch::new(&script).document;
        assert_eq!(document.like_conduits(&key("A~T")), keys("A~T"));
        let refusal = refused(&mut document, |edit| edit.conduits_to_global(&keys(&format!("A~T {other}"))));
        assert_mentions(refusal, &[words]);
    }
}
