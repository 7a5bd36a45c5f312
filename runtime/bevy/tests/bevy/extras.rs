//! Events' values, sockets and the live link.

use bevy::prelude::*;
use limber_bevy::{LimberEvent, Socket};
use limber_project::Project;

use crate::game::{Game, export, sample};

const GRAPH: &str = r#"(version: 1, model: "mannequin.glb", pose: "third",
    parameters: {"go": Trigger(name: "go")},
    slots: {"run": Slot(name: "run")},
    datasets: {"default": Dataset(name: "default", slots: {"run": Clip("run")},
        sockets: [(name: "hat", joint: "head", position: (0, 0.25, 0))])},
    graphs: {"root/pose": {
        "clip": Clip(slot: "run"), "get": Parameter(of: "go"),
        "first": Emit(pose: "clip", when: "get", id: "damage", value: Number(2.5)),
        "second": Emit(pose: "first", when: "get", id: "surface", value: Id("gravel")),
        "third": Emit(pose: "second", when: "get", id: "dust", value: Joint("foot_l")),
    }})"#;

fn runner() -> (Game, Entity) {
    let mut game = Game::new();
    game.write("mannequin.glb", std::fs::read(sample("mannequin.glb")).unwrap());
    let project = Project::open(&game.write("runner.graph.ron", GRAPH)).unwrap();
    game.write("runner.limber", export(&project, "default"));
    let runner =
        game.spawn("mannequin.glb", "runner.limber", Transform::from_rotation(Quat::from_rotation_y(1.0)));
    game.wait_for(runner);
    (game, runner)
}

#[test]
fn events_carry_a_number_a_name_or_a_joints_entity() {
    let (mut game, runner) = runner();
    game.animator(runner).fire("go");
    game.play(1);
    let events: Vec<_> = game.app.world_mut().resource_mut::<Messages<LimberEvent>>().drain().collect();
    let read = |name| {
        let event = events.iter().find(|event| event.is(name)).unwrap();
        (event.number(), event.carries("gravel"), event.joint)
    };
    assert_eq!(read("damage"), (Some(2.5), false, None));
    assert_eq!(read("surface"), (None, true, None));
    assert_eq!(read("dust"), (None, false, Some(game.named(runner, "foot_l"))));
}

#[test]
fn a_socket_follows_its_joint_and_an_unknown_one_stays() {
    let (mut game, runner) = runner();
    let [hat, cape] =
        ["hat", "cape"].map(|name| game.app.world_mut().spawn((Socket::new(name), ChildOf(runner))).id());
    game.play(20);
    let expected = game.place(game.named(runner, "head")).transform_point(Vec3::Y * 0.25);
    assert!(game.place(hat).translation().distance(expected) < 1e-4);
    assert_eq!(game.place(cape), game.place(runner));
}

#[cfg(feature = "link")]
#[test]
fn the_editor_finds_a_character_by_name_and_fires_its_trigger() {
    use limber_bevy::LimberLink;
    use limber_bevy::runtime::parts::{News, Remote, Request};
    use limber_bevy::runtime::{Id, Link, Value};

    let (mut game, runner) = runner();
    let link = Link::open_at("127.0.0.1:0".parse().unwrap(), None).unwrap();
    let editor = Remote::connect(link.address(), "", || {}).unwrap();
    game.app.insert_resource(LimberLink(link)).world_mut().entity_mut(runner).insert(Name::new("Runner"));
    let names = [format!("Runner {runner}")];
    game.wait_until("it is listed", |_| {
        editor.news().any(|news| matches!(news, News::Characters(all) if all == names))
    });

    editor.ask(Request::Watch(Some(names[0].clone())));
    editor.ask(Request::Fire(Id::new("go"), Value::Bool(true)));
    game.wait_until("the trigger fires", |world| {
        world.resource::<Messages<LimberEvent>>().iter_current_update_messages().any(|event| event.is("dust"))
    });
}
