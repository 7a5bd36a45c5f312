//! What the samples rely on, checked on the clips as they are built.

use glam::{Vec3, Vec3Swizzles};
use serde_json::Value;

use crate::clip::Clip;
use crate::skeleton::{self, JOINT_COUNT, Limb, LocalPose, ROOT, Side};
use crate::{body, clips, glb, markup, sample_path};

const GAITS: [(&str, f32); 4] = [("walk", 1.4), ("walk_heavy", 1.4), ("jog", 3.0), ("run", 6.0)];
const ATTACKS: [&str; 5] = ["attack_a", "attack_b", "attack_c", "attack_d", "attack_e"];

fn clip(name: &str) -> Clip {
    clips::all().into_iter().find(|clip| clip.name == name).unwrap()
}

fn position(clip: &Clip, joint: usize, time: f32) -> Vec3 {
    clip.pose_at(time).transform(joint).translation.into()
}

fn marker(clip: &Clip, id: &str) -> f32 {
    clip.markers.iter().find(|marker| marker.0 == id).unwrap().1
}

/// The greatest distance between any two of the points.
fn spread(points: &[Vec3]) -> f32 {
    points.iter().flat_map(|a| points.iter().map(|b| a.distance(*b))).fold(0.0, f32::max)
}

fn path(clip: &Clip, joint: usize) -> Vec<Vec3> {
    clip.frame_times().into_iter().map(|time| position(clip, joint, time)).collect()
}

/// The heights of the skin's lowest and highest points.
fn height_range(body: &[body::Tone], pose: &LocalPose) -> (f32, f32) {
    let skinning = pose.skinning();
    let vertices = body.iter().flat_map(|tone| &tone.surface.vertices);
    let heights = vertices.map(|vertex| vertex.skinned(&skinning).position.y);
    heights.fold((f32::MAX, f32::MIN), |(low, high), height| (low.min(height), high.max(height)))
}

fn assert_continues(from: &Clip, to: &Clip) {
    let (end, start) = (from.pose_at(from.duration), to.pose_at(0.0));
    for joint in 1..JOINT_COUNT {
        let same = end.rotations[joint].dot(start.rotations[joint]).abs() > 1.0 - 1e-6
            && end.translations[joint].abs_diff_eq(start.translations[joint], 1e-4);
        assert!(same, "{} jumps from {} to {}", skeleton::name(joint), from.name, to.name);
    }
}

/// The JSON and the binary chunk of a GLB file.
fn chunks(glb: &[u8]) -> (Value, &[u8]) {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&glb[20..20 + length]).unwrap(), &glb[28 + length..])
}

/// Equality, but for the last digits, in which platforms' sines differ.
fn is_close(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(_), Value::Number(_)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-3,
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_close(a, b))
        }
        (Value::Object(fields), Value::Object(others)) => {
            fields.len() == others.len() && fields.iter().all(|(key, value)| is_close(value, &b[key]))
        }
        _ => a == b,
    }
}

const STALE: &str = "run `cargo run -p limber-mannequin`";

#[test]
fn the_committed_files_are_what_the_program_builds() {
    let clips = clips::all();
    let text = std::fs::read_to_string(sample_path("mannequin.clips.ron")).unwrap();
    assert_eq!(text, markup::write(&clips), "{STALE}");
    assert_committed("mannequin.glb", glb::write(&body::build(), &clips), 1_500_000);
    let (takes, text) =
        (crate::roam::takes(), std::fs::read_to_string(sample_path("roam/roamer.clips.ron")).unwrap());
    assert_eq!(text, markup::write(&takes), "{STALE}");
    assert_committed("roam/roamer.glb", glb::write(&body::build(), &takes), 1_500_000);
    assert_committed("springs/fox.glb", crate::fox::glb(), 120_000);
}

