//! A document under construction. Its keys come from names alone, so that equal files import alike.

use std::collections::HashMap;

use limber_document::kinds::{Kind, Parameter};
use limber_document::{Document, Item, Key, Scope};

const MAX_KEY_LETTERS: usize = 48;

pub(super) struct Draft {
    pub document: Document,
    /// The last number that has set a key apart from others with its stem.
    suffixes: HashMap<String, usize>,
}

impl Draft {
    pub fn new(model: &str) -> Self {
        Self { document: Document::empty(model), suffixes: HashMap::new() }
    }

    pub fn add(&mut self, scope: &Scope, name: &str, kind: impl Into<Kind>) -> Key {
        let kind = kind.into();
        let key = self.unused_key(name, &kind);
        let item = Item::new(scope.clone(), self.document.next_rank(scope), kind);
        self.document.set_item(key.clone(), Some(item));
        key
    }

    /// Adds a node, with a key made of its canvas's owner and its kind.
    pub fn node(&mut self, scope: &Scope, kind: impl Into<Kind>) -> Key {
        let kind = kind.into();
        let owner = scope.owner().map_or("", Key::as_str);
        self.add(scope, &format!("{owner} {}", kind.info().name), kind)
    }

    /// Adds a node that reads a parameter. Each pin gets its own, so that no wire has to pass behind a node.
    pub fn reader(&mut self, scope: &Scope, parameter: &Key) -> Key {
        let name = format!("{} {parameter}", scope.owner().map_or("", Key::as_str));
        self.add(scope, &name, Parameter { of: parameter.clone().into() })
    }

    /// Replaces the settings of an item that has been added.
    pub fn set(&mut self, key: &Key, kind: impl Into<Kind>) {
        let item = self.document.item(key).map(|item| Item::new(item.scope.clone(), item.rank, kind.into()));
        self.document.set_item(key.clone(), item);
    }

    fn unused_key(&mut self, name: &str, kind: &Kind) -> Key {
        let stem_of = |name: &str| {
            let words =
                name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            Vec::from_iter(words)
                .join("-")
                .to_ascii_lowercase()
                .chars()
                .take(MAX_KEY_LETTERS)
                .collect::<String>()
        };
        let stem = Some(stem_of(name)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| stem_of(kind.tag()));
        let mut text = stem.clone();
        loop {
            if let Some(key) = text.parse().ok().filter(|key| self.document.item(key).is_none()) {
                return key;
            }
            let suffix = self.suffixes.entry(stem.clone()).or_insert(1);
            *suffix += 1;
            text = format!("{stem}-{suffix}");
        }
    }
}
