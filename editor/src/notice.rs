//! A short message that needs no answer.

pub enum Notice {
    /// What was done.
    Tell(String),
    /// Why something was not done, or what to beware of.
    Warn(String),
}
