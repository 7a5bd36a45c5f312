//! How a chain moves: at any frame rate, at a steady speed, at its start and through a teleport.

use glam::{Affine3A, Quat, Vec3};
use limber_runtime::Transform;
use limber_testing::random::Dice;

use super::{CHAIN, DT, FIRST, Game, TIP, TOP, assert_at, place, shaken};

const RATES: [usize; 4] = [60, 30, 144, 240];

/// How far the tip goes from side to side, once the start has died away.
fn swing(mut game: Game, rate: usize, shake: impl Fn(&mut Game, f32) -> Affine3A) -> f32 {
    let mut across = |frame: usize| {
        let world = shake(&mut game, frame as f32 / rate as f32);
        game.step(1.0 / rate as f32, world);
        game.at(TIP).x - game.at(TOP).x
    };
    let places: Vec<f32> = (0..8 * rate).map(&mut across).collect();
    let late = || places[5 * rate..].iter().copied();
    late().fold(f32::MIN, f32::max) - late().fold(f32::MAX, f32::min)
}

#[test]
fn a_swing_is_the_same_within_5_percent_at_any_frame_rate() {
    let keys = [("drag: 0.1", 0.01), ("drag: 0.4", 0.1), ("drag: 0.2, stiffness: 0.2, gravity: 0.3", 0.05)];
    for (key, metres) in keys {
        let by_game = |_: &mut Game, time: f32| shaken(metres, time);
        let by_clip = |game: &mut Game, time: f32| {
            let translation = Vec3::from(shaken(metres, time).translation) + Vec3::Y;
            game.input.set_joint(TOP, Transform { translation, ..Transform::IDENTITY });
            Affine3A::IDENTITY
        };
        for swings in [
            RATES.map(|rate| swing(Game::with_key(key), rate, by_game)),
            RATES.map(|rate| swing(Game::with_key(key), rate, by_clip)),
        ] {
            let (least, most) =
                (swings.into_iter().fold(f32::MAX, f32::min), swings.into_iter().fold(0.0, f32::max));
            println!("{key}: {swings:.4?} m at {RATES:?}, {:.2}% apart", 100.0 * (most / least - 1.0));
            assert!(least > metres && most < 1.05 * least, "{key}: {swings:?}");
        }
    }
}

#[test]
fn a_steady_6_metres_a_second_gives_no_jitter() {
    const LEANING: &str =
        "colliders: [(label: 'back', joint: 'top', offset: (0.02, -0.05, -0.25), radius: 0.12)]";
    for colliders in ["", LEANING] {
        for (shortest, longest) in
            [(30.0, 30.0), (60.0, 60.0), (59.0, 61.0), (144.0, 144.0), (240.0, 240.0), (25.0, 200.0)]
        {
            let mut game = Game::on_rope(&format!("chains: [{CHAIN}, keys: [(gravity: 0.2)])], {colliders}"));
            let (mut dice, mut time, mut tips) = (Dice::new(1), 0.0, Vec::new());
            while time < 8.0 {
                let dt = 1.0 / dice.between(shortest, longest + 1e-3);
                time += f64::from(dt);
                game.step(dt, place(0.0, (6.0 * time) as f32));
                tips.extend((time > 6.0).then(|| game.at(TIP)));
            }
            let jitter = tips.iter().map(|tip| tip.distance(tips[0])).fold(0.0, f32::max);
            println!("{shortest} to {longest} a second: {:.4} mm", 1000.0 * jitter);
            assert!(jitter < 1e-4 && tips[0].z < -0.1, "{shortest} to {longest}: {jitter} m, at {}", tips[0]);
        }
    }
}

#[test]
fn a_chain_starts_where_it_hangs_at_rest() {
    let mut game =
        Game::on_rope(&format!("chains: [{CHAIN}, gravity_direction: (1, 0, 0), keys: [(gravity: 1)])]"));
    let world = Affine3A::from_rotation_translation(
        Quat::from_rotation_y(0.5 * std::f32::consts::PI),
        Vec3::splat(900.0),
    );
    let first = game.step(DT, world).at(TIP);
    // Equal pulls at right angles meet at 45 degrees, and the world's X is this character's Z.
    assert_at(game.bone(FIRST), Vec3::new(0.0, -1.0, 1.0).normalize(), 1e-3);
    for _ in 0..60 {
        assert_at(game.stand(1).at(TIP), first, 1e-4);
    }
}

