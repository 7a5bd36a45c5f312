//! Merges of random edits.

use std::collections::BTreeSet;

use glam::Vec2;
use limber_document::edit::Transaction;
use limber_document::kinds::{Clash, Conflict, FloatParameter, Side};
use limber_document::reflect::Record;
use limber_document::{Document, Key, Kind, Scope};
use limber_teams::{diff, merge};
use limber_testing::random::edits::{keys, random_edit, tweak};
use limber_testing::random::graphs::random_graph;
use limber_testing::random::{Dice, seeds};

/// An edit that can be made to either side's graph.
enum Edit {
    Field(Key, &'static str, Box<Kind>),
    Move(Key, Vec2),
    Remove(Key),
    Swap(Key, Key),
    /// Each with the key that the new item is to have.
    Conduit(Key, Key, String),
    Parameter(String),
}

fn read(text: &str) -> Document {
    Document::from_text("merged".as_ref(), text).unwrap()
}

fn fields(kind: &Kind) -> Vec<&'static str> {
    kind.clone().fields().iter().map(|field| field.info.name).collect()
}

fn has_field_of(kind: &Kind, other: &Kind, field: &str) -> bool {
    let mut copy = kind.clone();
    copy.copy_field(other, field);
    copy == *kind && kind.tag() == other.tag()
}

fn applied<'a>(base: &Document, edits: impl IntoIterator<Item = &'a Edit>) -> Document {
    let (mut document, mut new_keys) = (base.clone(), Vec::new());
    for edit in edits {
        Transaction::apply(&mut document, |it| {
            match edit {
                Edit::Field(key, field, from) => {
                    let mut kind = it.item(key).unwrap().kind.clone();
                    kind.copy_field(from, field);
                    it.set(key, kind)?
                }
                Edit::Move(key, to) => it.place(key.clone().into(), *to),
                Edit::Remove(key) => it.remove(std::slice::from_ref(key))?,
                Edit::Swap(a, b) => it.swap_order(a, b)?,
                Edit::Conduit(from, to, name) => {
                    let conduit =
                        limber_document::kinds::Conduit { from: from.clone().into(), to: to.clone().into() };
                    new_keys.push((it.add(&it.item(from).unwrap().scope.clone(), conduit), name))
                }
                Edit::Parameter(name) => {
                    let parameter = FloatParameter { name: name.clone(), ..FloatParameter::default() };
                    new_keys.push((it.add(&Scope::Parameters, parameter), name))
                }
            }
            Ok(())
        })
        .unwrap();
    }
    read(&new_keys.into_iter().fold(document.to_text(), |text, (key, name)| text.replace(key.as_str(), name)))
}

/// Two lists of edits. No field, position or order is touched twice, and nothing that a removal affects.
fn independent_edits(dice: &mut Dice, base: &Document) -> [Vec<Edit>; 2] {
    let (all, mut sides) = (keys(base), [Vec::new(), Vec::new()]);
    let (mut affected, mut taken) = (BTreeSet::new(), BTreeSet::new());
    for side in &mut sides {
        let victim = dice.pick(&all);
        if base.item(&victim).unwrap().scope.owner().is_some() {
            let after = applied(base, [&Edit::Remove(victim.clone())]);
            let differs =
                |key: &&Key| after.item(key).map(|it| &it.kind) != base.item(key).map(|it| &it.kind);
            let hit: BTreeSet<&Key> = all.iter().filter(differs).collect();
            // Without its entry state a machine takes another, which must stay too.
            let owner = base.item(&victim).unwrap().scope.clone();
            if hit.is_disjoint(&affected) && taken.insert(format!("{owner} removal")) {
                affected.extend(hit);
                side.push(Edit::Remove(victim));
            }
        }
    }
    for number in 0..40 {
        let key = dice.pick(&all);
        let item = base.item(&key).unwrap();
        let sibling = dice.pick(&Vec::from_iter(base.children(&item.scope).map(|(key, _)| key.clone())));
        let is_state = |key: &Key| matches!(base.item(key).unwrap().kind, Kind::State(_));
        let is_ordered =
            |key: &Key| base.item(key).unwrap().kind.is_ordered() && *key != Key::default_dataset();
        let (edit, touched) = match (dice.below(6), fields(&item.kind)) {
            _ if affected.contains(&key) || affected.contains(&sibling) => continue,
            (0, _) => (Edit::Move(key.clone(), Vec2::splat(number as f32)), format!("{key} position")),
            (1, _) if is_ordered(&key) && is_ordered(&sibling) => {
                (Edit::Swap(key, sibling), format!("{} order", item.scope))
            }
            (2, _) => {
                (Edit::Parameter(format!("new-{number}")), format!("{} order {}", Scope::Parameters, number))
            }
            (3, _) if is_state(&key) && is_state(&sibling) => (
                Edit::Conduit(key.clone(), sibling.clone(), format!("new-{number}")),
                format!("{key} to {sibling}"),
            ),
            (_, fields) if !fields.is_empty() => {
                let (field, kind) = (dice.pick(&fields), tweak(dice, base, &key));
                let mut alone = base.clone();
                Transaction::apply(&mut alone, |edit| edit.set(&key, kind.clone())).unwrap();
                if alone.item(&key).unwrap().survey.links.iter().any(|link| affected.contains(&link.key)) {
                    continue;
                }
                (Edit::Field(key.clone(), field, kind.into()), format!("{key} {field}"))
            }
            _ => continue,
        };
        if taken.insert(touched) {
            sides[dice.below(2)].push(edit);
        }
    }
    sides
}

