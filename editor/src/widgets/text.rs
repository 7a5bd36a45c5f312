//! Text that is too long for its place: it loses the words that its list shares, and then its middle.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashSet;

use eframe::egui::{self, Color32, FontId, Painter, Response, RichText, Ui};

use super::named;
use crate::theme;

/// What ends a namespace, as in `mixamorig:Hips` and `Armature|Walk`.
const NAMESPACE_ENDS: [char; 2] = [':', '|'];
const WORD_ENDS: [char; 4] = ['_', '-', '.', '/'];
/// How many names on each side of it a name in a long list is told apart from.
const NEIGHBOURS: usize = 32;

/// The prefix that the names of a list share, if they differ without it.
///
/// A namespace counts if most have it, since a list also holds entries such as `None`. A mere word needs nearly all of a
/// long list.
pub fn shared_prefix<T: AsRef<str>>(names: &[T]) -> &str {
    let Some(sample) = names.get(names.len() / 2).map(T::as_ref) else { return "" };
    let names = || names.iter().map(T::as_ref);
    let ends =
        sample.rmatch_indices(|letter| NAMESPACE_ENDS.contains(&letter) || WORD_ENDS.contains(&letter));
    let mut prefixes =
        ends.map(|(at, _)| &sample[..=at]).filter(|prefix| !sample[prefix.len()..].starts_with(' '));
    let is_shared = |prefix: &&str| {
        let (count, others) = (names().count(), names().filter(|name| !name.starts_with(prefix)).count());
        let is_enough = match prefix.ends_with(NAMESPACE_ENDS) {
            true => count > 1 && 4 * others <= count,
            false => count >= 8 && 8 * others <= count,
        };
        let mut seen = HashSet::new();
        is_enough && names().all(|name| seen.insert(without(name, prefix)))
    };
    prefixes.find(is_shared).unwrap_or_default()
}

/// A name without its list's prefix, unless nothing would be left.
pub fn without<'a>(name: &'a str, prefix: &str) -> &'a str {
    name.strip_prefix(prefix).filter(|rest| !rest.is_empty()).unwrap_or(name)
}

/// A name without the first and last words that all of `names` share. At least one word stays.
pub fn distinct_part<'a>(name: &'a str, names: &[String]) -> &'a str {
    if names.iter().all(|other| other == name) {
        return name;
    }
    let breaks = || name.match_indices(WORD_ENDS).map(|(at, _)| at);
    let is_shared_start =
        |&at: &usize| at + 1 < name.len() && names.iter().all(|it| it.starts_with(&name[..=at]));
    let start = breaks().rfind(is_shared_start).map_or(0, |at| at + 1);
    let end = breaks().find(|&at| at > start && names.iter().all(|it| it.ends_with(&name[at..])));
    &name[start..end.unwrap_or(name.len())]
}

/// A name without the first words that most of its list share, as long as that is no other name of the list.
pub fn without_common_words<'a, T: AsRef<str>>(name: &'a str, names: &[T]) -> &'a str {
    let names = || names.iter().map(T::as_ref);
    let ends = name.rmatch_indices(|letter| NAMESPACE_ENDS.contains(&letter) || WORD_ENDS.contains(&letter));
    let is_common = |(prefix, rest): &(&str, &str)| {
        let sharing = names().filter(|other| other.starts_with(prefix)).count();
        sharing > 1
            && 2 * sharing > names().count()
            && !rest.is_empty()
            && names().all(|other| other != *rest)
    };
    ends.map(|(at, _)| name.split_at(at + 1)).find(is_common).map_or(name, |(_, rest)| rest.trim_start())
}

