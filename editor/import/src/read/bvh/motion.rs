//! The `MOTION` section.

use glam::{Quat, Vec3};
use limber_pose::Transform;

use super::Result;
use super::joints::Joint;
use super::scanner::Scanner;
use crate::{Interpolation, Property, Reading, SourceClip, Track};

const FRAMES_BETWEEN_REPORTS: usize = 256;

/// Tracks grow with the frames that are there, so a wrong count in the header costs no memory.
pub(super) fn read(
    scanner: &mut Scanner,
    joints: &[Joint],
    reading: Reading,
    warnings: &mut Vec<String>,
) -> Result<Vec<Track>> {
    let (declared, step) = header(scanner)?;
    let width: usize = joints.iter().map(|joint| joint.channels.len()).sum();
    let mut tracks = empty_tracks(joints);
    if width == 0 {
        return Ok(tracks);
    }
    let (mut row, mut frames) = (vec![0.0; width], 0);
    let mut has_a_line_each = false;
    while !scanner.peek().is_empty() {
        if frames % FRAMES_BETWEEN_REPORTS == 0 {
            reading.report(scanner.progress())?;
        }
        let fills_a_line = read_row(scanner, &mut row, has_a_line_each)?;
        has_a_line_each |= frames == 0 && fills_a_line;
        add_frame(&mut tracks, joints, &row, (frames as f64 * step) as f32);
        frames += 1;
    }
    // Some exporters count one frame too many.
    if frames + 1 < declared {
        let problem = format!(
            "the file is cut short: it has {frames} of its {declared} frames; copy or export it again"
        );
        return Err(scanner.fault(&problem));
    }
    if frames != declared {
        warnings
            .push(format!("the header says {declared} frames, but there are {frames}, which are all used"));
    }
    tracks.retain(|track| !track.times.is_empty());
    Ok(tracks)
}

/// The number of frames, and the seconds between them.
fn header(scanner: &mut Scanner) -> Result<(usize, f64)> {
    scanner.expect("Frames")?;
    scanner.accept(":");
    let frames: usize = scanner.parsed("a whole number of frames", |word| word.parse().ok())?;
    scanner.expect("Frame")?;
    scanner.expect("Time")?;
    scanner.accept(":");
    let step = scanner.parsed("a time above zero such as 0.0333", |word| {
        word.parse().ok().filter(|&step: &f64| step.is_finite() && (step > 0.0 || frames < 2))
    })?;
    if frames.saturating_sub(1) as f64 * step > f64::from(SourceClip::MAX_DURATION) {
        return Err(scanner.fault(&format!(
            "{frames} frames of {step} s last longer than the limit of {} s; \
             correct the header, or split the motion",
            SourceClip::MAX_DURATION
        )));
    }
    Ok((frames, step))
}

/// Reads a frame, and returns whether it was one whole line. Where frames are lines, a number too few or
/// too many is caught on its line, before it shifts all that follow.
fn read_row(scanner: &mut Scanner, row: &mut [f32], must_fill_a_line: bool) -> Result<bool> {
    let (start, width) = (scanner.clone(), row.len());
    let mut fills_a_line = true;
    for (index, value) in row.iter_mut().enumerate() {
        *value = scanner.number()?;
        let is_last = index + 1 == width;
        fills_a_line &= scanner.skip_space() == is_last;
        if must_fill_a_line && !fills_a_line {
            let has = match (is_last, scanner.peek()) {
                (true, _) => "has more than".to_owned(),
                (false, "") => format!("is cut short at {} of", index + 1),
                (false, _) => format!("has only {} of", index + 1),
            };
            let problem =
                format!("the frame {has} the {width} numbers that the channels need; export it again");
            return Err(start.fault(&problem));
        }
    }
    Ok(fills_a_line)
}

fn empty_tracks(joints: &[Joint]) -> Vec<Track> {
    let mut tracks = Vec::new();
    for (index, joint) in joints.iter().enumerate() {
        let used =
            Property::ALL.into_iter().filter(|&it| joint.channels.iter().any(|channel| channel.0 == it));
        tracks.extend(used.map(|it| Track::new(index, it, Interpolation::Linear, Vec::new(), Vec::new())));
    }
    tracks
}

/// A position channel replaces its part of the offset. Each rotation is about an axis as those before it
/// have left it.
fn add_frame(tracks: &mut [Track], joints: &[Joint], row: &[f32], time: f32) {
    let mut values = row.iter();
    for tracks in tracks.chunk_by_mut(|one, other| one.joint == other.joint) {
        let joint = &joints[tracks[0].joint];
        let mut local = Transform { translation: joint.offset, ..Transform::IDENTITY };
        for (&(property, axis), &value) in joint.channels.iter().zip(&mut values) {
            match property {
                Property::Translation => local.translation[axis] = value,
                Property::Rotation => {
                    local.rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians())
                }
                Property::Scale => local.scale[axis] = value,
            }
        }
        for track in tracks {
            track.times.push(time);
            track.values.push(track.property.of(local));
        }
    }
}
