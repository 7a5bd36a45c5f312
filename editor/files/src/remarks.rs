//! The comments that a person has typed into a file, and putting them back when it is written again.
//!
//! A comment belongs to an entry, which is known by the names that lead to it: `graphs`, a canvas, a key.

use std::collections::HashMap;

use super::tokens::{Class, Token, code, tokens};

/// A typed comment.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    text: String,
    path: Vec<String>,
    /// It is at the entry's closing bracket, and not at its start.
    at_end: bool,
    /// It follows code on its line, and has no line of its own.
    trails: bool,
}

/// The path of what follows the file's last bracket.
const AFTER_ALL: &str = "";

/// Follows the entries of a text, token by token.
#[derive(Default)]
struct Cursor<'a> {
    /// For each open bracket, the present entry's name, if it has one, and its number.
    open: Vec<(Option<&'a str>, usize)>,
    in_entry: bool,
}

impl<'a> Cursor<'a> {
    fn path(&self) -> Vec<String> {
        self.open
            .iter()
            .map(|(name, number)| name.map_or_else(|| number.to_string(), str::to_owned))
            .collect()
    }

    /// Takes a token. If it starts an entry or closes a bracket, returns that path, and whether it closes.
    fn pass(&mut self, token: &'a str, next: Option<&str>) -> Option<(Vec<String>, bool)> {
        let was_in_entry = std::mem::replace(&mut self.in_entry, !matches!(token, "," | "(" | "[" | "{"));
        if matches!(token, ")" | "]" | "}") {
            self.open.pop();
            return Some((self.path(), true));
        }
        let starts = !was_in_entry && token != ",";
        if let Some((name, number)) = self.open.last_mut().filter(|_| starts) {
            (*name, *number) = ((next == Some(":")).then_some(token), *number + 1);
        }
        let found = starts.then(|| (self.path(), false));
        self.open.extend(matches!(token, "(" | "[" | "{").then_some((None, 0)));
        found
    }
}

/// An item is found again in whichever canvas it lies.
fn identity(path: &[String]) -> Vec<String> {
    match path {
        [graphs, _, inside @ ..] if graphs == "graphs" && !inside.is_empty() => {
            [&[String::new()], inside].concat()
        }
        path => path.to_vec(),
    }
}

/// The comments of a text that parses, and whose lines end in `\n`.
pub fn read(text: &str) -> Vec<Remark> {
    if !text.contains("//") && !text.contains("/*") {
        return Vec::new();
    }
    let (mut remarks, mut placed) = (Vec::<Remark>::new(), 0);
    let (mut cursor, mut ahead) = (Cursor::default(), code(text).skip(1));
    // The first entry that starts on this line, or else the last one before it. And where the last code ended.
    let (mut on_line, mut line_has_one, mut end) = (None::<(Vec<String>, bool)>, false, 0);
    for Token { class, text: token, at } in tokens(text) {
        let is_same_line = !text[end..at].contains('\n');
        if class == Class::Comment {
            let owner = on_line.clone().filter(|_| is_same_line && !token.contains('\n'));
            let (trails, (path, at_end)) =
                (owner.is_some(), owner.unwrap_or((vec![AFTER_ALL.into()], false)));
            placed += usize::from(trails && placed == remarks.len());
            remarks.push(Remark { text: token.trim_end().to_owned(), path, at_end, trails });
            continue;
        }
        (line_has_one, end) = (line_has_one && is_same_line, at + token.len());
        if let Some((path, at_end)) = cursor.pass(token, ahead.next().map(|next| next.text)) {
            for remark in remarks[placed..].iter_mut().filter(|remark| !remark.trails) {
                (remark.path, remark.at_end) = (path.clone(), at_end);
            }
            placed = remarks.len();
            on_line = if std::mem::replace(&mut line_has_one, true) { on_line } else { Some((path, at_end)) };
        }
    }
    remarks
}

/// A canonical text with the comments put in. One whose entry has no line goes above the nearest that holds it.
pub fn woven(text: String, remarks: &[Remark]) -> String {
    if remarks.is_empty() {
        return text;
    }
    let lines: Vec<&str> = text.lines().chain([""]).collect();
    let mut line_of = HashMap::from([((vec![AFTER_ALL.to_owned()], false), lines.len() - 1)]);
    let mut cursor = Cursor::default();
    for (number, line) in lines.iter().enumerate() {
        let tokens: Vec<&str> = code(line).map(|token| token.text).collect();
        for (place, token) in tokens.iter().enumerate() {
            let found = cursor.pass(token, tokens.get(place + 1).copied()).filter(|_| place == 0);
            line_of.extend(found.map(|(path, at_end)| ((identity(&path), at_end), number)));
        }
    }

    let mut on_line = HashMap::<usize, [Vec<&str>; 2]>::new();
    for Remark { text, path, at_end, trails } in remarks {
        let exact = line_of.get(&(identity(path), *at_end));
        let mut around =
            (0..=path.len()).rev().filter_map(|kept| line_of.get(&(identity(&path[..kept]), false)));
        let line = exact.or_else(|| around.next()).copied().unwrap_or(0);
        on_line.entry(line).or_default()[usize::from(*trails && exact.is_some())].push(text);
    }
    let mut woven = String::with_capacity(text.len());
    for (number, line) in lines.into_iter().enumerate() {
        let [above, behind] = on_line.remove(&number).unwrap_or_default();
        let code = line.trim_start();
        let indent = line.len() - code.len() + if code.starts_with([')', ']', '}']) { 4 } else { 0 };
        woven.extend(above.into_iter().map(|comment| format!("{}{comment}\n", " ".repeat(indent))));
        if !line.is_empty() {
            woven += line;
            woven.extend(behind.into_iter().flat_map(|comment| [" ", comment]).chain(["\n"]));
        }
    }
    woven
}

/// A canonical text with the comments of an earlier text of the same file.
pub fn with_comments_of(earlier: &str, text: String) -> String {
    woven(text, &read(&super::text::plain(earlier)))
}
