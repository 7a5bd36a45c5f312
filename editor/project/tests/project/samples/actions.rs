//! Attacks, slides, jumps, layers and game slots, alone and together in `hero`.

use limber_runtime::{Instance, RootMotion, Value};

use super::{Actor, export, path_of, sample};

const ATTACKS: [&str; 5] = ["A", "B", "C", "D", "E"];

#[test]
fn every_attack_is_reached_from_every_other_state_but_d_from_c() {
    let graph = sample("combat");
    let state = |attack| if attack == "none" { "Idle" } else { attack };
    let all = || ATTACKS.into_iter().chain(["none"]);
    assert_eq!(Actor::new(&graph).route(5), ["Idle"]);
    for (from, to) in all().flat_map(|from| all().map(move |to| (from, to))).filter(|(from, to)| from != to) {
        let mut actor = Actor::new(&graph);
        assert_eq!(actor.id("attack", from).route(30), [state(from)]);
        actor.id("attack", to);
        let blending = (0..30).filter(|_| actor.play(1).is_blending()).count();
        // 0.15 s is nine frames.
        let expected = match (from, to) {
            ("C", "D") => ("C", 0),
            ("C", "E") => ("E", 0),
            _ => (state(to), 9),
        };
        assert_eq!((actor.state().as_str(), blending), expected, "from {from} to {to}");
    }
}

#[test]
fn an_attack_starts_again_while_it_is_still_blending_out() {
    let mut actor = Actor::new(&sample("combat"));
    for attack in ["A", "B", "A", "E", "C", "E"] {
        assert_eq!(actor.id("attack", attack).route(2), [attack]);
    }
}

#[test]
fn every_attack_moves_the_right_hand_and_holds_its_last_frame() {
    let graph = sample("combat");
    for attack in ATTACKS {
        let mut actor = Actor::new(&graph);
        let resting = actor.play(1).joint("hand_r");
        actor.id("attack", attack);
        let reach = (0..90).map(|_| actor.play(1).joint("hand_r").distance(resting)).fold(0.0, f32::max);
        assert!(reach > 0.3, "{attack} moves the hand by {reach} m");
        let held = actor.joint("hand_r");
        assert_eq!(actor.play(37).joint("hand_r"), held, "{attack}");
    }
}

#[test]
fn the_tags_choose_the_way_into_a_slide() {
    for name in ["slide", "hero"] {
        let graph = sample(name);
        for (crouch, tag, way_in) in
            [(false, "standing", "Slide/FromStand"), (true, "crouching", "Slide/FromCrouch")]
        {
            let mut actor = Actor::new(&graph);
            let before = actor.switch("crouch", crouch).play(30).state();
            assert_eq!(before.ends_with("Crouch"), crouch);
            assert!(actor.reports(tag));
            assert_eq!(actor.switch("slide", true).route(90), [way_in, "Slide/Loop"]);
            assert_eq!(actor.switch("slide", false).route(30), [before]);
        }
    }
}

#[test]
fn a_slide_cannot_be_left_in_its_first_four_tenths_of_a_second() {
    for name in ["slide", "hero"] {
        let mut actor = Actor::new(&sample(name));
        actor.play(1).switch("slide", true).play(1).switch("slide", false);
        assert_eq!(actor.route(23), ["Slide/FromStand"], "{name}");
        assert!(!actor.play(1).state().starts_with("Slide"), "{name}");
    }
}

#[test]
fn a_jump_covers_the_distance_asked_for() {
    let routes =
        [("jump", ["TakeOff", "Flight", "Idle"]), ("hero", ["Jump/TakeOff", "Jump/Flight", "Ground/Idle"])];
    for (name, route) in routes {
        let graph = sample(name);
        for distance in [5.0, 10.0, 15.0] {
            let mut actor = Actor::new(&graph);
            assert_eq!(actor.float("distance", distance).switch("jump", true).route(200), route);
            println!("{name}: {:.4} m of {distance} m", actor.distance());
            assert!((actor.distance() / distance - 1.0).abs() <= 0.02, "{name}: {}", actor.distance());
        }
    }
}

#[test]
fn a_jump_fired_in_the_air_is_forgotten() {
    let mut actor = Actor::new(&sample("jump"));
    actor.switch("jump", true).play(60);
    assert_eq!(actor.switch("jump", true).route(200), ["Flight", "Idle"]);
}

/// The greatest distance of each joint from where it would be without the action, while walking.
fn effect_of<const N: usize>(name: &str, action: &str, joints: [&str; N]) -> [f32; N] {
    let graph = sample(name);
    let [mut plain, mut acting] = [(); 2].map(|()| Actor::new(&graph));
    plain.float("speed", 2.0).play(10);
    acting.float("speed", 2.0).play(10).id("action", action);
    (0..90).fold([0.0; N], |most: [f32; N], _| {
        plain.play(1);
        acting.play(1);
        std::array::from_fn(|at| most[at].max(plain.joint(joints[at]).distance(acting.joint(joints[at]))))
    })
}

