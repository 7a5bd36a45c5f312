//! A graph's events in Godot's types.

use godot::prelude::*;
use limber_runtime::{Event, EventKind, EventValue, Id, Instance};

/// A signal that is due.
pub struct Report {
    pub moment: Moment,
    pub name: StringName,
    pub value: Variant,
    pub weight: f32,
}

#[derive(Clone, Copy)]
pub enum Moment {
    Instant,
    Began,
    Ended,
}

pub fn name_of(instance: &Instance, id: Id) -> StringName {
    instance.name_of(id).unwrap_or_default().into()
}

impl Report {
    fn of(moment: Moment, instance: &Instance, event: &Event) -> Self {
        Self {
            moment,
            name: name_of(instance, event.id),
            value: value_of(instance, event),
            weight: event.weight,
        }
    }
}

/// The signals for the moments that the last update has passed.
pub fn instants(instance: &Instance) -> impl Iterator<Item = Report> {
    let events = instance.events().iter().filter(|event| event.kind == EventKind::Instant);
    let passings = events.flat_map(|event| std::iter::repeat_n(event, event.count as usize));
    passings.map(|event| Report::of(Moment::Instant, instance, event))
}

/// The events that scripts have heard begin, each with the signal that will end it.
///
/// A script's flag has to stay true while any state or clip has the event, also through a snapshot or a restart. So
/// signals come from how this list changes, and not from each source's own beginning and end.
#[derive(Default)]
pub struct Lasting(Vec<(Key, Report)>);

type Key = (Id, Option<EventValue>);

impl Lasting {
    /// The ends, and then the beginnings. After an update, one that has started afresh has both.
    pub fn changes(&mut self, instance: Option<&Instance>, has_updated: bool) -> Vec<Report> {
        let present = instance.into_iter().flat_map(Instance::events);
        let present = present.filter(|event| event.kind != EventKind::Instant && !event.ended);
        let goes_on =
            |key: &Key| present.clone().any(|it| (it.id, it.value) == *key && !(has_updated && it.began));
        let mut reports: Vec<_> =
            self.0.extract_if(.., |(key, _)| !goes_on(key)).map(|(_, end)| end).collect();
        for event in present.clone() {
            let key = (event.id, event.value);
            if let Some(instance) = instance.filter(|_| self.0.iter().all(|known| known.0 != key)) {
                self.0.push((key, Report::of(Moment::Ended, instance, event)));
                reports.push(Report::of(Moment::Began, instance, event));
            }
        }
        reports
    }
}

fn value_of(instance: &Instance, event: &Event) -> Variant {
    match event.value {
        Some(EventValue::Number(number)) => number.to_variant(),
        Some(EventValue::Id(id)) => name_of(instance, id).to_variant(),
        Some(EventValue::Joint(joint)) => {
            let name = instance.graph().skeleton().names().get(usize::from(joint));
            name.map_or_else(Variant::nil, |name| StringName::from(name).to_variant())
        }
        _ => Variant::nil(),
    }
}

pub fn dictionary(instance: &Instance, event: &Event) -> VarDictionary {
    vdict! {
        "name" => &name_of(instance, event.id),
        "value" => &value_of(instance, event),
        "weight" => event.weight,
        "count" => event.count,
        "fraction" => event.fraction,
        "instant" => event.kind == EventKind::Instant,
        "began" => event.began,
        "ended" => event.ended,
        "outgoing" => event.outgoing,
    }
}
