//! What the debugger says of motion matching.

use glam::{Vec2, Vec3};
use limber_debug::{Inquiry, MatchCoverage, Outcome, Replay};
use limber_import::Model;
use limber_runtime::Value;
use limber_testing::{Sketch, assert_mentions, key, samples};

use super::record;

fn gaits() -> Sketch {
    let model = Model::load(samples::path_of("hero", "hero").with_file_name("../mannequin.glb")).unwrap();
    Sketch::on(
        &model,
        "Vector velocity\n slot idle\n slot walk\n slot jog\n slot crouch_idle
         markup crouch_idle events: [(id: 'low', length: 3, role: Tag)]
         result <match=MotionMatching(velocity: $velocity, takes: [(slot: 'slot-idle'), (slot: 'slot-walk'), \
         (slot: 'slot-jog'), (slot: 'slot-crouch_idle')])>",
    )
}

#[test]
fn the_lane_has_the_takes_and_each_search_its_candidates_with_their_costs() {
    let sketch = gaits();
    let recording = record(&sketch, "default", 40, &[(10, "velocity", Value::Vector(Vec3::Z * 3.0))]);
    let (build, replay) = (sketch.build(), &mut Replay::of(&recording, Vec::new()));
    let spans = replay.lanes().takes[0].spans.clone();
    assert_eq!([&spans[0].name, &spans[spans.len() - 1].name], ["idle", "jog"]);
    assert_eq!(spans[1].frames.start, 10);

    let mut inquiry = Inquiry { document: &sketch.document, build: &build, recording: &recording, replay };
    let switch = inquiry.about(&key("match"), 10);
    let outcomes: Vec<_> = switch.iter().map(|verdict| verdict.outcome).collect();
    assert_eq!(outcomes[..3], [Outcome::Playing, Outcome::Chosen, Outcome::NotChosen]);
    assert_mentions(
        &switch[1],
        &[&spans[1].name, "the wish changed", "most of all on path", "foot velocity"],
    );
    assert_mentions(&switch[2], &["idle", "it was playing, and lost"]);
    assert_mentions(&inquiry.about(&key("match"), 39)[1], &["jog", "was kept", "a search was due"]);
}

#[test]
fn coverage_has_each_frame_at_its_speed_and_knows_those_that_are_never_chosen() {
    let coverage = MatchCoverage::of(&gaits().build(), &key("default"), &key("match")).unwrap();
    // Thirty frames a second, and both ends. Nothing asks for the crouch's tag.
    let expected = [("idle", 121, 0.0), ("walk", 31, 1.4), ("jog", 23, 3.0), ("crouch_idle", 0, 0.0)];
    for (take, (name, count, speed)) in coverage.takes.iter().zip(expected) {
        let frames = &coverage.frames[take.frames.clone()];
        assert!(take.name == name && frames.iter().all(|frame| (frame.speed - speed).abs() < 0.01));
        let played = frames.iter().filter(|frame| frame.is_played).count();
        assert!(played.abs_diff(count) <= 2, "{name}: {played}");
    }
    let cells = coverage.cells(Vec2::splat(10.0));
    assert_eq!((cells.len(), cells.iter().map(|cell| cell.frames).sum()), (3, coverage.frames.len()));
}