fn assert_committed(name: &str, built: Vec<u8>, most_bytes: usize) {
    let files = [built, std::fs::read(sample_path(name)).unwrap()];
    assert!(files[1].len() < most_bytes);
    let [(json, built), (committed_json, committed)] = files.each_ref().map(|file| chunks(file));
    assert!(is_close(&json, &committed_json), "{STALE}");
    for accessor in json["accessors"].as_array().unwrap() {
        let view = &json["bufferViews"][accessor["bufferView"].as_u64().unwrap() as usize];
        let [start, length] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        let [a, b] = [built, committed].map(|bytes| &bytes[start..start + length]);
        if accessor["componentType"] == gltf::json::accessor::FLOAT {
            let float = |bytes: &[u8]| f32::from_le_bytes(bytes.try_into().unwrap());
            assert!(a.chunks(4).zip(b.chunks(4)).all(|(a, b)| (float(a) - float(b)).abs() < 1e-3), "{STALE}");
        } else {
            assert!(a == b, "{STALE}");
        }
    }
}

#[test]
fn the_body_stands_on_the_ground_and_is_1_8_m_tall() {
    let rest = LocalPose::rest();
    let (low, high) = height_range(&body::build(), &rest);
    assert!(low.abs() < 0.003 && (high - 1.8).abs() < 0.003, "{low} to {high}");
    assert!(rest.transform(Limb::Hand.on(Side::Left)).translation.x > 0.0);
    assert!(rest.transform(Limb::Toe.on(Side::Left)).translation.z > 0.0);
}

#[test]
fn roots_travel_at_constant_speed() {
    let slides = ["slide_from_stand", "slide_from_crouch", "slide_loop"].map(|name| (name, 3.0));
    for (name, speed) in GAITS.into_iter().chain(slides).chain([("jump_takeoff", 0.0), ("idle", 0.0)]) {
        let clip = clip(name);
        for time in clip.frame_times() {
            assert!(
                position(&clip, ROOT, time).abs_diff_eq(Vec3::Z * speed * time, 1e-4),
                "{name} at {time}"
            );
        }
    }
}

#[test]
fn a_foot_is_still_from_its_marker_until_its_heel_lifts() {
    for (name, _) in GAITS {
        let clip = clip(name);
        for (side, id) in [(Side::Left, "left"), (Side::Right, "right")] {
            let ankle =
                |step: u32| position(&clip, Limb::Foot.on(side), marker(&clip, id) + step as f32 / 240.0);
            let is_down = |point: &Vec3| point.y < skeleton::ANKLE_HEIGHT + 0.002;
            let flat = (0..30).find(|&step| is_down(&ankle(step))).expect("the foot comes flat");
            let heel_off = (flat..).find(|&step| !is_down(&ankle(step))).unwrap();
            assert!(heel_off >= 16, "{name}: {id} is down for under four frames");
            let drift =
                (0..heel_off).map(|step| ankle(step).xz().distance(ankle(0).xz())).fold(0.0, f32::max);
            assert!(drift < 0.002, "{name}: {id} drifts {drift} m");
        }
    }
}

#[test]
fn gaits_take_two_equal_steps_and_start_on_different_feet() {
    let mut starts_left = Vec::new();
    for (name, _) in GAITS {
        let clip = clip(name);
        let gap = marker(&clip, "right") - marker(&clip, "left");
        assert!((gap.abs() - clip.duration / 2.0).abs() < 1e-5, "{name}");
        starts_left.push(gap > 0.0);
    }
    assert!(starts_left.contains(&true) && starts_left.contains(&false));
}

#[test]
fn loops_and_sequences_have_no_seam() {
    for clip in clips::all().iter().filter(|clip| clip.looping) {
        assert_continues(clip, clip);
    }
    let sequences: [&[&str]; 5] = [
        &["land", "idle", "leap", "idle", "set_off", "idle", "cheer", "idle", "giggle", "idle"],
        &["idle", "slide_from_stand", "slide_loop"],
        &["crouch_idle", "slide_from_crouch", "slide_loop"],
        &["idle", "jump_takeoff", "jump_flight", "idle", "flinch", "idle"],
        &["idle", "sit_down", "sit_idle", "stand_up", "idle"],
    ];
    for pair in sequences.iter().flat_map(|sequence| sequence.windows(2)) {
        assert_continues(&clip(pair[0]), &clip(pair[1]));
    }
}

