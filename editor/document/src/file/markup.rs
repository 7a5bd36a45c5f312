//! `MODEL.clips.ron`: one clip's markup to a line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::FileError;
use super::graph::{entry, section};
use super::text::{Entries, inline, parse};
use crate::markup::ClipMarkup;
use crate::reflect::{Access, walk};

const VERSION: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MarkupFile {
    #[allow(dead_code, reason = "it is checked before parsing")]
    version: u32,
    clips: Entries<String, ClipMarkup>,
}

/// The markup file that belongs to a model file.
pub(crate) fn markup_path(model: &Path) -> PathBuf {
    limber_import::in_any_case(model.with_extension("clips.ron"))
}

pub(crate) fn markup_from_text(path: &Path, text: &str) -> Result<BTreeMap<String, ClipMarkup>, FileError> {
    let mut clips = parse::<MarkupFile>(path, text, "Limber clip markup", VERSION)?.clips.0;
    for (clip, markup) in &mut clips {
        let mut bad = None;
        walk(markup, &mut |field, _, access| {
            let [min, max] = field.hint.range;
            match access {
                Access::Float(number) if !(min..=max).contains(number) => {
                    bad = Some((field.name, number.to_string()))
                }
                Access::Vector(vector) if !vector.is_finite() => bad = Some((field.name, vector.to_string())),
                _ => {}
            }
        });
        if let Some((field, value)) = bad {
            let place = text.lines().position(|line| line.contains(&inline(clip))).map(|line| (line + 1, 1));
            let message =
                format!("`{field}` of the clip `{clip}` cannot be {value}. Correct it in a text editor.");
            return Err(FileError { place, ..FileError::new(path, message) });
        }
    }
    Ok(clips.into_iter().filter(|(_, markup)| *markup != ClipMarkup::default()).collect())
}

pub(crate) fn markup_to_text(markup: &BTreeMap<String, ClipMarkup>) -> String {
    let lines: String = markup.iter().map(|(clip, markup)| entry(clip, &inline(markup), 2)).collect();
    format!("(\n    version: {VERSION},\n{})\n", section("clips", "{}", &lines, 1))
}
