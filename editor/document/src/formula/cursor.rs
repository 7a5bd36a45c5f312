//! The place in a text that is being read. Whatever is looked for at its end is noted, and is what completion offers.

use std::ops::Range;

use super::Mistake;
use super::tokens::{Token, spelt, tokens};
use crate::Name;

pub(super) struct Cursor<'a> {
    pub text: &'a str,
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
    pub wanted: Vec<String>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Result<Self, Mistake> {
        Ok(Self { text, tokens: tokens(text)?, next: 0, wanted: Vec::new() })
    }

    /// The token that lies so far ahead.
    pub fn token(&self, ahead: usize) -> Option<&Token> {
        self.tokens.get(self.next + ahead).map(|(token, _)| token)
    }

    pub fn advance(&mut self) {
        self.next += 1;
    }

    pub fn is_at_end(&self) -> bool {
        self.next == self.tokens.len()
    }

    /// How many of a phrase's words come next.
    fn matching(&self, phrase: &str) -> usize {
        let is_same = |(word, (token, _)): &(&str, &(Token, _))| matches!(token, Token::Word(it) if it.eq_ignore_ascii_case(word));
        phrase.split(' ').zip(&self.tokens[self.next..]).take_while(is_same).count()
    }

    pub fn peek(&self, phrase: &str) -> bool {
        self.matching(phrase) == phrase.split(' ').count()
    }

    /// Passes a phrase if it comes next.
    pub fn skip(&mut self, phrase: &str) -> bool {
        let comes = self.peek(phrase);
        self.next += if comes { self.matching(phrase) } else { 0 };
        comes
    }

    /// The same, and offers the rest of it if the text ends first.
    pub fn take(&mut self, phrase: &str) -> bool {
        let matching = self.matching(phrase);
        if self.next + matching == self.tokens.len() {
            self.wanted.extend(phrase.splitn(matching + 1, ' ').nth(matching).map(str::to_owned));
        }
        self.skip(phrase)
    }

    pub fn require(&mut self, word: &str) -> Result<(), Mistake> {
        if self.take(word) { Ok(()) } else { Err(self.mistake(format!("`{word}` is missing here."))) }
    }

    pub fn offer(&mut self, known: impl Fn() -> Vec<Name>) {
        if self.is_at_end() {
            self.wanted.extend(known().iter().map(|name| spelt(&name.0)));
        }
    }

    pub fn place(&self) -> Range<usize> {
        self.tokens.get(self.next).map_or(self.text.len()..self.text.len(), |(_, span)| span.clone())
    }

    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.tokens[..self.next].last().map_or(start, |(_, span)| span.end.max(start))
    }

    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.place(), message)
    }
}
