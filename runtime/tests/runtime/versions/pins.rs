//! What a character did, as the lines of a `.pins` file.
//!
//! | Line | Holds |
//! |---|---|
//! | `FRAME states …` | The current states, when they change |
//! | `FRAME events …` | The events, with their kinds, counts and flags, when they change |
//! | `FRAME motion …` | The translation and the yaw of each root motion since the last such line, added up |
//! | `FRAME joints …` | Each joint's position in the character's space |
//! | `FRAME curves …` | Each curve's value, and then the sum of the events' weights |

use std::collections::BTreeMap;

use limber_runtime::glam::DVec4;
use limber_runtime::{Detail, Event, Id, Instance, Scratch};

/// The numbers are noted once in so many frames.
pub const PERIOD: usize = 12;

#[derive(Default)]
pub struct Pins {
    pub lines: Vec<String>,
    states: Option<String>,
    events: Option<String>,
    motion: DVec4,
    /// A restored character has no names for the last events of a guest that has gone.
    names: BTreeMap<Id, String>,
}

fn describe(names: &BTreeMap<Id, String>, event: &Event) -> String {
    let flags = [(event.began, "+"), (event.ended, "-"), (event.outgoing, "~")];
    let flags: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
    let count = if event.count == 1 { String::new() } else { format!("*{}", event.count) };
    format!("{}:{:?}{count}{flags}", names[&event.id], event.kind)
}

impl Pins {
    /// Computes a frame's pose, and notes its results.
    pub fn note(&mut self, frame: usize, instance: &mut Instance, scratch: &mut Scratch) {
        let states = instance.states().join(" ");
        if self.states.replace(states.clone()).as_ref() != Some(&states) {
            self.lines.push(format!("{frame} states {states}").trim_end().into());
        }
        let named = |event: &Event| Some((event.id, instance.name_of(event.id)?.to_owned()));
        self.names.extend(instance.events().iter().filter_map(named));
        let events: Vec<String> =
            instance.events().iter().map(|event| describe(&self.names, event)).collect();
        let events = events.join(" ");
        if self.events.replace(events.clone()).as_ref() != Some(&events) {
            self.lines.push(format!("{frame} events {events}").trim_end().into());
        }
        let motion = instance.root_motion();
        self.motion += motion.translation().extend(motion.yaw()).as_dvec4();

        let graph = instance.graph().clone();
        let pose = instance.pose(scratch, Detail::Full).unwrap();
        if !frame.is_multiple_of(PERIOD) {
            return;
        }
        let motion = std::mem::take(&mut self.motion).as_vec4().to_array().map(|number| number.to_string());
        self.lines.push(format!("{frame} motion {}", motion.join(" ")));
        let position = |joint| pose.model_transform(graph.skeleton(), joint).translation.to_array();
        self.note_rounded(frame, "joints", (1..pose.len()).flat_map(position));
        let weights = instance.events().iter().map(|event| event.weight).sum();
        self.note_rounded(frame, "curves", instance.curves().map(|curve| curve.1).chain([weights]));
    }

    fn note_rounded(&mut self, frame: usize, what: &str, numbers: impl Iterator<Item = f32>) {
        let rounded = |number: f32| ((f64::from(number) * 1e5).round() / 1e5 + 0.0).to_string();
        self.lines.push(format!("{frame} {what} {}", numbers.map(rounded).collect::<Vec<_>>().join(" ")));
    }
}
