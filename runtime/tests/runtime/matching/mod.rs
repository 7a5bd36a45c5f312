//! Motion matching, on the mannequin's loops, the sample's takes and real capture.

mod choosing;
mod obeying;
mod state;
mod trial;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use glam::Vec3;
use limber_debug::{CharacterController, Steer};
use limber_import::Model;
use limber_runtime::Value;
use limber_testing::{Player, Sketch};

use self::trial::DT;

fn sample_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples").join(name)
}

static MANNEQUIN: LazyLock<Model> = LazyLock::new(|| Model::load(sample_file("mannequin.glb")).unwrap());

/// The walk takes 1 s and starts on the left foot, and the heavy one 68 frames from the right foot.
const LOOPS: &str = "Vector velocity\n Vector facing\n Id tag\n Bool go
    markup idle looping: true
    markup walk looping: true, markers: [(id: 'left'), (id: 'right', time: 0.5)], events: [(id: 'left'), (id: 'right', time: 0.5)]
    markup jog looping: true, markers: [(id: 'left'), (id: 'right', time: 0.3667)], events: [(id: 'left'), (id: 'right', time: 0.3667)]
    markup walk_heavy looping: true, markers: [(id: 'right'), (id: 'left', time: 0.5667)]\n";

/// A graph in which `NODE` is a motion matching node, with the key `match`, over some of the mannequin's clips.
fn sketch(takes: &str, fields: &str, script: &str) -> Sketch {
    let slots: String = takes.split(' ').map(|take| format!("slot {take}\n")).collect();
    let takes: String = takes.split(' ').map(|take| format!("(slot: 'slot-{take}'),")).collect();
    let node = format!(
        "<match=MotionMatching(velocity: $velocity, facing: $facing, tags: [(tag: $tag)], {fields} takes: [{takes}])>"
    );
    Sketch::on(&MANNEQUIN, &format!("{LOOPS}{slots}{}", script.replace("NODE", &node)))
}

/// A character that root motion moves.
struct Walker {
    player: Player,
    controller: CharacterController,
}

impl Walker {
    fn new(sketch: &Sketch) -> Self {
        Self { player: Player::new(sketch.graph("default")), controller: CharacterController::default() }
    }

    fn wish(&mut self, velocity: Vec3) -> &mut Self {
        self.player.put("velocity", Value::Vector(velocity));
        self
    }

    fn step(&mut self) -> &mut Self {
        self.controller.before_update(&mut self.player, Steer::default()).unwrap();
        self.player.step(DT);
        self.controller.after_update(&mut self.player, Steer::default(), DT, |_| 0.0).unwrap();
        self
    }

    /// Returns the mean velocity.
    fn play(&mut self, seconds: f32) -> Vec3 {
        let before = self.controller.transform().translation;
        (0..(seconds / DT).round() as usize).for_each(|_| _ = self.step());
        Vec3::from(self.controller.transform().translation - before) / seconds
    }

    /// The clip that plays, and its time.
    fn take(&self) -> (String, f32) {
        let take = self.player.played_takes().remove(0);
        (take.clip.to_owned(), take.time)
    }
}
