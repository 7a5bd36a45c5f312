//! Printing that does not panic when the reader has gone, and writing files without losing any.

use std::fmt::Display;
use std::io;
use std::io::Write;
use std::path::Path;

use limber_files::Output;
use serde::{Serialize, Serializer};

use super::Error;

/// Prints a line of the result.
pub fn line(text: impl Display) -> Result<(), Error> {
    writeln!(io::stdout().lock(), "{text}").map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Error::OutputClosed,
        kind => Error::Input(format!("standard output cannot be written: {kind}. Check where it leads.")),
    })
}

/// Prints a result as one line of JSON.
pub fn json(value: &impl Serialize) -> Result<(), Error> {
    line(serde_json::to_string(value).expect("results are plain data with text keys"))
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub fn message(text: impl Display) {
    writeln!(io::stderr().lock(), "{text}").ok();
}

/// Reports something that does not stop the command.
pub fn warn(text: impl Display) {
    message(format_args!("warning: {text}"));
}

/// The cure for a name that is not known: the names that are, or the first of a long list.
pub fn choices<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 40;
    let more = names.len().saturating_sub(SHOWN);
    match names.take(SHOWN).collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => "It has none.".to_owned(),
        list if more == 0 => format!("Choose one of {list}."),
        list => format!("Choose one of {list}, or of the {more} more that `limber inspect` lists."),
    }
}

/// Makes a folder and its parents, unless they exist.
pub fn make_folder(folder: &Path) -> Result<(), Error> {
    std::fs::create_dir_all(folder).map_err(|error| {
        Error::in_file(folder, format!("the folder cannot be made: {}. Choose another.", error.kind()))
    })
}

/// The same for the folder of a file.
pub fn make_folder_for(file: &Path) -> Result<(), Error> {
    file.parent().map_or(Ok(()), make_folder)
}

/// Writes a file, and makes its folder if need be.
pub fn write(kind: Output, file: &Path, bytes: &[u8]) -> Result<(), Error> {
    make_folder_for(file)?;
    Ok(kind.write(file, bytes)?)
}

/// Joint positions, as a JSON object in the order given.
pub struct JointPositions<'a>(pub Vec<(&'a str, [f32; 3])>);

impl Serialize for JointPositions<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}
