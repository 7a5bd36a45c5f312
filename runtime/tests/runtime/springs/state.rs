//! What springs remember: through extra and missing poses, edits, snapshots and replays.

use glam::{Affine3A, Vec3};
use limber_debug::{HeadlessCharacter, Inquiry, Recording, Replay};
use limber_runtime::parts::SpringOutcome;
use limber_runtime::{Backend, Detail, Instance, Scratch, Transform, Value};
use limber_testing::{key, samples};

use super::{CHAIN, DT, Game, TIP, TOP, assert_at, place, rope, shaken, sketch};

const KEY: &str = "drag: 0.1, gravity: 0.2";

fn shake(game: &mut Game, frames: std::ops::Range<u16>, dt: f32) {
    frames.for_each(|frame| _ = game.step(dt, shaken(0.1, dt * f32::from(frame))));
}

/// In mid-swing, after 20 frames.
fn swinging(dt: f32) -> Game {
    let mut game = Game::with_key(KEY);
    shake(&mut game, 0..20, dt);
    assert!(game.at(TIP).x.abs() > 0.02);
    game
}

fn outcome(game: &Game) -> Option<SpringOutcome> {
    game.instance.spring_outcome(key("springs").id())
}

#[test]
fn posing_again_or_updating_by_no_time_changes_no_bit() {
    for dt in [DT, 1.0 / 144.0, 1.0 / 25.0] {
        let (mut once, mut twice) = (swinging(dt), swinging(dt));
        for frame in 20..40 {
            shake(&mut once, frame..frame + 1, dt);
            shake(&mut twice, frame..frame + 1, dt);
            assert_eq!(twice.pose_at(Detail::Full).pose, once.pose);
            assert_eq!(twice.step(0.0, once.instance.world_transform()).pose, once.pose);
        }
    }
}

#[test]
fn a_pose_makes_up_for_the_updates_that_had_none() {
    let (mut always, mut seldom) = (Game::with_key(KEY), Game::with_key(KEY));
    for frame in 0..60u8 {
        let world = place(0.0, 3.0 * DT * f32::from(frame));
        always.step(DT, world);
        seldom.update(DT, world);
        if frame % 6 == 0 {
            assert_at(seldom.pose_at(Detail::Full).at(TIP), always.at(TIP), 1e-4);
        }
    }
    assert!(always.at(TIP).z < -0.1);
}

#[test]
fn lower_details_leave_springs_out_and_they_come_back_at_rest() {
    for detail in [Detail::NoPhysics, Detail::NoIk] {
        let mut game = swinging(DT);
        for _ in 0..30 {
            game.update(DT, place(0.5, 0.0)).pose_at(detail);
            assert!(game.pose == game.input && outcome(&game).is_none());
        }
        assert_at(game.stand(1).at(TIP), Vec3::Y * 0.6, 1e-5);
        assert_eq!(outcome(&game), Some(SpringOutcome::Restarted));
    }
}

#[test]
fn a_reset_counts_even_in_an_update_without_a_pose() {
    let mut game = swinging(DT);
    game.instance.set_value("reset", Value::Bool(true)).unwrap();
    game.update(DT, Affine3A::IDENTITY);
    assert_at(game.stand(1).at(TIP), Vec3::Y * 0.6, 1e-5);
    assert_eq!(outcome(&game), Some(SpringOutcome::Started));
}

#[test]
fn an_edit_keeps_the_motion() {
    let edits = [
        (format!("chains: [{CHAIN}, keys: [({KEY})])]"), 0.0),
        (format!("chains: [{CHAIN}, keys: [({KEY}, stiffness: 1.02)])]"), 0.003),
        (format!("chains: [{CHAIN}, keys: [({KEY})])], colliders: [(label: 'far', joint: 'root')]"), 1e-5),
        // The last link swings too.
        (format!("chains: [(joint: 'link0', keys: [({KEY})])]"), 1e-5),
    ];
    for (fields, within) in edits {
        let (mut plain, mut edited) = (swinging(1.0 / 50.0), swinging(1.0 / 50.0));
        edited.instance.reload(sketch(&rope(), &fields).graph("default"));
        shake(&mut plain, 20..23, 1.0 / 50.0);
        shake(&mut edited, 20..23, 1.0 / 50.0);
        assert_at(edited.at(TIP), plain.at(TIP), within);
    }
}

