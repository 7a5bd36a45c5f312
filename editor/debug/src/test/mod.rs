//! Graph tests: a script of inputs and expectations, kept as `NAME.test.ron`.

mod coverage;
mod draft;
mod file;
mod findings;
mod junit;
mod run;

pub use self::coverage::Coverage;
pub use self::draft::{Draft, draft};
pub use self::file::GraphTest;
pub use self::findings::{finding_script, finding_tests};
pub use self::junit::{Case, junit};
pub use self::run::{Failure, Report};
pub use crate::Bench;
pub use crate::script::{Setting, Step};
