//! Measures the frames of takes as they are exported, and indexes them for motion matching.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Affine3A, Vec3, Vec3Swizzles};
use limber_import::{BodyPart, CompressedClip};
use limber_runtime::parts::{FeatureIndex, Features, MatchIndex, PATH_TIMES, Stretch};
use limber_runtime::{Backend, Id, Pose, Skeleton};
use rayon::prelude::*;

use super::{Assets, ClipForm};
use crate::kinds::MatchWeights;
use crate::markup::{ClipMarkup, EventRole};
use crate::rig::{Rest, Walker};

const FRAME_RATE: f32 = 30.0;
/// Past the end of a stretch, its path goes on as in this many last seconds.
const COASTING: f32 = 0.2;
/// What tags and gaps leave of a take is dropped if it is shorter than this, in seconds.
const SHORTEST: f32 = 0.2;
/// A longer take loops only if it is set to.
const LONGEST_LOOP: f32 = 12.0;
/// So many indices are kept, for the datasets and the nodes of the open graphs.
const KEPT: usize = 16;

/// The latest first, each with the takes that it was made from.
pub(super) type MatchIndices = Mutex<Vec<(Vec<Option<MatchTake>>, Arc<MatchIndex>)>>;

/// A clip, as far as an index depends on it.
#[derive(Clone, Debug)]
pub(crate) struct MatchTake {
    clip: Arc<CompressedClip>,
    loops: bool,
    /// From and to which time a tag holds, or with `None` the take is left out.
    pub marks: Vec<([f32; 2], Option<String>)>,
}

impl PartialEq for MatchTake {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.clip, &other.clip) && (self.loops, &self.marks) == (other.loops, &other.marks)
    }
}

impl Assets {
    /// Whether a take is too long to be the loop that it is guessed to be: one called `Run` is a session of running.
    pub(crate) fn is_session(&self, name: &str, markup: &ClipMarkup) -> bool {
        let span = self.clip_index(name).map(|index| markup.span(self.model.clips[index].duration));
        let is_long = span.is_some_and(|[start, end]| end - start > LONGEST_LOOP);
        is_long && markup.looping.is_none() && self.loops(name, markup)
    }

    /// Whether a take must be centred to stand as the others do. The hips of a loop are turned as they are meant to be.
    pub(crate) fn is_off_centre(&self, name: &str, markup: &ClipMarkup) -> bool {
        let Some((index, root)) = self.clip_index(name).zip(self.root_motion(name, markup)) else {
            return false;
        };
        let is_hips = self.model.body().joint(BodyPart::Hips).is_some_and(|hips| root.joint == hips);
        match is_hips {
            true if self.loops(name, markup) => false,
            true if !root.yaw => true,
            _ => self.model.starts_away(&self.model.clips[index], root.joint),
        }
    }

    /// A [`clip`](Self::clip) as a take, unless it cannot be used.
    pub(crate) fn match_take(&self, name: &str, markup: &ClipMarkup, form: ClipForm) -> Option<MatchTake> {
        let index = self.clip_index(name)?;
        let span = markup.span(self.model.clips[index].duration);
        let marked = markup.events.iter().filter(|event| event.role != EventRole::Event);
        let marks = marked.filter_map(|event| {
            let kept = event.trimmed(span, &self.model.skeleton)?;
            Some((
                [kept.time, kept.time + kept.length],
                (event.role == EventRole::Tag).then(|| event.id.0.clone()),
            ))
        });
        let clip = self.compressed(index, markup, form, &|_| {}).ok()?;
        Some(MatchTake { clip, loops: self.loops(name, markup), marks: marks.collect() })
    }

    /// The index of a node's takes. `tags` lists all of theirs. The error says why there can be none.
    pub(crate) fn match_index(
        &self,
        node: Id,
        takes: Vec<Option<MatchTake>>,
        tags: &[&str],
    ) -> Result<Arc<MatchIndex>, String> {
        // The lock is not held while building: a thread that waits for others takes on their work, which may ask too.
        let lock = || self.match_indices.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().extract_if(.., |(known, index)| index.node == node && *known == takes).next();
        let index = match known {
            Some((_, index)) => index,
            None => {
                let walker = Rest(&self.model).walker().ok_or("the body has no legs")?;
                Arc::new(build(&self.model.skeleton, walker, node, &takes, tags)?)
            }
        };
        let mut kept = lock();
        kept.insert(0, (takes, index.clone()));
        kept.truncate(KEPT);
        Ok(index)
    }
}

fn build(
    skeleton: &Skeleton,
    walker: Walker,
    node: Id,
    takes: &[Option<MatchTake>],
    tags: &[&str],
) -> Result<MatchIndex, String> {
    let (mut rulers, mut count, mut groups) = (Vec::new(), 0, BTreeMap::<u32, Vec<u32>>::new());
    for (take, index) in takes.iter().zip(0..).filter_map(|(take, index)| Some((take.as_ref()?, index))) {
        for stretch in take.stretches(index, tags) {
            groups.entry(stretch.tags).or_default().extend(count..count + stretch.frames);
            count += stretch.frames;
            rulers.push(Ruler { clip: &take.clip, stretch });
        }
    }
    let frames: Vec<_> = rulers.par_iter().flat_map_iter(|ruler| ruler.features(skeleton, walker)).collect();
    let stretches = rulers.iter().map(|ruler| ruler.stretch).collect();
    // The trees suit the usual weights, so that a change of weights builds nothing again.
    let features =
        FeatureIndex::new(&frames, groups.into_values().collect(), MatchWeights::default().exported());
    let tags = tags.iter().map(|tag| Id::new(tag)).collect();
    Ok(MatchIndex::new(node, tags, stretches, features.map_err(|error| error.to_string())?))
}

