//! Graph tests: a script of inputs and expectations, kept as `NAME.test.ron`.

mod coverage;
mod draft;
mod file;
mod junit;
mod run;
mod setting;

pub use self::coverage::Coverage;
pub use self::draft::{Draft, draft};
pub use self::file::{GraphTest, Step};
pub use self::junit::{Case, junit};
pub use self::run::{Bench, Failure, Report};
pub use self::setting::Setting;
