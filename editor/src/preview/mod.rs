//! The live preview. It plays the very bytes that export writes, through the runtime.

mod attachment;
mod character;
mod clip;
mod control;
mod debugger;
mod driver;
mod ground;
mod guests;
mod herd;
mod hover;
mod isolation;
mod loading;
mod moments;
mod observing;
mod outfit;
mod past;
mod pawn;
mod playing;
mod poser;
mod scene;
mod side_by_side;
mod warp_path;
mod watch;

use std::collections::HashMap;

use limber_document::Key;
use limber_runtime::{Detail, Value};

pub use self::attachment::Attachment;
use self::character::Character;
pub use self::clip::ClipPreview;
pub use self::control::Control;
use self::debugger::Debugger;
pub use self::debugger::{DebugControl, Pause, Source};
pub use self::driver::{Touch, with_found_parameters};
pub use self::guests::Guest;
use self::guests::Guests;
pub use self::herd::Herd;
use self::hover::Hover;
use self::isolation::IsolatedPart;
pub use self::isolation::{Plan, Trial};
pub use self::moments::Moment;
use self::moments::Moments;
pub use self::outfit::Outfit;
use self::outfit::Outfits;
pub use self::past::Ghost;
use self::past::Past;
use self::pawn::Pawn;
use self::poser::Poser;
use self::scene::Scene;
pub use self::side_by_side::SideBySide;
use self::watch::Watch;

const FRAME: f32 = 1.0 / 60.0;

/// Whether the preview's clock runs, and how fast.
pub struct Transport {
    pub playing: bool,
    pub rate: f32,
}

/// How the character is shown. None of it changes what plays.
#[derive(Default)]
pub struct View {
    pub detail: Detail,
    /// The task whose pose is shown in place of the final one.
    pub shown_task: Option<usize>,
    pub highlighted_joint: Option<usize>,
    /// The joint whose bone was last clicked, by name.
    pub picked_joint: Option<String>,
    /// The socket with the gizmo, by its place among those of the dataset in the preview.
    pub selected_socket: Option<usize>,
    selected_body: Option<(Key, usize)>,
}

pub struct Preview {
    pub dataset: Key,
    /// The graph has errors, and the last good one is playing.
    pub stale: bool,
    /// Changes with the graph, the dataset and the parameters.
    pub revision: u64,
    /// What the sliders have been set to. By key, so that a value outlives a rename.
    pub inputs: HashMap<Key, Value>,
    pub transport: Transport,
    pub view: View,
    pub character: Character,
    pub poser: Poser,
    pub scene: Scene,
    pub watch: Watch,
    pub debugger: Debugger,
    pub past: Past,
    /// A clip that plays in the graph's place.
    pub clip: Option<ClipPreview>,
    /// A part of the graph that plays by itself.
    pub isolated: Option<IsolatedPart>,
    pub side_by_side: Option<SideBySide>,
    /// The body of the live character.
    pawn: Pawn,
    guests: Guests,
    outfits: Outfits,
    moments: Moments,
    hover: Hover,
}

impl Default for Preview {
    fn default() -> Self {
        Self {
            dataset: Key::default_dataset(),
            stale: false,
            revision: 0,
            inputs: HashMap::new(),
            transport: Transport { playing: true, rate: 1.0 },
            view: View::default(),
            character: Character::default(),
            poser: Poser::default(),
            scene: Scene::default(),
            watch: Watch::default(),
            debugger: Debugger::default(),
            past: Past::default(),
            clip: None,
            isolated: None,
            side_by_side: None,
            pawn: Pawn::default(),
            guests: Guests::default(),
            outfits: Outfits::default(),
            moments: Moments::default(),
            hover: Hover::default(),
        }
    }
}

impl Preview {
    /// The datasets that are playing.
    pub fn datasets(&self) -> impl Iterator<Item = &Key> {
        [&self.dataset].into_iter().chain(self.side_by_side.as_ref().map(|second| &second.dataset))
    }

    /// The body of this ragdoll that is chosen.
    pub fn body_of(&self, ragdoll: &Key) -> Option<usize> {
        self.view.selected_body.as_ref().filter(|chosen| chosen.0 == *ragdoll).map(|chosen| chosen.1)
    }

    /// The clip that is on show in the graph's place: the one under the pointer, or else the inspected one.
    pub fn shown_clip(&self) -> Option<&ClipPreview> {
        self.hover.clip.as_ref().or(self.clip.as_ref())
    }

    /// Whether the clip on show is only there while the pointer rests on it.
    pub fn shows_hovered_clip(&self) -> bool {
        self.hover.clip.is_some()
    }

    /// The mesh and the props of a dataset that is playing, if it has any and they have been read.
    pub fn outfit(&self, dataset: &Key) -> Option<&Outfit> {
        self.outfits.get(dataset)
    }

    /// Whether a prop, a mesh or a plugged-in graph is being read or built.
    pub fn is_loading(&self) -> bool {
        self.outfits.is_loading() || self.guests.is_loading()
    }

    pub fn guests(&self) -> impl Iterator<Item = (&Key, &Guest)> {
        self.guests.graphs()
    }
}
