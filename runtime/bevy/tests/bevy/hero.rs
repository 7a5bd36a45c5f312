//! The `hero` sample on the mannequin, against the runtime on its own.

use std::sync::{Arc, LazyLock, Mutex};

use bevy::asset::LoadState;
use bevy::prelude::*;
use limber_bevy::runtime::{Detail, Graph, Id, Instance, Parameter, Scratch, Target, Value, glam};
use limber_bevy::{Animator, LimberEvent, LimberGraph, RootMotionMode, runtime};
use limber_project::Project;

use crate::game::{DT, Game, export, sample};

static EXPORTS: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let [hero, other] = ["hero/hero.graph.ron", "locomotion/locomotion.graph.ron"]
        .map(|path| Project::open(&sample(path)).unwrap());
    [export(&hero, "default"), export(&hero, "heavy"), export(&other, "default")]
});

fn game(place: Transform) -> (Game, Entity) {
    let mut game = Game::new();
    game.write("mannequin.glb", std::fs::read(sample("mannequin.glb")).unwrap());
    game.write("hero.limber", &EXPORTS[0]);
    game.write("heavy.limber", &EXPORTS[1]);
    let hero = game.spawn("mannequin.glb", "hero.limber", place);
    (game, hero)
}

fn running() -> (Game, Entity) {
    let (mut game, hero) = game(Transform::IDENTITY);
    game.animator(hero).set("speed", 3.0);
    game.wait_for(hero);
    (game, hero)
}

/// The greatest distance between a joint's entity and where `instance` has that joint, standing at `world`.
fn worst_joint(game: &Game, hero: Entity, instance: &mut Instance, world: glam::Affine3A) -> f32 {
    let graph = instance.graph().clone();
    let (skeleton, mut scratch) = (graph.skeleton(), Scratch::new(graph.skeleton()));
    let mut matrices = vec![glam::Mat4::IDENTITY; skeleton.len()];
    instance.pose(&mut scratch, Detail::Full).unwrap().model_matrices(skeleton, &mut matrices);
    let distance = |(name, matrix): (&String, &glam::Mat4)| {
        // A point beside the joint shows its rotation and scale too.
        let place = game.place(game.named(hero, name));
        let distances = [[0.0; 3], [0.1; 3]].map(|point| {
            let expected = world.transform_point3(matrix.transform_point3(point.into()));
            place.transform_point(point.into()).distance(expected.to_array().into())
        });
        assert!(distances.iter().all(|distance| distance.is_finite()), "{name}");
        distances[0].max(distances[1])
    };
    skeleton.names().iter().zip(&matrices).map(distance).fold(0.0, f32::max)
}

fn shows_its_own_pose(game: &mut Game, hero: Entity) -> bool {
    let mut instance = game.animator(hero).instance().unwrap().clone();
    let world = glam::Affine3A::from_cols_array(&game.place(hero).affine().to_cols_array());
    worst_joint(game, hero, &mut instance, world) < 1e-4
}

