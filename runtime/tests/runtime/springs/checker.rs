//! What the checker says of chains and colliders.

use limber_document::Severity::{Error, Warning};
use limber_testing::{assert_mentions, key};

use super::{CHAIN, rope, sketch};

#[test]
fn each_fault_is_reported_once_with_its_cure() {
    let with = |colliders: &str| format!("chains: [{CHAIN})], colliders: [{colliders}]");
    let many: String = (0..257).map(|number| format!("(label: '{number}', joint: 'top'),")).collect();
    let cases = [
        (String::new(), Warning, "no chains"),
        ("from_model: true".into(), Warning, "declares no springs"),
        ("chains: [(joint: 'mane')]".into(), Error, "no joint `mane`"),
        ("chains: [(joint: 'link2', end: 'link1')]".into(), Error, "not below it"),
        ("chains: [(joint: 'link4', tip: 0)]".into(), Warning, "Give it a tip"),
        ("chains: [(joint: 'link1'), (joint: 'link1')]".into(), Error, "Two chains start at `link1`"),
        ("chains: [(joint: 'link1', keys: [])]".into(), Error, "no keys"),
        ("chains: [(joint: 'link1', keys: [(drag: 2)])]".into(), Error, "between 0 and 1"),
        ("chains: [(joint: 'link1', ignores: ['gone'])]".into(), Warning, "ignores `gone`"),
        (with("(label: 'a', joint: 'top'), (label: 'a', joint: 'root')"), Error, "labelled `a`"),
        (with("(label: 'a', joint: 'top', shape: Plane, normal: (0, 0, 0))"), Error, "no normal"),
        (with("(label: 'a', joint: 'top', offset: (1e30, 0, 0))"), Error, "Move it nearer"),
        (with("(label: 'a', joint: 'link4')"), Warning, "on a joint that swings"),
        (with(&many), Error, "the limit is 256"),
    ];
    for (fields, severity, words) in cases {
        let problems = sketch(&rope(), &fields).build().problems;
        let [problem] = &problems[..] else { panic!("{fields}: {problems:#?}") };
        assert_eq!((problem.severity, &problem.key), (severity, &key("springs")), "{fields}");
        assert_mentions(&problem.message, &[words]);
    }
}