/// As much of `text` as `fits`: without its namespace, and then without its middle.
fn shorten(text: &str, fits: impl Fn(&str) -> bool) -> Cow<'_, str> {
    if fits(text) {
        return text.into();
    }
    let text = match text.split_once(NAMESPACE_ENDS) {
        Some((space, rest)) if !space.contains(' ') && rest.starts_with(char::is_alphabetic) => rest,
        _ => text,
    };
    if fits(text) {
        return text.into();
    }
    let starts: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
    let letters = starts.len() - 1;
    let keeping = |kept: usize| {
        format!("{}…{}", &text[..starts[kept / 2]], &text[starts[letters - kept.div_ceil(2)]..])
    };
    let counts: Vec<usize> = (1..letters).collect();
    keeping(counts.partition_point(|&kept| fits(&keeping(kept)))).into()
}

/// The part of a list that can be seen together with its entry `index`.
pub fn around<T>(list: &[T], index: usize) -> &[T] {
    &list[index.saturating_sub(NEIGHBOURS).min(list.len())..list.len().min(index + NEIGHBOURS + 1)]
}

/// As much of `name` as `fits`. It first loses the words that most of `names` have too, but none that tells it from
/// one of them.
fn shorten_among<T: AsRef<str>>(name: &str, names: &[T], fits: impl Fn(&str) -> bool) -> String {
    let is_break = |letter| NAMESPACE_ENDS.contains(&letter) || WORD_ENDS.contains(&letter);
    let words: Vec<&str> = name.split_inclusive(is_break).collect();
    if !(2..u64::BITS as usize).contains(&words.len()) {
        return shorten(name, fits).into_owned();
    }
    // A set of words has a bit for each word of the name.
    let has = |set: u64, word: usize| set & (1 << word) != 0;
    let bare: Vec<&str> = words.iter().map(|word| word.trim_end_matches(is_break)).collect();
    let shared_with = |other: &str| -> u64 {
        let shared = (0..bare.len()).filter(|&word| other.split(is_break).any(|it| it == bare[word]));
        shared.map(|word| 1 << word).sum()
    };
    let spelt = |kept: u64| -> String {
        let part = |word: usize| match has(kept, word) {
            true if has(kept, word + 1) => words[word],
            true => bare[word],
            false if word == 0 || has(kept, word - 1) => "…",
            false => "",
        };
        (0..words.len()).map(part).collect()
    };
    let others: Vec<u64> = names.iter().map(T::as_ref).filter(|it| *it != name).map(shared_with).collect();
    let sharers = |word: usize| others.iter().filter(|&&other| has(other, word)).count();
    let mut droppable: Vec<usize> = (0..words.len()).filter(|&word| sharers(word) > 0).collect();
    droppable.sort_by_cached_key(|&word| Reverse(sharers(word)));

    let all = (1 << words.len()) - 1;
    let mut kept = all;
    for word in droppable {
        let rest = kept & !(1 << word);
        // No choice of words tells it from a name that has them all.
        if rest != 0 && others.iter().all(|&other| other == all || other & rest != rest) {
            kept = rest;
            if fits(&spelt(kept)) {
                return spelt(kept);
            }
        }
    }
    shorten(spelt(kept).trim_matches('…'), fits).into_owned()
}

pub fn width(painter: &Painter, text: &str, font: &FontId) -> f32 {
    painter.layout_no_wrap(text.to_owned(), font.clone(), Color32::PLACEHOLDER).size().x
}

/// As much of `text` as fits in `room`.
pub fn fitted<'a>(painter: &Painter, text: &'a str, font: &FontId, room: f32) -> Cow<'a, str> {
    shorten(text, |text| width(painter, text, font) <= room)
}

/// The same for one of a list of `names`, which keeps the words that tell it from the others.
pub fn fitted_among<'a, T: AsRef<str>>(
    painter: &Painter,
    (text, names): (&'a str, impl FnOnce() -> Vec<T>),
    font: &FontId,
    room: f32,
) -> Cow<'a, str> {
    let fits = |text: &str| width(painter, text, font) <= room;
    if fits(text) { text.into() } else { shorten_among(text, &names(), fits).into() }
}

