//! Foot locking and stride warping. The gauges watch the joints of a toe and an ankle, and know nothing of the pins.

use std::path::PathBuf;

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use limber_debug::{Gauges, Recording, Replay};
use limber_document::Code;
use limber_import::{LimbPart, Model, Side};
use limber_runtime::parts::{Capture, Grip};
use limber_runtime::{Detail, Id, Instance, Value};
use limber_testing::Sketch;

use super::{DT, Game, RIGS, furthest};

/// The mannequin's walk, in metres a second.
const WALK: f32 = 1.4;
const FEET: [&str; 2] = ["LEFT_FOOT", "RIGHT_FOOT"];

fn script(result: &str) -> String {
    format!("Float speed\n Float height\n Vector slope\n result {result}")
}

fn mannequin(result: &str) -> Game {
    RIGS[0].play(&script(result)).elsewhere()
}

/// How a game moves its character in place of root motion.
#[derive(Clone, Copy)]
struct Push {
    speed: f32,
    degrees_a_second: f32,
}

const TURNING: Push = Push { speed: WALK, degrees_a_second: 180.0 };
const FASTER: Push = Push { speed: 1.25 * WALK, degrees_a_second: 0.0 };
const AS_ANIMATED: Push = Push { speed: WALK, degrees_a_second: 0.0 };

impl Game {
    fn push(&mut self, push: Push, dt: f32) -> &mut Self {
        self.instance.update(dt).unwrap();
        let turn = Quat::from_rotation_y(push.degrees_a_second.to_radians() * dt);
        self.world *= Affine3A::from_rotation_translation(turn, Vec3::Z * push.speed * dt);
        self.show()
    }

    fn show(&mut self) -> &mut Self {
        self.instance.set_world_transform(self.world).unwrap();
        self.instance.pose(&mut self.scratch, self.detail).inspect(|pose| self.pose.copy_from(pose));
        self
    }

    fn toe(&self, side: usize) -> Vec3 {
        let toe = self.rig.model.body().joint(Side::BOTH[side].part(LimbPart::Toes)).unwrap();
        (self.world * self.pose.model_transform(&self.rig.model.skeleton, toe)).translation.into()
    }

    fn contact(&self, side: usize) -> bool {
        self.instance.curve(Id::new(&self.rig.spell(&format!("{} contact", FEET[side])))) > 0.5
    }
}

/// For each frame of a clip played as it was made, whether each toe has stood still since the frame before.
fn still_toes(clip: &str, frames: usize) -> Vec<[bool; 2]> {
    let mut plain = mannequin(clip);
    let toes: Vec<[Vec3; 2]> = (0..frames).map(|_| [plain.step(DT).toe(0), plain.toe(1)]).collect();
    let still = toes.windows(2).map(|pair| [0, 1].map(|side| pair[0][side].distance(pair[1][side]) < 0.001));
    [[false; 2]].into_iter().chain(still).collect()
}

/// The furthest that a toe strays from where it was set down, while the clip has it still and `counts` agrees.
/// Also the share of the clip's still frames that counted.
fn stray(game: &mut Game, clip: &str, push: Push, counts: impl Fn(&Game, usize) -> bool) -> (f32, f32) {
    let (mut worst, mut set_down, mut counted, mut all) = (0.0f32, [None::<Vec3>; 2], 0, 0);
    for still in still_toes(clip, 240) {
        game.push(push, DT);
        for side in 0..2 {
            let (toe, is_counted) = (game.toe(side), still[side] && counts(game, side));
            set_down[side] = set_down[side].or(Some(toe)).filter(|_| is_counted);
            worst = worst.max(set_down[side].map_or(0.0, |first| first.xz().distance(toe.xz())));
            all += usize::from(still[side]);
            counted += usize::from(is_counted);
        }
    }
    assert!(all > 60, "the clip has hardly a still toe");
    (worst, counted as f32 / all as f32)
}

fn is_held(game: &Game, side: usize) -> bool {
    game.instance.locked_feet()[side].pin.is_held()
}

