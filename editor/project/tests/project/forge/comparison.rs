//! Plays an imported machine beside the oracle, through random requests and steps.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{Mat4, Vec3};
use limber_import::{Mesh, Model};
use limber_runtime::Detail;
use limber_testing::Player;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::oracle::Oracle;
use super::{Block, degrees_between, play};

const RUNS: u64 = 24;
const UPDATES: usize = 400;
/// Steps are multiples of this, so that no time falls within the runtime's 10 µs before a jump.
const TICK: f32 = 1.0 / 256.0;

/// What the game does with a parameter.
#[derive(Clone, Copy)]
pub enum Host {
    /// It holds one of these, and changes now and then.
    OneOf(&'static [f32]),
    /// It starts at minus infinity, and takes the clock at most requests.
    Stamp,
}

fn set(player: &mut Player, oracle: &mut Oracle, name: &str, value: f32) {
    oracle.host.insert(name.to_owned(), value);
    player.float(name, value.max(-1e9));
}

/// The vertices as the preview skins them.
fn skinned(mesh: &Mesh, joints: &[Mat4]) -> Vec<Vec3> {
    let vertex = |index: usize| -> Vec3 {
        let bindings = mesh.joints[index].map(|binding| mesh.bindings[usize::from(binding)]);
        let moved = bindings.map(|binding| {
            (joints[binding.joint] * binding.inverse_bind).transform_point3(mesh.positions[index])
        });
        moved.into_iter().zip(mesh.weights[index]).map(|(point, weight)| point * weight).sum()
    };
    (0..mesh.positions.len()).map(vertex).collect()
}

/// The furthest that a corner of either set is from the other set.
fn gap(ours: &[Vec3], theirs: &[Vec3]) -> f32 {
    let one_way = |from: &[Vec3], to: &[Vec3]| {
        let nearest =
            |point: &Vec3| to.iter().map(|other| other.distance_squared(*point)).fold(f32::MAX, f32::min);
        from.iter().map(nearest).fold(0.0, f32::max).sqrt()
    };
    one_way(ours, theirs).max(one_way(theirs, ours))
}

/// Asserts that states, events and poses agree in every update, and that every state was seen often.
pub fn compare(machine: &Path, hosts: &[(&str, Host)]) {
    let (graph, model) = (play(machine).graph().clone(), Model::load(machine).unwrap());
    let states = Oracle::new(machine).states();
    let mut visits = BTreeMap::from_iter(states.iter().map(|state| (state.clone(), 0)));
    let (mut metres, mut degrees, mut heard) = (0.0_f32, 0.0_f32, 0);
    for seed in 0..RUNS {
        let (mut player, mut oracle) = (Player::new(graph.clone()), Oracle::new(machine));
        let (mut random, mut time) = (Xoshiro256PlusPlus::seed_from_u64(seed), 0.0);
        for update in 0..UPDATES {
            let asked = states.choose(&mut random).filter(|_| random.random_ratio(1, 12));
            let refused = asked.is_some_and(|state| {
                player.ask(state);
                !oracle.switch(state)
            });
            for &(name, host) in hosts {
                let value = match host {
                    Host::OneOf(values) if update == 0 || random.random_ratio(1, 50) => {
                        *values.choose(&mut random).unwrap()
                    }
                    Host::Stamp if asked.is_some() && !refused && random.random_ratio(9, 10) => time,
                    Host::Stamp if update == 0 => f32::NEG_INFINITY,
                    _ => continue,
                };
                set(&mut player, &mut oracle, name, value);
            }
            let longest = if random.random_ratio(1, 40) { 1200 } else { 24 };
            let dt = TICK * random.random_range(1..longest) as f32;
            time += dt;
            *visits.get_mut(&oracle.state).unwrap() += 1;
            let place = format!("{machine:?}, seed {seed}, {} at {time}", oracle.state);
            let (pose, mut events) = oracle.update(time);
            events.extend(refused.then(|| "refused".to_owned()));
            player.step(dt);
            assert_eq!((player.state(), player.told()), (oracle.state.clone(), events), "{place}");
            heard += player.events().len();

            for name in oracle.joints() {
                degrees = degrees.max(degrees_between(player.part(name).rotation, pose.joint(name).1));
                for corner in (0..8)
                    .map(|bits| Vec3::new((bits & 1) as f32, (bits >> 1 & 1) as f32, (bits >> 2) as f32))
                {
                    metres = metres.max(
                        player.carried(name, corner).distance(pose.matrix(name).transform_point3(corner)),
                    );
                }
            }
            if update % 50 == 0 {
                let mut joints = vec![Mat4::IDENTITY; graph.skeleton().len()];
                player
                    .instance
                    .pose(&mut player.scratch, Detail::Full)
                    .unwrap()
                    .model_matrices(graph.skeleton(), &mut joints);
                let (vertices, boxes) = (skinned(&model.meshes[0], &joints), oracle.corners(&pose));
                assert_eq!(vertices.len(), 24 * boxes.len(), "{place}");
                // The mesh has its boxes in another order.
                for corners in boxes {
                    let near = vertices.chunks(24).filter(|ours| gap(&ours[..1], &corners[..1]) < 0.01);
                    metres = metres.max(near.map(|ours| gap(ours, &corners)).fold(f32::MAX, f32::min));
                }
            }
            assert!(metres <= 0.001 && degrees <= 0.1, "{place}: {metres} m, {degrees}°");
        }
    }
    assert!(visits.values().all(|&count| count >= 100), "{machine:?}: {visits:?}");
    let name = machine.file_stem().unwrap().display();
    println!("{name}: within {:.3} mm and {degrees:.4}°, {heard} events, {visits:?}", metres * 1000.0);
}
