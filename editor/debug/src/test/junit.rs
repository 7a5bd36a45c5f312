//! Test results as JUnit XML, which CI servers show.

use std::time::Duration;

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

/// XML 1.0 has no way at all to write most control characters.
fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '<' | '>' | '&' | '"' | '\'' | '\n' | '\r' | '\t' => format!("&#{};", u32::from(letter)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.into(),
        _ => letter.into(),
    };
    text.chars().map(letter).collect()
}

/// The whole file. Cases of one suite have to lie together.
pub fn junit(cases: &[Case]) -> String {
    let totals = |cases: &[Case]| {
        let (failed, time) =
            (cases.iter().filter(|case| !case.failures.is_empty()), cases.iter().map(|case| case.time));
        format!(
            r#"tests="{}" failures="{}" errors="0" time="{:.3}""#,
            cases.len(),
            failed.count(),
            time.sum::<Duration>().as_secs_f64()
        )
    };
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
        format!("<testsuites {}>", totals(cases)),
    ];
    for suite in cases.chunk_by(|a, b| a.suite == b.suite) {
        let suite_name = escaped(&suite[0].suite);
        lines.push(format!(r#"  <testsuite name="{suite_name}" {}>"#, totals(suite)));
        for Case { name, time, failures, .. } in suite {
            lines.push(format!(
                r#"    <testcase classname="{suite_name}" name="{}" time="{:.3}">"#,
                escaped(name),
                time.as_secs_f64()
            ));
            if let Some(first) = failures.first().and_then(|failure| failure.lines().next()) {
                lines.push(format!(
                    r#"      <failure message="{}">{}</failure>"#,
                    escaped(first),
                    escaped(&failures.join("\n"))
                ));
            }
            lines.push("    </testcase>".into());
        }
        lines.push("  </testsuite>".into());
    }
    lines.join("\n") + "\n</testsuites>\n"
}
