//! How items refer to each other, and the names of IDs.

use std::fmt;

use compact_str::CompactString;
use limber_runtime::Id;
use rand::RngExt;
use serde::{Deserialize, Serialize};

/// An item's identity within its graph file. Renaming the item never changes it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Key(CompactString);

impl Key {
    /// The key of the item that stands for the graph itself.
    pub fn root() -> Self {
        Self(CompactString::const_new("root"))
    }

    /// The key of the dataset that all others descend from.
    pub fn default_dataset() -> Self {
        Self(CompactString::const_new("default"))
    }

    /// A readable stem from `hint`, and a random tail, so that keys made on two branches differ.
    pub(crate) fn generate(hint: &str) -> Self {
        const DIGITS: &[u8] = b"0123456789abcdefghijkmnpqrstuvwxyz";
        let mut text = stem(hint);
        text.extend((0..5).map(|_| char::from(DIGITS[rand::rng().random_range(..DIGITS.len())])));
        Self(text.into())
    }

    /// Whether a key generated from `hint` would be no more telling than this one.
    pub(crate) fn is_made_from(&self, hint: &str) -> bool {
        self.0.starts_with(&stem(hint))
    }

    /// The key as written in the file.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The number by which the runtime knows this item.
    pub fn id(&self) -> Id {
        Id::new(&self.0)
    }
}

/// The last words of `hint` that fit, each followed by a dash. Clip names differ mostly at their ends.
fn stem(hint: &str) -> String {
    // With its dash and the tail, a key then has at most 24 bytes, which need no allocation.
    const LONGEST: usize = 18;
    let mut stem = String::new();
    for word in hint.rsplit(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        if !stem.is_empty() && stem.len() + word.len() > LONGEST {
            break;
        }
        stem = format!("{}-{stem}", word[..word.len().min(LONGEST)].to_ascii_lowercase());
    }
    stem
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl std::str::FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.is_empty() || text.contains('/') {
            return Err(format!("{text:?} cannot be a key. Use a short name without `/`"));
        }
        Ok(Self(text.into()))
    }
}

impl From<Key> for String {
    fn from(key: Key) -> String {
        key.as_str().to_owned()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The text of an ID: an event, a tag, a sync marker, or a value of an ID parameter.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name(pub String);

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
