//! Plays exports with seeded inputs, and prints a checksum of all that each gave. Every machine prints the same.
//!
//! ```sh
//! cargo run -- export samples/hero/hero.graph.ron -o target/hero.limber
//! cargo run -p limber-runtime --example checksum -- target/hero.limber
//! ```

use std::error::Error;
use std::sync::Arc;

use limber_runtime::glam::{Affine3A, Mat4, Vec3};
use limber_runtime::{Detail, Graph, Instance, ParameterKind, RootMotion, Scratch, Target, Value};

const FRAMES: u32 = 1200;
/// A parameter changes about once in so many frames.
const HOLD: f32 = 45.0;

/// A linear congruential generator, whose numbers are from 0 to 1.
struct Random(u32);

impl Random {
    fn number(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::new(self.number() - 0.5, self.number(), self.number() - 0.5) * 2.0
    }

    /// `None` for an ID, whose names only the game knows.
    fn value(&mut self, kind: ParameterKind, world: Affine3A) -> Option<Value> {
        Some(match kind {
            ParameterKind::Bool | ParameterKind::Trigger => Value::Bool(self.number() < 0.5),
            ParameterKind::Int => Value::Int((self.number() * 4.0) as i32),
            ParameterKind::Float => Value::Float(self.number() * self.number() * 5.0),
            ParameterKind::Vector => Value::Vector(self.vector()),
            ParameterKind::Target => {
                let turn = RootMotion::new(Vec3::ZERO, self.number() * 6.0).rotation();
                Value::Target(Target::World(world.transform_point3(self.vector()), turn))
            }
            _ => return None,
        })
    }
}

fn checksum(graph: &Arc<Graph>) -> Result<u32, Box<dyn Error>> {
    let (mut character, mut scratch) = (Instance::new(graph.clone()), Scratch::new(graph.skeleton()));
    let mut matrices = vec![Mat4::IDENTITY; graph.skeleton().len()];
    let (mut random, mut world) = (Random(1), RootMotion::new(Vec3::X, 0.7).to_affine());
    // FNV-1a.
    let mut sum = 0x811C_9DC5_u32;
    let mut add = |bytes: &[u8]| {
        sum = bytes.iter().fold(sum, |sum, &byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    };
    for _ in 0..FRAMES {
        for parameter in graph.parameters() {
            if let Some(value) = random.value(parameter.kind, world).filter(|_| random.number() * HOLD < 1.0)
            {
                character.set_value(&parameter.name, value)?;
            }
        }
        character.update(1.0 / 60.0)?;
        world *= character.root_motion().to_affine();
        character.set_world_transform(world)?;
        if let Some(pose) = character.pose(&mut scratch, Detail::Full) {
            pose.model_matrices(graph.skeleton(), &mut matrices);
        }
        matrices.iter().flat_map(Mat4::to_cols_array).for_each(|number| add(&number.to_le_bytes()));
        let mut snapshot = vec![0; character.snapshot_size()];
        let length = character.save(&mut snapshot)?;
        add(&snapshot[..length]);
    }
    Ok(sum)
}

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        println!("{:08x}  {path}", checksum(&Arc::new(Graph::open(&path)?))?);
    }
    Ok(())
}
