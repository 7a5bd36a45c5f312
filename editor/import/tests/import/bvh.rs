//! BVH files, with positions worked by hand.

use std::cell::RefCell;
use std::path::Path;

use limber_import::{CompressSettings, ImportError, Model, Reading, compress};
use limber_pose::Skeleton;

use crate::support::*;

/// A root with an arm of length 1 along X. The root turns a quarter about Z in the second frame.
const ARM: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 0 9 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Bip01 Hand
  {
    OFFSET 1 0 0
    CHANNELS 1 Zposition
    End Site
    {
      OFFSET 0.5 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: .5
0 1 0 0 0 0 0
2 1 0 90 0 0 3
";

fn read(text: impl AsRef<[u8]>) -> Result<Model, ImportError> {
    Model::from_bytes(Path::new("wave.bvh"), text.as_ref())
}

fn hand(model: &Model, time: f32) -> glam::Vec3 {
    world_position(model, &compress(model, 0, &CompressSettings::default()).unwrap(), "Bip01 Hand", time)
}

#[test]
fn position_channels_replace_their_part_of_the_offset_on_any_joint() {
    let model = read(ARM).unwrap();
    assert_eq!((model.clips[0].name.as_str(), model.clips[0].duration), ("wave", 0.5));
    assert_eq!(model.tips, [(1, glam::vec3(0.5, 0.0, 0.0))]);
    assert_near(hand(&model, 0.0), [1.0, 1.0, 0.0], LIMIT);
    assert_near(hand(&model, 0.5), [2.0, 2.0, 3.0], LIMIT);
}

#[test]
fn every_rotation_order_turns_about_the_last_listed_axis_first() {
    // Quarter turns take (x, y, z) to (x, -z, y) about X, (z, y, -x) about Y and (-y, x, z) about Z.
    let orders = [
        ("XYZ", [3.0, -2.0, 1.0]),
        ("XZY", [-2.0, 1.0, 3.0]),
        ("YXZ", [1.0, -3.0, 2.0]),
        ("YZX", [2.0, 1.0, -3.0]),
        ("ZXY", [-1.0, 3.0, 2.0]),
        ("ZYX", [3.0, 2.0, -1.0]),
    ];
    for (order, expected) in orders {
        let channels: String = order.chars().map(|axis| format!(" {axis}rotation")).collect();
        let text = format!(
            "HIERARCHY ROOT a {{ OFFSET 0 0 0 CHANNELS 3 {channels} JOINT Bip01 Hand {{ OFFSET 1 2 3 }} }} \
             MOTION Frames: 1 Frame Time: 1 90 90 90"
        );
        assert_near(hand(&read(text).unwrap(), 0.0), expected, LIMIT);
    }
}

#[test]
fn any_line_ending_spacing_case_or_encoding_reads_the_same() {
    let utf16 = format!("\u{feff}{ARM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        ARM.replace('\n', "\r\n"),
        ARM.replace('\n', "\r"),
        ARM.replace('\n', " "),
        ARM.replace('\n', " \t\n\n"),
        ARM.replace(' ', "\t "),
        ARM.replace("\n{", "{").replace(": ", ":"),
        ARM.replace("Frames:", "frames :").replace("End Site", "End site").replace("position", "POSITION"),
        format!("\u{feff}\n{}\x1a", ARM.trim_end()),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(read(&bytes).unwrap(), read(ARM).unwrap(), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn damage_is_named_with_its_line() {
    let cases = [
        ("OFFSET 1 0 0", "OFFSET 1,5 0 0", "line 8: `1,5` stands where a number"),
        ("CHANNELS 1", "CHANNELS 4000000000", "line 9: `4000000000`"),
        ("1 Zposition", "1 Wposition", "line 9: `Wposition`"),
        ("}\nMOTION", "MOTION", "line 15: `MOTION`"),
        ("Frames: 2", "Frames: 2000", "cut short: it has 2 of its 2000 frames"),
        ("Frames: 2", "Frames: 4000000000", "limit of 14400 s"),
        ("Time: .5", "Time: 0", "line 18: `0`"),
        ("90 0 0 3", "90 0 3\n1 1 1 1 1 1 1 1", "line 20: the frame has only 6 of the 7"),
        ("90 0 0 3", "90 0 0 3 4", "line 20: the frame has more than the 7"),
        ("90 0 0 3", "90", "line 20: the frame is cut short"),
        ("90", "nan", "line 20: `nan`"),
        ("2 1 0 90", "<<<<<<< HEAD\n2 1 0 90", "line 20: the file has merge conflict markers"),
    ];
    for (from, to, expected) in cases {
        for ending in ["\n", "\r\n", "\r"] {
            let error = read(ARM.replace(from, to).replace('\n', ending)).unwrap_err();
            assert_mentions(error, &["wave.bvh: ", expected, "; "]);
        }
    }
    assert_mentions(&read(ARM.replace("Frames: 2", "Frames: 1")).unwrap().warnings[0], &["there are 2"]);
}

fn chain(joints: usize) -> String {
    let inner = "JOINT j { OFFSET 0 0.001 0 CHANNELS 1 Xrotation ".repeat(joints - 1);
    let (close, frame) = ("} ".repeat(joints), "0 ".repeat(joints - 1));
    format!("HIERARCHY ROOT j {{ OFFSET 0 0 0 {inner}{close} MOTION Frames: 1 Frame Time: 1 {frame}")
}

#[test]
fn a_chain_of_thousands_of_joints_plays_and_one_beyond_the_limit_is_refused() {
    let model = read(chain(4097)).unwrap();
    let compressed = compress(&model, 0, &CompressSettings::default()).unwrap();
    assert_near(world_position(&model, &compressed, "j_4097", 0.0), [0.0, 4.096, 0.0], 0.001);
    assert_eq!(read(chain(Skeleton::MAX_JOINTS)).unwrap().skeleton.len(), Skeleton::MAX_JOINTS);
    assert_mentions(read(chain(200_000)).unwrap_err(), &["more than 16384 joints"]);
}

#[test]
fn an_hour_long_clip_plays_and_its_reading_reports_progress_and_can_be_cancelled() {
    let frames: String = (0..=108_000).map(|frame| format!("0 1 0 0 0 0 {}e-2\n", frame % 30)).collect();
    let header = &ARM[..ARM.find("Frames").unwrap()];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("动作 捕捉.BVH");
    std::fs::write(&path, format!("{header}Frames: 108001\nFrame Time: 0.03333333333\n{frames}")).unwrap();

    let reports = RefCell::new(Vec::new());
    let progress = &|done| {
        reports.borrow_mut().push(done);
        true
    };
    let model = Model::load_with(&path, Reading { progress, ..Reading::default() }).unwrap();
    assert!(reports.borrow().is_sorted() && reports.borrow().last().is_some_and(|&done| done > 0.99));
    assert_near(hand(&model, 3599.5), [1.0, 1.0, 0.15], LIMIT);
    let cancelled = Model::load_with(&path, Reading { progress: &|done| done < 0.5, ..Reading::default() });
    assert_mentions(cancelled.unwrap_err(), &["cancelled"]);
}
