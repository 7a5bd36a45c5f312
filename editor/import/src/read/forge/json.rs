//! JSON with comments, read through a cursor that knows its file and its key.

use std::collections::HashSet;
use std::fmt;
use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use serde::de;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::Result;
use crate::read::reading::read_file;
use crate::{ImportError, conflict_marker};

const MAX_MEGABYTES: u64 = 4;
/// A name is copied wherever it is used, so a huge one would multiply.
const MAX_TEXT_BYTES: usize = 256;
/// Of a text from a file, a message quotes this many letters.
const MAX_QUOTED: usize = 80;

pub(super) fn bytes(path: &Path) -> std::result::Result<Vec<u8>, String> {
    if path.metadata().is_ok_and(|file| file.len() > MAX_MEGABYTES << 20) {
        return Err(format!("is larger than {MAX_MEGABYTES} MB, the limit for Forge's files. Split it"));
    }
    read_file(path)
}

pub(super) fn read(path: &Path) -> Result<Value> {
    let fault = |problem: String| ImportError { path: path.into(), problem };
    let bytes = bytes(path).map_err(|problem| fault(format!("the file {problem}")))?;
    let mut bytes = crate::decode(&bytes).0.into_owned().into_bytes();
    if !bytes.contains(&b'\n') {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    if let Some(line) = conflict_marker(&bytes) {
        return Err(fault(format!(
            "the file has merge conflict markers at line {line}. Resolve the conflict."
        )));
    }
    let parse = |json: Vec<u8>| {
        serde_json::from_slice::<UniqueKeys>(&json).and_then(|_| serde_json::from_slice(&json))
    };
    without_comments(&bytes)
        .and_then(|json| parse(json).map_err(|error| error.to_string()))
        .map_err(|why| fault(format!("the JSON is not valid: {why}. Correct it in a text editor.")))
}

/// Blanks the comments but keeps their line ends, so that errors give the right line.
fn without_comments(text: &[u8]) -> std::result::Result<Vec<u8>, String> {
    let (mut reader, mut json) = (json_comments::StripComments::new(text), text.to_vec());
    for (at, byte) in json.iter_mut().enumerate() {
        let mut blanked = [0];
        reader.read_exact(&mut blanked).map_err(|_| {
            format!("a stray `/` at line {}", text[..at].split(|&byte| byte == b'\n').count())
        })?;
        *byte = if *byte == b'\n' { b'\n' } else { blanked[0] };
    }
    reader.read(&mut [0]).map(|_| json).map_err(|_| "a text or a comment is never closed".into())
}

/// Any JSON in which no object repeats a key. A plain `Value` would silently keep the last.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($($value:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $value)?) -> std::result::Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> std::result::Result<Self, A::Error> {
        let mut keys = HashSet::new();
        while let Some(key) = entries.next_key::<String>()? {
            if let Some(key) = keys.replace(key) {
                return Err(de::Error::custom(format!("the key {} comes a second time", quoted(&key))));
            }
            entries.next_value::<Self>()?;
        }
        Ok(self)
    }
}

/// A text from a file, fit for one line of a message.
pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text))
}

fn shortened(text: &str) -> String {
    let printable = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    printable.take(MAX_QUOTED).chain(text.chars().nth(MAX_QUOTED).map(|_| '…')).collect()
}

/// A value, and where it stands.
#[derive(Clone)]
pub(super) struct Node<'a> {
    pub value: &'a Value,
    file: &'a Path,
    key: String,
}

impl<'a> Node<'a> {
    pub fn root(file: &'a Path, value: &'a Value) -> Self {
        Self { value, file, key: String::new() }
    }

    /// What is wrong here and the cure, as an error or, in words, as a warning.
    pub fn fault(&self, problem: impl Display) -> ImportError {
        let place = if self.key.is_empty() { String::new() } else { format!("at `{}`: ", self.key) };
        ImportError { path: self.file.into(), problem: format!("{place}{problem}") }
    }

    pub fn mismatch(&self, wanted: &str) -> ImportError {
        let found = match self.value {
            Value::String(text) => format!("the text {}", quoted(text)),
            Value::Array(items) => format!("a list of {}", items.len()),
            Value::Object(_) => "an object".to_owned(),
            other => other.to_string(),
        };
        self.fault(format!("this is {found}. Write {wanted}."))
    }

    fn field(&self, name: &str, value: &'a Value) -> Self {
        let dot = if self.key.is_empty() { "" } else { "." };
        Self { value, file: self.file, key: format!("{}{dot}{}", self.key, shortened(name)) }
    }

    fn object(&self) -> Result<&'a serde_json::Map<String, Value>> {
        self.value.as_object().ok_or_else(|| self.mismatch("an object in { }"))
    }

    pub fn optional(&self, name: &str) -> Result<Option<Self>> {
        Ok(self.object()?.get(name).filter(|value| !value.is_null()).map(|value| self.field(name, value)))
    }

    /// `content` says what the key should hold.
    pub fn required(&self, name: &str, content: &str) -> Result<Self> {
        self.optional(name)?
            .ok_or_else(|| self.fault(format!("the key `{name}` is missing. Add it, with {content}.")))
    }

    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        let entry = |(name, value): (&'a String, _)| {
            let field = self.field(name, value);
            Ok((field.short(name)?, field))
        };
        self.object()?.iter().map(entry).collect()
    }

    /// The entries of an object that may be left out.
    pub fn entries_of(&self, name: &str) -> Result<Vec<(&'a str, Self)>> {
        self.optional(name)?.map_or(Ok(Vec::new()), |object| object.entries())
    }

    pub fn items(&self) -> Result<Vec<Self>> {
        let items = self.value.as_array().ok_or_else(|| self.mismatch("a list in [ ]"))?;
        let item = |(index, value)| Self { value, file: self.file, key: format!("{}[{index}]", self.key) };
        Ok(items.iter().enumerate().map(item).collect())
    }

    pub fn text(&self) -> Result<&'a str> {
        self.short(self.value.as_str().ok_or_else(|| self.mismatch("a text in quotes"))?)
    }

    fn short(&self, text: &'a str) -> Result<&'a str> {
        let excess = || self.fault(format!("a text is longer than {MAX_TEXT_BYTES} bytes. Shorten it."));
        if text.len() <= MAX_TEXT_BYTES { Ok(text) } else { Err(excess()) }
    }

    /// A switch that is off unless it is given.
    pub fn flag(&self, name: &str) -> Result<bool> {
        let read = |flag: Self| flag.value.as_bool().ok_or_else(|| flag.mismatch("true or false"));
        self.optional(name)?.map_or(Ok(false), read)
    }

    /// A length, an angle or a weight, small enough for any arithmetic on it to stay finite.
    pub fn number(&self) -> Result<f32> {
        let number = self.value.as_f64().ok_or_else(|| self.mismatch("a number without quotes"))?;
        if number.abs() <= 1e6 {
            Ok(number as f32)
        } else {
            Err(self.mismatch("a number within a million of 0"))
        }
    }

    /// The meaning of one of a few words. `what` is their kind, such as `variable`.
    pub fn word<T: Copy>(&self, what: &str, known: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        known.iter().find(|word| word.0 == text).map(|word| word.1).ok_or_else(|| {
            let words: Vec<&str> = known.iter().map(|word| word.0).collect();
            self.fault(format!("there is no {what} {}. Use one of {}.", quoted(text), words.join(", ")))
        })
    }
}