#[test]
fn a_teleport_is_not_felt_while_standing_or_running() {
    let far = Affine3A::from_rotation_translation(Quat::from_rotation_y(1.0), Vec3::new(40.0, 3.0, -20.0));
    let about_turn = Affine3A::from_rotation_y(3.0);
    for (speed, rate) in [(0.0, 60.0), (6.0, 60.0), (6.0, 144.0), (6.0, 30.0)] {
        for is_turn in [false, true] {
            let path = |frame: u16| place(0.0, speed * (f32::from(frame) - 20.0) / rate);
            let mut plain = Game::on_rope(&format!("chains: [{CHAIN}, keys: [(drag: 0.1, gravity: 0.3)])]"));
            plain.input.set_joint(TOP, Transform { translation: Vec3::ONE, ..Transform::IDENTITY });
            let mut jumping = plain.clone();
            for frame in 0..60 {
                let jump = if frame < 20 {
                    Affine3A::IDENTITY
                } else if is_turn {
                    about_turn
                } else {
                    far
                };
                let tip = plain.step(1.0 / rate, path(frame)).at(TIP);
                assert_at(jumping.step(1.0 / rate, jump * path(frame)).at(TIP), tip, 2e-4);
            }
        }
    }
}

#[test]
fn wind_and_travel_meet_stiffness_through_drag() {
    // A drag of 0.4 in 2.5 m/s pulls as hard as a stiffness of 1.
    let backwards = Vec3::new(0.0, -1.0, -1.0).normalize();
    let mut blown = Game::on_rope(&format!("wind: (0, 0, -2.5), chains: [{CHAIN})]"));
    assert_at(blown.stand(1).bone(FIRST), backwards, 1e-3);

    let run = |fields: &str, speed: f32| {
        let mut game = Game::on_rope(fields);
        (0..120u8).for_each(|frame| _ = game.step(DT, place(0.0, speed * DT * f32::from(frame))));
        game.bone(FIRST)
    };
    assert_at(run(&format!("chains: [{CHAIN})]"), 2.5), backwards, 1e-3);
    assert_at(run(&format!("travel: 0.25, chains: [{CHAIN})]"), 10.0), backwards, 1e-3);
    assert_at(run(&format!("chains: [{CHAIN}, center: 'root')]"), 10.0), Vec3::NEG_Y, 1e-5);
}

#[test]
fn angle_limits_vary_along_a_chain_and_weight_takes_a_share() {
    let chains =
        format!("wind: (90, 0, 0), chains: [{CHAIN}, keys: [(max_angle: 5), (at: 1, max_angle: 20)])]");
    for (weight, degrees) in [(1.0, [5.0, 15.0, 30.0, 50.0]), (0.5, [2.5, 7.5, 15.0, 25.0])] {
        let mut game = Game::on_rope(&format!("weight: {weight}, {chains}"));
        game.stand(5);
        for (joint, degrees) in (FIRST..).zip(degrees) {
            assert_at(game.bone(joint), Quat::from_rotation_z(f32::to_radians(degrees)) * Vec3::NEG_Y, 1e-4);
        }
    }
}

#[test]
fn a_scaled_or_mirrored_character_swings_alike() {
    let key = "drag: 0.2, gravity: 0.3";
    let [mut plain, mut large, mut mirrored] = [(); 3].map(|()| Game::with_key(key));
    mirrored.input.set_joint(0, Transform { scale: Vec3::new(-1.0, 1.0, 1.0), ..Transform::IDENTITY });
    for frame in 0..60u8 {
        let world = shaken(0.1, DT * f32::from(frame));
        let tip = plain.step(DT, world).at(TIP);
        assert_at(large.step(DT, Affine3A::from_scale(Vec3::splat(3.0)) * world).at(TIP), tip, 1e-4);
        assert_at(mirrored.step(DT, world).at(TIP), tip, 1e-4);
    }
}
