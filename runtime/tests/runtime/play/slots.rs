//! Graphs and poses that the game plugs in.

use glam::{Quat, Vec3};
use limber_document::Assets;
use limber_import::Model;
use limber_runtime::{
    GraphSlot, InputError, Instance, Pose, RootMotion, Skeleton, SwapError, Transform, Value,
};
use limber_testing::{Player, Sketch, assert_all_near, assert_near, play};

fn host() -> (Player, GraphSlot) {
    let it = play(
        "clip A 0 0 1
         state m Free pose: @A\n state m Using pose: <seat=GraphSlot(name: 'seat')>
         way Free Using condition: <IsFilled(slot: 'seat')>, length: 0.2
         way Using Free condition: <Finished()>, length: 0",
    );
    let slot = it.graph().graph_slot("seat").unwrap();
    (it, slot)
}

fn bench() -> Instance {
    let script = "clip Sit 10 20 1 travel: (0, 0, 1)\n clip Nap 50 50 9\n Bool nap
                  state m Sit pose: @Sit, tags: ['seated']\n state m Nap pose: @Nap
                  way Sit Nap condition: $nap, length: 0";
    play(script).instance
}

#[test]
fn a_guest_passes_its_pose_events_root_motion_and_end_through() {
    let (mut it, seat) = host();
    assert_eq!(it.step(0.1).state(), "Free");
    it.plug(seat, bench()).unwrap();
    assert_eq!(it.step(0.1).heard(), "seated+");
    assert_eq!(it.states(), ["Using", "Using/Sit"]);
    assert_all_near([it.step(0.1).x(), it.step(0.4).x(), it.ahead()], &[5.5, 15.0, 0.4]);
    assert_eq!(it.step(0.5).states(), ["Free"]);
    assert_near(it.step(0.1).step(0.2).x(), 12.0);
}

#[test]
fn a_guest_has_its_own_parameters() {
    let (mut it, seat) = host();
    it.plug(seat, bench()).unwrap();
    assert_eq!(it.set_value("nap", Value::Bool(true)), Err(InputError::NoSuchInput));
    it.plugged_mut(seat).unwrap().set_value("nap", Value::Bool(true)).unwrap();
    assert_near(it.step(0.1).step(0.2).x(), 50.0);
}

#[test]
fn unplugging_in_mid_blend_is_safe() {
    let (mut it, seat) = host();
    it.plug(seat, bench()).unwrap();
    let guest = it.step(0.1).step(0.1).unplug(seat).unwrap();
    assert_near(it.x(), 0.0);
    assert_eq!(it.step(0.05).heard(), "seated-");
    assert_eq!(it.step(0.1).state(), "Free");
    assert_near(Player { instance: guest, ..it }.step(0.1).x(), 12.0);
}

#[test]
fn another_skeleton_is_refused_and_play_goes_on() {
    let (mut it, seat) = host();
    it.plug(seat, bench()).unwrap();
    let mut stranger = Sketch::new("");
    let skeleton = Skeleton::new([("root", None, Transform::IDENTITY)]).unwrap();
    stranger.assets = Assets::new(Model::new(skeleton, Vec::new()).unwrap());
    let refused = it.step(0.1).plug(seat, Instance::new(stranger.graph("default")));
    assert_eq!(refused.err(), Some(SwapError::OtherSkeleton));
    assert_near(it.step(0.5).x(), 15.0);
}

#[test]
fn guests_nest_eight_deep() {
    let relay = || play("result <GraphSlot(name: 'seat')>");
    let seat = relay().graph().graph_slot("seat").unwrap();
    let mut top = Player { instance: bench(), ..relay() };
    for _ in 0..8 {
        let guest = std::mem::replace(&mut top, relay());
        top.plug(seat, guest.instance).unwrap();
    }
    assert_near(top.step(0.5).x(), 15.0);
    assert_eq!(relay().plug(seat, top.instance).err(), Some(SwapError::TooDeep));
}

#[test]
fn a_supplied_pose_stays_and_its_motion_counts_once() {
    let mut it = play(
        "clip A 0 0 1\n result <RangeBlend(value: 0.5, inputs: [(pose: @A), (pose: <PoseSlot(name: 'scene')>, at: 1)])>",
    );
    let scene = it.graph().pose_slot("scene").unwrap();
    let mut pose = Pose::new(4);
    pose.set_joint(Sketch::BODY, Transform { translation: Vec3::X * 8.0, ..Transform::IDENTITY });
    it.step(0.1).supply_pose(scene, &pose, RootMotion::new(Vec3::Z, 0.0)).unwrap();
    assert_all_near([it.step(0.1).x(), it.ahead(), it.step(0.1).x(), it.ahead()], &[4.0, 0.5, 4.0, 0.0]);

    assert_eq!(it.supply_pose(scene, &Pose::new(3), RootMotion::NONE), Err(InputError::WrongSkeleton));
    for rotation in [Quat::NAN, Quat::IDENTITY * 1e30] {
        pose.set_joint(0, Transform { rotation, ..Transform::IDENTITY });
        assert_eq!(it.supply_pose(scene, &pose, RootMotion::NONE), Err(InputError::NotFinite));
    }
    assert_near(it.step(0.1).x(), 4.0);
    it.withdraw_pose(scene);
    assert_near(it.step(0.1).x(), 0.0);
}

#[test]
fn a_supplied_rotation_need_not_have_unit_length() {
    for scale in [0.0, 1e-30, 4.0] {
        let mut it = play("result <PoseSlot(name: 'scene')>");
        let (scene, mut pose) = (it.graph().pose_slot("scene").unwrap(), Pose::new(4));
        pose.set_joint(0, Transform { rotation: Quat::IDENTITY * scale, ..Transform::IDENTITY });
        it.supply_pose(scene, &pose, RootMotion::NONE).unwrap();
        assert_eq!(it.step(0.1).joint(0).rotation, Quat::IDENTITY, "{scale}");
    }
}

#[test]
fn a_guest_that_the_game_updates_by_mistake_breaks_nothing() {
    let sketch = Sketch::new("result <GraphSlot(name: 'seat')>");
    let mut it = Player::new(sketch.graph("default"));
    let seat = it.graph().graph_slot("seat").unwrap();
    let guest = play(
        "clip A 0 0 1\n clip B 8 8 1\n Mask half weights: {'body': 0.5}
         result <LayerBlend(base: @A, layers: [<Layer(source: @B, mask: <NamedMask(mask: 'half')>)>])>",
    );
    it.update(0.1).unwrap();
    it.plug(seat, guest.instance).unwrap();
    it.plugged_mut(seat).unwrap().update(0.1).unwrap();
    it.set_dataset(sketch.graph("default")).unwrap();
    assert_all_near([it.x(), it.step(0.1).x()], &[4.0, 4.0]);
}
