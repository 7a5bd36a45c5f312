use std::borrow::Cow;

use glam::{Quat, Vec3};
use limber_pose::{Pose, RootTrack, Skeleton};

use super::knots::{Knot, add_bends, knots};
use super::root::RootMotion;
use super::seam::{Seam, with_closing_key};
use super::{CompressError, CompressSettings};
use crate::model::track::Limit;
use crate::{Model, SourceClip};

/// The exact motion that compressed keys must follow: the source, trimmed and less its root motion. Its
/// times are those of the source.
pub(super) struct Target<'a> {
    pub skeleton: &'a Skeleton,
    pub clip: Cow<'a, SourceClip>,
    pub start: f32,
    pub end: f32,
    pub knots: Vec<Knot>,
    root: Option<RootMotion>,
    seam: Option<Seam>,
}

impl<'a> Target<'a> {
    pub fn new(model: &'a Model, clip: usize, settings: &CompressSettings) -> Result<Self, CompressError> {
        let skeleton = &model.skeleton;
        let clip = model.clips.get(clip).ok_or(CompressError::NoSuchClip(clip))?;
        clip.check_fits(skeleton)?;
        let is_whole =
            settings.closes_seam && settings.end.is_none() && settings.start.is_none_or(|start| start == 0.0);
        let clip = is_whole.then(|| with_closing_key(clip)).flatten().map_or(Cow::Borrowed(clip), Cow::Owned);
        let (start, end) = (settings.start.unwrap_or(0.0), settings.end.unwrap_or(clip.duration));
        if !(-SourceClip::MAX_DURATION <= start && start <= end && end <= SourceClip::MAX_DURATION) {
            return Err(CompressError::Trim { start, end });
        }
        let root = match settings.root {
            Some(root) if root.joint >= skeleton.len() => return Err(CompressError::NoSuchJoint(root.joint)),
            Some(root) => RootMotion::extract(skeleton, &clip, (root, settings.root_at_rest), start, end),
            None => None,
        };
        let mut knots = knots(clip.tracks().iter(), start, end);
        // The pose keeps what the path's straight pieces miss: none at their ends, most in their middles.
        let pieces = root.iter().flat_map(|root| root.path().array_windows());
        add_bends(&mut knots, pieces.flat_map(|[from, to]| [from.0, from.0.midpoint(to.0)]));
        let mut target = Self { skeleton, clip, start, end, knots, root, seam: None };
        if settings.closes_seam {
            let sample = |time: f32, limit: Limit, out: &mut Pose| target.sample(time, limit, out);
            target.seam = Seam::new(&target.clip, [start, end], !model.body().parts.is_empty(), sample);
        }
        Ok(target)
    }

    pub fn sample(&self, time: f32, limit: Limit, out: &mut Pose) {
        self.clip.sample_limit(self.skeleton, time, limit, out);
        if let Some(root) = &self.root {
            root.remove_from(out, time, limit);
        }
        if let Some(seam) = &self.seam {
            seam.close(out, time);
        }
    }

    /// The root motion as seen from the character at `start`, with `travel` metres a second on top.
    pub fn root_track(&self, travel: Vec3) -> Result<RootTrack, CompressError> {
        let duration = self.end - self.start;
        if duration == 0.0 {
            return Ok(RootTrack::still());
        }
        let still = [(self.start, Vec3::ZERO, 0.0), (self.end, Vec3::ZERO, 0.0)];
        let path = self.root.as_ref().map_or(still.as_slice(), RootMotion::path);
        let (_, first_position, first_yaw) = path[0];
        let to_character = Quat::from_rotation_y(-first_yaw);
        let samples = path.iter().map(|&(time, position, yaw)| {
            let elapsed = time - self.start;
            (
                elapsed / duration,
                to_character * (position - first_position) + travel * elapsed,
                yaw - first_yaw,
            )
        });
        Ok(RootTrack::from_timed_samples(samples)?)
    }
}