#[test]
fn clips_are_whole_frames_long_and_no_joint_flips() {
    for clip in clips::all() {
        let times = clip.frame_times();
        assert!((times[times.len() - 1] - clip.duration).abs() < 1e-5, "{}", clip.name);
        let poses: Vec<LocalPose> = times.iter().map(|&time| clip.pose_at(time)).collect();
        for (pair, time) in poses.windows(2).zip(times) {
            for joint in 0..JOINT_COUNT {
                // 40° in a sixtieth of a second is about the fastest that a thrown punch opens an elbow.
                let turn = pair[0].rotations[joint].angle_between(pair[1].rotations[joint]).to_degrees();
                assert!(turn < 40.0, "{} at {time}: {} turns {turn}°", clip.name, skeleton::name(joint));
            }
        }
    }
}

#[test]
fn no_clip_sinks_a_centimetre_into_the_ground() {
    let body = body::build();
    for clip in clips::all() {
        for time in clip.frame_times().into_iter().step_by(2) {
            let (low, _) = height_range(&body, &clip.pose_at(time));
            assert!(low > -0.01, "{} at {time}: {low} m", clip.name);
        }
    }
}

#[test]
fn attacks_swing_the_right_hand_over_planted_feet() {
    for name in ATTACKS {
        let clip = clip(name);
        assert!((0.7..=1.2).contains(&clip.duration), "{name}");
        assert!(spread(&path(&clip, Limb::Hand.on(Side::Right))) > 0.7, "{name}");
        for side in Side::BOTH {
            assert!(spread(&path(&clip, Limb::Toe.on(side))) < 0.002, "{name}: {side:?}");
        }
    }
}

#[test]
fn the_flight_is_marked_every_five_metres_and_is_airborne_there() {
    let (flight, body) = (clip("jump_flight"), body::build());
    for (id, distance) in [("second", 5.0), ("third", 10.0)] {
        let time = marker(&flight, id);
        assert!((position(&flight, ROOT, time) - Vec3::Z * distance).length() < 1e-4);
        assert!(height_range(&body, &flight.pose_at(time)).0 > 0.2);
    }
    for time in [flight.events[0].1, flight.duration] {
        assert!((position(&flight, ROOT, time) - Vec3::Z * 15.0).length() < 1e-4);
        assert!(height_range(&body, &flight.pose_at(time)).0 < 0.005);
    }
}

#[test]
fn the_leap_travels_three_metres_in_the_air_and_its_warp_covers_just_that_time() {
    let (leap, body) = (clip("leap"), body::build());
    let [("warp", [start, end])] = leap.ranges[..] else { panic!("{:?}", leap.ranges) };
    for time in leap.frame_times() {
        let (low, _) = height_range(&body, &leap.pose_at(time));
        if time > start + 0.02 && time < end - 0.02 {
            assert!(low > 0.005, "{low} m at {time}");
        } else if time <= start || time >= end {
            assert!(low < 0.005, "{low} m at {time}");
            let (still, travel) = if time <= start { (0.0, 0.0) } else { (leap.duration, 3.0) };
            assert!(position(&leap, ROOT, time).abs_diff_eq(Vec3::Z * travel, 1e-5), "at {time}");
            for toe in Side::BOTH.map(|side| Limb::Toe.on(side)) {
                let slide = position(&leap, toe, time).distance(position(&leap, toe, still));
                assert!(slide < 0.002, "{slide} m at {time}");
            }
        }
    }
}

