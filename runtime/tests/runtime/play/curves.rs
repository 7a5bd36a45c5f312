//! Float curves: from the markup and the model, through every way of combining poses, to the game and the graph.

use glam::Vec3;
use limber_document::Assets;
use limber_import::{Interpolation, Model, SourceCurve, Track};
use limber_runtime::{Detail, Id, Pose, RootMotion};
use limber_testing::{Player, Sketch, assert_all_near, assert_mentions, assert_near, play};

/// Markup for constant curves.
fn level(curves: &[(&str, f32)]) -> String {
    let each = curves.iter().map(|(id, value)| format!("(id: '{id}', keys: [(value: {value})]), "));
    format!("curves: [{}]", String::from_iter(each))
}

/// `A` has `arm` at 1 and `blink` at 1, `B` has `arm` at 5, and `None` has no curve.
fn with_clips(script: &str) -> Player {
    let (a, b) = (level(&[("arm", 1.0), ("blink", 1.0)]), level(&[("arm", 5.0)]));
    play(&format!(
        "clip A 0 0 1 {a}\n clip B 0 0 1 {b}\n clip None 0 0 1\n Trigger go\n Trigger back\n{script}"
    ))
}

/// What these tests ask of a character.
trait Curves {
    /// Updates without asking for a pose, and reads `arm` and `blink`.
    fn curves_after(&mut self, dt: f32) -> [f32; 2];
}

impl Curves for Player {
    fn curves_after(&mut self, dt: f32) -> [f32; 2] {
        self.update(dt).unwrap();
        ["arm", "blink"].map(|name| self.curve(Id::new(name)))
    }
}

#[test]
fn each_shape_plays_with_the_trim_the_loop_and_in_reverse() {
    let trace = |markup: &str, shape: &str, node: &str| {
        let keys = "[(time: 1, value: 4), (time: 0), (time: 0.5, value: 2)]";
        let mut it = play(&format!(
            "clip A 0 0 1 {markup} curves: [(id: 'arm', shape: {shape}, keys: {keys})]\n result {node}"
        ));
        [0.125, 0.5, 0.5].map(|dt| it.curves_after(dt)[0])
    };
    assert_all_near(trace("", "Linear", "@A"), &[0.5, 2.5, 4.0]);
    assert_all_near(trace("", "Step", "@A"), &[0.0, 2.0, 4.0]);
    assert_all_near(trace("looping: true,", "Linear", "@A"), &[0.5, 2.5, 0.5]);
    assert_all_near(trace("start: 0.25, end: 0.75,", "Linear", "@A"), &[1.5, 3.0, 3.0]);
    assert_all_near(trace("", "Linear", "@A(reverse: true)"), &[3.5, 1.5, 0.0]);
    // A quarter of the way along an eased span is 3/16 - 2/64 of its rise. The tolerance is a share of the 4.
    assert_all_near(trace("", "Smooth", "@A").map(|value| value / 4.0), &[0.078125, 0.578125, 1.0]);
}

#[test]
fn blends_mix_curves_and_a_clip_without_one_counts_as_zero() {
    let blend = "result <RangeBlend(value: 0.25, inputs: [(pose: @A), (pose: @B, at: 1)])>";
    assert_all_near(with_clips(blend).curves_after(0.1), &[2.0, 0.75]);
    assert_all_near(
        with_clips("result <Crossfade(a: @None, b: @A, weight: 0.3)>").curves_after(0.1),
        &[0.3, 0.3],
    );
    let names = |it: &Player| Vec::from_iter(it.curves().map(|(id, _)| it.name_of(id).unwrap().to_owned()));
    assert_eq!(names(&with_clips("result @B")), ["arm"]);
    assert_eq!(names(&with_clips("result @None")), [""; 0]);
}

#[test]
fn a_layer_covers_only_the_curves_that_it_has_as_far_as_its_mask_lets_it() {
    let half_there = "<Crossfade(a: @None, b: @B)>";
    for (base, layer, expected) in [
        ("@A", "source: @None".into(), [1.0, 1.0]),
        ("@A", "source: @B, weight: 0.5".into(), [3.0, 1.0]),
        ("@A", "source: @B, mode: ModelSpace".into(), [5.0, 1.0]),
        ("@A", format!("source: {half_there}"), [3.0, 1.0]),
        ("@A", "source: @More, mode: Additive, weight: 0.5".into(), [3.5, 1.0]),
        // `arm` is a morph target on the arm. `blink` belongs to no joint, and has the mask's greatest weight.
        ("@B", "source: @A, mask: <NamedMask(mask: 'part')>".into(), [4.0, 0.5]),
    ] {
        let script = format!(
            "clip More 0 0 1 additive: RestPose, {}\n Mask part weights: {{'arm': 0.25, 'leg': 0.5}}\n result <LayerBlend(base: {base}, layers: [<Layer({layer})>])>",
            level(&[("arm", 5.0)])
        );
        assert_all_near(with_clips(&script).curves_after(0.1), &expected);
    }
}

