//! The live preview. It plays the very bytes that export writes, through the runtime.

mod attachment;
mod audition;
mod control;
mod debugger;
mod driver;
mod footing;
mod guests;
mod herd;
mod loading;
mod observing;
mod past;
mod playing;
mod rehearsal;
mod twin;
mod warp_path;
mod watch;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3};
use limber_document::Key;
use limber_document::kinds::PreviewSettings;
use limber_import::Model;
use limber_runtime::parts::Activity;
use limber_runtime::{Detail, Id, Instance, Scratch, Value};

pub use self::attachment::Attachment;
pub use self::audition::Audition;
pub use self::control::Control;
use self::debugger::Debugger;
pub use self::debugger::{DebugControl, Pause, Source};
pub use self::driver::Touch;
use self::driver::{Hands, Wiring};
use self::footing::{Footing, Land};
pub use self::guests::Guest;
use self::guests::Guests;
pub use self::herd::Herd;
pub use self::past::Ghost;
use self::past::Past;
use self::rehearsal::Rehearsing;
pub use self::rehearsal::{Plan, Trial};
pub use self::twin::Twin;
use self::warp_path::WarpPath;
use self::watch::Watch;

const FRAME: f32 = 1.0 / 60.0;

/// An event that has been reported lately.
pub struct Heard {
    pub name: String,
    /// From 1 when it is reported down to 0.
    pub glow: f32,
}

pub struct Preview {
    pub dataset: Key,
    pub playing: bool,
    pub rate: f32,
    pub detail: Detail,
    pub shown_task: Option<usize>,
    pub highlighted_joint: Option<usize>,
    /// The graph has errors, and the last good one is playing.
    pub stale: bool,
    pub audition: Option<Audition>,
    pub rehearsing: Option<Rehearsing>,
    pub twin: Option<Twin>,
    /// Changes with the graph, the dataset and the parameters.
    pub revision: u64,
    pub instance: Option<Instance>,
    pub model: Option<Arc<Model>>,
    pub joints: Vec<Mat4>,
    pub world: Affine3A,
    pub trail: Vec<Vec3>,
    /// How fast root motion is carrying the character, smoothed for reading.
    pub speed: f32,
    pub heard: Vec<Heard>,
    pub activity: Activity,
    pub settings: PreviewSettings,
    pub wiring: Wiring,
    pub land: Land,
    pub hands: Hands,
    pub herd: Option<Herd>,
    pub warp_path: WarpPath,
    pub debugger: Debugger,
    pub ghost: Option<Ghost>,
    past: Past,
    footing: Footing,
    selected_body: Option<(Key, usize)>,
    guests: Guests,
    /// What the sliders have been set to. By key, so that a value outlives a rename.
    pub inputs: HashMap<Key, Value>,
    values: HashMap<Id, Value>,
    watch: Watch,

    scratch: Option<Scratch>,
}

impl Default for Preview {
    fn default() -> Self {
        Self {
            dataset: Key::default_dataset(),
            playing: true,
            rate: 1.0,
            detail: Detail::Full,
            shown_task: None,
            highlighted_joint: None,
            stale: false,
            audition: None,
            instance: None,
            rehearsing: None,
            twin: None,
            revision: 0,
            model: None,
            joints: Vec::new(),
            world: Affine3A::IDENTITY,
            trail: Vec::new(),
            speed: 0.0,
            heard: Vec::new(),
            activity: Activity::default(),
            settings: PreviewSettings::default(),
            wiring: Wiring::default(),
            land: Land::default(),
            hands: Hands::default(),
            herd: None,
            warp_path: WarpPath::default(),
            debugger: Debugger::default(),
            ghost: None,
            past: Past::default(),
            footing: Footing::default(),
            selected_body: None,
            guests: Guests::default(),
            inputs: HashMap::new(),
            values: HashMap::new(),
            watch: Watch::default(),

            scratch: None,
        }
    }
}

impl Preview {
    /// The datasets that are playing.
    pub fn datasets(&self) -> impl Iterator<Item = &Key> {
        [&self.dataset].into_iter().chain(self.twin.as_ref().map(|twin| &twin.dataset))
    }

    /// The body of this ragdoll that is chosen.
    pub fn body_of(&self, ragdoll: &Key) -> Option<usize> {
        self.selected_body.as_ref().filter(|chosen| chosen.0 == *ragdoll).map(|chosen| chosen.1)
    }

    pub fn guests(&self) -> impl Iterator<Item = (&Key, &Guest)> {
        self.guests.graphs()
    }
}