#[test]
fn contacts_are_found_where_the_clip_has_a_foot_still_and_not_where_it_swings() {
    for clip in ["@walk", "@jog", "@run", "@walk_left", "@walk_back", "@idle"] {
        let mut game = mannequin(&format!("<FootLock(pose: {clip}, weight: 0)>"));
        let (mut missed, mut before) = (0, [None::<Vec3>; 2]);
        for (frame, still) in still_toes(clip, 120).into_iter().enumerate() {
            game.step(DT);
            for side in 0..2 {
                let toe = game.toe(side);
                missed += usize::from(still[side] && !game.contact(side));
                let is_swinging =
                    game.at(FEET[side]).y > 0.25 || before[side].is_some_and(|it| toe.distance(it) > 0.04);
                assert!(!(is_swinging && game.contact(side)), "{clip} at frame {frame}");
                before[side] = game.contact(side).then_some(toe);
            }
        }
        // The frame that ends a contact still has the toe where it was. Two seconds have at most eight.
        assert!(missed <= 8, "{clip} misses {missed}");
    }
    assert!(!mannequin("<FootLock(pose: @dangle)>").play(20).contact(0));
}

#[test]
fn a_planted_foot_stays_within_5_mm_in_a_fast_turn_and_at_a_quarter_more_speed() {
    let jog_turning = Push { speed: 3.0, ..TURNING };
    for (clip, push) in [
        ("@walk", FASTER),
        ("@walk", TURNING),
        ("@jog", Push { speed: 3.75, ..FASTER }),
        ("@jog", jog_turning),
    ] {
        let (sliding, _) = stray(&mut mannequin(clip), clip, push, |_, _| true);
        let locked = &mut mannequin(&format!("<FootLock(pose: {clip})>"));
        let (held, share) = stray(locked, clip, push, Game::contact);
        println!("{clip}: {:.1} mm free, {:.2} mm locked, {share:.2}", sliding * 1e3, held * 1e3);
        assert!(sliding > 0.05 && held < 0.005 && share > 0.85, "{clip}");
    }
}

#[test]
fn a_foot_is_still_until_it_has_been_dragged_too_far() {
    for (clip, push) in [("@walk", TURNING), ("@idle", Push { speed: 0.0, ..TURNING })] {
        let result = format!("<FootLock(pose: {clip}, max_drag: 0.2)>");
        let (held, share) = stray(&mut mannequin(&result), clip, push, is_held);
        println!("{clip} turning: {:.2} mm, held for {share:.2} of its contacts", held * 1e3);
        assert!(held < 0.005 && share > 0.5, "{clip}");
    }
    // Pushed at 0.7 m/s, a standing foot is 20 cm behind after 17.1 frames. It is back 15 frames later.
    let mut game = mannequin("<FootLock(pose: <Pose(slot: 'slot-idle')>, max_drag: 0.2)>\n slot idle");
    game.step(DT);
    let push = Push { speed: 0.7, ..FASTER };
    let held: Vec<bool> = (1..=40).map(|_| is_held(game.push(push, DT), 0)).collect();
    assert!(held[..17].iter().all(|&it| it) && held[17..32].iter().all(|&it| !it) && held[34]);
}

/// The greatest acceleration of an ankle or a knee in the character's space, in frames where `counts`.
fn hardest_jolt(game: &mut Game, push: Push, counts: impl Fn(&Game) -> bool) -> f32 {
    let (body, mut hardest) = (game.rig.model.body(), 0.0f32);
    let joints = [LimbPart::Foot, LimbPart::Shin].map(|part| body.joint(Side::Left.part(part)).unwrap());
    let mut gauges = Gauges::new(body);
    for _ in 0..240 {
        gauges.watch(&body.skeleton, &game.push(push, DT).pose, Affine3A::IDENTITY, DT);
        if counts(game) {
            hardest = joints.iter().filter_map(|&joint| gauges.acceleration(joint)).fold(hardest, f32::max);
        }
    }
    hardest
}

#[test]
fn letting_go_does_not_pop() {
    let own = hardest_jolt(&mut mannequin("@walk"), AS_ANIMATED, |_| true);
    for push in [FASTER, TURNING] {
        let jolt = |fields| {
            let game = &mut mannequin(&format!("<FootLock(pose: @walk, {fields})>"));
            hardest_jolt(game, push, |game| !is_held(game, 0))
        };
        let (eased, cut) = (jolt("").max(jolt("max_drag: 0.2")), jolt("max_drag: 0.2, release: 0"));
        println!("the walk's own {own:.0} m/s², letting go {eased:.0}, with no release time {cut:.0}");
        assert!(eased < 1.5 * own && cut > 3.0 * own);
    }
}