#[test]
fn joints_root_motion_and_events_are_the_runtime_s() {
    // The hero stands on a platform that is moved, turned and scaled.
    let (mut game, hero) = game(Transform::from_xyz(1.0, 0.0, 0.0));
    let platform = Transform::from_xyz(3.0, 1.0, -2.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(1.5));
    game.app.world_mut().spawn(platform).add_child(hero);
    let observed = Arc::new(Mutex::new(Vec::new()));
    let heard = observed.clone();
    game.app
        .world_mut()
        .entity_mut(hero)
        .observe(move |event: On<LimberEvent>| heard.lock().unwrap().push(event.id));
    game.wait_for(hero);

    let mut alone = Instance::new(Arc::new(Graph::from_bytes(&EXPORTS[0]).unwrap()));
    alone.update(0.0).unwrap();
    let (scale, turn) = (glam::Vec3::splat(1.5), glam::Quat::from_rotation_y(1.0));
    let mut world = glam::Affine3A::from_scale_rotation_translation(scale, turn, glam::vec3(3.0, 1.0, -2.0))
        * glam::Affine3A::from_translation(glam::Vec3::X);
    let mut messages = game.app.world().resource::<Messages<LimberEvent>>().get_cursor_current();
    let (start, mut worst, mut steps) = (world.translation, 0.0_f32, 0);

    for frame in 0..300 {
        let (speed, action) = (frame as f32 / 64.0, if (30..90).contains(&frame) { "wave" } else { "none" });
        let mut animator = game.animator(hero);
        animator.set(const { Parameter::<f32>::new(Id::new("speed")) }, speed);
        animator.set("action", action);
        animator.set("look", Transform::from_xyz(20.0, 4.0, 20.0));
        alone.set_value("speed", Value::Float(speed)).unwrap();
        alone.set_value("action", Value::Id(action.into())).unwrap();
        alone.set_value("look", Value::Target(Target::at(glam::vec3(20.0, 4.0, 20.0)))).unwrap();
        if frame == 170 {
            animator.fire("jump");
            alone.set_value("jump", Value::Bool(true)).unwrap();
        }
        observed.lock().unwrap().clear();
        game.play(1);
        alone.set_world_transform(world).unwrap();
        alone.update(DT).unwrap();
        world *= alone.root_motion().to_affine();
        alone.set_world_transform(world).unwrap();

        worst = worst.max(worst_joint(&game, hero, &mut alone, world));
        let expected: Vec<Id> = alone.events().iter().map(|event| event.id).collect();
        let read: Vec<_> = messages.read(game.app.world().resource()).copied().collect();
        assert_eq!(read.iter().map(|event| event.id).collect::<Vec<_>>(), expected);
        assert_eq!(*observed.lock().unwrap(), expected);
        steps += read.iter().filter(|event| event.entity == hero && event.is("step_left")).count();
    }
    println!("the worst joint is {worst} m off, after {} m", world.translation.distance(start));
    assert!(worst < 1e-4, "{worst}");
    assert!(world.translation.distance(start) > 10.0 && steps >= 2);
}

#[test]
fn the_joints_have_the_native_runtime_s_bits_for_1200_frames() {
    let (mut game, hero) = game(Transform::IDENTITY);
    game.animator(hero).root_motion_mode = RootMotionMode::Manual;
    game.wait_for(hero);
    let mut alone = game.animator(hero).instance().unwrap().clone();
    let graph = alone.graph().clone();
    let mut scratch = Scratch::new(graph.skeleton());
    let joints: Vec<_> = graph.skeleton().names().iter().map(|name| game.named(hero, name)).collect();
    for frame in 0..1200 {
        let (speed, attack) = ((frame % 350) as f32 / 64.0, if frame / 100 == 9 { "C" } else { "none" });
        game.animator(hero).set("speed", speed);
        game.animator(hero).set("attack", attack);
        alone.set_value("speed", Value::Float(speed)).unwrap();
        alone.set_value("attack", Value::Id(attack.into())).unwrap();
        if frame == 200 {
            game.animator(hero).fire("jump");
            alone.set_value("jump", Value::Bool(true)).unwrap();
        }
        game.play(1);
        alone.update(DT).unwrap();
        for (&entity, joint) in joints.iter().zip(alone.pose(&mut scratch, Detail::Full).unwrap().iter()) {
            let Transform { translation, rotation, scale } = game.app.world().get(entity).unwrap();
            let expected = (joint.translation.to_array(), joint.rotation.to_array(), joint.scale.to_array());
            assert_eq!(
                (translation.to_array(), rotation.to_array(), scale.to_array()),
                expected,
                "frame {frame}"
            );
        }
    }
}

#[test]
fn a_parameter_set_before_loading_counts_and_a_wrong_one_is_ignored() {
    let (mut game, hero) = game(Transform::IDENTITY);
    for has_loaded in [false, true] {
        let mut animator = game.animator(hero);
        assert_eq!(animator.instance().is_some(), has_loaded);
        animator.set("sped", 1.0);
        animator.set("crouch", 1.0);
        animator.set("height", f32::NAN);
        if !has_loaded {
            animator.set("speed", 1.0);
            animator.set("speed", 3.0);
        }
        game.wait_for(hero);
        let values = ["speed", "crouch", "height"]
            .map(|name| game.animator(hero).instance().unwrap().value(name).unwrap());
        assert_eq!(values, [Value::Float(3.0), Value::Bool(false), Value::Float(0.0)]);
    }
}

