//! A tiny game without graphics, to attach the editor to: three `hero`s patrol and jump.
//!
//! ```sh
//! cargo run -- export samples/hero/hero.graph.ron -o target/hero.limber
//! cargo run -p limber-runtime --features link --example link -- target/hero.limber target/scout.limrec
//! ```
//!
//! Then open the `hero` sample, and choose Debug › Attach to a game. The second argument, which can be left out,
//! is where to record the scout. Ctrl+C ends it.

use std::error::Error;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use limber_runtime::glam::{Affine3A, Quat};
use limber_runtime::{Graph, Instance, Link, Recorder, Trigger};

const STEP: f32 = 1.0 / 60.0;
/// Each character's name, and the speed at which it patrols.
const CAST: [(&str, f32); 3] = [("guard", 1.4), ("runner", 6.0), ("scout", 3.0)];

fn play() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let export =
        arguments.next().ok_or("usage: link EXPORT [RECORDING], where EXPORT is the hero sample's")?;
    let graph = Arc::new(Graph::open(export)?);
    let (speed, jump) = (graph.parameter::<f32>("speed")?, graph.parameter::<Trigger>("jump")?);
    let mut recorder = arguments.next().map(Recorder::create).transpose()?;
    let mut link = Link::open()?;
    println!("Listening for the editor at {}.", link.address());

    let mut cast = CAST.map(|(name, pace)| (name, pace, Instance::new(graph.clone()), Affine3A::IDENTITY));
    for frame in 0u64.. {
        for (name, pace, instance, world) in &mut cast {
            // Six seconds on the move, with a jump, and two at rest.
            let beat = frame % 480;
            instance.set(speed, if beat < 360 { *pace } else { 0.0 })?;
            if beat == 150 {
                instance.fire(jump)?;
            }

            link.serve(name, instance, STEP);
            if let Some(recorder) = recorder.as_mut().filter(|_| *name == "scout") {
                recorder.record(instance, STEP);
            }
            instance.update(STEP)?;

            let turn = Quat::from_rotation_y(if beat < 360 { 0.3 * STEP } else { 0.0 });
            *world *= instance.root_motion().to_affine() * Affine3A::from_quat(turn);
            instance.set_world_transform(*world)?;
        }
        std::thread::sleep(Duration::from_secs_f32(STEP));
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = play() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