#[test]
fn a_foot_that_has_been_let_go_pulls_the_hips_no_further_down() {
    for (clip, speed) in [("@walk", 2.0 * WALK), ("@walk", -WALK), ("@idle", 2.0)] {
        let (mut plain, mut locked) = (mannequin(clip), mannequin(&format!("<FootLock(pose: {clip})>")));
        let push = Push { speed, ..FASTER };
        let (mut before, mut when_held, mut free_frames) = (0.0, 0.0f32, 0);
        for frame in 0..240 {
            let was_held = frame == 0 || is_held(&locked, 0) || is_held(&locked, 1);
            let drop = plain.push(push, DT).at("HIPS").y - locked.push(push, DT).at("HIPS").y;
            if was_held {
                when_held = when_held.max(drop);
            } else {
                free_frames += 1;
                // Any foot may pull them down by 15% of 35% of a leg, which is under 0.9 m long.
                assert!(
                    drop <= when_held.max(0.15 * 0.35 * 0.9) + 1e-4,
                    "{clip} at {speed} m/s, frame {frame}: {drop} m"
                );
            }
            // With the hips at most 35% of a leg lower, they sink less than twice as fast as the foot is left behind.
            let fastest = 2.0 * (speed.abs() + WALK) * DT;
            assert!(
                (drop - before).abs() < fastest,
                "{clip} at {speed} m/s, frame {frame}: {before} to {drop} m"
            );
            before = drop;
        }
        assert!(when_held > 0.02 && free_frames > 0, "{clip} at {speed} m/s");
    }
}

#[test]
fn a_teleport_leaves_the_feet_as_animated() {
    for (distance, frames) in [(0.3, 20), (5.0, 38), (900.0, 50)] {
        let (mut plain, mut locked) = (mannequin("@walk"), mannequin("<FootLock(pose: @walk)>"));
        for game in [&mut plain, &mut locked] {
            (0..frames).for_each(|_| _ = game.push(FASTER, DT));
            game.world.translation.x += distance;
            game.push(FASTER, DT);
        }
        assert!(furthest(&plain.points(), &locked.points()) < 1e-4, "{distance}");
    }
}

#[test]
fn posing_twice_changes_nothing_and_a_tool_may_look_without_posing() {
    let (mut once, mut twice) = (mannequin("<FootLock(pose: @walk)>"), mannequin("<FootLock(pose: @walk)>"));
    for frame in 0..120 {
        let detail = if frame % 3 == 0 { Detail::NoPose } else { Detail::Full };
        (once.detail, twice.detail) = (detail, detail);
        once.push(TURNING, DT);
        twice.push(TURNING, DT).show();
        twice.instance.digest(&mut twice.scratch);
        assert!(once.pose == twice.pose, "{frame}");
    }
}

#[test]
fn a_foot_stays_pinned_over_skipped_poses_and_is_forgotten_after_a_long_gap() {
    let mut game = mannequin("<FootLock(pose: @idle)>");
    let (slowly, start) = (Push { speed: 0.1, ..FASTER }, game.step(DT).toe(0));
    for frame in 1..=30 {
        game.detail = if frame % 5 == 0 { Detail::Full } else { Detail::NoPose };
        game.push(slowly, DT);
    }
    assert!(game.toe(0).distance(start) < 0.001);

    game.detail = Detail::NoPose;
    (0..30).for_each(|_| _ = game.push(slowly, DT));
    game.detail = Detail::Full;
    // 61 frames at 0.1 m/s.
    assert!((game.push(slowly, DT).toe(0).distance(start) - 0.1017).abs() < 0.002);
}

#[test]
fn a_snapshot_from_before_or_after_the_pose_plays_on_with_the_same_bits() {
    let result = "<FootLock(pose: <StrideWarp(pose: @walk, speed: 1.6)>)>";
    for is_posed in [false, true] {
        let (mut game, mut copy) = (mannequin(result), mannequin(result));
        (0..37).for_each(|_| _ = game.push(TURNING, DT));
        game.detail = if is_posed { Detail::Full } else { Detail::NoPose };
        let mut bytes = vec![0; game.push(TURNING, DT).instance.snapshot_size()];
        let length = game.instance.save(&mut bytes).unwrap();
        copy.instance.restore(&bytes[..length]).unwrap();
        (copy.world, game.detail) = (game.world, Detail::Full);
        assert!(game.show().pose == copy.show().pose);
        assert!((0..60).all(|_| game.push(TURNING, DT).pose == copy.push(TURNING, DT).pose));
    }
}

