//! Edits to different rows of one list merge to the result of making both.

use limber_document::edit::Transaction;
use limber_document::kinds::{BehaviourMatrix, BlendInput, RangeBlend};
use limber_document::markup::{ClipCurve, ClipEvent, ClipMarkup, CurveKey};
use limber_document::reflect::List;
use limber_document::{Document, Kind, Name};
use limber_teams::{MarkupFile, merge};
use limber_testing::key;
use limber_testing::random::{Dice, seeds};

/// An edit to the row that had this number at the start.
#[derive(Clone, Copy, Debug)]
enum Edit {
    Change(usize),
    Remove(usize),
    /// Adds a row before it.
    Insert(usize),
    /// Exchanges it with the next row.
    Swap(usize),
    /// Adds a row with this number at the end.
    Append(usize),
}

/// Each row is left alone, or edited by one side.
fn random_edits(dice: &mut Dice, rows: usize) -> [Vec<Edit>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    let mut row = 0;
    while row < rows {
        let edit = dice.pick(&[
            Edit::Change(row),
            Edit::Change(row),
            Edit::Remove(row),
            Edit::Insert(row),
            Edit::Swap(row),
        ]);
        if !dice.one_in(4) && !matches!(edit, Edit::Swap(_) if row + 1 == rows) {
            sides[dice.below(2)].push(edit);
        }
        row += 1 + usize::from(matches!(edit, Edit::Swap(_)));
    }
    for (number, side) in sides.iter_mut().enumerate() {
        side.extend(dice.one_in(2).then_some(Edit::Append(200 + number)));
    }
    sides
}

/// Each row's number, and whether it has been changed.
fn applied(rows: usize, edits: &[Edit]) -> Vec<(usize, bool)> {
    let mut list: Vec<(usize, bool)> = (0..rows).map(|row| (row, false)).collect();
    for &edit in edits {
        let place = |row| list.iter().position(|it| it.0 == row).unwrap();
        match edit {
            Edit::Change(row) => list.iter_mut().for_each(|it| it.1 |= it.0 == row),
            Edit::Remove(row) => list.retain(|it| it.0 != row),
            Edit::Insert(row) => list.insert(place(row), (100 + row, false)),
            Edit::Swap(row) => {
                let [first, second] = [row, row + 1].map(place);
                list.swap(first, second);
            }
            Edit::Append(number) => list.push((number, false)),
        }
    }
    list
}

/// The base's, our, their and the merged rows.
fn versions(seed: u64) -> [Vec<(usize, bool)>; 4] {
    let dice = &mut Dice::new(seed);
    let rows = dice.below(9);
    let [ours, theirs] = random_edits(dice, rows);
    println!("{rows} rows, {ours:?} and {theirs:?}");
    [&[][..], &ours, &theirs, &[&ours[..], &theirs].concat()].map(|edits| applied(rows, edits))
}

/// Where both sides add a row to one gap, nothing says which comes first. So these are compared in a fixed order, and
/// [`assert_keeps_order`] looks at the rest.
fn sorted<T: std::fmt::Debug>(rows: &[T]) -> Vec<String> {
    let mut rows: Vec<String> = rows.iter().map(|row| format!("{row:?}")).collect();
    rows.sort();
    rows
}

/// The rows that were there at the start, and each side's own, stand as making both edits leaves them.
#[track_caller]
fn assert_keeps_order(merged: &[usize], [base, ours, theirs, both]: &[Vec<(usize, bool)>; 4]) {
    let has = |list: &[(usize, bool)], row: usize| list.iter().any(|it| it.0 == row);
    let expected = Vec::from_iter(both.iter().map(|it| it.0));
    let groups: [&dyn Fn(usize) -> bool; 3] =
        [&|row| has(base, row), &|row| !has(base, row) && has(ours, row), &|row| {
            !has(base, row) && has(theirs, row)
        }];
    for group in groups {
        let [merged, expected] =
            [merged, &expected].map(|rows| Vec::from_iter(rows.iter().filter(|&&it| group(it))));
        assert_eq!(merged, expected);
    }
}

