//! Where a clip's frames lie in time.
//!
//! Frames come in spans, each at a uniform rate, so that finding one is a multiplication and needs no
//! cache. A new span starts where the rate changes or the pose jumps.

use crate::error::{PoseDataError, in_range, require};

/// A jump takes effect this many seconds early, so that rounding in a clock never delays it a frame.
const JUMP_TOLERANCE: f32 = 1e-5;
/// How far a frame may lie from its span's grid, as a share of the time between frames.
const GRID_TOLERANCE: f64 = 1e-4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timeline {
    duration: f32,
    spans: Box<[Span]>,
    /// The clip's time in equal slices, each with the number of spans that begin in earlier ones. A clip of one span
    /// has none.
    slices: Box<[u32]>,
    slices_per_second: f32,
}

/// A run of a clip's frames at one rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// The time from which this span is in use.
    pub begins: f32,
    /// The time of its first frame.
    pub first_time: f32,
    /// The rate; 0 for a single frame.
    pub frames_per_second: f32,
    /// The index of its first frame.
    pub first_frame: u32,
    /// The index of its last frame.
    pub last_frame: u32,
}

/// The two frames around a time, and how far it is from the first to the second.
pub(crate) struct Between {
    pub from: usize,
    pub to: usize,
    pub fraction: f32,
}

impl Timeline {
    /// Groups frames into spans. Two frames at one time are the two sides of a jump.
    pub fn new(times: &[f32]) -> Result<Self, PoseDataError> {
        require!(times.first() == Some(&0.0), "a clip needs a first frame at time 0");
        require!(u32::try_from(times.len()).is_ok(), "the clip has too many frames");
        require!(times.is_sorted(), "the times of the clip's frames are not in order");
        let mut spans: Vec<Span> = Vec::new();
        let (mut first, mut lead) = (0, 0.0);
        loop {
            let last = first + evenly_spaced_intervals(&times[first..]);
            let length = times[last] - times[first];
            spans.push(Span {
                begins: (times[first] - lead).max(spans.last().map_or(0.0, |span| span.begins)),
                first_time: times[first],
                frames_per_second: if last > first {
                    ((last - first) as f32 / length).min(f32::MAX)
                } else {
                    0.0
                },
                first_frame: first as u32,
                last_frame: last as u32,
            });
            let Some(&next) = times.get(last + 1) else { break };
            let jumps = next == times[last];
            first = last + usize::from(jumps);
            lead = if jumps { JUMP_TOLERANCE } else { 0.0 };
        }
        Self::from_spans(times[times.len() - 1], spans)
    }

    pub fn from_spans(duration: f32, spans: Vec<Span>) -> Result<Self, PoseDataError> {
        let slices_per_second = (spans.len() as f32 / duration).min(f32::MAX);
        let mut timeline = Self { duration, spans: spans.into(), slices: Box::default(), slices_per_second };
        timeline.validate()?;
        if let [_, later @ ..] = &*timeline.spans
            && !later.is_empty()
        {
            let before = |slice| later.partition_point(|span| timeline.slice_at(span.begins) < slice) as u32;
            timeline.slices = (0..timeline.slice_at(duration) + 2).map(before).collect();
        }
        Ok(timeline)
    }

    fn validate(&self) -> Result<(), PoseDataError> {
        require!(
            self.duration >= 0.0 && in_range(self.duration),
            "the clip's duration of {} s is out of range",
            self.duration
        );
        require!(!self.spans.is_empty(), "the clip has no frames");
        require!(self.spans.is_sorted_by_key(|span| span.begins), "the clip's spans are not in order");
        for span in &self.spans {
            require!(
                in_range(span.begins)
                    && in_range(span.first_time)
                    && (0.0..=f32::MAX).contains(&span.frames_per_second)
                    && span.first_frame <= span.last_frame
                    && span.last_frame < u32::MAX,
                "a span of the clip's frames is out of range"
            );
        }
        Ok(())
    }

    #[inline]
    pub fn duration(&self) -> f32 {
        self.duration
    }

    pub fn frames(&self) -> usize {
        self.spans.iter().map(|span| span.last_frame as usize + 1).max().unwrap_or(0)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.spans) + size_of_val(&*self.slices)
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    #[inline(always)]
    fn slice_at(&self, time: f32) -> usize {
        (time * self.slices_per_second) as u32 as usize
    }

    /// The index of the span that is in use at a time inside the clip. The whole sample waits for it, so it is looked
    /// for only among those that begin in the time's slice.
    #[inline(always)]
    fn span_at(&self, time: f32) -> usize {
        if self.slices.is_empty() {
            return 0;
        }
        let slice = self.slice_at(time);
        let (first, last) = (self.slices[slice] as usize, self.slices[slice + 1] as usize);
        first + self.spans[first + 1..=last].partition_point(|span| span.begins <= time)
    }

    /// Times outside the clip give its ends, and NaN gives its start.
    #[inline(always)]
    pub fn locate(&self, time: f32) -> Between {
        let time = if time > 0.0 { time } else { 0.0 };
        if time >= self.duration {
            let last = self.spans[self.spans.len() - 1].last_frame as usize;
            return Between { from: last, to: last, fraction: 0.0 };
        }
        let span = &self.spans[self.span_at(time)];
        let position = (time - span.first_time) * span.frames_per_second;
        let whole = (position as u32).min(span.last_frame - span.first_frame);
        let from = span.first_frame + whole;
        Between {
            from: from as usize,
            to: (from + 1).min(span.last_frame) as usize,
            fraction: (position - whole as f32).clamp(0.0, 1.0),
        }
    }
}

/// How many intervals at the start of `times` lie on one grid.
fn evenly_spaced_intervals(times: &[f32]) -> usize {
    // The range of spacings that would put every frame so far close enough to its true time.
    let (mut shortest, mut longest) = (0.0, f64::INFINITY);
    for (count, pair) in (1..).zip(times.windows(2)) {
        let spacing = (f64::from(pair[1]) - f64::from(times[0])) / count as f64;
        if pair[0] == pair[1] || !(shortest..=longest).contains(&spacing) {
            return count - 1;
        }
        let slack = spacing * GRID_TOLERANCE / count as f64;
        shortest = f64::max(shortest, spacing - slack);
        longest = longest.min(spacing + slack);
    }
    times.len() - 1
}