#[test]
fn setting_off_turns_early_and_always_has_a_foot_planted() {
    let clip = clip("set_off");
    let [("turn", [_, end])] = clip.ranges[..] else { panic!("{:?}", clip.ranges) };
    assert!(position(&clip, ROOT, end).z < 0.3);
    assert!(position(&clip, ROOT, clip.duration).abs_diff_eq(Vec3::Z * 1.5, 1e-5));
    let toes = Side::BOTH.map(|side| path(&clip, Limb::Toe.on(side)));
    for frame in 1..toes[0].len() {
        let least = toes.iter().map(|toe| toe[frame].distance(toe[frame - 1])).fold(f32::MAX, f32::min);
        assert!(least < 0.0005, "both feet move in frame {frame}, by {least} m or more");
    }
}

#[test]
fn the_pet_stays_in_place_and_rests_on_the_ground() {
    let body = body::build();
    for name in ["sit_ground", "sleep", "cheer", "dangle", "land", "poked", "giggle"] {
        assert_eq!(spread(&path(&clip(name), ROOT)), 0.0, "{name}");
    }
    for (name, height) in [("sit_ground", 1.05), ("sleep", 0.55)] {
        let (low, high) = height_range(&body, &clip(name).pose_at(0.0));
        assert!(low < 0.005 && high < height, "{name}: {low} to {high}");
    }
    for name in ["sit_ground", "sleep", "poked", "giggle", "land"] {
        for side in Side::BOTH {
            let joint = if name == "sit_ground" { Limb::Foot } else { Limb::Toe };
            assert!(spread(&path(&clip(name), joint.on(side))) < 0.005, "{name}: {side:?}");
        }
    }
}

#[test]
fn no_knee_locks_in_a_gait() {
    // A foot path out of the leg's reach leaves the knee at the solver's limit, 5°, and it pops.
    for (name, _) in GAITS {
        let clip = clip(name);
        for time in clip.frame_times() {
            let bend =
                clip.pose_at(time).rotations[Limb::Shin.on(Side::Left)].to_scaled_axis().x.to_degrees();
            assert!(bend > 6.0, "{name} at {time}: {bend}°");
        }
    }
}

#[test]
fn planted_feet_stay_put_between_the_keys_of_the_imported_file() {
    let model = limber_import::Model::load(sample_path("mannequin.glb")).unwrap();
    assert_eq!(model.warnings, [""; 0]);
    let mut pose = model.skeleton.rest_pose().clone();
    for (name, _) in GAITS {
        let (clip, imported) = (clip(name), &model.clips[model.find_clip(name).unwrap()]);
        for (side, id) in [(Side::Left, "left"), (Side::Right, "right")] {
            let foot = Limb::Foot.on(side);
            let joint = model.skeleton.find(&skeleton::name(foot)).unwrap();
            // Half-way between keys is where interpolation strays most. Every foot is flat for four frames.
            for frame in [0.5, 1.5, 2.5, 3.5] {
                let time = marker(&clip, id) + frame / 60.0;
                imported.sample(&model.skeleton, time, &mut pose);
                let played = Vec3::from(pose.model_transform(&model.skeleton, joint).translation);
                let error = played.distance(position(&clip, foot, time));
                assert!(error < 0.005, "{name} at {time}: {error} m");
            }
        }
    }
}

#[test]
fn a_take_has_no_foot_that_slides_on_the_ground() {
    for take in crate::roam::takes().into_iter().filter(|take| !ATTACKS.contains(&take.name)) {
        for side in Side::BOTH {
            let toes = path(&take, Limb::Toe.on(side));
            let is_down = |at: &Vec3| (at.y - skeleton::BALL.y).abs() < 1e-4;
            let planted = toes.windows(2).filter(|pair| pair.iter().all(is_down));
            let slides: Vec<f32> = planted.map(|pair| pair[0].distance(pair[1])).collect();
            assert!(slides.len() > toes.len() / 8, "{} hardly stands", take.name);
            assert!(slides.iter().all(|&slide| slide < 0.004), "{}: {slides:?}", take.name);
            assert!(toes.iter().all(|at| at.y > skeleton::BALL.y - 0.004), "{} sinks", take.name);
        }
    }
}
