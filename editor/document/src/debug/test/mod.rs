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

/// A path as a test's file has it, which may have been typed on any system.
pub fn resolve(folder: &std::path::Path, stored: &str) -> std::path::PathBuf {
    limber_import::in_any_case(folder.join(stored.replace('\\', "/")))
}
