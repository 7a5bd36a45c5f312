//! Watches a playing character for what a player would see as a fault, and finds the item behind each.

mod blame;
mod feet;
mod flicker;
mod frame;
mod pops;
mod solo;

use std::collections::VecDeque;
use std::rc::Rc;

use glam::Affine3A;
use limber_document::kinds::{FindingKind, FloatParameter};
use limber_document::{Key, Scope};
use limber_import::BodyMap;
use limber_runtime::parts::TaskKind;
use limber_runtime::{Graph, Id, Value};

use self::blame::{Blame, Cause};
use self::feet::{Feet, FootFault};
use self::flicker::Flickers;
use self::frame::{Frame, Inputs};
use self::solo::Solo;
use crate::chart::Chart;
use crate::naming::way_title;
use crate::{FrameIx, Gauges, HeadlessCharacter, number};

/// A float that changes by more than this share of its range in one frame has leapt. What the pose does then is the
/// game's doing, and not the graph's.
pub(crate) const LEAP: f32 = 0.005;

/// A blend whose state has lost its pose to the game can end in a jump so many seconds later.
const SWAP_AFTERMATH: f32 = 1.0;

/// A fault, as it was seen in one frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sighting {
    pub kind: FindingKind,
    pub place: Key,
    /// The other items that take part.
    pub related: Vec<Key>,
    pub frame: FrameIx,
    pub size: Option<f32>,
    pub message: String,
}

/// Watches one character from its first frame.
#[derive(Clone)]
pub(crate) struct Monitor<'a> {
    chart: Rc<Chart<'a>>,
    body: &'a BodyMap,
    /// In the character's own space, where travel hides no jump.
    local: Gauges,
    world: Gauges,
    solo: Solo,
    feet: Feet,
    flickers: Flickers,
    /// The latest first.
    frames: VecDeque<Frame>,
    /// What has been set since the last frame.
    inputs: Inputs,
    /// The seconds since a slot was emptied or filled in mid-play.
    since_swap: f32,
    played: usize,
    last_pop: Option<FrameIx>,
    /// What is behind the slide that is adding up.
    slipping: Option<(Key, Cause)>,
}

impl<'a> Monitor<'a> {
    pub fn new(chart: Rc<Chart<'a>>, body: &'a BodyMap) -> Self {
        let local = Gauges::with_tips(body);
        Self {
            feet: Feet::new(local.size(), chart.document.preview_settings().in_place),
            world: Gauges::new(body),
            solo: Solo::new(local.clone(), &body.skeleton),
            flickers: Flickers::default(),
            frames: VecDeque::new(),
            inputs: Inputs::default(),
            since_swap: f32::INFINITY,
            played: 0,
            last_pop: None,
            slipping: None,
            chart,
            body,
            local,
        }
    }

    /// The game has set one of the graph's parameters.
    pub fn hear_parameter(&mut self, graph: &Graph, name: &str, [old, new]: [Value; 2]) {
        let leaps = match (old, new) {
            (Value::Float(old), Value::Float(new)) => {
                let document = self.chart.document;
                let float = document.named(&Scope::Parameters, name).and_then(|key| document.get(key));
                let range = float.map_or(0.0, |float: &FloatParameter| float.max - float.min);
                (new - old).abs() > LEAP * range
            }
            (Value::Vector(_) | Value::Target(_), _) => old != new,
            _ => false,
        };
        self.inputs.have_changed = true;
        self.inputs.leaps.extend(graph.parameter_index(Id::new(name)).filter(|_| leaps));
    }

    /// The game has changed the dataset, a slot, or the graph in a slot.
    pub fn hear_swap(&mut self) {
        (self.inputs.have_changed, self.inputs.have_swapped) = (true, true);
    }

    /// Takes in the frame that a character has just played.
    pub fn watch(&mut self, character: &HeadlessCharacter, dt: f32) -> Vec<Sighting> {
        let Some(matrices) = character.matrices() else { return Vec::new() };
        self.local.watch_matrices(matrices, Affine3A::IDENTITY, dt);
        self.world.watch_matrices(matrices, character.place(), dt);
        self.since_swap =
            if self.inputs.have_swapped && self.played > 0 { 0.0 } else { self.since_swap + dt };
        self.frames.truncate(Gauges::FRAMES - 1);
        self.frames.push_front(Frame::of(character, std::mem::take(&mut self.inputs), dt));
        let sightings =
            [self.rest_pose(character), self.pop(character), self.slide(character), self.flicker(character)];
        self.played += 1;
        sightings.into_iter().flatten().collect()
    }

