//! Carries an edit of one clip's markers, events or curves to the clips that are chosen with it.
//!
//! A new mark goes into each clip at the same share of its length. A change reaches only the clips that have that very
//! mark, so that correcting one footstep leaves the others' alone.

use std::sync::Arc;

use limber_document::Assets;
use limber_document::markup::{ClipCurve, ClipEvent, ClipMarkup, SyncMarker};

use super::selection;
use super::timeline::Editing;
use crate::context::Context;

/// In seconds. Times are rounded to milliseconds on their way from clip to clip.
const TOLERANCE: f32 = 0.005;

trait Mark: Clone + PartialEq {
    fn times(&self) -> Vec<f32>;

    /// `times` are as many as it has.
    fn with_times(&self, times: &[f32]) -> Self;

    fn is_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.times(), other.times());
        ours.len() == theirs.len()
            && ours.iter().zip(&theirs).all(|(a, b)| (a - b).abs() <= TOLERANCE)
            && self.with_times(&theirs) == other.with_times(&theirs)
    }

    /// Whether a clip has no use for both.
    fn clashes_with(&self, other: &Self) -> bool {
        self.is_like(other)
    }
}

fn to_milliseconds(time: f32) -> f32 {
    (time * 1000.0).round() / 1000.0
}

impl Mark for SyncMarker {
    fn times(&self) -> Vec<f32> {
        vec![self.time]
    }

    fn with_times(&self, times: &[f32]) -> Self {
        Self { time: times[0], ..self.clone() }
    }
}

impl Mark for ClipEvent {
    fn times(&self) -> Vec<f32> {
        vec![self.time, self.time + self.length]
    }

    fn with_times(&self, times: &[f32]) -> Self {
        Self { time: times[0], length: to_milliseconds(times[1] - times[0]), ..self.clone() }
    }
}

impl Mark for ClipCurve {
    fn times(&self) -> Vec<f32> {
        self.keys.iter().map(|key| key.time).collect()
    }

    fn with_times(&self, times: &[f32]) -> Self {
        let mut curve = self.clone();
        curve.keys.iter_mut().zip(times).for_each(|(key, &time)| key.time = time);
        curve
    }

    fn clashes_with(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// Does to `marks` what led from `before` to `after`, which differ in one mark at most.
fn carry<T: Mark>([before, after]: [&[T]; 2], marks: &mut Vec<T>, retime: impl Fn(f32) -> f32) {
    let changed = before.iter().zip(after).take_while(|(old, new)| old == new).count();
    let moved = |mark: &T| mark.with_times(&mark.times().into_iter().map(&retime).collect::<Vec<_>>());
    let old = before.get(changed).filter(|_| before.len() >= after.len()).map(moved);
    let new = after.get(changed).filter(|_| after.len() >= before.len()).map(moved);
    match (old.map(|old| marks.iter().position(|mark| mark.is_like(&old))), new) {
        (None, Some(new)) if !marks.iter().any(|mark| mark.clashes_with(&new)) => marks.push(new),
        (Some(Some(place)), Some(new)) => marks[place] = new,
        (Some(Some(place)), None) => drop(marks.remove(place)),
        _ => {}
    }
}

/// Asks for a clip's edited markup to be stored, and for the same edit of the other chosen clips, as one step.
pub fn store(cx: &mut Context<'_>, assets: &Arc<Assets>, label: &str, clip: Editing<'_>) {
    let (name, before, after) = (clip.name.to_owned(), cx.document.markup_of(clip.name), clip.markup);
    // A curve of the clip's file means nothing to another clip.
    let drawn = |markup: &ClipMarkup| -> Vec<ClipCurve> {
        let is_drawn = |curve: &&ClipCurve| clip.curves.iter().all(|read| read.name != curve.id);
        markup.curves.iter().filter(is_drawn).cloned().collect()
    };
    let (curves, [start, end]) = ([drawn(&before), drawn(&after)], before.span(clip.duration));
    let (others, assets) = (selection::to_mark(cx, &name), assets.clone());
    cx.edit(label, move |edit| {
        for other in others.iter().filter(|other| **other != name) {
            let Some(index) = assets.clip_index(other) else { continue };
            let mut markup = edit.markup_of(other);
            let [from, to] = markup.span(assets.model().clips[index].duration);
            let scale = if end > start { (to - from) / (end - start) } else { 0.0 };
            let retime = |time: f32| to_milliseconds(from + (time - start) * scale);
            carry([&before.markers, &after.markers], &mut markup.markers, retime);
            carry([&before.events, &after.events], &mut markup.events, retime);
            carry([&curves[0], &curves[1]], &mut markup.curves, retime);
            // A mirror image that is left as it is goes on following its original.
            if markup != edit.markup_of(other) {
                edit.set_markup(other, markup);
            }
        }
        edit.set_markup(&name, after);
        Ok(())
    });
}
