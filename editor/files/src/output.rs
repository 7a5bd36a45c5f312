//! The kinds of file that Limber writes, and telling each by what it holds.

use std::io::Read;
use std::path::Path;

use super::tokens::{Class, code};
use super::{FileError, read_text};

/// What the first line of bindings says.
pub const BINDINGS_MARK: &str = "Written by `limber bindings`";

/// A kind of file that Limber writes. Each replaces only a file of its own kind, whatever the two are called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// `NAME.graph.ron`.
    Graph,
    /// `MODEL.clips.ron`.
    Markup,
    /// `NAME.test.ron`.
    Test,
    /// The editor's copy of unsaved edits.
    Recovery,
    /// `NAME.limber`.
    Export,
    /// `NAME.limrec`.
    Recording,
    /// A character with one baked animation, as binary glTF.
    Bake,
    /// Source code with a graph's names.
    Bindings,
    /// JUnit XML.
    TestResults,
    /// A PNG of the window.
    Screenshot,
}

impl Output {
    /// The kind in a sentence, and how its names end.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Graph => ("a graph", ".graph.ron"),
            Self::Markup => ("clip markup", ".clips.ron"),
            Self::Test => ("a graph test", ".test.ron"),
            Self::Recovery => ("a recovery file", ".ron"),
            Self::Export => ("an export", ".limber"),
            Self::Recording => ("a recording", ".limrec"),
            Self::Bake => ("an earlier bake", ".glb"),
            Self::Bindings => ("earlier bindings", ".rs, .h, .gd, .ts or .cs"),
            Self::TestResults => ("JUnit results", ".xml"),
            Self::Screenshot => ("a PNG", ".png"),
        }
    }

    /// Refuses a path at which there is a folder, a read-only file, or a file of another kind. Writing does this
    /// too, so call it only to fail before long work, or before the first of several files.
    pub fn check_target(self, path: &Path) -> Result<(), FileError> {
        check_writable(path)?;
        if path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && !self.is_kind_of(path) {
            let (kind, ending) = self.words();
            let message = format!(
                "is not {kind}, and this would replace it. Choose another name that ends in {ending}, or delete it."
            );
            return Err(FileError::new(path, message));
        }
        Ok(())
    }

    /// Whether the file at `path` is of this kind.
    pub fn is_kind_of(self, path: &Path) -> bool {
        let mut start = Vec::new();
        // Reading a pipe or a device could block.
        if !path.is_file()
            || std::fs::File::open(path).and_then(|it| it.take(512).read_to_end(&mut start)).is_err()
        {
            return false;
        }
        let text = String::from_utf8_lossy(&start);
        match self {
            Self::Graph | Self::Markup | Self::Test | Self::Recovery => {
                // A text that is too damaged to tell goes by its name.
                let name = path.canonicalize().unwrap_or_default().to_string_lossy().to_lowercase();
                let by_name = name.ends_with(self.words().1).then_some(self);
                read_text(path, "").is_ok_and(|text| Self::of_text(&text).or(by_name) == Some(self))
            }
            Self::Export => start.starts_with(b"\x89LIMBER"),
            Self::Recording => start.starts_with(b"\x89LREC"),
            Self::Bake => limber_import::glb::is_take(path),
            Self::Bindings => text.lines().next().is_some_and(|line| line.contains(BINDINGS_MARK)),
            Self::TestResults => text.lines().take(2).any(|line| line.contains("<testsuite")),
            Self::Screenshot => start.starts_with(b"\x89PNG"),
        }
    }

    /// The kind of a RON text, by the first field that only one kind has. Markup can have none.
    pub fn of_text(text: &str) -> Option<Self> {
        let mut depth = 0usize;
        let text = crate::text::plain(text);
        let fields = code(&text).filter(|token| {
            depth += usize::from(matches!(token.text, "(" | "{" | "["));
            depth = depth.saturating_sub(usize::from(matches!(token.text, ")" | "}" | "]")));
            depth == 1 && token.class == Class::Word && token.text.starts_with(char::is_alphabetic)
        });
        let mut kind = None;
        for field in fields {
            match field.text {
                "version" | "conflicts" => kind = Some(Self::Markup),
                "clips" | "import" | "files" | "made" => return Some(Self::Markup),
                "graph" | "script" | "seed" | "frame_rate" => return Some(Self::Test),
                "path" | "folder" => return Some(Self::Recovery),
                "model" | "pose" | "parameters" | "slots" | "masks" | "ragdolls" | "datasets" | "presets"
                | "preview" | "accepted" | "graphs" | "layout" => return Some(Self::Graph),
                _ => return None,
            }
        }
        kind
    }
}

/// Whether version control, or anything else, has locked a file.
pub fn is_read_only(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().readonly())
}

/// Renaming over a file needs no permission of the file's, so that has to be looked at.
pub(crate) fn check_writable(path: &Path) -> Result<(), FileError> {
    let message = if path.is_dir() {
        "this is a folder. Give a file's name."
    } else if is_read_only(path) {
        "is read-only, so it is not replaced. Check it out or lock it in version control, or make it writable."
    } else if path.is_file() && std::fs::File::open(path).is_err_and(|error| limber_import::is_in_use(&error))
    {
        return Err(FileError::in_use(path));
    } else {
        return Ok(());
    };
    Err(FileError::new(path, message))
}
