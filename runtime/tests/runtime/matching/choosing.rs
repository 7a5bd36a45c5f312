//! Which frames are played, and what comes through.

use glam::Vec3;
use limber_document::Code;
use limber_runtime::{Id, Value};
use limber_testing::random::{Dice, seeds};
use limber_testing::{Sketch, assert_mentions, key};

use super::{DT, Walker, sketch};

const ALONE: &str = "result NODE";

#[test]
fn each_speed_gets_its_gait_and_the_rate_of_play_makes_up_the_rest() {
    let mut it = Walker::new(&sketch("idle walk jog", "", ALONE));
    for (speed, take, own) in [(1.4, "walk", 1.4), (3.3, "jog", 3.0), (1.2, "walk", 1.4), (0.0, "idle", 0.0)]
    {
        it.wish(Vec3::X * speed).play(3.0);
        assert!(it.play(1.0).abs_diff_eq(Vec3::X * speed, 0.02), "{speed}");
        assert_eq!(it.take().0, take);
        assert!((it.player.played_takes()[0].rate * own - speed).abs() < 0.02, "{speed}");
    }
}

#[test]
fn it_sets_off_even_where_no_take_leads_the_wanted_way() {
    for degrees in [0.0_f32, 90.0, 180.0, 250.0] {
        let (mut it, wish) =
            (Walker::new(&sketch("idle jog", "", ALONE)), Vec3::Z.rotate_y(degrees.to_radians()) * 3.0);
        it.play(0.5);
        it.wish(wish).play(2.0);
        assert!(it.play(1.0).abs_diff_eq(wish, 0.1), "{degrees}");
    }
}

#[test]
fn with_a_facing_it_strafes_and_a_mirror_image_serves_the_other_side() {
    let mut it = Walker::new(&sketch("idle walk walk_left walk_back", "mirror: true,", ALONE));
    it.player.put("facing", Value::Vector(Vec3::Z));
    for (way, take) in
        [(Vec3::X, "walk_left"), (Vec3::NEG_X, "walk_left (mirrored)"), (Vec3::NEG_Z, "walk_back")]
    {
        it.wish(way * 1.4).play(3.0);
        assert!(it.play(1.0).abs_diff_eq(way * 1.4, 0.03));
        assert!(it.take().0.starts_with(take), "{:?}", it.take());
        assert!(it.controller.transform().transform_vector3(Vec3::Z).z > 0.999);
    }
}

#[test]
fn steering_keeps_to_its_limits() {
    let limits = "steering: (slowest: 0.9, fastest: 1.1, turn: 30, slip: 0),";
    let mut it = Walker::new(&sketch("walk", limits, ALONE));
    for (wish, speed) in [(9.0, 1.1 * 1.4), (0.5, 0.9 * 1.4)] {
        it.wish(Vec3::Z * wish).play(3.0);
        assert!((it.play(1.0).length() - speed).abs() < 0.01);
    }
    it.wish(Vec3::X * 1.4);
    let fastest =
        (0..120).map(|_| it.step().player.root_motion().yaw().to_degrees() / DT).fold(0.0, f32::max);
    assert!((29.0..30.01).contains(&fastest), "{fastest}");
}

#[test]
fn an_input_chooses_the_tags() {
    let tagged =
        "markup walk_heavy looping: true, events: [(id: 'laden', length: 1.1333, role: Tag)]\n result NODE";
    let sketch = sketch("walk walk_heavy", "", tagged);
    assert!(sketch.document.names_for(&key("tag")).iter().map(|name| &name.0).eq(["laden"]));
    let mut it = Walker::new(&sketch);
    it.wish(Vec3::Z * 1.4);
    for (tag, take) in [("", "walk"), ("laden", "walk_heavy"), ("unknown", "walk")] {
        it.player.put("tag", Value::Id(Id::new(tag)));
        for _ in 0..150 {
            assert_eq!(it.step().take().0, take);
            assert!(it.player.named("laden").is_empty(), "a tag is no event");
        }
    }
}

#[test]
fn it_plays_neither_off_an_end_nor_what_is_left_out() {
    let marked = "markup idle looping: false, events: [(id: 'x', time: 1, length: 2, role: Gap)]
        markup walk looping: false\n markup jog looping: false\n result NODE";
    let sketch = sketch("idle walk jog", "", marked);
    for seed in seeds(4) {
        let (mut it, dice) = (Walker::new(&sketch), &mut Dice::new(seed));
        let mut before = (String::new(), 0.0);
        for _ in 0..1500 {
            if dice.one_in(100) {
                it.wish(Vec3::Z.rotate_y(dice.between(0.0, 6.0)) * dice.pick(&[0.0, 1.4, 3.0]));
            }
            let now = it.step().take();
            assert!(now != before, "it holds {now:?}");
            assert!(now.0 != "idle" || !(1.001..2.999).contains(&now.1), "{now:?}");
            before = now;
        }
    }
}

