//! Events, and the bookkeeping that gives every `began` its `ended`.

use limber_format::snapshot::{self, EventKind};
use limber_format::{EventValue, Id};

use crate::state::Reserved;

/// Something that a clip or a state reported in an update.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The event's name; see [`Instance::name_of`](crate::Instance::name_of).
    pub id: Id,
    /// Where it comes from.
    pub kind: EventKind,
    /// The blend weight of its clip or state. It is 0 once the event has `ended`.
    pub weight: f32,
    /// How many times an instant event was passed in this update; otherwise 1.
    pub count: u32,
    /// How far through its range a ranged event is, from 0 to 1; otherwise 0.
    pub fraction: f32,
    /// Its state is being left.
    pub outgoing: bool,
    /// The first report of an event that lasts.
    pub began: bool,
    /// The one report after a lasting event has stopped, however it stopped.
    pub ended: bool,
    /// The number, the ID or the joint that it carries, if it has been given one.
    pub value: Option<EventValue>,
    /// Tells apart two lasting events of the same name, and two runs of the same clip or state.
    pub(crate) source: Id,
}

impl Event {
    pub(crate) fn new(id: Id, kind: EventKind, source: Id, weight: f32, outgoing: bool) -> Self {
        Self {
            id,
            kind,
            weight,
            count: 1,
            fraction: 0.0,
            outgoing,
            began: false,
            ended: false,
            value: None,
            source,
        }
    }

    pub(crate) fn from_stored(stored: snapshot::Event) -> Self {
        let snapshot::Event { id, kind, weight, count, fraction, outgoing, began, ended, source } = stored;
        Self { id, kind, weight, count, fraction, outgoing, began, ended, value: None, source }
    }

    /// Without its value, which a snapshot holds apart.
    pub(crate) fn to_stored(self) -> snapshot::Event {
        let Self { id, kind, weight, count, fraction, outgoing, began, ended, value: _, source } = self;
        snapshot::Event { id, kind, weight, count, fraction, outgoing, began, ended, source }
    }

    fn lasts(&self) -> bool {
        self.kind != EventKind::Instant
    }

    fn is_silent(&self) -> bool {
        self.weight <= 0.0 && matches!(self.kind, EventKind::Instant | EventKind::Ranged)
    }
}

/// Turns what conditions saw into what the game sees. `holding` is the last update's lasting events.
pub(crate) fn publish(events: &mut Reserved<Event>, holding: &mut Reserved<Event>) {
    if events.is_empty() && holding.is_empty() {
        return;
    }
    events.retain(|event| !event.is_silent());
    for event in events.iter_mut().filter(|event| event.lasts()) {
        match holding.iter().position(|held| held.source == event.source) {
            Some(at) => drop(holding.remove(at)),
            None => event.began = true,
        }
    }
    let live = events.len();
    events.extend(holding.drain(..).map(|held| Event { weight: 0.0, began: false, ended: true, ..held }));
    holding.extend(events[..live].iter().filter(|event| event.lasts()));
}
