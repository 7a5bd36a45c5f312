//! What the checker, the loader and graph slots allow of ragdolls, and what is generated for them.

use limber_document::edit::Extent;
use limber_document::kinds::{Kind, LookAt, Ragdoll, TwoBoneIk};
use limber_import::Model;
use limber_runtime::{Instance, SwapError};
use limber_testing::{Sketch, assert_mentions, key};

use super::{DT, Game, RIGS, furthest};

fn sketch(script: &str) -> Sketch {
    RIGS[0].sketch(&format!("Ragdoll whole\n Ragdoll upper\n {script}"))
}

fn instance(result: &str) -> Instance {
    Instance::new(sketch(&format!("result {result}")).graph("default"))
}

const LIMP: &str = "<PoweredRagdoll(pose: @idle, ragdoll: 'whole', strength: 0)>";
const SLOT: &str = "<GraphSlot(name: 'seat')>";
const OVER_SLOT: &str =
    "<PoweredRagdoll(pose: <SpeedScale(pose: <GraphSlot(name: 'seat')>)>, ragdoll: 'upper')>";

#[test]
fn a_ragdoll_that_feeds_a_ragdoll_is_an_error_that_names_both() {
    let build = sketch(&format!(
        "state m Down pose: {LIMP}\n result <outer=PoweredRagdoll(pose: #m, ragdoll: 'upper')>"
    ))
    .build();
    assert_eq!((build.export(&key("default")), &build.problems[0].key), (None, &key("outer")));
    assert_mentions(
        &build.problems[0].message,
        &["`State machine/Down/whole ragdoll` feeds", "`upper ragdoll`"],
    );
}

#[test]
fn the_same_is_refused_through_graph_slots_at_any_depth() {
    let mut host = instance(OVER_SLOT);
    let seat = host.graph().graph_slot("seat").unwrap();
    assert_eq!(host.plug(seat, instance(LIMP)).err(), Some(SwapError::RagdollUnderRagdoll));

    let mut middle = instance(SLOT);
    middle.plug(seat, instance(LIMP)).unwrap();
    assert_eq!(host.plug(seat, middle).err(), Some(SwapError::RagdollUnderRagdoll));

    host.plug(seat, instance(SLOT)).unwrap();
    assert_eq!(
        host.plugged_mut(seat).unwrap().plug(seat, instance(LIMP)).err(),
        Some(SwapError::RagdollUnderRagdoll)
    );
    assert!(host.unplug(seat).unwrap().plug(seat, instance(LIMP)).is_ok());
}

#[test]
fn a_guests_ragdoll_is_simulated_and_goes_with_it() {
    let mut game = Game::new(&RIGS[0], instance(SLOT).graph().clone());
    let seat = game.instance.graph().graph_slot("seat").unwrap();
    game.instance.plug(seat, instance(LIMP)).unwrap();
    assert!(game.play(120).at("head").y < 0.8);
    // A reload cannot refuse, so the ragdoll that it puts over the guest's has no bodies.
    let bodies = game.physics.ragdoll_bodies().count();
    game.instance.reload(instance(OVER_SLOT).graph().clone());
    assert_eq!(game.play(1).physics.ragdoll_bodies().count(), bodies);
    game.instance.unplug(seat);
    assert!(game.play(1).physics.world.bodies.is_empty());
}

#[test]
fn a_reload_keeps_the_bodies_unless_they_were_edited_and_a_clone_has_none() {
    let mut sketch = sketch(&format!("result {LIMP}"));
    let mut game = Game::new(&RIGS[0], sketch.graph("default"));
    let fallen = game.play(400).at("head");
    game.instance.reload(sketch.graph("default"));
    assert!(game.play(1).at("head").distance(fallen) < 0.01 && !game.instance.clone().has_ragdolls());

    sketch.edit(|edit| edit.update(&key("whole"), |ragdoll: &mut Ragdoll| ragdoll.bodies[0].mass += 1.0));
    game.instance.reload(sketch.graph("default"));
    assert!(game.play(1).at("head").y > 1.4);
    game.instance.remove_ragdolls(&mut game.physics);
    assert!(game.physics.world.bodies.is_empty());
}

