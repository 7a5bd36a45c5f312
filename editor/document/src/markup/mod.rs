//! What an animator adds to a model's clips: events, sync markers, looping, trimming and root motion.
//!
//! Markup is kept by clip name in a file beside the model, so it survives a re-export and is shared by
//! all graphs. Its times count from the clip's first key, whatever the trim.

mod curves;
mod looping;
pub mod sources;
mod text;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::Vec3;
use limber_import::{
    AdditiveReference, CompressSettings, Model, RootSettings, SourceEvent, Travel, mirrored_name,
};

use crate::Name;
use crate::reflect::{EventValue, Section, choice, record};
use crate::sources::{MarkupEntry, SourceEntry, Sources};

pub use self::curves::{ClipCurve, CurveKey, CurveShape};
pub(crate) use self::looping::{guess_looping, names_an_action};
pub use self::text::markup_path;

/// The error bounds that a clip or a model can have, in millimetres.
pub const ERROR_BOUNDS: RangeInclusive<f32> = 0.05..=50.0;

record! {
    /// The markup of one clip.
    ClipMarkup {
        /// Whether it loops or holds its last frame. Unless set, this is guessed from its name and its motion.
        looping: Option<bool>;
        /// While it loops, ease its end onto its start, and add its closing frame if it lacks one.
        close_seam: bool = true => [section(Section::Loop)];
        /// Where it starts. A negative time holds the first key for that long.
        start: Option<f32> => [unit(" s")];
        /// Where it ends.
        end: Option<f32> => [unit(" s"), upper_end()];
        /// Take the root's movement out of the pose and report it to the game.
        root_motion: bool = true => [section(Section::Travel)];
        /// The joint that the character follows. Unless set, the skeleton's root, or the hips if they go somewhere.
        root_joint: String => [joint(), section(Section::RootMotion)];
        /// Count turning as root motion. Unless set, that is done for a root, and for hips that end up turned.
        root_turn: Option<bool>;
        /// Count rising and falling as root motion. Unless set, that is done if the character ends higher or lower.
        root_height: Option<bool>;
        /// For a clip made in place: the velocity at which it should carry the character.
        travel: Vec3 => [unit(" m/s"), section(Section::Travel)];
        /// Make the clip a difference from this pose, for additive layers.
        additive: Additive => [section(Section::Additive)];
        /// The clip that holds the reference pose.
        reference_clip: String => [clip(), with_previous(), section(Section::ReferenceFrame)];
        /// The time of the reference pose in that clip.
        reference_time: f32 => [seconds(), with_previous(), section(Section::ReferenceFrame)];
        /// How far it may be from its source once it is compressed. Unless set, the model's bound holds.
        error_bound: Option<f32> => [range(*ERROR_BOUNDS.start(), *ERROR_BOUNDS.end()), unit(" mm")];
        /// The starts of its sync intervals, such as `left` and `right` foot plants.
        markers: Vec<SyncMarker> => [unordered()];
        /// Its events.
        events: Vec<ClipEvent> => [unordered()];
        /// The curves that are drawn on it.
        curves: Vec<ClipCurve> => [unordered()];
    }
}

choice! {
    /// The pose that an additive clip is the difference from.
    Additive { No = "Not additive", RestPose = "The rest pose", FirstFrame = "Its first frame", OtherClip = "A frame of a clip", }
}

record! {
    /// The start of a sync interval.
    SyncMarker {
        /// Markers of the same ID are matched across clips.
        id: Name => [required(), row_id()];
        /// Its time.
        time: f32 => [unit(" s")];
    }
}

record! {
    /// An event in a clip.
    ClipEvent {
        /// The event's name.
        id: Name => [required(), row_id()];
        /// When it happens or starts.
        time: f32 => [unit(" s")];
        /// How long it lasts; 0 for an instant event.
        length: f32 => [seconds()];
        /// What it carries to the game: a number such as damage, an ID such as a surface, or a joint such as a socket.
        value: EventValue => [required(), joint()];
        /// Whether the game hears of it, or it only marks a stretch for motion matching.
        role: EventRole;
    }
}