/// As much of `text` as fits in `room`, in the font of labels and buttons.
pub fn fitted_in<'a>(ui: &Ui, text: &'a str, room: f32) -> Cow<'a, str> {
    fitted(ui.painter(), text, &FontId::proportional(theme::BODY_SIZE), room)
}

/// A label of one line that fits what is left of its row. Where `shown` is cut or is not all of `whole`, that is its tooltip.
pub fn label_for(ui: &mut Ui, whole: &str, shown: &str, color: Color32) -> Response {
    let shown = fitted_in(ui, shown, ui.available_width());
    let response = ui.add(egui::Label::new(RichText::new(&*shown).color(color)).extend());
    if shown == whole { response } else { named(response, whole).on_hover_text(whole) }
}

pub fn label(ui: &mut Ui, text: &str, color: Color32) -> Response {
    label_for(ui, text, text, color)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_loses_its_namespace_and_then_its_middle() {
        let within = |most: usize, text| shorten(text, |text| text.chars().count() <= most).into_owned();
        assert_eq!(within(30, "mixamorig:LeftHandIndex1"), "mixamorig:LeftHandIndex1");
        assert_eq!(within(14, "mixamorig:LeftHandIndex1"), "LeftHandIndex1");
        assert_eq!(within(9, "mixamorig:LeftHandIndex1"), "Left…dex1");
        assert_eq!(within(4, "走る跳ぶ歩く"), "走…歩く");
        assert_eq!([within(0, "walk"), within(0, "")], ["…", ""]);
    }

    #[test]
    fn a_long_name_in_a_list_keeps_the_words_that_tell_it_from_the_others() {
        let within = |most: usize, names: &[&str]| -> Vec<String> {
            names.iter().map(|name| shorten_among(name, names, |text| text.chars().count() <= most)).collect()
        };
        assert_eq!(within(9, &["gun_aim_up_add", "gun_aim_down_add"]), ["…up_add", "…down_add"]);
        assert_eq!(within(6, &["gun_aim_up_add", "gun_aim_down_add"]), ["…up…", "…down…"]);
        let attacks = ["1H_melee_attack_chop", "2H_melee_attack_chop", "1H_melee_attack_stab"];
        assert_eq!(within(7, &attacks), ["1H…chop", "2H…chop", "1H…stab"]);
        assert_eq!(within(7, &["gun_aim_up", "gun_aim_up_add"]), ["…aim_up", "…up_add"]);
        assert_eq!(
            within(5, &["walk_ahead", "走る_跳ぶ歩く", "______", ""]),
            ["wa…ad", "走る…歩く", "…____", ""]
        );
    }

    #[test]
    fn names_are_told_apart_by_the_words_that_differ() {
        let parts = |names: &[&str]| {
            let names: Vec<String> = names.iter().map(|&name| name.into()).collect();
            names.iter().map(|name| distinct_part(name, &names)).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(parts(&["aim_up_left_add", "aim_down_add"]), "up_left down");
        assert_eq!(parts(&["aim_add", "aim_up_add"]), "add up");
        assert_eq!(parts(&["walk_a", "walking_b"]), "walk_a walking_b");
        assert_eq!(parts(&["walk_a"]), "walk_a");
    }

    #[test]
    fn a_prefix_is_dropped_only_where_the_names_stay_distinct() {
        assert_eq!(shared_prefix(&["None", "rig:Hips", "rig:Spine", "rig:Head"]), "rig:");
        assert_eq!(shared_prefix(&["Hips", "rig:Hips", "rig:Spine", "rig:Head"]), "");
        assert_eq!(shared_prefix(&["idle", "walk_a", "walk_b", "walk_c"]), "");
        assert_eq!(shared_prefix(&["walk", "Clip: run", "Clip: jog", "Clip: idle"]), "");
        let rigify: Vec<String> = (0..9).map(|bone| format!("DEF-bone{bone}.L")).collect();
        assert_eq!(shared_prefix(&rigify), "DEF-");
    }
}
