//! A value as its text has it: named fields, rows and plain words. Comparing and merging need no more.

use std::fmt;
use std::iter::Peekable;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::text::{from_inline, inline};
use super::tokens::code;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Tree {
    /// A number, a text, a choice or a vector, as written.
    Word(String),
    /// A struct with its kind's name, or a map if `head` is `None`. Defaults are left out.
    Fields {
        head: Option<String>,
        entries: Vec<(String, Tree)>,
    },
    Rows(Vec<Tree>),
}

impl Tree {
    pub fn of(value: &impl Serialize) -> Self {
        Self::parse(&mut code(&inline(value)).map(|token| token.text).peekable())
    }

    fn parse<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>) -> Self {
        let head = tokens.next_if(|token| !matches!(*token, "(" | "[" | "{")).unwrap_or_default();
        let Some(open) = tokens.next_if(|token| matches!(*token, "(" | "[" | "{")) else {
            return Self::Word(head.to_owned());
        };
        let (mut entries, mut rows) = (Vec::new(), Vec::new());
        while tokens.peek().is_some() && tokens.next_if(|token| matches!(*token, ")" | "]" | "}")).is_none() {
            let first = Self::parse(tokens);
            match tokens.next_if_eq(&":") {
                Some(_) => entries.push((first.to_string(), Self::parse(tokens))),
                None => rows.push(first),
            }
            tokens.next_if_eq(&",");
        }
        match open {
            "[" => Self::Rows(rows),
            _ if rows.is_empty() => Self::Fields { head: (open == "(").then(|| head.to_owned()), entries },
            _ => Self::Word(format!("{head}({})", joined(rows.iter().map(Self::to_string)))),
        }
    }

    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        from_inline(&self.to_string())
    }

    pub fn entries(&self) -> &[(String, Tree)] {
        if let Self::Fields { entries, .. } = self { entries } else { &[] }
    }

    pub fn get(&self, name: &str) -> Option<&Tree> {
        self.entries().iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = || joined(self.entries().iter().map(|(name, value)| format!("{name}: {value}")));
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Fields { head: Some(head), .. } => write!(f, "{head}({})", entries()),
            Self::Fields { head: None, .. } => write!(f, "{{{}}}", entries()),
            Self::Rows(rows) => write!(f, "[{}]", joined(rows.iter().map(Self::to_string))),
        }
    }
}