#[test]
fn edits_to_different_things_merge_to_the_same_as_making_both() {
    for seed in seeds(40) {
        let dice = &mut Dice::new(seed);
        let base = read(&random_graph(dice, 1, false).document.to_text());
        let [ours, theirs] = independent_edits(dice, &base);
        let merged = merge(&base, &applied(&base, &ours), &applied(&base, &theirs));
        assert_eq!(merged.document.to_text(), applied(&base, ours.iter().chain(&theirs)).to_text());
    }
}

/// Every item and field that a side changed is as that side has it, unless the other changed the same field.
fn assert_kept([base, side, other]: [&Document; 3], merged: &Document, spared: &BTreeSet<Key>) {
    for key in keys(base).into_iter().chain(keys(side)) {
        let [was, own, others, now] = [base, side, other, merged].map(|document| document.item(&key));
        match (was, own) {
            (Some(_), None) => assert!(now.is_none() || spared.contains(&key), "{key} is back"),
            (None, Some(own)) => {
                // What both sides added has our key, which can also be in its twin's wires.
                let is_alike = |(_, item): (&Key, &limber_document::Item)| item.kind.tag() == own.kind.tag();
                let has_twin = || other.items().filter(|(key, _)| base.item(key).is_none()).any(is_alike);
                assert!(now.is_some() || has_twin(), "{key} is lost");
            }
            (Some(was), Some(own)) => {
                for field in
                    fields(&own.kind).into_iter().filter(|field| !has_field_of(&own.kind, &was.kind, field))
                {
                    let is_contested =
                        others.is_some_and(|others| !has_field_of(&others.kind, &was.kind, field));
                    let is_rewired = was.survey.links.iter().any(|link| spared.contains(&link.key))
                        || !spared.is_empty() && matches!(was.kind, Kind::Dataset(_));
                    let holds =
                        has_field_of(&now.unwrap_or_else(|| panic!("{key} is lost")).kind, &own.kind, field);
                    assert!(holds || is_contested || is_rewired, "{key} lost its {field}");
                }
            }
            (None, None) => unreachable!(),
        }
    }
}

#[test]
fn a_merge_never_drops_an_edit_without_a_conflict() {
    let mut conflicts_seen = 0;
    for seed in seeds(25) {
        let dice = &mut Dice::new(seed);
        let base = read(&random_graph(dice, 1, false).document.to_text());
        let [ours, theirs] = [(); 2].map(|()| {
            let (mut side, mut clipboard) = (base.clone(), String::new());
            (0..25).for_each(|_| {
                drop(Transaction::apply(&mut side, |edit| random_edit(dice, edit, &mut clipboard)))
            });
            read(&side.to_text())
        });
        for [one, other] in [[&ours, &base], [&base, &ours], [&ours, &ours]] {
            assert_eq!(merge(&base, one, other).document.to_text(), ours.to_text());
        }

        let merged = read(&merge(&base, &ours, &theirs).document.to_text());
        let conflicts: Vec<(&Key, &Conflict)> = merged.all(&Scope::Conflicts).collect();
        let deletions = conflicts.iter().flat_map(|(_, conflict)| match &conflict.clash {
            Some(Clash::Deletion { items, .. }) => &items[..],
            _ => &[],
        });
        let spared = deletions.flat_map(|key| base.subtree(key)).collect();
        assert_kept([&base, &ours, &theirs], &merged, &spared);
        assert_kept([&base, &theirs, &ours], &merged, &spared);

        for (choice, side) in [(Side::Ours, &ours), (Side::Theirs, &theirs)] {
            let chosen = limber_testing::settled(merged.clone(), choice);
            assert_eq!(chosen.children(&Scope::Conflicts).count(), 0);
            // Whatever this side did shows again in the differences from the base.
            let told: BTreeSet<Key> = diff(&base, &chosen).into_iter().map(|change| change.key).collect();
            let is_kept = |key: &Key| chosen.item(key).is_some() && base.item(key).is_some();
            let settings = diff(&base, side).into_iter().filter(|it| {
                it.what.contains('→') && !it.what.starts_with("order") && !it.what.starts_with("condition")
            });
            assert_eq!(Vec::from_iter(settings.filter(|it| is_kept(&it.key) && !told.contains(&it.key))), []);
        }
        conflicts_seen += conflicts.len();
    }
    assert!(conflicts_seen > 5, "only {conflicts_seen} conflicts");
}
