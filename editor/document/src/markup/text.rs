//! `MODEL.clips.ron`: one file, made clip or clip's markup to a line.

use std::path::{Path, PathBuf};

use limber_files::FileError;
use limber_files::text::{Entries, entry, inline, parse, plain, section};
use limber_files::tokens::{code, place};
use limber_runtime::parts::FarDef;
use serde::{Deserialize, Serialize};

use crate::markup::{ClipMarkup, ERROR_BOUNDS, Markup};
use crate::reflect::{Access, EventValue, walk};
use crate::sources::{ClipFile, ImportSettings, MadeClip, MarkupConflict, MarkupEntry, Sources};

/// All markup is written as this version. Raise it once in a release that adds a field or a choice.
const VERSION: u32 = 2;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MarkupFile {
    #[allow(dead_code, reason = "it is checked before parsing")]
    version: u32,
    conflicts: Entries<String, MarkupConflict>,
    import: ImportSettings,
    files: Entries<String, ClipFile>,
    made: Entries<String, MadeClip>,
    clips: Entries<String, ClipMarkup>,
}

/// The markup file that belongs to a model file.
pub fn markup_path(model: &Path) -> PathBuf {
    limber_import::in_any_case(model.with_extension("clips.ron"))
}

/// Where the last of these keys stands, when each is looked for after the one before. A name alone would also be
/// found in a comment, or as the value of another entry.
fn place_of(text: &str, keys: &[&str]) -> Option<(usize, usize)> {
    let pairs = code(text).zip(code(text).skip(1));
    let mut all_keys = pairs.filter(|(_, next)| next.text == ":").map(|(key, _)| key);
    let found = keys.iter().map_while(|&wanted| all_keys.find(|key| key.text == wanted));
    found.last().map(|key| place(text, key.at))
}

impl Markup {
    /// Reads a markup file's text. `path` is for errors.
    pub fn from_text(path: &Path, text: &str) -> Result<Self, FileError> {
        let file: MarkupFile = parse(path, text, "Limber clip markup", VERSION)?;
        let fault = |keys: &[&str], message: String| {
            let place = place_of(&plain(text), keys);
            Err(FileError::new(path, format!("{message} Correct it in a text editor.")).at(place))
        };
        // Their side of a conflict can be chosen, so it has to be as sound as the rest.
        let theirs = || file.conflicts.0.iter().map(|(_, conflict)| &conflict.theirs);
        let their_imports =
            theirs().filter_map(|entry| if let MarkupEntry::Import(it) = entry { Some(it) } else { None });
        let imports: Vec<&ImportSettings> = their_imports.chain([&file.import]).collect();
        if !imports.iter().all(|import| ERROR_BOUNDS.contains(&import.clip_error_bound())) {
            let (least, most) = ERROR_BOUNDS.into_inner();
            return fault(
                &["import", "error_bound"],
                format!("`error_bound` must be from {least} to {most} millimetres."),
            );
        }
        if !imports.iter().all(|import| FarDef::RATES.contains(&import.far_pose_rate())) {
            let (least, most) = FarDef::RATES.into_inner();
            return fault(
                &["import", "far_rate"],
                format!("`far_rate` must be from {least} to {most} poses a second."),
            );
        }
        if !imports.iter().all(|import| ImportSettings::SCALES.contains(&import.scale)) {
            let (least, most) = ImportSettings::SCALES.into_inner();
            return fault(&["import", "scale"], format!("`scale` must be from {least} to {most}."));
        }
        let their_files = theirs()
            .filter_map(|entry| if let MarkupEntry::File(_, it) = entry { it.as_ref() } else { None });
        let mut turns =
            file.files.0.iter().map(|(_, file)| file).chain(their_files).flat_map(|file| &file.pose);
        if let Some((joint, degrees)) = turns.find(|(_, degrees)| !degrees.is_finite()) {
            return fault(
                &["pose", &inline(joint)],
                format!("`{joint}` cannot be turned by {degrees} degrees."),
            );
        }
        let clips = file.clips.0;
        let their_clips = theirs().filter_map(|entry| match entry {
            MarkupEntry::Clip(clip, markup) => Some((clip, &**markup.as_ref()?)),
            _ => None,
        });
        for (clip, markup) in clips.iter().map(|(clip, markup)| (clip, markup)).chain(their_clips) {
            let mut bad = None;
            walk(&mut markup.clone(), &mut |field, _, access| {
                let [min, max] = field.hint.range;
                match access {
                    Access::Float(number) if !(min..=max).contains(number) => {
                        bad = Some((field.name, number.to_string()))
                    }
                    Access::EventValue(EventValue::Number(number)) if !number.is_finite() => {
                        bad = Some((field.name, number.to_string()))
                    }
                    Access::Vector(vector) if !vector.is_finite() => {
                        bad = Some((field.name, vector.to_string()))
                    }
                    _ => {}
                }
            });
            if let Some((field, value)) = bad {
                return fault(
                    &["clips", &inline(clip), field],
                    format!("`{field}` of the clip `{clip}` cannot be {value}."),
                );
            }
        }
        let files = file.files.0.into_iter().map(|(path, file)| (path.replace('\\', "/"), file)).collect();
        Ok(Markup {
            sources: Sources {
                import: file.import,
                files,
                made: file.made.0.into_iter().collect(),
                conflicts: file.conflicts.0.into_iter().collect(),
            },
            clips: clips.into_iter().filter(|(_, markup)| *markup != ClipMarkup::default()).collect(),
        })
    }

    /// The file's canonical text, without comments.
    pub fn to_text(&self) -> String {
        let Self { sources, clips } = self;
        fn lines<'a, T: Serialize + 'a>(
            name: &str,
            all: impl IntoIterator<Item = (&'a String, &'a T)>,
        ) -> String {
            let lines: String = all.into_iter().map(|(key, value)| entry(key, &inline(value), 2)).collect();
            section(name, "{}", &lines, 1)
        }
        let mut text = format!("(\n    version: {VERSION},\n");
        text += &lines("conflicts", &sources.conflicts);
        if sources.import != ImportSettings::default() {
            text += &format!("    import: {},\n", inline(&sources.import));
        }
        text + &lines("files", &sources.files)
            + &lines("made", &sources.made)
            + &lines("clips", clips)
            + ")\n"
    }
}