    fn blame<'b>(&'b self, character: &'b HeadlessCharacter) -> Blame<'b> {
        Blame { chart: &self.chart, instance: &character.instance, frames: &self.frames, gauges: &self.local }
    }

    fn sighting(&self, kind: FindingKind, place: Key, size: Option<f32>, message: String) -> Sighting {
        Sighting { kind, place, related: Vec::new(), frame: self.played, size, message }
    }

    fn rest_pose(&self, character: &HeadlessCharacter) -> Option<Sighting> {
        let rests = |ago: usize| self.frames.get(ago).is_some_and(|frame| frame.has(&TaskKind::Rest));
        (rests(0) && !rests(1)).then(|| {
            let message = "The rest pose shows, since nothing here has a pose. Give it a clip, or a way out.";
            self.sighting(FindingKind::NoPose, self.blame(character).state(), None, message.into())
        })
    }

    fn pop(&mut self, character: &HeadlessCharacter) -> Option<Sighting> {
        // A jump of one frame is also within the two frames that end a frame later.
        if self.last_pop.is_some_and(|frame| frame + 1 == self.played) {
            return None;
        }
        let pop = pops::find(&self.chart, self.body, &self.local, &self.frames, &mut self.solo)?;
        let (place, cause) = self.blame(character).pop(&pop);
        let is_meant = match cause {
            Cause::Simulation => true,
            Cause::Start | Cause::Unknown if self.since_swap < SWAP_AFTERMATH => true,
            Cause::Cut | Cause::Switch | Cause::Weight => false,
            _ => pop.is_within_a_blend(&self.frames, self.local.size()),
        };
        if is_meant {
            return None;
        }
        self.last_pop = Some(self.played);
        let joint = &self.body.skeleton.names()[pop.joint];
        let message = format!("`{joint}` jumps by {}{}", length(pop.distance), cause.ending());
        let sighting = self.sighting(FindingKind::Pop, place, Some(pop.distance), message);
        Some(Sighting { frame: self.played - 1, ..sighting })
    }

    fn slide(&mut self, character: &HeadlessCharacter) -> Option<Sighting> {
        let gauges = [&self.local, &self.world];
        let fault = self.feet.watch(character, gauges, &self.frames, &mut self.solo)?;
        let (size, what, (place, cause)) = match fault {
            FootFault::Slip => {
                self.slipping = Some(self.blame(character).feet(fault));
                return None;
            }
            FootFault::Slide { speed } => {
                (speed, format!("A planted foot slides at {speed:.2} m/s"), self.slipping.take()?)
            }
            FootFault::Sink { depth } => (
                depth,
                format!("A foot sinks {} into the ground", length(depth)),
                self.blame(character).feet(fault),
            ),
        };
        Some(self.sighting(FindingKind::Slide, place, Some(size), what + cause.ending()))
    }

    fn flicker(&mut self, character: &HeadlessCharacter) -> Option<Sighting> {
        let cycle = self.flickers.watch(&self.chart, character.notes(), &self.frames[0])?;
        let mut ways: Vec<Key> = cycle.ways.iter().filter_map(|&way| self.chart.key(way).cloned()).collect();
        ways.sort();
        let titles: Vec<String> = ways.iter().map(|way| way_title(self.chart.document, way)).collect();
        let message = format!(
            "The machine switches {} times a second under steady inputs, by {}. \
             Change the conditions so that they do not keep holding together.",
            number(cycle.rate.round().into()),
            titles.join(" and ")
        );
        let (place, others) = ways.split_first()?;
        let sighting = self.sighting(FindingKind::Flicker, place.clone(), Some(cycle.rate), message);
        Some(Sighting { related: others.to_vec(), ..sighting })
    }
}

fn length(metres: f32) -> String {
    match metres {
        ..0.1 => format!("{:.1} cm", metres * 100.0),
        ..1.0 => format!("{:.0} cm", metres * 100.0),
        _ => format!("{metres:.2} m"),
    }
}
