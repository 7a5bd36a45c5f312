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

/// The signals of the last update. An event that goes on lasting has none.
pub fn reports(instance: &Instance) -> Vec<Report> {
    let mut reports = Vec::new();
    for event in instance.events() {
        let moment = match event {
            Event { kind: EventKind::Instant, .. } => Moment::Instant,
            Event { ended: true, .. } => Moment::Ended,
            Event { began: true, .. } => Moment::Began,
            _ => continue,
        };
        for _ in 0..event.count.max(1) {
            let (name, value) = (name_of(instance, event.id), value_of(instance, event));
            reports.push(Report { moment, name, value, weight: event.weight });
        }
    }
    reports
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
