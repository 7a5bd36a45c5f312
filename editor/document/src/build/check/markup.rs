//! Clip markup that has no effect, or that nothing will match.

use limber_import::SourceClip;
use limber_runtime::Skeleton;

use crate::key::outer_space;
use crate::markup::{ClipEvent, ClipMarkup, EventRole};
use crate::reflect::EventValue;
use crate::{Assets, Code, Document, Key, Problem, Topic};

pub(crate) fn markup(document: &Document, assets: &Assets, problems: &mut Vec<Problem>) {
    let model = assets.model();
    for (name, markup) in document.markup() {
        let messages = match model.find_clip(name) {
            Some(index) => [
                misplaced(&model.clips[index], markup, &model.skeleton),
                misnamed(assets, &model.clips[index], markup),
                empty_ranges(name, markup),
            ]
            .concat(),
            None => vec![format!(
                "The model no longer has the clip `{name}`. Its markup is kept: export the clip again, or move or discard the \
                 markup in the Clips panel."
            )],
        };
        let lost = markup.events.iter().filter_map(|event| lost_value(name, event, &model.skeleton));
        for (code, message) in messages.into_iter().map(|message| (Code::Markup, message)).chain(lost) {
            problems.push(Problem {
                topic: Topic::Markup(name.clone()),
                ..Problem::warning(code, &Key::root(), message)
            });
        }
    }
}

/// What is wrong with an event's value, if anything.
fn lost_value(clip: &str, event: &ClipEvent, skeleton: &Skeleton) -> Option<(Code, String)> {
    let (code, fault) = match &event.value {
        EventValue::Joint(joint) if joint.is_empty() => {
            (Code::MissingJoint, "has no joint to carry. Choose one".into())
        }
        EventValue::Joint(joint) if skeleton.find(joint).is_none() => (
            Code::MissingJoint,
            format!("carries nothing, as the model has no joint `{joint}`. Choose another"),
        ),
        EventValue::Id(id) if id.0.trim().is_empty() => {
            (Code::Markup, "carries an empty ID. Type one".into())
        }
        EventValue::Id(id) => (Code::Markup, format!("carries the ID `{id}`, which {}", outer_space(&id.0)?)),
        _ => return None,
    };
    Some((code, format!("The event `{}` in the clip `{clip}` {fault} in the Clips panel.", event.id)))
}

/// The markers and events that an export leaves out.
fn misplaced(clip: &SourceClip, markup: &ClipMarkup, skeleton: &Skeleton) -> Vec<String> {
    let span @ [start, end] = markup.span(clip.duration);
    // A trim that leaves nothing is an error of its own.
    if start > end {
        return Vec::new();
    }
    let markers = markup.markers.iter().filter(|marker| marker.trimmed(span).is_none());
    let events = markup.events.iter().filter(|event| event.trimmed(span, skeleton).is_none());
    let markers = markers.map(|marker| ("sync marker", &marker.id, marker.time));
    let events = events.map(|event| ("event", &event.id, event.time));
    let is_trimmed = markup.start.is_some() || markup.end.is_some();
    let cure = if is_trimmed { "Move it, delete it or widen the trim" } else { "Move it or delete it" };
    let describe = |(what, id, time): (_, _, f32)| {
        format!(
            "The {what} `{id}` at {} s is outside the clip `{}`, which plays from {} to {} s, so it is left out. {cure} \
             in the Clips panel.",
            seconds(time),
            clip.name,
            seconds(start),
            seconds(end)
        )
    };
    markers.chain(events).map(describe).collect()
}

/// The tags and gaps that mark no frame.
fn empty_ranges(clip: &str, markup: &ClipMarkup) -> Vec<String> {
    let describe = |event: &ClipEvent| {
        format!(
            "The {} `{}` at {} s in the clip `{clip}` has no length, so it marks nothing. Give it one in the Clips panel.",
            event.role.label().to_lowercase(),
            event.id,
            seconds(event.time)
        )
    };
    markup.events.iter().filter(|it| it.role != EventRole::Event && it.length == 0.0).map(describe).collect()
}

fn misnamed(assets: &Assets, clip: &SourceClip, markup: &ClipMarkup) -> Vec<String> {
    let markers = markup.markers.iter().map(|marker| ("sync marker", &marker.id.0, Some(marker.time)));
    let events = markup.events.iter().map(|event| ("event", &event.id.0, Some(event.time)));
    // A curve has to be spelt as the model's file spells it.
    let is_from_file = |id: &str| {
        clip.curves.iter().any(|curve| curve.name == id) || assets.model().morph_names().contains(id)
    };
    let curves =
        markup.curves.iter().filter(|curve| outer_space(&curve.id).is_none() || !is_from_file(&curve.id));
    let curves = curves.map(|curve| ("curve", &curve.id, None));
    let describe = |(what, id, time): (&str, &String, Option<f32>)| {
        let name = &clip.name;
        if id.trim().is_empty() {
            let when = time.map(|time| format!(" at {} s", seconds(time))).unwrap_or_default();
            return Some(format!(
                "The {what}{when} in the clip `{name}` has an empty ID. Name it or delete it in the Clips panel."
            ));
        }
        let fault = outer_space(id)?;
        Some(format!("The {what} `{id}` in the clip `{name}` {fault} in the Clips panel."))
    };
    markers.chain(events).chain(curves).filter_map(describe).collect()
}

/// A time to the millisecond.
fn seconds(time: f32) -> f32 {
    (time * 1000.0).round() / 1000.0
}