#[test]
fn speed_root_motion_mode_and_detail_do_as_they_say() {
    let (mut game, hero) = running();
    game.play(64);
    let travel = |game: &mut Game, speed: f32| {
        let before = game.place(hero).translation().z;
        game.animator(hero).speed = speed;
        game.play(128);
        game.place(hero).translation().z - before
    };
    // Two seconds at 3 m/s. The pace varies within a stride.
    assert!((travel(&mut game, 1.0) - 6.0).abs() < 0.1);
    assert!((travel(&mut game, 0.5) - 3.0).abs() < 0.1);
    assert_eq!([0.0, -1.0, f32::NAN].map(|speed| travel(&mut game, speed)), [0.0; 3]);

    game.animator(hero).root_motion_mode = RootMotionMode::Manual;
    assert_eq!(travel(&mut game, 1.0), 0.0);
    assert!((game.animator(hero).root_motion().translation.z / DT - 3.0).abs() < 0.5);

    let head = game.place(game.named(hero, "head"));
    game.animator(hero).detail = Detail::NoPose;
    game.play(5);
    assert_eq!(game.place(game.named(hero, "head")), head);
}

#[test]
fn another_dataset_and_an_edited_file_carry_on() {
    let (mut game, hero) = running();
    game.play(32);
    let playing = |world: &World| world.get::<Animator>(hero).unwrap().instance().unwrap().clone();

    game.animator(hero).graph = game.assets().load("heavy.limber");
    game.wait_until("the dataset changes", |world| playing(world).graph().dataset() == "heavy");
    assert!(playing(game.app.world()).states().contains(&"Ground/Move".into()));

    game.write("heavy.limber", &EXPORTS[2]);
    game.assets().reload("heavy.limber");
    game.wait_until("the graph reloads", |world| playing(world).graph().parameters().len() == 1);
    game.play(32);
    let instance = playing(game.app.world());
    assert_eq!((instance.time(), instance.value("speed")), (1.0, Some(Value::Float(3.0))));
    assert!(shows_its_own_pose(&mut game, hero));
}

#[test]
fn a_scene_that_is_spawned_anew_is_driven_too() {
    let (mut game, hero) = running();
    game.play(10);
    let head = game.named(hero, "head");
    game.assets().reload("mannequin.glb#Scene0");
    game.wait_until("the scene is replaced", |world| {
        world.get_entity(head).is_err() && world.get::<Children>(hero).is_some()
    });
    game.play(10);
    assert!(shows_its_own_pose(&mut game, hero));

    // Something that is given to the character to carry changes its children too.
    game.app.world_mut().entity_mut(hero).with_child(Transform::IDENTITY);
    game.play(10);
    assert!(shows_its_own_pose(&mut game, hero));
}

#[test]
fn a_scene_on_a_child_entity_is_found() {
    let (mut game, _) = game(Transform::IDENTITY);
    let scene = WorldAssetRoot(game.assets().load("mannequin.glb#Scene0"));
    let graph = Graph::from_bytes(&EXPORTS[0]).unwrap();
    let graph = game.assets().add(LimberGraph(Arc::new(graph)));
    let hero = game.app.world_mut().spawn(Animator::new(graph)).id();
    let holder = game.app.world_mut().spawn((scene, ChildOf(hero))).id();
    game.animator(hero).set("speed", 3.0);
    game.wait_until("the scene loads", |world| world.get::<Children>(holder).is_some());
    game.play(10);
    assert!(shows_its_own_pose(&mut game, hero));
}

#[test]
fn a_damaged_export_fails_to_load_with_the_runtime_s_message() {
    let mut game = Game::new();
    game.write("cut.limber", &EXPORTS[0][..100]);
    let (assets, graph) = (game.assets(), game.assets().load::<LimberGraph>("cut.limber"));
    game.wait_until("loading fails", |_| assets.load_state(&graph).is_failed());
    let LoadState::Failed(error) = assets.load_state(&graph) else { unreachable!() };
    let message = error.to_string();
    assert!(
        message.contains("cut.limber") && message.contains(&runtime::LoadError::Truncated.to_string()),
        "{message}"
    );
}
