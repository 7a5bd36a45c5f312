//! Test results as JUnit XML, which CI servers show.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

/// The result of one test file.
#[derive(Clone, Debug)]
pub struct Case {
    /// The graph that it is about.
    pub suite: String,
    /// The file.
    pub name: String,
    /// How long it took.
    pub time: Duration,
    /// Why it failed; empty if it passed.
    pub failures: Vec<String>,
}

/// XML 1.0 has no way to write most control characters, and an attribute loses its line ends.
fn one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// The whole file. Cases of one suite have to lie together.
pub fn junit(cases: &[Case]) -> String {
    let mut report = Report::new("limber test");
    for cases in cases.chunk_by(|a, b| a.suite == b.suite) {
        let mut suite = TestSuite::new(one_line(&cases[0].suite));
        suite.set_time(cases.iter().map(|case| case.time).sum());
        suite.add_test_cases(cases.iter().map(test_case));
        report.add_test_suite(suite);
    }
    report.set_time(cases.iter().map(|case| case.time).sum());
    report.to_string().expect("writing to a string cannot fail")
}

fn test_case(case: &Case) -> TestCase {
    let mut status = TestCaseStatus::success();
    if let Some(first) = case.failures.first() {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(one_line(first.lines().next().unwrap_or_default()));
        let lines = case.failures.iter().flat_map(|failure| failure.lines());
        status.set_description(Vec::from_iter(lines.map(one_line)).join("\n"));
    }
    let mut test_case = TestCase::new(one_line(&case.name), status);
    test_case.set_classname(one_line(&case.suite)).set_time(case.time);
    test_case
}
