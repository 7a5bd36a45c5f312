//! A game's frame in the right order. The character is hit, recovers, and dies.
//!
//! ```sh
//! cargo run -- export samples/ragdoll/ragdoll.graph.ron -o target/ragdoll.limber
//! cargo run -p limber-rapier --example frame -- target/ragdoll.limber
//! ```

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use limber_rapier::RapierPhysics;
use limber_runtime::glam::Affine3A;
use limber_runtime::{Detail, Graph, Instance, Scratch, Trigger};

const DT: f32 = 1.0 / 60.0;

fn play() -> Result<(), Box<dyn Error>> {
    let graph = Arc::new(Graph::open(std::env::args_os().nth(1).ok_or("usage: frame EXPORT")?)?);
    let (hit, die) = (graph.parameter::<Trigger>("hit")?, graph.parameter::<Trigger>("die")?);
    let head = graph.skeleton().find("head").ok_or("the character has no joint `head`")?;

    let mut physics = RapierPhysics::with_ground();
    let mut scratch = Scratch::new(graph.skeleton());
    let mut character = Instance::new(graph.clone());
    let mut world = Affine3A::IDENTITY;

    for frame in 0..360 {
        // 1. Give the graph its inputs, and update it. This computes no pose and touches no body.
        match frame {
            30 => character.fire(hit)?,
            150 => character.fire(die)?,
            _ => {}
        }
        character.update(DT)?;

        // 2. Move the character, and say where it ended up. IK and ragdolls use this frame's place.
        world *= character.root_motion().to_affine();
        character.set_world_transform(world)?;

        // 3. Make, drive and remove bodies. With several characters, do this for each before the step.
        character.before_physics(&mut scratch, &mut physics, Detail::Full);

        // 4. Step the world, once for the whole game.
        physics.step(DT);

        // 5. Read the bodies, and finish the pose.
        character.after_physics(&physics);
        let pose = character.pose(&mut scratch, Detail::Full).ok_or("no pose")?;

        if frame % 15 == 0 {
            let head = (world * pose.model_transform(graph.skeleton(), head)).translation;
            let (state, bodies) = (character.states().join(" "), physics.ragdoll_bodies().count());
            writeln!(io::stdout(), "{frame:3}  {state:6} {bodies:2} bodies  head at {head:.2}")?;
        }
    }

    // Dropping an instance does not reach into the physics world.
    character.remove_ragdolls(&mut physics);
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = play() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
