//! The words, numbers and signs of a typed condition.

use std::ops::Range;

use super::Mistake;

/// Words with a meaning of their own. A name that is spelt like one takes quotes.
const RESERVED: [&str; 21] = [
    "and", "or", "not", "is", "in", "from", "to", "set", "empty", "true", "false", "always", "never",
    "finished", "event", "fraction", "time", "fully", "sync", "clock", "curve",
];
/// Longer ones first.
const SIGNS: [&str; 19] =
    [">=", "<=", "!=", "==", "&&", "||", ">", "<", "=", "!", "+", "-", "*", "×", "/", "(", ")", ",", "."];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    /// A keyword, a bare name or a sign.
    Word(String),
    Quoted(String),
    Number(f32),
    /// A node that has no words, by what stands in its braces.
    Node(String),
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// A name as it has to be typed.
pub(super) fn spelt(name: &str) -> String {
    let is_bare = (name.starts_with(|first: char| !first.is_ascii_digit()) || name.contains('_'))
        && name.chars().all(is_letter)
        && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(name));
    if is_bare { name.to_owned() } else { enclosed(name, ['"', '"']) }
}

pub(super) fn enclosed(text: &str, [open, close]: [char; 2]) -> String {
    format!("{open}{}{close}", text.replace('\\', "\\\\").replace(close, &format!("\\{close}")))
}

/// What stands before `close`, and the bytes up to and with that.
fn until(close: char, text: &str) -> Option<(String, usize)> {
    let (mut content, mut letters) = (String::new(), text.char_indices());
    loop {
        match letters.next()? {
            (at, letter) if letter == close => return Some((content, at + close.len_utf8())),
            (_, '\\') => content.push(letters.next()?.1),
            (_, letter) => content.push(letter),
        }
    }
}

/// The first token of a text, and its length.
fn first(text: &str) -> Result<(Token, usize), String> {
    let length_of = |holds: fn(char) -> bool| text.find(|letter| !holds(letter)).unwrap_or(text.len());
    if let Some(rest) = text.strip_prefix('"') {
        let (name, length) = until('"', rest).ok_or("The quotes are not closed. Add a `\"`.")?;
        Ok((Token::Quoted(name), length + 1))
    } else if let Some(rest) = text.strip_prefix('{') {
        let (label, length) = until('}', rest).ok_or("The braces are not closed. Add a `}`.")?;
        Ok((Token::Node(label), length + 1))
    } else if text.strip_prefix('.').unwrap_or(text).starts_with(|first: char| first.is_ascii_digit())
        // A name such as `1H_Chop` starts like a number.
        && !text[..length_of(is_letter)].contains('_')
    {
        let word = &text[..length_of(|letter| is_letter(letter) || letter == '.')];
        let number = word.parse().ok().filter(|number: &f32| number.is_finite());
        let no_number = || format!("`{word}` is not a number. If it is a name, put it in quotes.");
        Ok((Token::Number(number.ok_or_else(no_number)?), word.len()))
    } else {
        let sign = SIGNS.into_iter().find(|sign| text.starts_with(sign));
        let word = sign.unwrap_or(&text[..length_of(is_letter)]);
        if word.is_empty() {
            return Err("This sign means nothing here. If it is part of a name, put that in quotes.".into());
        }
        Ok((Token::Word(word.to_owned()), word.len()))
    }
}

pub(super) fn tokens(text: &str) -> Result<Vec<(Token, Range<usize>)>, Mistake> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (token, length) = first(rest).map_err(|message| Mistake::new(start..text.len(), message))?;
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// The name that is being typed at the byte `cursor`, which may not have begun.
pub(super) fn word_at(text: &str, cursor: usize) -> Range<usize> {
    let (before, after) = text.split_at(cursor);
    let start = match tokens(before) {
        Err(open) if before[open.span.start..].starts_with('"') => open.span.start,
        _ => before.trim_end_matches(is_letter).len(),
    };
    start..text.len() - after.trim_start_matches(is_letter).len()
}
