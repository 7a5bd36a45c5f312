//! Scripts of inputs and expectations, and the character that follows one. Graph tests and exploring share them.

mod actor;
mod setting;
mod step;

pub(crate) use self::actor::{Actor, Stage};
pub use self::setting::Setting;
pub use self::step::Step;
