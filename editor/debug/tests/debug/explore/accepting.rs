//! Accepting a finding.

use limber_document::kinds::FindingKind::{Pop, Slide};
use limber_document::{Document, Scope};
use limber_testing::key;

use super::{Sample, summary};

const CUT: (&str, &str) = (r#""idle-move-above", easing"#, r#""idle-move-above", length: 0.0, easing"#);

#[test]
fn an_accepted_finding_is_saved_passes_its_test_and_goes_with_its_item() {
    let mut sample = Sample::edited("locomotion", &[CUT]);
    let (finding, export) = (sample.open_findings(0).remove(0), sample.build.export(&key("default")));
    let test = sample.test_of(&finding);
    sample.edit(|edit| edit.accept(Slide, &finding.place));
    assert_eq!(sample.failures(&test).len(), 1, "another kind is accepted");
    sample.edit(|edit| edit.accept(Pop, &finding.place).and(edit.accept(Pop, &finding.place)));
    assert_eq!((sample.open_findings(0), sample.failures(&test)), (vec![], vec![]));
    assert!(sample.build.problems.is_empty() && sample.build.export(&key("default")) == export);

    let saved = Document::from_text(&sample.graph, &sample.project.document().to_text()).unwrap();
    assert!(finding.is_accepted(&saved) && saved.children(&Scope::Accepted).count() == 2);
    sample.edit(|edit| edit.remove(&[key("move")]));
    assert_eq!(sample.project.document().children(&Scope::Accepted).count(), 0);
    sample.project.undo().unwrap();
    assert!(finding.is_accepted(sample.project.document()));
}

#[test]
fn a_finding_in_a_subgraph_is_accepted_for_one_use_from_outside_and_for_all_in_its_own_file() {
    let mut sample = Sample::edited("burden", &[CUT]);
    let mut found = summary(&sample.open_findings(0));
    found.sort();
    assert_eq!(found, ["pop free-gait>idle-move-go", "pop laden-gait>idle-move-go"]);
    sample.edit(|edit| edit.accept(Pop, &key("free-gait>idle-move-go")));
    assert_eq!(summary(&sample.open_findings(0)), ["pop laden-gait>idle-move-go"]);
    let saved = Document::from_text(&sample.graph, &sample.project.document().to_text()).unwrap();
    assert!(saved.acceptance(Pop, &key("free-gait>idle-move-go")).is_some());

    let gait = sample.folder.path().join("gait.graph.ron");
    let list = r#"accepted: {"cut": Accepted(place: "idle-move-go")}, graphs: {"#;
    std::fs::write(&gait, std::fs::read_to_string(&gait).unwrap().replacen("graphs: {", list, 1)).unwrap();
    assert_eq!(summary(&sample.reopened().open_findings(0)), [""; 0]);
}