#[test]
fn steps_are_heard_once_each_and_in_turn_while_the_gait_changes() {
    let mut it = Walker::new(&sketch("walk jog", "mirror: true,", ALONE));
    let mut steps = Vec::new();
    for frame in 0..3000 {
        it.wish(Vec3::Z * [1.4, 3.0][frame / 137 % 2]).step();
        steps.extend(it.player.events().iter().map(|event| event.id));
    }
    // 50 s, at two steps a second or a little more.
    assert!((100..140).contains(&steps.len()), "{}", steps.len());
    assert!(steps.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_curve_comes_through_and_does_not_jump_at_a_switch() {
    let curves = "markup walk looping: true, curves: [(id: 'effort', keys: [(value: 1)])]
        markup jog looping: true, curves: [(id: 'effort', keys: [(value: 3)])]\n result NODE";
    let mut it = Walker::new(&sketch("walk jog", "", curves));
    it.wish(Vec3::Z * 1.4).play(2.0);
    it.wish(Vec3::Z * 3.0);
    let efforts: Vec<f32> = (0..120).map(|_| it.step().player.curve(Id::new("effort"))).collect();
    assert!((efforts[0] - 1.0).abs() < 0.1 && efforts[119] == 3.0);
    // A smooth blend of 15 frames is at most 1.5 times as steep as a straight one.
    assert!(efforts.windows(2).all(|pair| (pair[1] - pair[0]).abs() <= 2.0 * 1.5 / 15.0));
}

#[test]
fn transitions_into_and_out_of_it_keep_the_feet_in_step() {
    let machine = "state m Match pose: NODE\n state m Heavy pose: @walk_heavy
        way Match Heavy condition: $go, start: SyncIdAndFraction, length: 0
        way Heavy Match condition: <Not(input: $go)>, start: SyncIdAndFraction, length: 0";
    let mut it = Walker::new(&sketch("walk", "", machine));
    it.wish(Vec3::Z * 1.4).play(2.0);
    // The share of two steps since the left foot landed.
    let phase = |it: &mut Walker| match it.player.state().as_str() {
        "Match" => it.take().1,
        _ => it.player.time_of("walk_heavy") * 60.0 / 68.0 + 0.5,
    };
    for turn in 0..12 {
        it.play(0.35 + 0.1 * turn as f32);
        let before = phase(&mut it);
        it.player.put("go", Value::Bool(turn % 2 == 0));
        let moved = (phase(it.step()) - before + 0.5).rem_euclid(1.0) - 0.5;
        assert!((-0.001..0.04).contains(&moved), "turn {turn}: {moved}");
        assert_eq!(it.player.state(), ["Heavy", "Match"][turn % 2]);
    }
}

#[test]
fn a_dataset_replaces_and_clears_takes_while_it_plays() {
    let datasets =
        "Dataset heavy slots: {'slot-walk': Clip('walk_heavy'), 'slot-jog': Cleared}\n result NODE";
    let sketch = sketch("idle walk jog", "", datasets);
    let mut it = Walker::new(&sketch);
    for speed in [1.4, 3.0] {
        it.wish(Vec3::Z * speed).play(2.0);
        it.player.set_dataset(sketch.graph("heavy")).unwrap();
        it.play(0.5);
        assert_eq!(it.take().0, "walk_heavy");
        it.player.set_dataset(sketch.graph("default")).unwrap();
    }
}

#[test]
fn an_edited_weight_leaves_the_take_and_its_time_alone() {
    let mut it = Walker::new(&sketch("idle walk jog", "", ALONE));
    it.wish(Vec3::Z * 1.4).play(2.3);
    let before = it.take();
    it.player.reload(sketch("jog walk idle", "weights: (feet: 3),", ALONE).graph("default"));
    assert_eq!(it.take(), before);
    assert!(it.play(0.5).abs_diff_eq(Vec3::Z * 1.4, 0.03));
}

#[test]
fn what_cannot_be_matched_is_named_with_its_cure() {
    let no_legs = Sketch::new("clip A 0 1 1\n slot A\n result <MotionMatching(takes: [(slot: 'slot-A')])>");
    for (sketch, code, words) in [
        (no_legs, Code::UnfitJoint, "Body panel"),
        (sketch("idle", "", ALONE), Code::NoSpeed, "travel velocity"),
        (sketch("walk jog", "", ALONE), Code::NoSpeed, "cannot stop"),
        (
            sketch("walk wave", "", "markup wave additive: FirstFrame\n result NODE"),
            Code::AdditiveMismatch,
            "`wave`",
        ),
        (
            sketch("walk", "", "markup walk events: [(id: 'x', length: 1, role: Gap)]\n result NODE"),
            Code::NoPose,
            "left out",
        ),
    ] {
        let problems = sketch.build().problems;
        let found = problems.iter().find(|problem| problem.code == code);
        assert_mentions(&found.unwrap_or_else(|| panic!("{problems:?}")).message, &[words]);
    }
}