#[test]
fn a_snapshot_from_before_or_after_a_pose_plays_on_with_the_same_bits() {
    for is_posed in [false, true] {
        let (mut game, mut other) = (swinging(1.0 / 90.0), Game::with_key(KEY));
        game.update(1.0 / 90.0, place(0.03, 0.0));
        if is_posed {
            game.pose_at(Detail::Full);
        }
        let mut snapshot = vec![0; game.instance.snapshot_size()];
        game.instance.save(&mut snapshot).unwrap();
        other.instance.restore(&snapshot).unwrap();
        assert_eq!(other.pose_at(Detail::Full).pose, game.pose_at(Detail::Full).pose);
        shake(&mut game, 21..60, 1.0 / 90.0);
        shake(&mut other, 21..60, 1.0 / 90.0);
        assert_eq!(other.pose, game.pose);
    }
}

#[test]
fn a_pose_that_collapses_or_explodes_leaves_no_trace() {
    for scale in [0.0, 1e-20, 1e8] {
        let mut game = swinging(DT);
        let rest = game.input.joint(TOP);
        game.input.set_joint(TOP, Transform { scale: Vec3::splat(scale), ..rest });
        game.stand(2).step(DT, Affine3A::from_scale(Vec3::splat(scale)));
        game.input.set_joint(TOP, rest);
        assert_at(game.step(DT, Affine3A::IDENTITY).stand(600).at(TIP), Vec3::Y * 0.6, 1e-3);
    }
}

fn skipping_fox() -> Instance {
    let mut fox = Instance::new(samples::sample("springs"));
    fox.set_value("speed", Value::Float(2.0)).unwrap();
    fox
}

#[test]
fn every_back_end_gives_the_same_bits() {
    let play = |backend| {
        let mut fox = skipping_fox();
        let scratch = &mut Scratch::with_backend(fox.graph().skeleton(), backend);
        let mut frame = |_| {
            fox.update(0.013).unwrap();
            fox.set_world_transform(fox.world_transform() * fox.root_motion().to_affine()).unwrap();
            fox.pose(scratch, Detail::Full).unwrap().clone()
        };
        (0..90).map(&mut frame).collect::<Vec<_>>()
    };
    let expected = play(Backend::SCALAR);
    assert!(Backend::available().all(|backend| play(backend) == expected));
}

#[test]
fn a_replay_has_the_games_poses_and_says_why_chains_did_not_swing() {
    let mut fox = HeadlessCharacter::new(skipping_fox(), Box::new(|_, _, _, _| {}));
    fox.recording = Some(Recording::default());
    let (mut poses, scratch) = (Vec::new(), &mut Scratch::new(fox.instance.graph().skeleton()));
    for frame in 0..80 {
        let detail = match frame {
            10..14 => Detail::NoPose,
            30..60 => Detail::NoPhysics,
            _ => Detail::Full,
        };
        fox.step(0.014, detail).unwrap();
        if detail == Detail::Full {
            poses.push((frame, fox.instance.clone().pose(scratch, detail).unwrap().clone()));
        }
    }
    let recording = Recording::from_bytes(&fox.recording.unwrap().to_bytes()).unwrap().0;
    let replay = &mut Replay::of(&recording, Vec::new());
    for (frame, pose) in poses {
        let mut replayed = replay.seek(&recording, frame, &[]).unwrap().0.instance;
        // A recording does not say where its last frame was posed.
        assert!(frame == 79 || replayed.pose(scratch, Detail::Full) == Some(&pose), "frame {frame}");
    }

    let project = limber_project::Project::open(&samples::path_of("springs", "springs")).unwrap();
    let mut inquiry =
        Inquiry { document: project.document(), build: &project.build(), recording: &recording, replay };
    let reasons = [
        (0, "did not swing: they were put at rest, since this is their first pose"),
        (14, "swung: they moved on"),
        (40, "not posed at the full level of detail"),
        (60, "their last pose was over 0.3 s before"),
    ];
    for (frame, words) in reasons {
        limber_testing::assert_mentions(&inquiry.about(&key("springs"), frame)[0], &[words]);
    }
}