choice! {
    /// What an event in a clip is for.
    EventRole { Event = "Event", Tag = "Tag", Gap = "Gap", }
}

/// Everything in a model's markup file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Markup {
    /// How the model is imported, and the clips that are added to it.
    pub sources: Sources,
    /// The markup of every clip that has some, by the clip's name.
    pub clips: BTreeMap<String, ClipMarkup>,
}

impl Markup {
    /// A clip's markup: its own, that of the clip which it mirrors, or the default.
    pub fn of_clip(&self, clip: &str) -> ClipMarkup {
        markup_of(clip, &self.clips, &self.sources)
    }

    /// Sets or removes an entry.
    pub fn set(&mut self, entry: MarkupEntry) {
        let source = match entry {
            MarkupEntry::Import(import) => SourceEntry::Import(import),
            MarkupEntry::File(path, file) => SourceEntry::File(path, file),
            MarkupEntry::Made(name, made) => SourceEntry::Made(name, made),
            MarkupEntry::Clip(clip, markup) => {
                match markup.filter(|markup| **markup != ClipMarkup::default()) {
                    Some(markup) => self.clips.insert(clip, *markup),
                    None => self.clips.remove(&clip),
                };
                return;
            }
        };
        self.sources.set(source);
    }

    /// Moves a clip's markup, and all that names the clip, to its new name.
    pub fn follow_clip(&mut self, from: &str, to: &str) {
        if let Some(markup) = self.clips.remove(from) {
            self.clips.insert(to.to_owned(), markup);
        }
        let references = self.clips.values_mut().map(|markup| &mut markup.reference_clip);
        let originals = self.sources.made.values_mut().map(|made| &mut made.of);
        references.chain(originals).filter(|name| *name == from).for_each(|name| to.clone_into(name));
    }
}

/// A clip's markup. Until it has its own, a mirrored clip has that of its original, mirrored.
pub(crate) fn markup_of(clip: &str, all: &BTreeMap<String, ClipMarkup>, sources: &Sources) -> ClipMarkup {
    let mut names = vec![clip];
    for made in sources.making(clip).take_while(|made| made.mirrored) {
        if all.contains_key(names[names.len() - 1]) {
            break;
        }
        names.push(&made.of);
    }
    let first = all.get(names[names.len() - 1]).cloned().unwrap_or_default();
    names[1..].iter().fold(first, |markup, _| markup.mirrored(sources))
}

/// The lower-case words of a name, split at punctuation, digits and capitals.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for letter in name.chars() {
        if after_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        after_lower = letter.is_lowercase();
        spaced.extend(if letter.is_alphabetic() { letter } else { ' ' }.to_lowercase());
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

impl ClipMarkup {
    /// The markup of a clip whose file names these moments.
    pub fn with_events(events: &[SourceEvent]) -> Self {
        let event = |event: &SourceEvent| ClipEvent {
            id: Name(event.name.clone()),
            time: event.time,
            ..ClipEvent::default()
        };
        Self { events: events.iter().map(event).collect(), ..Self::default() }
    }

    /// The IDs of its markers and events, and those that the events carry.
    pub fn ids(&self) -> impl Iterator<Item = &Name> {
        let of_events = self.events.iter().flat_map(|event| [Some(&event.id), event.value.id()]).flatten();
        self.markers.iter().map(|marker| &marker.id).chain(of_events)
    }

    /// The events that the game hears of, without the stretches that are marked for motion matching.
    pub fn heard_events(&self) -> impl Iterator<Item = &ClipEvent> {
        self.events.iter().filter(|event| event.role == EventRole::Event)
    }

    /// The markup for the clip's mirror image.
    pub(crate) fn mirrored(mut self, sources: &Sources) -> Self {
        self.travel.x = 0.0 - self.travel.x;
        self.root_joint = mirrored_name(&self.root_joint);
        if let Some(image) = sources.mirror_of(&self.reference_clip) {
            self.reference_clip.clone_from(image);
        }
        let markers = self.markers.iter_mut().map(|marker| &mut marker.id);
        markers
            .chain(self.events.iter_mut().map(|event| &mut event.id))
            .for_each(|id| id.0 = mirrored_name(&id.0));
        for event in &mut self.events {
            if let EventValue::Id(Name(name)) | EventValue::Joint(name) = &mut event.value {
                *name = mirrored_name(name);
            }
        }
        self.curves.iter_mut().for_each(|curve| curve.id = mirrored_name(&curve.id));
        self
    }

