//! What the RON files have in common: reading text as people save it, versions, and ordered maps.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;

use limber_import::conflict_marker;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::de::{self, DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::FileError;
use super::tokens::{Token, code};

fn options() -> ron::Options {
    let extensions = Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES;
    ron::Options::default().with_default_extension(extensions).with_recursion_limit(48)
}

fn leaves_brackets_open(text: &str) -> bool {
    let count = |brackets: [&str; 3]| code(text).filter(|token| brackets.contains(&token.text)).count();
    count(["(", "[", "{"]) > count([")", "]", "}"])
}

/// What follows the first `version:` that is in no comment or string.
fn version_token(text: &str) -> Option<Token<'_>> {
    let mut rest = code(text).skip_while(|token| token.text != "version");
    rest.nth(1).filter(|mark| mark.text == ":").and(rest.next())
}

/// The format version that a text gives.
pub fn declared_version(text: &str) -> Option<u64> {
    version_token(text)?.text.parse().ok()
}

/// A canonical text with the version of an earlier text that says the same. Only an edit can add what that version
/// lacks, so a file that is merely written again stays open to the release that wrote it.
pub fn with_version_of(earlier: &str, mut text: String) -> String {
    if let Some((version, token)) = declared_version(&plain(earlier)).zip(version_token(&text)) {
        text.replace_range(token.at..token.at + token.text.len(), &version.to_string());
    }
    text
}

/// The text with `\n` for every line end.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// Parses a file whose `version` field must be from 1 to `latest`.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str, what: &str, latest: u32) -> Result<T, FileError> {
    let text = &plain(text);
    let refuse = |message: String| Err(FileError::new(path, message));
    if let Some(line) = conflict_marker(text.as_bytes()) {
        let message = "the file has merge conflict markers. Resolve the conflict, then open it again.";
        return Err(FileError { place: Some((line, 1)), ..FileError::new(path, message) });
    }
    if text.trim().is_empty() {
        return refuse(format!(
            "the file is empty, and so not {what}. Restore it from a copy, or delete it."
        ));
    }
    if limber_import::is_lfs_pointer(text.as_bytes()) {
        return refuse("this is a Git LFS pointer, not the file itself. Run `git lfs pull`.".into());
    }
    match declared_version(text) {
        None | Some(0) => refuse(format!(
            "this is not {what}, which starts with `(version: {latest},`. Choose another file."
        )),
        Some(version) if version > latest.into() => refuse(format!(
            "it has format version {version}, and this Limber reads up to {latest}. Update Limber to open it."
        )),
        Some(_) => options().from_str(text).map_err(|error| {
            let mut failure = FileError::from_ron(path, &error);
            let line = text.lines().nth(error.span.end.line.saturating_sub(1));
            if matches!(error.code, ron::Error::InvalidEscape(_)) {
                failure.message = "a backslash starts an escape here. In a path, type `/` or `\\\\`.".into();
            } else if let Some(cure) = line.and_then(lookalike) {
                failure.message = cure.into();
            } else if has_decimal_comma(text, (error.span.start.line, error.span.end.line)) {
                failure.message = "a number has a decimal comma. Type a point, as in 0.5.".into();
            } else if error.span.end.line >= text.trim_end().lines().count() && leaves_brackets_open(text) {
                failure.message =
                    format!("{} The file may be cut short; if so, restore it from a copy.", failure.message);
            }
            failure
        }),
    }
}

/// The cure for punctuation from a web page or a word processor, which looks right and does not parse.
fn lookalike(line: &str) -> Option<&'static str> {
    let mut outside_strings = line.split('"').step_by(2).flat_map(str::chars);
    outside_strings.find_map(|letter| match letter {
        '\u{a0}' | '\u{202f}' | '\u{3000}' => {
            Some("the line has a no-break or wide space. Type a plain space.")
        }
        '\u{201c}' | '\u{201d}' => Some("the line has curly quotes. Type straight ones."),
        _ => None,
    })
}

