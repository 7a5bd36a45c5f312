//! Extract to subgraph.

use limber_document::kinds::State;
use limber_document::{Key, Scope, Severity};
use limber_project::{Project, samples};
use limber_runtime::Value;
use limber_testing::random::Dice;
use limber_testing::{Player, assert_mentions};

/// What each dataset does in four seconds of changing inputs.
fn course(project: &Project) -> Vec<String> {
    let build = project.build();
    assert!(build.problems.iter().all(|problem| problem.severity != Severity::Error), "{:?}", build.problems);
    let play = |(dataset, _)| {
        let (mut player, mut dice) = (Player::new(build.loaded(dataset).unwrap()), Dice::new(3));
        let frames = (0..120).map(move |frame| {
            if frame % 15 == 0 {
                player.float("speed", dice.between(0.0, 6.0));
                player.put("jump", Value::Bool(dice.one_in(3)));
            }
            player.step(1.0 / 30.0);
            format!("{} {:?} {:?}", player.state(), player.instance.root_motion(), player.joint(5))
        });
        frames.collect::<Vec<_>>()
    };
    project.document().children(&Scope::Datasets).flat_map(play).collect()
}

#[test]
fn any_state_of_hero_plays_the_same_from_a_file_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let mut project = Project::open(&samples::find("hero").unwrap().write(folder.path()).unwrap()).unwrap();
    std::fs::create_dir(folder.path().join("parts")).unwrap();
    let (expected, text, document) =
        (course(&project), project.document().to_text(), project.document().clone());
    let states: Vec<&Key> = document
        .items()
        .map(|(key, _)| key)
        .filter(|key| document.get::<State>(key).is_some_and(|it| !it.off))
        .collect();
    assert!(states.len() > 10);
    for state in states {
        let file = folder.path().join(format!("parts/{state}.graph.ron"));
        let node = document.extractable(std::slice::from_ref(state)).unwrap();
        project.extract_subgraph(node, &file).unwrap();
        assert!(project.document().item(node).is_none());
        assert!(course(&project) == expected, "{state}");
        assert!(Project::open(&file).unwrap().assets().is_ok());
        project.undo();
        assert_eq!(project.document().to_text(), text);
    }
}

#[test]
fn a_graph_is_not_extracted_over_itself() {
    let folder = tempfile::tempdir().unwrap();
    let path = samples::find("locomotion").unwrap().write(folder.path()).unwrap();
    let (mut project, text) = (Project::open(&path).unwrap(), std::fs::read_to_string(&path).unwrap());
    let node = project.document().extractable(&[Key::root()]).unwrap().clone();
    assert_mentions(project.extract_subgraph(&node, &path).unwrap_err(), &["Choose another name"]);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
}
