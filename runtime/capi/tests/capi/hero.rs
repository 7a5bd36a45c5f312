//! The C example against the same game played in Rust.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

use limber_runtime::glam::{Affine3A, Mat4, vec3};
use limber_runtime::{Detail, EventKind, Graph, Id, Instance, Scratch, Target, Value};

use crate::support::{Language, Library, Workshop};

fn steer(hero: &mut Instance, frame: i32) {
    let named = |during: bool, name| Value::Id(Id::new(if during { name } else { "none" }));
    let inputs = [
        ("look", Value::Target(Target::at(vec3((frame % 40 - 20) as f32, 2.0, 100.0)))),
        ("speed", Value::Float(if frame < 700 { (frame % 350) as f32 / 64.0 } else { 0.0 })),
        ("slide", Value::Bool((560..=660).contains(&frame))),
        ("crouch", Value::Bool((780..=840).contains(&frame))),
        ("action", named((60..=140).contains(&frame), "wave")),
        ("attack", named((900..=1000).contains(&frame), "C")),
    ];
    for (name, value) in inputs.into_iter().chain((frame == 200).then_some(("jump", Value::Bool(true)))) {
        hero.set_value(name, value).unwrap();
    }
}

/// What the example should print, and the states passed. There is no rollback here, so C's must leave no trace.
fn played_in_rust(exports: &[PathBuf; 2]) -> (Vec<String>, BTreeSet<String>) {
    let [graph, other] = exports.each_ref().map(|path| Arc::new(Graph::open(path).unwrap()));
    let (mut hero, mut scratch) = (Instance::with_seed(graph.clone(), 7), Scratch::new(graph.skeleton()));
    let (mut world, mut matrices) = (Affine3A::IDENTITY, vec![Mat4::IDENTITY; graph.skeleton().len()]);
    let mut states = BTreeSet::new();
    let play = |frame: i32| {
        if frame == 480 {
            hero.set_dataset(other.clone()).unwrap();
        }
        steer(&mut hero, frame);
        hero.update((14 + frame % 5) as f32 / 1024.0).unwrap();
        world *= hero.root_motion().to_affine();
        hero.set_world_transform(world).unwrap();
        let detail = if frame % 7 == 6 { Detail::NoIk } else { Detail::Full };
        hero.pose(&mut scratch, detail).unwrap().model_matrices(graph.skeleton(), &mut matrices);
        states.extend(hero.states());

        let floats = [Mat4::from(world)].into_iter().chain(matrices.iter().copied());
        let mut bytes: Vec<u8> =
            floats.flat_map(|matrix| matrix.to_cols_array()).flat_map(f32::to_ne_bytes).collect();
        let mut line = format!("{frame:4}  z {:7.3}  tasks {:2} ", world.translation.z, hero.task_count());
        for event in hero.events() {
            bytes.extend(event.id.to_bits().to_ne_bytes());
            bytes.extend(
                [event.weight.to_bits(), event.fraction.to_bits(), event.count]
                    .map(u32::to_ne_bytes)
                    .concat(),
            );
            bytes.extend([event.outgoing, event.began, event.ended].map(u8::from));
            if event.kind == EventKind::Instant || event.began {
                write!(line, " {}", hero.name_of(event.id).unwrap()).unwrap();
            }
        }
        let fnv = |sum: u64, &byte: &u8| (sum ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        format!("{line}  {:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, fnv))
    };
    ((0..1200).map(play).collect(), states)
}

#[test]
fn the_c_example_and_the_rust_runtime_give_the_same_bits() {
    let workshop = Workshop::new();
    let exports = workshop.export("../../samples/hero/hero.graph.ron", ["default", "heavy"]);
    let (expected, states) = played_in_rust(&exports);
    for state in
        ["Ground/Idle", "Ground/Move", "Ground/Crouch", "Jump/TakeOff", "Slide/Loop", "Attack/C", "Wave"]
    {
        assert!(states.contains(state), "the inputs never reach {state}: {states:?}");
    }
    for (language, library) in [(Language::C, Library::Static), (Language::Cpp, Library::Shared)] {
        let printed = workshop.run("examples/hero.c", language, library, &exports);
        assert_eq!(printed.lines().count(), expected.len());
        printed.lines().zip(&expected).for_each(|(printed, expected)| assert_eq!(printed, expected));
    }
}
