//! The samples `reach`, `vault` and `ragdoll`, and `hero`'s share of the first.

use glam::{Quat, Vec3};

use super::{DT, Game, RIGS, degrees, furthest};

fn sample(name: &str) -> Game {
    Game::new(&RIGS[0], limber_testing::samples::sample(name))
}

#[test]
fn reach_looks_reaches_and_crouches_with_planted_feet() {
    for name in ["reach", "hero"] {
        let (mut game, mut standing) = (sample(name), sample(name));
        let (look, hand) = (Vec3::new(1.0, 1.4, 1.5), Vec3::new(-0.3, 1.1, 0.3));
        for height in [0.0, -0.1, -0.25, -0.4] {
            game.aim("look", look).aim("hand", hand).float("height", height).play(10);
            standing.play(10);
            assert!(
                game.at("hand_r").distance(hand) < 0.001
                    && degrees(game.facing("head"), look - game.at("head")) < 0.5
            );
            assert!(game.at("hips").distance(standing.at("hips") + Vec3::Y * height) < 0.001);
            assert!(
                ["foot_l", "foot_r", "toe_l"]
                    .iter()
                    .all(|foot| game.at(foot).distance(standing.at(foot)) < 0.001)
            );
        }
    }
}

#[test]
fn vault_lands_on_any_target_in_range_and_turns_by_any_angle() {
    assert!((sample("vault").switch("go", true).play(150).world.translation.z - 3.0).abs() < 0.01);
    for (distance, angle) in [(2.0, 30.0f32), (4.5, -30.0), (4.5, 0.0), (2.0, 0.0), (4.5, 30.0)] {
        let (mut game, land) =
            (sample("vault"), Quat::from_rotation_y(angle.to_radians()) * Vec3::Z * distance);
        game.aim("land", land).switch("go", true).play(150);
        assert!(land.distance(game.world.translation.into()) < 0.01 && game.instance.states() == ["Idle"]);
    }
    for angle in [-180.0f32, -45.0, 90.0] {
        let mut game = sample("vault");
        let facing =
            game.float("angle", angle).switch("turn", true).play(180).world.transform_vector3(Vec3::Z);
        assert!(
            degrees(facing, Quat::from_rotation_y(angle.to_radians()) * Vec3::Z) < 1.0
                && game.instance.states() == ["Idle"]
        );
    }
}

#[test]
fn ragdoll_recovers_from_a_hit_and_rests_when_dead() {
    let (mut game, mut calm) = (sample("ragdoll"), sample("ragdoll"));
    game.switch("hit", true);
    let reeled =
        (0..60).map(|_| game.step(DT).at("head").distance(calm.step(DT).at("head"))).fold(0.0, f32::max);
    println!("a hit moves the head by {reeled:.3} m");
    assert!(reeled > 0.08 && game.play(60).at("head").distance(calm.at("head")) < 0.03);
    assert!(game.instance.states() == ["Idle"] && game.physics.world.bodies.is_empty());

    let resting = game.switch("die", true).play(300).points();
    assert!(furthest(&game.switch("hit", true).play(60).points(), &resting) < 0.001);
    assert!(game.at("head").y < 0.3 && resting.iter().all(|joint| joint.y > -0.01));
}
