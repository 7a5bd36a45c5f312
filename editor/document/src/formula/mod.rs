//! A condition as text: `speed > 0.1 and not crouch`. The file holds nodes, and the text is another view of them.

mod cursor;
mod parse;
mod print;
mod tokens;

use std::ops::Range;

use self::parse::Parser;
use self::print::Printer;
use crate::reflect::{Access, Input, Socket, walk};
use crate::{Document, Key, Kind};

/// What is wrong with a typed condition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Mistake {
    /// The bytes of the text that it is about. At the end of the text there are none.
    pub span: Range<usize>,
    /// What is wrong, and the cure.
    pub message: String,
    /// The name, if all that is wrong there is that no parameter has it, and the types that would fit, likeliest first.
    pub unknown_parameter: Option<(String, &'static [limber_runtime::ParameterKind])>,
}

impl Mistake {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), unknown_parameter: None }
    }
}

/// What can be typed at a place in a condition.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The bytes that a word would replace.
    pub span: Range<usize>,
    /// The likeliest first.
    pub words: Vec<String>,
}

/// A part of a condition that has been read.
#[derive(Clone, Debug)]
pub(crate) enum Term {
    Truth(bool),
    Number(f32),
    /// A node's settings, with a term for each of its pins.
    Node(Box<Kind>, Vec<Term>),
    /// A node that is there already.
    Existing(Key),
}

impl Document {
    /// A condition in words, for reading.
    pub fn condition_text(&self, condition: &Input<bool>) -> String {
        Printer::for_reading(self).condition(condition)
    }

    /// The condition on a bool pin, as it is typed. A node that has no words stands in braces.
    pub fn formula(&self, socket: &Socket) -> Option<String> {
        Some(Printer::for_typing(self).condition(&self.condition_at(socket)?))
    }

    /// The first thing that is wrong with a text for that pin, if anything is.
    pub fn mistake_in(&self, socket: &Socket, text: &str) -> Option<Mistake> {
        self.parse_formula(socket, text).err()
    }

    /// What can stand at the byte `cursor` of such a text, given the letters before it.
    pub fn completions(&self, socket: &Socket, text: &str, cursor: usize) -> Completions {
        let span = tokens::word_at(text, cursor);
        let typed = text[span.start..cursor].trim_start_matches('"').to_lowercase();
        let Ok(mut parser) = Parser::new(self, socket, &text[..span.start]) else {
            return Completions::default();
        };
        _ = parser.condition();
        let place = |word: &String| word.trim_start_matches('"').to_lowercase().find(&typed);
        let mut seen = foldhash::HashSet::default();
        let mut words = parser.cursor.wanted;
        words.retain(|word| place(word).is_some() && seen.insert(word.clone()));
        words.sort_by_key(|word| place(word) != Some(0));
        Completions { span, words }
    }

    pub(crate) fn parse_formula(&self, socket: &Socket, text: &str) -> Result<Term, Mistake> {
        Parser::new(self, socket, text)?.condition()
    }

    fn condition_at(&self, socket: &Socket) -> Option<Input<bool>> {
        let mut kind = self.item(&socket.key)?.kind.clone();
        match pin_terms(&mut kind).into_iter().nth(socket.pin)?? {
            Term::Truth(holds) => Some(holds.into()),
            Term::Existing(source) => Some(Input::wired(source)),
            _ => None,
        }
    }
}

/// The source or the value of each pin, where a term can say it.
pub(crate) fn pin_terms(kind: &mut Kind) -> Vec<Option<Term>> {
    let mut terms = Vec::new();
    walk(kind, &mut |_, _, access| {
        if let Access::Pin(pin) = access {
            terms.push(match (pin.source().clone(), pin.constant()) {
                (Some(source), _) => Some(Term::Existing(source)),
                (None, Some(Access::Bool(holds))) => Some(Term::Truth(*holds)),
                (None, Some(Access::Float(number))) => Some(Term::Number(*number)),
                _ => None,
            });
        }
    });
    terms
}
