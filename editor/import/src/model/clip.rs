use limber_pose::{Pose, Skeleton};

use crate::model::deferred::DeferredTracks;
use crate::model::track::Limit;
use crate::{InvalidClip, SourceCurve, Track};

/// A clip as its file has it, before compression.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceClip {
    /// In a [`Model`](crate::Model), unique and never empty.
    pub name: String,
    /// Seconds from the first key to the last. A clip of length zero is a pose.
    pub duration: f32,
    /// The time that the file gives for the first key, which is time 0 here.
    pub first_key: f32,
    /// The moments that the file names, in order.
    pub events: Vec<SourceEvent>,
    /// The weights of morph targets, in order of name.
    pub curves: Vec<SourceCurve>,
    pub(crate) tracks: DeferredTracks,
}

/// A moment of a clip that its file names.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceEvent {
    /// Seconds from the first key.
    pub time: f32,
    /// What happens then.
    pub name: String,
}

impl SourceClip {
    /// The longest clip, in seconds: four hours.
    pub const MAX_DURATION: f32 = 14_400.0;

    /// A clip that runs from the first key of any track to the last.
    ///
    /// # Errors
    /// If a track has no keys, keys out of order, or values that are not finite or do not match its
    /// keys, or the clip is longer than [`Self::MAX_DURATION`].
    pub fn new(name: impl Into<String>, tracks: Vec<Track>) -> Result<Self, InvalidClip> {
        Self::spanning(name.into(), tracks, &[])
    }

    /// As [`Self::new`], and long enough to hold `other_keys`: times of keys that move no joint.
    pub(crate) fn spanning(
        name: String,
        mut tracks: Vec<Track>,
        other_keys: &[f32],
    ) -> Result<Self, InvalidClip> {
        for (index, track) in tracks.iter().enumerate() {
            if let Some(fault) = track.fault() {
                return Err(InvalidClip { clip: name, problem: format!("has {fault} in track {index}") });
            }
        }
        let times = || tracks.iter().flat_map(Track::times).chain(other_keys).copied();
        let first_key = times().reduce(f32::min).unwrap_or(0.0);
        let duration = times().reduce(f32::max).unwrap_or(0.0) - first_key;
        if duration > Self::MAX_DURATION {
            let problem = format!("lasts {duration} s, and the limit is {} s", Self::MAX_DURATION);
            return Err(InvalidClip { clip: name, problem });
        }
        for time in tracks.iter_mut().flat_map(|track| &mut track.times) {
            *time -= first_key;
        }
        Ok(Self {
            name,
            duration,
            first_key,
            events: Vec::new(),
            curves: Vec::new(),
            tracks: DeferredTracks::ready(tracks),
        })
    }

    /// The same clip with the tracks that `convert` makes of it, once they are needed.
    pub(crate) fn with_tracks(&self, convert: impl FnOnce(&Self) -> Vec<Track> + Send + 'static) -> Self {
        let original = self.clone();
        Self { tracks: DeferredTracks::new(move || convert(&original)), ..self.clone() }
    }

    /// Whether its keys are at hand. Those of a converted clip are worked out when they are first needed.
    pub fn has_keys_ready(&self) -> bool {
        self.tracks.is_ready()
    }

    /// Whether one clip is a clone of the other, whatever their names. It looks at no keys.
    pub fn shares_tracks_with(&self, other: &Self) -> bool {
        self.tracks.is_shared_with(&other.tracks)
    }

    /// The tracks, with times counted from the clip's first key.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The frames a second that its keys lie on, unless they are too few or too far apart to tell.
    pub fn frame_rate(&self) -> Option<f32> {
        // Later times are too coarse in `f32` to measure a frame by.
        const KEYS: usize = 120;
        let times = self.tracks.iter().map(Track::times).max_by_key(|times| times.len())?;
        let gaps = times.array_windows().take(KEYS).map(|[from, to]| to - from);
        let mut gaps: Vec<f32> = gaps.filter(|&gap| gap > 1.0 / 250.0).collect();
        gaps.sort_by(f32::total_cmp);
        // An exporter drops keys that change nothing, so the short gaps are the frames.
        let rate = 1.0 / gaps.get(gaps.len() / 4)?;
        let is_whole = (rate - rate.round()).abs() < 0.0005 * rate;
        Some(if is_whole { rate.round() } else { rate }).filter(|&rate| rate >= 10.0)
    }

    /// Writes the exact pose at `time` to `out`. What has no track holds the rest pose.
    ///
    /// # Panics
    /// If the clip animates a joint that `skeleton` lacks.
    pub fn sample(&self, skeleton: &Skeleton, time: f32, out: &mut Pose) {
        self.sample_limit(skeleton, time, Limit::After, out);
    }

    pub(crate) fn sample_limit(&self, skeleton: &Skeleton, time: f32, limit: Limit, out: &mut Pose) {
        out.copy_from(skeleton.rest_pose());
        for tracks in self.tracks.chunk_by(|one, other| one.joint == other.joint) {
            let mut transform = out.joint(tracks[0].joint);
            for track in tracks {
                track.apply(time, limit, &mut transform);
            }
            out.set_joint(tracks[0].joint, transform);
        }
    }

    pub(crate) fn check_fits(&self, skeleton: &Skeleton) -> Result<(), InvalidClip> {
        match self.tracks.iter().find(|track| track.joint >= skeleton.len()) {
            Some(track) => Err(InvalidClip {
                clip: self.name.clone(),
                problem: format!(
                    "animates joint {} of a skeleton with {} joints",
                    track.joint,
                    skeleton.len()
                ),
            }),
            None => Ok(()),
        }
    }
}
