//! Why a file could not be read or written.

use std::fmt;
use std::path::{Path, PathBuf};

/// A file that could not be read or written, with the place and the cure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// The line and column, from 1.
    pub place: Option<(usize, usize)>,
    /// What is wrong, and the cure.
    pub message: String,
    /// Which often means that the file is of another kind.
    pub is_unknown_field: bool,
}

impl FileError {
    /// An error about a whole file. The message says what is wrong, and the cure.
    pub fn new(path: &Path, message: impl Into<String>) -> Self {
        Self { path: path.to_owned(), place: None, message: message.into(), is_unknown_field: false }
    }

    /// The same error, at a line and a column.
    #[must_use]
    pub fn at(self, place: Option<(usize, usize)>) -> Self {
        Self { place, ..self }
    }

    pub(crate) fn in_use(path: &Path) -> Self {
        Self::new(path, "is open in another program, such as a game. Close it there, and try again.")
    }

    pub(crate) fn from_ron(path: &Path, error: &ron::error::SpannedError) -> Self {
        let misspelt =
            |what: &str, found: &str, expected: &[&str]| match nearest(found, expected.iter().copied()) {
                Some(nearest) => format!("there is no {what} `{found}`. The nearest is `{nearest}`."),
                None => format!("there is no {what} `{found}`, nor any other here. Delete it."),
            };
        let message = match &error.code {
            ron::Error::NoSuchStructField { expected, found, .. } => misspelt("field", found, expected),
            ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                misspelt("kind or choice", found, expected)
            }
            ron::Error::ExceededRecursionLimit => {
                "brackets are nested far too deeply here. Check for missing ones.".into()
            }
            other => format!("{}. Correct it in a text editor.", other.to_string().trim_end_matches('.')),
        };
        let is_unknown_field = matches!(error.code, ron::Error::NoSuchStructField { .. });
        Self {
            place: Some((error.span.start.line, error.span.start.col)),
            is_unknown_field,
            ..Self::new(path, message)
        }
    }
}

impl From<limber_import::ImportError> for FileError {
    fn from(error: limber_import::ImportError) -> Self {
        Self::new(&error.path, format!("{}.", error.problem.trim_end_matches('.')))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some((line, column)) => write!(f, "{}:{line}:{column}: {}", self.path.display(), self.message),
            None => write!(f, "{}: {}", self.path.display(), self.message),
        }
    }
}

impl std::error::Error for FileError {}

/// The known name that is spelt most like `name`.
pub fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.to_lowercase().chars().take(100).collect();
    known.min_by_key(|known| strsim::damerau_levenshtein(&name, &known.to_lowercase()))
}

/// Whether `name` could be `known` with a slip or two of the fingers.
pub fn is_slip_for(name: &str, known: &str) -> bool {
    let (name, known) = (name.to_lowercase(), known.to_lowercase());
    name.len().abs_diff(known.len()) <= 2
        && strsim::damerau_levenshtein(&name, &known) <= 2.min(known.len() / 2)
}
