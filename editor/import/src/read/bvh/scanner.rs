//! Words and numbers, however they are spaced.

use super::Result;

/// An error quotes at most this many letters of what it found.
const QUOTED_LETTERS: usize = 24;

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
}

/// Old tools end a file with a zero or with Ctrl+Z.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\0' | '\x1a')
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// The share of the text that has been read.
    pub fn progress(&self) -> f32 {
        1.0 - self.rest.len() as f32 / self.text.len() as f32
    }

    /// Moves to the next word. Returns whether that is on another line, or there is none.
    pub fn skip_space(&mut self) -> bool {
        let before = self.rest;
        self.rest = before.trim_start_matches(is_space);
        self.rest.is_empty() || before[..before.len() - self.rest.len()].contains(['\n', '\r'])
    }

    /// The next word, which is empty at the end of the text. A brace is a word by itself.
    pub fn peek(&mut self) -> &'a str {
        self.skip_space();
        let end = self.rest.find(|letter| is_space(letter) || matches!(letter, '{' | '}'));
        &self.rest[..end.map_or(self.rest.len(), |end| end.max(1))]
    }

    pub fn word(&mut self) -> &'a str {
        let word = self.peek();
        self.rest = &self.rest[word.len()..];
        word
    }

    /// Passes `start` if the text goes on with it, in any letter case.
    pub fn accept(&mut self, start: &str) -> bool {
        self.skip_space();
        let found = self.rest.get(..start.len()).is_some_and(|next| next.eq_ignore_ascii_case(start));
        self.rest = &self.rest[if found { start.len() } else { 0 }..];
        found
    }

    pub fn expect(&mut self, start: &str) -> Result<()> {
        if self.accept(start) { Ok(()) } else { Err(self.unexpected(&format!("`{start}`"))) }
    }

    /// The next word, as `parse` reads it. `wanted` describes it for an error.
    pub fn parsed<T>(&mut self, wanted: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let word = self.peek();
        let value = parse(word).ok_or_else(|| self.unexpected(wanted))?;
        self.rest = &self.rest[word.len()..];
        Ok(value)
    }

    pub fn number(&mut self) -> Result<f32> {
        self.parsed("a number such as -1.5", |word| word.parse().ok().filter(|it: &f32| it.is_finite()))
    }

    /// An error for what comes next.
    pub fn unexpected(&mut self, wanted: &str) -> String {
        match self.peek() {
            "" => self.fault(&format!("the file is cut short before {wanted}; copy or export it again")),
            "<<<<<<<" | "=======" | ">>>>>>>" => {
                self.fault("the file has merge conflict markers; resolve the conflict")
            }
            word => {
                let word: String = word.chars().take(QUOTED_LETTERS).collect();
                let word = word.escape_debug();
                self.fault(&format!("`{word}` stands where {wanted} should; correct it, or export again"))
            }
        }
    }

    /// An error at the present line.
    pub fn fault(&self, problem: &str) -> String {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let read = if self.rest.is_empty() { read.trim_end() } else { read };
        let line = 1 + read.matches(['\n', '\r']).count() - read.matches("\r\n").count();
        format!("line {line}: {problem}")
    }
}
