//! How items refer to each other, and the names of IDs.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use compact_str::CompactString;
use limber_runtime::Id;
use rand::RngExt;
use serde::{Deserialize, Serialize};

/// An item's identity within its graph file. Renaming the item never changes it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Key(CompactString);

/// Joins a subgraph node's key to the key that an item has in that node's file.
const WITHIN: char = '>';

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

    /// The key that this item of a subgraph's file has in the graph whose node `node` uses that file.
    pub fn within(&self, node: &Key) -> Self {
        Self(compact_str::format_compact!("{node}{WITHIN}{self}"))
    }

    /// The stretch of the keys' order that holds just those within this subgraph node.
    pub(crate) fn included_keys(&self) -> Range<Self> {
        let bound = |sign: char| Self(compact_str::format_compact!("{self}{sign}"));
        bound(WITHIN)..bound(char::from(WITHIN as u8 + 1))
    }

    /// Whether the item comes from a subgraph's file.
    pub fn is_included(&self) -> bool {
        self.0.contains(WITHIN)
    }

    /// The graph's own subgraph node that includes the item, and the item's key in that node's graph.
    pub fn split_outermost(&self) -> Option<(Self, Self)> {
        self.0.split_once(WITHIN).map(|(node, key)| (Self(node.into()), Self(key.into())))
    }

    /// The subgraph node whose file has the item, and the item's key in that file.
    pub(crate) fn split_innermost(&self) -> Option<(Self, Self)> {
        self.0.rsplit_once(WITHIN).map(|(node, key)| (Self(node.into()), Self(key.into())))
    }

    /// The subgraph nodes around the item, outermost first.
    pub(crate) fn includers(&self) -> impl Iterator<Item = Self> {
        self.0.match_indices(WITHIN).map(|(end, _)| Self(self.0[..end].into()))
    }

    /// Whether two items come from the same file, by the same subgraph node.
    pub(crate) fn shares_file_with(&self, other: &Self) -> bool {
        // Every reference is checked, and for so short a text a plain loop is much quicker than a string search.
        let [ours, theirs] = [self, other].map(|key| {
            let bytes = key.0.as_bytes();
            bytes.iter().rposition(|&byte| byte == WITHIN as u8).map(|end| &bytes[..end])
        });
        ours == theirs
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

// A build looks up keys by the hundred thousand, and the derived hash is not inlined.
impl Hash for Key {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.0.as_bytes());
    }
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

/// The fault and its cure, if a name has space at either end. It cannot be seen, and makes another name.
pub(crate) fn outer_space(name: &str) -> Option<&'static str> {
    if name.ends_with(char::is_whitespace) {
        Some("ends with a space, which counts as part of it. Take the space out")
    } else if name.starts_with(char::is_whitespace) {
        Some("starts with a space, which counts as part of it. Take the space out")
    } else {
        None
    }
}

/// The first of `stem`, `stem 2`, `stem 3` and so on that is free, with `separator` before the number.
pub fn free_name(stem: &str, separator: char, mut is_free: impl FnMut(&str) -> bool) -> String {
    let numbered = (2u64..).map(|number| format!("{stem}{separator}{number}"));
    [stem.to_owned()].into_iter().chain(numbered).find(|name| is_free(name)).unwrap_or_default()
}
