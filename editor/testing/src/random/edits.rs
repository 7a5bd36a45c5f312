//! Random edits of any graph.

use std::path::Path;

use glam::Vec2;
use limber_document::edit::{Condition, NewState, Refusal, Socket, Transaction};
use limber_document::kinds::{Comparison, Fill};
use limber_document::markup::ClipMarkup;
use limber_document::reflect::{Access, walk};
use limber_document::{Document, Key, Kind, Scope};

use super::Dice;

/// Every item. New keys end in random letters, so only their stems keep a run the same from time to time.
pub fn keys(document: &Document) -> Vec<Key> {
    let mut keys: Vec<Key> = document.items().map(|(key, _)| key.clone()).collect();
    keys.sort();
    keys
}

pub fn canvases(document: &Document) -> Vec<Scope> {
    let of = |key: Key| document.item(&key).unwrap().kind.parts().iter().map(move |&part| key.scope(part));
    keys(document).into_iter().flat_map(of).collect()
}

/// A random item that passes the test, or the root if none does.
fn choose(dice: &mut Dice, document: &Document, wanted: impl Fn(&Key, &Kind) -> bool) -> Key {
    let mut found = keys(document);
    found.retain(|key| wanted(key, &document.item(key).unwrap().kind));
    if found.is_empty() { Key::root() } else { dice.pick(&found) }
}

/// Changes a few settings, as the inspector does.
pub fn tweak(dice: &mut Dice, document: &Document, key: &Key) -> Kind {
    fn change(dice: &mut Dice, access: Access<'_>, document: &Document, key: &Key) {
        match access {
            Access::Bool(on) => *on = !*on,
            Access::Float(number) => *number = dice.pick(&[0.0, 0.3, 1.0, 2.0, 900.0]),
            Access::Name(name) => *name = dice.pick(&["hit", "tag", "名"]).into(),
            Access::Text(text) => *text = format!("name {}", dice.below(99)),
            Access::EventValue(value) => {
                *value = limber_document::reflect::EventValue::sorts()[dice.below(4)].clone()
            }
            Access::Choice(choice) => choice.choose(dice.below(choice.labels().len())),
            Access::Ref(target, to) => {
                *to = Some(choose(dice, document, |to, _| document.can_refer(key, target, to)))
            }
            Access::Pin(pin) => {
                pin.constant().into_iter().for_each(|value| change(dice, value, document, key))
            }
            _ => {}
        }
    }
    let mut kind = document.item(key).unwrap().kind.clone();
    walk(&mut kind, &mut |field, _, access| {
        if !field.hint.hidden && dice.one_in(4) {
            change(dice, access, document, key);
        }
    });
    kind
}

pub fn random_edit(
    dice: &mut Dice,
    edit: &mut Transaction<'_>,
    clipboard: &mut String,
) -> Result<(), Refusal> {
    let any = dice.pick(&keys(edit));
    let home = edit.item(&any).unwrap().scope.clone();
    let sibling = choose(dice, edit, |key, _| edit.item(key).unwrap().scope == home);
    let state = choose(dice, edit, |_, kind| matches!(kind, Kind::State(_)));
    let other = choose(dice, edit, |key, kind| {
        matches!(kind, Kind::State(_)) && edit.machine_of(key) == edit.machine_of(&state)
    });
    let dataset = choose(dice, edit, |_, kind| matches!(kind, Kind::Dataset(_)));
    let parameter = choose(dice, edit, |key, _| edit.is_parameter(key));
    let (canvas, socket) = (dice.pick(&canvases(edit)), Socket { key: any.clone(), pin: dice.below(2) });
    let at = Vec2::new(dice.between(-500.0, 500.0), dice.between(-500.0, 500.0));
    let clip = format!("K{}", dice.below(6));
    match dice.below(22) {
        0 | 1 => drop(edit.add_at(&canvas, dice.pick(&Kind::all()), at)?),
        2 => edit.remove(&[any])?,
        3..=5 => edit.connect(&sibling, &socket)?,
        6 => edit.disconnect(&socket)?,
        7 => drop(edit.add_input(&any)?),
        8 | 9 => edit.set(&any, tweak(dice, edit, &any))?,
        10 => {
            let machine = edit.machine_of(&state).unwrap_or(&state).clone();
            edit.add_state(
                &machine,
                dice.pick(&[NewState::Tree, NewState::Machine, NewState::Clip(clip)]),
                Some(at),
            )?;
        }
        11 => drop(edit.add_conduit(&state, &other)?),
        12 => drop(edit.block(&state, &other)?),
        13 => {
            let way =
                if dice.one_in(2) { edit.add_global(&state)? } else { edit.add_entry_override(&state)? };
            let conditions = [
                Condition::Flag(parameter.clone(), false),
                Condition::Compare(parameter, Comparison::Above, 0.5),
            ];
            edit.add_condition(&Socket { key: way, pin: 0 }, dice.pick(&conditions))?;
        }
        14 => *clipboard = edit.copy(&[any, sibling], Path::new(".")).unwrap_or_default(),
        15 | 16 => drop(edit.paste(clipboard, Path::new("."), &canvas, at)?),
        17 => edit.swap_order(&any, &sibling)?,
        18 => edit.tidy(&canvas),
        19 => {
            let slot = edit.slot_for(&clip)?;
            let dataset = if dice.one_in(2) { edit.derive_dataset(&dataset, "set")? } else { dataset };
            edit.fill(
                &dataset,
                &slot,
                dice.pick(&[None, Some(Fill::Cleared), Some(Fill::Clip("Spin".into()))]),
            )?;
        }
        20 => edit.set_markup(&clip, ClipMarkup { looping: Some(dice.one_in(2)), ..edit.markup_of(&clip) }),
        _ => edit.rename_id(&"hit".into(), &"open".into())?,
    }
    Ok(())
}
