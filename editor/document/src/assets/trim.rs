//! What a clip's trim leaves of its markers and events.

use limber_runtime::{Id, Skeleton, parts};

use crate::markup::{ClipEvent, SyncMarker};

/// Markers and events this close outside a clip's ends are taken to be on them.
const EDGE: f32 = 1e-3;

fn contains([start, end]: [f32; 2], time: f32) -> bool {
    (start - EDGE..=end + EDGE).contains(&time)
}

impl SyncMarker {
    /// The marker as exported with a clip of this span, unless it lies outside.
    pub(crate) fn trimmed(&self, span: [f32; 2]) -> Option<parts::Marker> {
        contains(span, self.time).then(|| parts::Marker { id: self.id.0.clone(), time: self.time - span[0] })
    }
}

impl ClipEvent {
    /// The part of the event that is exported with a clip of this span, if any is.
    pub(crate) fn trimmed(
        &self,
        span @ [start, end]: [f32; 2],
        skeleton: &Skeleton,
    ) -> Option<parts::ClipEvent> {
        let from = self.time.max(start);
        let to = (self.time + self.length).min(end);
        let is_kept = if self.length > 0.0 { to > from } else { contains(span, self.time) };
        is_kept.then(|| parts::ClipEvent {
            id: Id::new(&self.id.0),
            time: from - start,
            length: (to - from).max(0.0),
            value: self.value.exported(skeleton),
        })
    }
}
