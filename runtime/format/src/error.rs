//! Why stored bytes are refused.

/// Stored bytes cannot be read. Whoever reads them words the message, since the cure depends on the kind of file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// They do not begin as this kind of file does.
    Foreign,
    /// They have this format version, which is later than the current one.
    Newer(u32),
    /// They hold this, which only a later Limber knows.
    Unsupported(String),
    /// They end too soon.
    Truncated,
    /// This is wrong with them.
    Damaged(String),
}

impl Error {
    #[cold]
    pub(crate) fn damaged(what: &str) -> Self {
        Self::Damaged(what.into())
    }
}

pub(crate) fn require(holds: bool, what: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Damaged(format!("{} is not valid", what()))) }
}