/// Whether these lines set a field to a number such as `0,5`. In a list, that would be two numbers.
fn has_decimal_comma(text: &str, (first, last): (usize, usize)) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    text.lines().take(last).skip(first.saturating_sub(1)).any(|line| {
        code(line).collect::<Vec<_>>().windows(4).any(|run| {
            let is_joined = run[2].at + 1 == run[3].at;
            (run[0].text, run[2].text) == (":", ",")
                && is_digits(run[1].text.trim_start_matches('-'))
                && is_digits(run[3].text)
                && is_joined
        })
    })
}

/// A value on one line.
pub fn inline(value: &impl Serialize) -> String {
    let config = PrettyConfig::new().compact_structs(true).compact_arrays(true).compact_maps(true);
    options().to_string_pretty(value, config).expect("settings are plain data")
}

/// A value with the entries of its map on lines of their own, each of which starts with `indent`.
pub fn spread(value: &impl Serialize, indent: &str) -> String {
    let config = PrettyConfig::new().compact_structs(true).new_line("\n");
    let text = options().to_string_pretty(value, config).expect("settings are plain data");
    text.replace('\n', &format!("\n{indent}"))
}

/// A value with the rows of its list on lines of their own, each of which starts with `indent`.
pub fn in_rows(value: &impl Serialize, indent: &str) -> String {
    let (mut text, mut depth, mut quoted, mut escaped) = (String::new(), 0, false, false);
    let mut last = ' ';
    for letter in inline(value).chars() {
        match letter {
            _ if quoted => (quoted, escaped) = (escaped || letter != '"', !escaped && letter == '\\'),
            '"' => quoted = true,
            '(' if depth == 2 => text = format!("{}\n{indent}    ", text.trim_end()),
            ']' if depth == 2 && last == ')' => text += &format!(",\n{indent}"),
            _ => {}
        }
        depth += if quoted {
            0
        } else {
            i32::from(matches!(letter, '(' | '[')) - i32::from(matches!(letter, ')' | ']'))
        };
        text.push(letter);
        last = letter;
    }
    text
}

/// Reads a map that is a setting. Serde's own would let the last of two equal keys win.
pub fn unique_map<'de, D, K, V>(deserializer: D) -> Result<BTreeMap<K, V>, D::Error>
where
    D: Deserializer<'de>,
    K: Deserialize<'de> + fmt::Display + Ord,
    V: Deserialize<'de>,
{
    Entries::deserialize(deserializer).map(|entries| entries.0.into_iter().collect())
}

/// A map in the order of the file, in which a key cannot stand twice.
pub struct Entries<K, V>(pub Vec<(K, V)>);

impl<K, V> Default for Entries<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, K: Deserialize<'de> + fmt::Display, V: Deserialize<'de>> Deserialize<'de> for Entries<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<K, V>(PhantomData<(K, V)>);

impl<'de, K: Deserialize<'de> + fmt::Display, V: Deserialize<'de>> Visitor<'de> for EntriesVisitor<K, V> {
    type Value = Entries<K, V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map in braces")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (mut entries, mut seen) = (Vec::new(), std::collections::HashSet::new());
        while let Some(key) = map.next_key::<K>()? {
            if !seen.insert(key.to_string()) {
                return Err(de::Error::custom(format!("\"{key}\" stands here twice")));
            }
            entries.push((key, map.next_value()?));
        }
        Ok(Entries(entries))
    }
}

/// One line of a map, `depth` levels in.
pub fn entry(key: &impl serde::Serialize, value: &str, depth: usize) -> String {
    format!("{}{}: {value},\n", "    ".repeat(depth), inline(key))
}

/// A named list of lines in brackets, or nothing if there are no lines.
pub fn section(name: &str, brackets: &str, lines: &str, depth: usize) -> String {
    let (indent, (open, close)) = ("    ".repeat(depth), brackets.split_at(1));
    if lines.is_empty() {
        String::new()
    } else {
        format!("{indent}{name}: {open}\n{lines}{indent}{close},\n")
    }
}