#[test]
fn an_additive_clip_adds_its_difference_from_its_reference() {
    for (reference, added) in
        [("RestPose", 3.0), ("FirstFrame", 1.0), ("OtherClip, reference_clip: 'B'", -2.0)]
    {
        let rising = "curves: [(id: 'arm', keys: [(value: 2), (time: 1, value: 4)])]";
        let mut it = with_clips(&format!(
            "clip Add 0 0 1 additive: {reference}, {rising}\n result <LayerBlend(base: @A, layers: [<Layer(source: @Add, mode: Additive)>])>"
        ));
        assert_all_near(it.curves_after(0.5), &[1.0 + added, 1.0]);
    }
}

#[test]
fn a_frozen_pose_keeps_its_curves_without_a_pose_and_through_a_snapshot_and_a_reload() {
    let mut it = with_clips(
        "state m A pose: @A\n state m B pose: @B\n state m C pose: @None
         way A B condition: $go, length: 1\n way B B condition: $back, length: 1, forced: true",
    );
    it.on("go").curves_after(0.1);
    // Half way from A to B freezes, and B comes in over that.
    assert_all_near(it.on("back").curves_after(0.5), &[3.0, 0.5]);
    assert_all_near(it.on("back").curves_after(0.5), &[4.0, 0.25]);
    let mut snapshot = vec![0; it.snapshot_size()];
    it.save(&mut snapshot).unwrap();
    let mut copy = Player::new(it.graph().clone());
    copy.restore(&snapshot).unwrap();
    assert_near(copy.curve(Id::new("arm")), 4.0);
    it.reload(copy.graph().clone());
    for player in [&mut it, &mut copy] {
        assert_all_near(player.curves_after(0.5), &[4.5, 0.125]);
    }
}

#[test]
fn a_guest_brings_its_curves_and_reads_its_hosts() {
    let mut it = with_clips("result <Crossfade(a: @A, b: <GraphSlot(name: 'seat')>)>");
    let guest = play(&format!(
        "clip Sit 0 0 1 {}\n state m Sit pose: @Sit\n state m Nap pose: @Sit
         way Sit Nap condition: <Compare(a: <ClipCurve(id: 'blink')>, b: 0.4)>, length: 0",
        level(&[("arm", 3.0), ("own", 8.0)])
    ));
    let seat = it.graph().graph_slot("seat").unwrap();
    it.plug(seat, guest.instance).unwrap();
    assert_all_near(it.curves_after(0.1), &[2.0, 0.5]);
    assert_eq!((it.curve(Id::new("own")), it.name_of(Id::new("own"))), (4.0, Some("own")));
    assert_eq!([it.state(), it.step(0.1).state()], ["Sit", "Nap"]);
    it.unplug(seat);
    assert_eq!((it.curves().len(), it.curve(Id::new("arm"))), (2, 1.0));
}

#[test]
fn a_supplied_pose_has_no_curves() {
    let mut it = with_clips("result <Crossfade(a: @A, b: <PoseSlot(name: 'net')>)>");
    let slot = it.graph().pose_slot("net").unwrap();
    it.supply_pose(slot, &Pose::new(4), RootMotion::NONE).unwrap();
    assert_all_near(it.curves_after(0.1), &[0.5, 0.5]);
}

#[test]
fn a_node_reads_the_last_updates_value_at_any_detail() {
    for detail in [Detail::Full, Detail::NoPose] {
        let mut it = play(
            "clip A 0 0 1 curves: [(id: 'ready', keys: [(), (time: 1, value: 1)])]\n state m A pose: @A\n state m B pose: @A
             way A B condition: <Compare(a: <ClipCurve(id: 'ready')>, b: 0.45)>, length: 0",
        );
        let states = [(); 3].map(|()| {
            it.update(0.25).unwrap();
            it.instance.pose(&mut it.scratch, detail);
            it.state()
        });
        assert_eq!(states, ["A", "A", "B"]);
    }
}

#[test]
fn a_drawn_curve_replaces_or_removes_the_files() {
    for (markup, expected) in
        [("", [0.5, 0.5]), ("curves: [(id: 'arm', keys: [(value: 7)]), (id: 'blink')]", [7.0, 0.0])]
    {
        let still = vec![Track::translation(1, &[(0.0, Vec3::ZERO), (1.0, Vec3::ZERO)])];
        let mut sketch = Sketch::with_clips(&format!("markup A {markup}\n result @A"), [("A", still)]);
        let mut model = Model::clone(sketch.assets.model());
        let ramp = |name| SourceCurve::new(name, Interpolation::Linear, &[0.0, 1.0], &[0.0, 1.0]).unwrap();
        model.clips[0].curves = vec![ramp("arm"), ramp("blink")];
        sketch.assets = Assets::new(model);
        assert_all_near(Player::new(sketch.graph("default")).curves_after(0.5), &expected);
    }
}

#[test]
fn a_curve_that_stands_twice_or_that_no_clip_has_is_a_problem() {
    let twice = Sketch::new(&format!("clip A 0 0 1 {}\n result @A", level(&[("arm", 1.0), ("arm", 2.0)])));
    assert_mentions(&twice.build().problems[0].message, &["`A`", "two curves `arm`"]);
    let missing = Sketch::new("clip A 0 0 1\n result <SpeedScale(pose: @A, scale: <ClipCurve(id: 'pace')>)>");
    assert_mentions(&missing.build().problems[0].message, &["No clip", "`pace`"]);
}
