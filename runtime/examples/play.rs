//! Plays an export for two seconds, as a game would, and prints its root motion and events.
//!
//! ```sh
//! cargo run -- export samples/locomotion/locomotion.graph.ron -o target/locomotion.limber
//! cargo run -p limber-runtime --example play -- target/locomotion.limber 3
//! ```

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use limber_runtime::glam::Affine3A;
use limber_runtime::{Graph, Instance};

const USAGE: &str = "usage: play EXPORT [SPEED], where SPEED is a number of metres a second";

fn play() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let path = arguments.next().ok_or(USAGE)?;
    let pace = arguments.next().map_or(Some(3.0), |text| text.to_str()?.parse().ok()).ok_or(USAGE)?;

    let graph = Arc::new(Graph::open(path)?);
    let speed = graph.parameter::<f32>("speed")?;
    let mut character = Instance::new(graph);
    let mut world = Affine3A::IDENTITY;

    let mut out = io::stdout().lock();
    for frame in 0..120 {
        character.set(speed, pace)?;
        character.update(1.0 / 60.0)?;
        let motion = character.root_motion();
        world *= motion.to_affine();

        write!(out, "{frame:3}  moved {:.3}  to {:.3}", motion.translation(), world.translation)?;
        for event in character.events() {
            write!(out, "  {} ({:.2})", character.name_of(event.id).unwrap_or("?"), event.weight)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = play() else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
