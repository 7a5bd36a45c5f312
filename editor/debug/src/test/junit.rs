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

/// The whole file. Cases of one suite have to lie together.
pub fn junit(cases: &[Case]) -> String {
    let mut report = Report::new("limber test");
    for cases in cases.chunk_by(|a, b| a.suite == b.suite) {
        let mut suite = TestSuite::new(&cases[0].suite);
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
        status.set_message(first.lines().next().unwrap_or_default());
        status.set_description(case.failures.join("\n"));
    }
    let mut test_case = TestCase::new(&case.name, status);
    test_case.set_classname(&case.suite).set_time(case.time);
    test_case
}