#[test]
fn a_fallen_ragdoll_that_restarts_blends_from_where_it_lay() {
    let script =
        format!("Trigger again\n state m Down pose: {LIMP}\n way Down Down condition: $again, length: 1");
    let mut game = Game::new(&RIGS[0], sketch(&script).graph("default"));
    let fallen = game.play(400).points();
    assert!(furthest(&game.switch("again", true).step(DT).points(), &fallen) < 0.005);
    assert!(furthest(&game.step(DT).points(), &fallen) < 0.1);
}

#[test]
fn each_fault_of_a_definition_is_named() {
    type Damage = fn(&mut Ragdoll);
    let faults: [(Damage, &str); 5] = [
        (|it| it.bodies.clear(), "has 0 bodies"),
        (|it| it.bodies[1].joint = "tail".into(), "no joint `tail`"),
        (|it| it.bodies[1].joint = "hips".into(), "`hips` has two bodies"),
        (|it| it.bodies[0].bend.min = 90.0, "bend limit of `hips`"),
        (|it| it.bodies[0].mass = 0.0, "Mass is 0"),
    ];
    for (damage, words) in faults {
        let mut sketch = sketch(&format!("result {LIMP}"));
        sketch.edit(|edit| edit.update(&key("whole"), damage));
        assert_eq!(sketch.build().export(&key("default")), None);
        assert_mentions(&sketch.build().problems[0].message, &[words]);
    }
}

#[test]
fn generated_ragdolls_have_the_big_bones_and_no_controls_or_fingers() {
    for rig in RIGS.iter() {
        let joints =
            |extent: Extent| extent.bodies(&rig.model).into_iter().map(|body| body.joint).collect::<Vec<_>>();
        let (whole, upper) = (joints(Extent::WholeBody), joints(Extent::UpperBody));
        println!("{}: {whole:?}", rig.name);
        for word in ["HIPS", "HEAD", "SHOULDER", "ELBOW", "HAND", "KNEE", "LEFT_FOOT"] {
            assert!(whole.contains(&rig.spell(word)), "{} {word}", rig.name);
        }
        // Hips, one to three of the spine, the head, and three for each limb.
        assert!((15..=17).contains(&whole.len()) && upper.len() == whole.len() - 6, "{}", rig.name);
    }
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn every_real_model_gets_a_ragdoll_that_compiles_and_falls_soundly() {
    let corpus = std::env::var_os("LIMBER_CORPUS").expect("set LIMBER_CORPUS");
    for file in [
        "Fox.glb",
        "TRex.glb",
        "robot.glb",
        "mannequiny.glb",
        "kenney_character.glb",
        "RiggedFigure.glb",
        "RiggedSimple.gltf",
    ] {
        let model = Model::load(std::path::Path::new(&corpus).join("rigs").join(file)).unwrap();
        let script = "Ragdoll whole\n result <PoweredRagdoll(pose: <PoseSlot(name: 'p')>, ragdoll: 'whole', strength: 0)>";
        let mut game = Game::new(&RIGS[0], Sketch::on(&model, script).graph("default"));
        let slot = game.instance.graph().pose_slot("p").unwrap();
        game.instance.supply_pose(slot, model.skeleton.rest_pose(), Default::default()).unwrap();
        println!("{file}: {} bodies", game.play(120).physics.ragdoll_bodies().count());
        assert!(game.instance.has_ragdolls(), "{file}");
    }
}

#[test]
fn a_new_node_gets_its_joints_from_the_character() {
    for rig in RIGS.iter() {
        let (mut look, mut reach) = (Kind::from(LookAt::default()), Kind::from(TwoBoneIk::default()));
        rig.sketch("result @IDLE").edit(|edit| {
            edit.set_up(&mut look, &rig.model);
            edit.set_up(&mut reach, &rig.model);
            Ok(())
        });
        assert!(
            matches!(look, Kind::LookAt(node) if node.head == rig.spell("HEAD") && node.spine.len() >= 2)
        );
        assert!(matches!(reach, Kind::TwoBoneIk(node) if node.end == rig.spell("HAND")), "{}", rig.name);
    }
}
