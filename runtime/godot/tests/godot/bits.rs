//! `hero` in Godot against the same game played in Rust.

use std::sync::Arc;

use limber_runtime::glam::{Affine3A, Vec3, vec3};
use limber_runtime::{Detail, EventKind, Graph, Id, Instance, Scratch, Target, Value};

use crate::project::Project;

fn steer(hero: &mut Instance, frame: i32) {
    let named = |during: bool, name| Value::Id(Id::new(if during { name } else { "none" }));
    let inputs = [
        ("look", Value::Target(Target::at(vec3((frame % 40 - 20) as f32, 2.0, 100.0)))),
        ("speed", Value::Float(if frame < 700 { (frame % 350) as f32 / 64.0 } else { 0.0 })),
        ("slide", Value::Bool((560..=660).contains(&frame))),
        ("crouch", Value::Bool((780..=840).contains(&frame))),
        ("action", named((60..=140).contains(&frame), "wave")),
        ("attack", named((900..=1000).contains(&frame), "C")),
        ("jump", Value::Bool(frame == 200)),
    ];
    for (name, value) in inputs {
        hero.set_value(name, value).unwrap();
    }
}

fn bits(floats: Vec<f32>) -> Vec<u32> {
    floats.into_iter().map(f32::to_bits).collect()
}

#[test]
fn hero_has_the_bits_of_the_native_runtime_for_1200_frames() {
    let project = Project::with_hero();
    let [graph, heavy] = ["hero", "heavy"].map(|name| Graph::open(project.path(&format!("{name}.limber"))));
    let (graph, heavy) = (Arc::new(graph.unwrap()), Arc::new(heavy.unwrap()));
    project.write("joints.txt", graph.skeleton().names().join("\n"));
    let printed = project.run("tests/godot/scripts/bits.gd", &[]);
    let written = std::fs::read(project.path("bits.bin")).unwrap();
    let written: Vec<_> = written.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
    let mut frames = written.chunks(7 + 10 * graph.skeleton().len());
    assert_eq!(frames.len(), 1200);

    let (mut hero, mut scratch) = (Instance::with_seed(graph.clone(), 7), Scratch::new(graph.skeleton()));
    let mut signals = Vec::new();
    for frame in 0..1200 {
        if frame == 480 {
            hero.set_dataset(heavy.clone()).unwrap();
        }
        steer(&mut hero, frame);
        hero.set_world_transform(Affine3A::from_translation(Vec3::Z * frame as f32 / 32.0)).unwrap();
        hero.update((14 + frame % 5) as f32 / 1024.0).unwrap();
        let motion = hero.root_motion();
        let mut floats = [&motion.translation().to_array()[..], &motion.rotation().to_array()].concat();
        for joint in hero.pose(&mut scratch, Detail::Full).unwrap().iter() {
            floats.extend(joint.translation.to_array());
            floats.extend(joint.rotation.to_array());
            floats.extend(joint.scale.to_array());
        }
        assert_eq!(frames.next().unwrap(), bits(floats), "frame {frame}");
        for event in hero.events().iter().filter(|it| it.kind == EventKind::Instant) {
            signals.push(format!("signal {frame} {}", hero.name_of(event.id).unwrap()));
        }
    }
    assert!(signals.len() > 15);
    assert_eq!(printed.out.lines().filter(|line| line.starts_with("signal")).collect::<Vec<_>>(), signals);
}
