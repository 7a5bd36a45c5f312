//! RON text as tokens, for what has to be known before parsing, or what parsing forgets.

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A line or block comment.
    Comment,
    /// A string with its quotes.
    Text,
    /// A name or a number.
    Word,
    /// Any other one letter.
    Mark,
}

/// A piece of a text.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// What it is.
    pub class: Class,
    /// Its letters.
    pub text: &'a str,
    /// The offset of its first byte.
    pub at: usize,
}

/// Any text has tokens: a string or a comment that is never closed runs to the end.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.' | '-' | '+');
        let (class, length) = match rest.chars().next()? {
            '/' if rest.starts_with("//") => (Class::Comment, rest.find('\n')),
            '/' if rest.starts_with("/*") => (Class::Comment, block_comment(rest)),
            '"' => (Class::Text, string(rest)),
            'r' if rest[1..].trim_start_matches('#').starts_with('"') => (Class::Text, raw_string(rest)),
            letter if is_word(letter) => (Class::Word, rest.find(|letter| !is_word(letter))),
            letter => (Class::Mark, Some(letter.len_utf8())),
        };
        let (at, (token, after)) = (text.len() - rest.len(), rest.split_at(length.unwrap_or(rest.len())));
        rest = after;
        Some(Token { class, text: token, at })
    })
}

/// The tokens that are not comments.
pub fn code(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| token.class != Class::Comment)
}

/// The line and the column of an offset, from 1.
pub fn place(text: &str, at: usize) -> (usize, usize) {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    (text[..at].matches('\n').count() + 1, line.chars().count() + 1)
}

fn string(text: &str) -> Option<usize> {
    let mut escaped = true;
    let closes = |byte: u8| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    };
    text.bytes().position(closes).map(|quote| quote + 1)
}

fn raw_string(text: &str) -> Option<usize> {
    let quote = text.find('"')?;
    let end = format!("\"{}", &text[1..quote]);
    text[quote + 1..].find(&end).map(|length| quote + 1 + length + end.len())
}

/// Block comments nest.
fn block_comment(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        (depth, at) = match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth + 1, at + 2),
            b"*/" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}