#[test]
fn events_and_keys_merge_row_by_row() {
    for seed in seeds(400) {
        let versions = versions(seed);
        // With every other seed the old events share two IDs, as footsteps do.
        let id = |row: usize| if seed % 2 == 0 && row < 100 { row % 2 } else { row };
        let [base, ours, theirs, both] = versions.each_ref().map(|rows| {
            let time = |row: usize, is_changed: bool| row as f32 + if is_changed { 0.5 } else { 0.0 };
            let event = |&(row, it)| ClipEvent {
                id: Name(format!("e{}", id(row))),
                time: time(row, it),
                ..ClipEvent::default()
            };
            let keys = rows
                .iter()
                .map(|&(row, it)| CurveKey { time: time(row, it), value: time(row, it) })
                .collect();
            let curves = vec![ClipCurve { id: "c".into(), keys, ..ClipCurve::default() }];
            let mut file = MarkupFile::default();
            let markup =
                ClipMarkup { events: rows.iter().map(event).collect(), curves, ..ClipMarkup::default() };
            file.markup.clips.insert("a".into(), markup);
            file
        });
        let merged = MarkupFile::merge(&base, &ours, &theirs);
        assert_eq!(merged.problems(), []);
        let [merged, both] = [&merged, &both].map(|file| &file.markup.clips["a"]);
        assert_eq!(sorted(&merged.events), sorted(&both.events));
        assert_eq!(sorted(&merged.curves[0].keys), sorted(&both.curves[0].keys));
        if seed % 2 == 1 {
            assert_keeps_order(&Vec::from_iter(merged.events.iter().map(|it| it.time as usize)), &versions);
        }
    }
}

/// The settings of a node after a merge that has no conflict.
fn merged_node(kinds: [Kind; 3]) -> Kind {
    let [base, ours, theirs] = kinds.map(|kind| {
        let text = r#"(version: 1, graphs: {"root/pose": {"it": Number()}})"#;
        let mut document = Document::from_text("graph".as_ref(), text).unwrap();
        Transaction::apply(&mut document, |edit| edit.set(&key("it"), kind)).unwrap();
        document
    });
    let merged = merge(&base, &ours, &theirs).document;
    assert!(!merged.has_conflicts(), "{}", merged.to_text());
    merged.item(&key("it")).unwrap().kind.clone()
}

#[test]
fn the_inputs_of_a_blend_merge_row_by_row() {
    for seed in seeds(200) {
        let versions = versions(seed);
        let [base, ours, theirs, both] = versions.each_ref().map(|rows| {
            let input = |&(row, is_changed): &(usize, bool)| BlendInput {
                pose: key(&format!("clip-{row}")).into(),
                at: row as f32 + if is_changed { 0.5 } else { 0.0 },
            };
            RangeBlend { inputs: rows.iter().map(input).collect(), ..RangeBlend::default() }
        });
        let Kind::RangeBlend(merged) = merged_node([base, ours, theirs].map(Kind::from)) else { panic!() };
        assert_eq!(sorted(&merged.inputs), sorted(&both.inputs));
        assert_keeps_order(&Vec::from_iter(merged.inputs.iter().map(|it| it.at as usize)), &versions);
    }
}

#[test]
fn the_states_of_a_matrix_merge_with_each_weight_on_its_pair() {
    // A changed state has a new weight for staying as it is. A pair with a new state has the usual 10.
    let weight = |from: &(usize, bool), to: usize| match from {
        (from, _) if *from >= 100 || to >= 100 => 10.0,
        (from, true) if *from == to => 0.5,
        (from, _) => (from * 100 + to) as f32,
    };
    for seed in seeds(200) {
        let versions @ [.., both] = &versions(seed);
        let [base, ours, theirs, _] = versions.each_ref().map(|rows| {
            let mut matrix = BehaviourMatrix::default();
            matrix.states.0.clear();
            rows.iter().for_each(|_| matrix.states.add_row());
            for (state, row) in matrix.states.iter_mut().zip(rows) {
                state.name = row.0.to_string();
                state.weights.0 = rows.iter().map(|to| weight(row, to.0)).collect();
            }
            Kind::from(matrix)
        });
        let Kind::BehaviourMatrix(merged) = merged_node([base, ours, theirs]) else { panic!() };
        let order: Vec<usize> = merged.states.iter().map(|state| state.name.parse().unwrap()).collect();
        assert_eq!(order.len(), both.len());
        assert_keeps_order(&order, versions);
        for (state, number) in merged.states.iter().zip(&order) {
            let row = both.iter().find(|row| row.0 == *number).unwrap();
            assert_eq!(state.weights.0, Vec::from_iter(order.iter().map(|&to| weight(row, to))));
        }
    }
}