#[test]
fn a_replay_gives_the_poses_that_the_game_had_although_it_skipped_some() {
    let (mut game, mut capture) = (mannequin("<FootLock(pose: @walk)>"), Capture::default());
    let (mut recording, mut posed) = (Recording::default(), Vec::new());
    for frame in 0..90 {
        recording.push(capture.before_update(&game.instance, DT).clone());
        game.detail = if frame % 7 == 3 { Detail::NoPose } else { Detail::Full };
        game.push(TURNING, DT);
        posed.extend((game.detail == Detail::Full && frame < 89).then(|| (frame, game.pose.clone())));
    }
    let mut replay = Replay::of(&recording, Vec::new());
    assert_eq!(replay.divergence(), None);
    for (frame, pose) in posed.into_iter().rev() {
        let (mut playhead, _) = replay.seek(&recording, frame, &[]).unwrap();
        assert!(playhead.instance.pose(&mut game.scratch, Detail::Full) == Some(&pose), "{frame}");
    }
}

#[test]
fn a_warped_stride_scales_root_motion_and_keeps_the_feet_planted() {
    for (speed, expected) in [(1.75, 1.75), (1.05, 1.05), (9.0, 1.5 * WALK), (0.0, 0.5 * WALK)] {
        let mut game = mannequin("<StrideWarp(pose: @walk, speed: $speed)>");
        let start = game.float("speed", speed).world.translation;
        let travelled = game.play(120).world.translation.distance(start);
        assert!((travelled - 2.0 * expected).abs() < 0.01, "{speed}: {travelled}");
    }
    for (clip, speed) in [("@walk", 1.25 * WALK), ("@walk", 0.75 * WALK), ("@jog", 3.75)] {
        let game = &mut mannequin(&format!("<StrideWarp(pose: {clip}, speed: {speed})>"));
        let (strayed, _) = stray(game, clip, Push { speed, ..FASTER }, |_, _| true);
        println!("{clip} warped to {speed} m/s: {:.2} mm", strayed * 1e3);
        assert!(strayed < 0.005, "{clip} {speed}");
    }
    let (mut idle, mut warped) = (mannequin("@idle"), mannequin("<StrideWarp(pose: @idle, speed: 2)>"));
    assert!(furthest(&idle.play(30).points(), &warped.play(30).points()) < 1e-5);
}

#[test]
fn a_locked_foot_stays_put_on_a_slope_with_foot_placement() {
    let normal = Quat::from_rotation_x(-0.2) * Vec3::Y;
    let height = |at: Vec3| at.z * 0.2f32.tan();
    let feet = "[(joint: 'foot_l', height: $height, normal: $slope)]";
    let fields = format!("hips: 'hips', feet: {feet}, space: World, smoothing: 0");
    let result =
        format!("<FootLock(pose: <FootPlacement(pose: <StrideWarp(pose: @walk, speed: 1.6)>, {fields})>)>");
    let mut game = RIGS[0].play(&script(&result));
    game.set("slope", Value::Vector(normal));
    let (mut set_down, mut counted) = (None::<Vec3>, 0);
    for still in still_toes("@walk", 240) {
        game.world.translation.y = height(game.world.translation.into());
        let under_foot = height(game.at("LEFT_FOOT"));
        let toe = game.float("height", under_foot).push(FASTER, DT).toe(0);
        set_down = set_down.or(Some(toe)).filter(|_| still[0] && game.contact(0));
        if let Some(first) = set_down {
            counted += 1;
            assert!(first.xz().distance(toe.xz()) < 0.005 && (0.0..0.06).contains(&(toe.y - height(toe))));
        }
    }
    assert!(counted > 60);
}

#[test]
fn a_drawn_curve_takes_the_place_of_the_contacts_that_are_found() {
    let never = "markup idle curves: [(id: 'foot_l contact', keys: [(value: 0)])]";
    let mut game = RIGS[0].play(&format!("{never}\n result <FootLock(pose: @idle)>"));
    let grips = game.play(5).instance.locked_feet().iter().map(|foot| foot.pin.grip).collect::<Vec<_>>();
    assert_eq!(grips, [Grip::Free, Grip::Ball]);
}

#[test]
fn the_checker_knows_the_order_of_the_nodes_and_what_they_need() {
    let codes = |sketch: Sketch| sketch.build().problems.iter().map(|it| it.code).collect::<Vec<_>>();
    let on_mannequin = |result: &str| codes(RIGS[0].sketch(&format!("result {result}")));
    let placed = "<FootPlacement(pose: <FootLock(pose: @walk)>, hips: 'hips', feet: [(joint: 'foot_l')])>";
    assert_eq!(on_mannequin(placed), [Code::Misplaced]);
    assert_eq!(on_mannequin("<StrideWarp(pose: <FootLock(pose: @walk)>)>"), [Code::Misplaced]);
    assert_eq!(on_mannequin("<StrideWarp(pose: @idle)>"), [Code::NoSpeed]);
    assert_eq!(on_mannequin("<FootLock(pose: @walk, legs: [(ankle: 'paw')])>"), [Code::MissingJoint]);
    assert!(codes(Sketch::new("clip A 0 1 1\n result <FootLock(pose: @A)>")).contains(&Code::UnfitJoint));
}