    /// The trimmed start and end of a clip that lasts `duration`.
    pub fn span(&self, duration: f32) -> [f32; 2] {
        [self.start.unwrap_or(0.0), self.end.unwrap_or(duration)]
    }

    /// Trims a clip that lasts `duration`. An end that is the clip's own follows it through a re-export.
    pub fn set_span(&mut self, [start, end]: [f32; 2], duration: f32) {
        let differs = |time: f32, own: f32| Some(time).filter(|time| (time - own).abs() > 6e-4);
        (self.start, self.end) = (differs(start, 0.0), differs(end, duration));
    }

    /// Replaces the sync markers by `left` and `right`, and the events `step_left` and `step_right`, at
    /// these plants. Other events stay, and a step keeps its value.
    pub fn set_footsteps(&mut self, footsteps: &limber_import::Footsteps) {
        self.markers.clear();
        let is_step = |event: &mut ClipEvent| matches!(event.id.0.as_str(), "step_left" | "step_right");
        let earlier: Vec<ClipEvent> = self.events.extract_if(.., is_step).collect();
        for plant in &footsteps.plants {
            let side = if plant.side == limber_import::Side::Left { "left" } else { "right" };
            let time = (plant.time * 1000.0).round() / 1000.0;
            self.markers.push(SyncMarker { id: side.into(), time });
            let id = Name(format!("step_{side}"));
            let value = earlier.iter().find(|event| event.id == id).map(|event| event.value.clone());
            self.events.push(ClipEvent {
                id,
                time,
                value: value.unwrap_or_default(),
                ..ClipEvent::default()
            });
        }
    }

    /// The root motion of a clip, with `guess` for what is not set. The error says what to correct.
    pub(crate) fn root_settings(
        &self,
        model: &Model,
        guess: Option<Travel>,
    ) -> Result<Option<RootSettings>, String> {
        let is_asked_for = self.root_turn == Some(true) || self.root_height == Some(true);
        let joint = match self.root_joint.as_str() {
            _ if !self.root_motion => None,
            "" => guess.filter(|guess| guess.goes || is_asked_for).map(|guess| guess.joint),
            name => Some(model.skeleton.find(name).ok_or_else(|| {
                format!("its root joint `{name}` is not in the model. Choose another in the Clips panel")
            })?),
        };
        let guess = guess.filter(|_| self.root_joint.is_empty());
        let height = self.root_height.unwrap_or(guess.is_some_and(|guess| guess.climbs));
        let yaw = self.root_turn.unwrap_or(guess.is_none_or(|guess| guess.turns));
        let steady = self.root_joint.is_empty() && self.root_height.is_none();
        Ok(joint.map(|joint| RootSettings { joint, height, yaw, steady }))
    }

    /// How to compress the model's clip `index`, once `looping` is settled. The error says what to correct.
    pub(crate) fn compress_settings(&self, model: &Model, index: usize) -> Result<CompressSettings, String> {
        let looping = self.looping == Some(true);
        let root =
            self.root_settings(model, model.travel(index, self.span(model.clips[index].duration), looping))?;
        let additive = match self.additive {
            Additive::No => None,
            Additive::RestPose => Some(AdditiveReference::Rest),
            Additive::FirstFrame => Some(AdditiveReference::FirstFrame),
            Additive::OtherClip => {
                let clip = model.find_clip(&self.reference_clip).ok_or_else(|| {
                    format!(
                        "its reference clip `{}` is not in the model. Choose one in the Clips panel",
                        self.reference_clip
                    )
                })?;
                Some(AdditiveReference::Frame { clip, time: self.reference_time })
            }
        };
        Ok(CompressSettings {
            start: self.start,
            end: self.end,
            root,
            travel: self.travel,
            additive,
            error_bound: self.error_bound.map(|millimetres| millimetres / 1000.0),
            ..CompressSettings::default()
        })
    }
}
