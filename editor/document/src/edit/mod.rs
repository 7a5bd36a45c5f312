//! Every way to change a document. A [`Transaction`] records how to undo what is done through it.

mod clipboard;
mod conditions;
mod datasets;
mod history;
mod machines;
mod masks;
mod removal;
mod transaction;
mod wiring;

pub use self::conditions::Condition;
pub use self::history::{History, Outcome};
pub use self::machines::NewState;
pub use self::transaction::{Refusal, Transaction};
pub use self::wiring::Socket;