/// The mean speed over the ground, in metres a second, of the stillest point of each foot that is in contact, and
/// the share of the time in which feet are. `factor` scales the clip's root motion.
fn slide(model: &Model, markup: &str, factor: f32, weight: f32) -> (f32, f32) {
    let script = format!("markup gait {markup}\n result <FootLock(pose: @gait, weight: {weight})>");
    let graph = Sketch::on(model, &script).graph("default");
    let (mut scratch, mut instance) =
        (limber_runtime::Scratch::new(graph.skeleton()), Instance::new(graph.clone()));
    let legs = graph.program().poses.iter().find_map(|pose| match &pose.op {
        limber_runtime::parts::PoseOp::FootLock(def) => Some(*def.clone()),
        _ => None,
    });
    let (lock, mut world) = (legs.unwrap(), Affine3A::IDENTITY);
    let mut gauges = Gauges::new(model.body());
    let sole = |leg: &limber_runtime::parts::LegDef| {
        [leg.heel, leg.ball].map(|point| gauges.add_point(leg.limb.joints[2].into(), point))
    };
    let soles: Vec<[usize; 2]> = lock.legs.legs.iter().map(sole).collect();
    let (mut was_down, mut slid, mut frames) = (vec![false; soles.len()], 0.0, 0);
    for _ in 0..900 {
        instance.update(DT).unwrap();
        let motion = instance.root_motion();
        world *= Affine3A::from_rotation_translation(motion.rotation(), motion.translation() * factor);
        instance.set_world_transform(world).unwrap();
        let pose = instance.pose(&mut scratch, Detail::Full).unwrap();
        gauges.watch(graph.skeleton(), pose, world, DT);
        for ((sole, curves), was_down) in soles.iter().zip(&lock.contacts).zip(&mut was_down) {
            let is_down = instance.curve(curves.contact) > 0.5;
            if std::mem::replace(was_down, is_down) && is_down {
                slid += sole.iter().filter_map(|&point| gauges.ground_speed(point)).fold(f32::MAX, f32::min);
                frames += 1;
            }
        }
    }
    (slid / frames as f32, frames as f32 / (900 * lock.contacts.len()) as f32)
}

#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn real_characters_and_captures_slide_a_tenth_as_much() {
    let corpus = PathBuf::from(std::env::var_os("LIMBER_CORPUS").unwrap());
    let mut failed = false;
    for (file, clip) in [
        ("rigs/Knight.glb", "Walking_A"),
        ("rigs/Knight.glb", "Running_A"),
        ("rigs/AnimationLibrary_Godot_Standard.gltf", "Walk_Loop"),
        ("rigs/AnimationLibrary_Godot_Standard.gltf", "Jog_Fwd_Loop"),
        ("rigs/mannequiny.glb", "run"),
        ("rigs/Fox.glb", "Walk"),
        ("mocap/Walk1.bvh", ""),
        ("mocap/Run1.bvh", ""),
        ("mocap/WalkPivotTurn1.bvh", ""),
        ("mocap/TurnOnSpot1.bvh", ""),
    ] {
        let mut model = Model::load(corpus.join(file)).unwrap();
        if let Some(&limber_import::Misfit::Size { factor, .. }) = model.misfits().first() {
            model = model.placed(factor, Default::default()).unwrap();
        }
        let index = model.clips.iter().position(|it| it.name.starts_with(clip)).unwrap();
        let travel = limber_import::detect_footsteps(&model, index, true).unwrap().ground_velocity;
        let markup = match clip {
            "" => "start: 5, end: 21, looping: false".into(),
            _ => format!("looping: true, travel: ({}, 0, {})", travel.x, travel.z),
        };
        model.clips[index].name = "gait".into();
        let [(free, share), (locked, _)] = [0.0, 1.0].map(|weight| slide(&model, &markup, 1.25, weight));
        println!(
            "{file} {clip}: in contact {share:.2}, {:.1} mm/s free, {:.1} locked",
            free * 1e3,
            locked * 1e3
        );
        failed |= !((0.08..0.95).contains(&share) && locked < 0.1 * free);
    }
    assert!(!failed);
}