impl MatchTake {
    /// Its parts that are not left out, cut wherever the tags change.
    fn stretches(&self, take: u32, tags: &[&str]) -> Vec<Stretch> {
        let duration = self.clip.keys.duration();
        let mut cuts: Vec<f32> = self.marks.iter().flat_map(|mark| mark.0).chain([0.0, duration]).collect();
        cuts.sort_by(f32::total_cmp);
        let tags_at = |time: f32| {
            let mut marks = self.marks.iter().filter(|([from, to], _)| (*from..=*to).contains(&time));
            marks.try_fold(0, |all, (_, tag)| {
                Some(all | 1 << tags.iter().position(|it| Some(*it) == tag.as_deref())?)
            })
        };
        // A mark that was dragged to an end of the take may stop just short of it.
        let pieces = cuts.array_windows().filter(|[from, to]| to - from > 0.5 / FRAME_RATE);
        let mut pieces: Vec<_> = pieces.map(|&[from, to]| (from, to, tags_at(from.midpoint(to)))).collect();
        pieces.dedup_by(|next, piece| {
            piece.1 = if piece.2 == next.2 { next.1 } else { piece.1 };
            piece.2 == next.2
        });
        if pieces.len() <= 1 {
            pieces = vec![(0.0, duration, tags_at(0.5 * duration))];
        }
        let is_whole = pieces.len() == 1;
        let stretch = |(start, end, tags): (f32, f32, Option<u32>)| {
            let length = end - start;
            // A single pose can be held for ever, as a loop can.
            let loops = is_whole && (self.loops || length == 0.0);
            let frames = (length * FRAME_RATE).round() as u32 + 1;
            (is_whole || length >= SHORTEST).then_some(Stretch {
                take,
                start,
                length,
                frames,
                loops,
                tags: tags?,
            })
        };
        pieces.into_iter().filter_map(stretch).collect()
    }
}

/// Measures one stretch.
struct Ruler<'a> {
    clip: &'a CompressedClip,
    stretch: Stretch,
}

impl Ruler<'_> {
    fn root_in_clip(&self, time: f32) -> Affine3A {
        self.clip.root.transform_at(time / self.clip.keys.duration())
    }

    /// Where the character stands at a time, which may lie past the end.
    fn root(&self, time: f32) -> Affine3A {
        let Stretch { start, length, loops, .. } = self.stretch;
        let (end, mut root) = (start + length, self.root_in_clip(time.min(start + length)));
        if time <= end || length < 0.5 / FRAME_RATE {
            return root;
        }
        if loops {
            return root * self.root(time - length);
        }
        let seconds = COASTING.min(length);
        let travel = root.translation - self.root_in_clip(end - seconds).translation;
        root.translation += travel * ((time - end) / seconds);
        root
    }

    fn features(&self, skeleton: &Skeleton, walker: Walker) -> Vec<Features> {
        let Stretch { start, length, frames, loops, .. } = self.stretch;
        let (last, step) = (frames as usize - 1, length / (frames - 1).max(1) as f32);
        let (mut pose, backend): (Pose, _) = (skeleton.rest_pose().clone(), Backend::best());
        let mut sample = |frame: usize| {
            let time = start + step * frame as f32;
            self.clip.keys.sample(backend, time, &mut pose);
            pose.normalize(backend);
            let joints = [walker.ankles[0], walker.ankles[1], walker.hips];
            (
                self.root_in_clip(time),
                joints.map(|joint| Vec3::from(pose.model_transform(skeleton, joint.into()).translation)),
            )
        };
        let samples: Vec<(Affine3A, [Vec3; 3])> = (0..=last).map(&mut sample).collect();

        // The joints' velocities over one step, as the character sees them at either end of it.
        let velocities = |from: usize, seen_at: usize| {
            let ((before, from), (after, to), inward) =
                (samples[from], samples[from + 1], samples[seen_at].0.inverse());
            let moved =
                |joint: usize| after.transform_point3(to[joint]) - before.transform_point3(from[joint]);
            [0, 1, 2].map(|joint| inward.transform_vector3(moved(joint)) / step)
        };
        let measure = |frame: usize| {
            let arriving = Some(frame).filter(|&it| it > 0).or(loops.then_some(last)).filter(|&it| it > 0);
            let leaving = Some(frame).filter(|&it| it < last).or(loops.then_some(0)).filter(|&it| it < last);
            let [arriving, leaving] =
                [arriving.map(|it| velocities(it - 1, it)), leaving.map(|it| velocities(it, it))];
            let [one, other] = [arriving.or(leaving), leaving.or(arriving)].map(Option::unwrap_or_default);
            let [left, right, hips_velocity] = [0, 1, 2].map(|joint| one[joint].midpoint(other[joint]));
            let (root, [left_foot, right_foot, _]) = samples[frame];
            let ahead =
                PATH_TIMES.map(|seconds| root.inverse() * self.root(start + step * frame as f32 + seconds));
            Features {
                path: ahead.map(|place| Features::path_point(place.translation.xz(), walker.leg_length)),
                facings: ahead.map(|place| Vec3::from(place.matrix3.z_axis).xz()),
                feet: [left_foot, right_foot],
                foot_velocities: [left, right],
                hips_velocity,
            }
        };
        (0..=last).map(measure).collect()
    }
}