#[test]
fn a_wave_moves_the_right_hand_and_nothing_but_that_arm() {
    for name in ["layers", "hero"] {
        let [hand, others @ ..] = effect_of(name, "wave", ["hand_r", "foot_l", "foot_r", "hand_l", "head"]);
        assert!(hand > 0.5, "{name}: {hand} m");
        assert_eq!(others, [0.0; 4], "{name}");
    }
}

#[test]
fn a_reload_moves_the_upper_body_only() {
    let [left, right, legs @ ..] =
        effect_of("layers", "reload", ["hand_l", "hand_r", "hips", "foot_l", "foot_r"]);
    assert!(left > 0.2 && right > 0.2, "{left} m and {right} m");
    assert_eq!(legs, [0.0; 3]);
}

#[test]
fn a_flinch_moves_the_whole_body_and_fades_by_itself() {
    let moved = effect_of("layers", "flinch", ["head", "hips", "foot_l"]);
    assert!(moved.iter().all(|&metres| metres > 0.05), "{moved:?}");

    let graph = sample("layers");
    let [mut plain, mut flinching] = [(); 2].map(|()| Actor::new(&graph));
    assert_eq!(
        flinching.float("speed", 2.0).id("action", "flinch").play(60).instance.states(),
        ["Move", "Flinch"]
    );
    assert_eq!(flinching.joint("foot_l"), plain.float("speed", 2.0).play(60).joint("foot_l"));
}

#[test]
fn breathing_is_added_to_locomotion() {
    let [mut plain, mut breathing] = ["locomotion", "layers"].map(|name| Actor::new(&sample(name)));
    let apart = (0..180).map(|_| plain.play(1).joint("head").distance(breathing.play(1).joint("head")));
    let most = apart.fold(0.0, f32::max);
    assert!((0.002..0.05).contains(&most), "{most} m");
}

#[test]
fn the_bench_plays_the_graph_and_then_the_pose_that_the_game_supplies() {
    let (host, guest) = (sample("bench"), export(&path_of("bench", "sitting"), "default"));
    let (bench, cutscene) = (host.graph_slot("bench").unwrap(), host.pose_slot("cutscene").unwrap());
    let mut actor = Actor::new(&host);
    assert_eq!(actor.switch("use", true).route(10), ["Idle"]);

    actor.instance.plug(bench, Instance::new(guest)).unwrap();
    actor.instance.supply_pose(cutscene, host.skeleton().rest_pose(), RootMotion::NONE).unwrap();
    assert_eq!(actor.route(120), ["Bench/SitDown", "Bench/Sit"]);
    assert!(actor.reports("seated") && actor.joint("hips").y < 0.65);

    actor.instance.plugged_mut(bench).unwrap().set_value("stand", Value::Bool(true)).unwrap();
    assert_eq!(actor.route(120), ["Bench/StandUp", "Cutscene"]);
    assert!((actor.joint("hips").y - 1.0).abs() < 0.001);
    assert_eq!(actor.switch("use", false).route(60), ["Idle"]);
}

#[test]
fn either_graph_slot_can_be_used_and_unplugged() {
    let (host, guest) = (sample("bench"), export(&path_of("bench", "sitting"), "default"));
    for (name, state) in [("bench", "Bench/SitDown"), ("turret", "Turret/SitDown")] {
        let (mut actor, slot) = (Actor::new(&host), host.graph_slot(name).unwrap());
        actor.instance.plug(slot, Instance::new(guest.clone())).unwrap();
        assert_eq!(actor.switch("use", true).route(30), [state]);
        actor.instance.unplug(slot).unwrap();
        assert_eq!(actor.route(30), ["Idle"]);
    }
}

#[test]
fn the_hero_goes_back_to_running_after_each_move() {
    let mut actor = Actor::new(&sample("hero"));
    assert_eq!(actor.float("speed", 4.0).route(30), ["Ground/Move"]);
    assert_eq!(actor.switch("jump", true).route(150), ["Jump/TakeOff", "Jump/Flight", "Ground/Move"]);
    for (attack, state) in [("C", "Attack/C"), ("D", "Attack/C"), ("E", "Attack/E"), ("none", "Ground/Move")]
    {
        assert_eq!(actor.id("attack", attack).route(20), [state]);
    }
    assert_eq!(actor.switch("crouch", true).route(30), ["Ground/Crouch"]);
    assert_eq!(actor.switch("crouch", false).route(30), ["Ground/Move"]);
}
