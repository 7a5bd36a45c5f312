//! No frame ends with a tail inside a collider.

use glam::{Affine3A, Quat, Vec3};
use limber_testing::random::Dice;

use super::{BONE, CHAIN, FIRST, Game, TIP, assert_at};

const RADIUS: f32 = 0.02;

fn to_segment(point: Vec3, from: Vec3, to: Vec3) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

#[test]
fn a_chain_that_is_thrown_about_ends_no_frame_in_a_collider() {
    type Clearance = fn(Vec3) -> f32;
    let cases: [(&str, Clearance); 6] = [
        ("(label: 'a', joint: 'root', offset: (0.1, 0.75, 0), radius: 0.12)", |at| {
            at.distance(Vec3::new(0.1, 0.75, 0.0)) - 0.12
        }),
        (
            "(label: 'a', joint: 'root', shape: Capsule, offset: (0.1, 0.9, -0.2), to: (0.03, 0.6, 0.2), radius: 0.08)",
            |at| to_segment(at, Vec3::new(0.1, 0.9, -0.2), Vec3::new(0.03, 0.6, 0.2)) - 0.08,
        ),
        ("(label: 'a', joint: 'root', shape: Plane, offset: (0, 0.75, 0), normal: (3, 4, 0))", |at| {
            0.6 * at.x + 0.8 * (at.y - 0.75)
        }),
        ("(label: 'a', joint: 'top', radius: 0.3, inside: true)", |at| 0.3 - at.distance(Vec3::Y)),
        (
            "(label: 'a', joint: 'top', shape: Capsule, to: (0.1, -0.4, 0), radius: 0.09, inside: true)",
            |at| 0.09 - to_segment(at, Vec3::Y, Vec3::new(0.1, 0.6, 0.0)),
        ),
        // Two that overlap, on a floor, make creases to be wedged in.
        (
            "(label: 'a', joint: 'root', offset: (0.09, 0.72, 0.1), radius: 0.11), \
             (label: 'b', joint: 'root', offset: (-0.09, 0.72, 0.1), radius: 0.11), \
             (label: 'c', joint: 'root', shape: Plane, offset: (0, 0.64, 0))",
            |at| (at.with_x(at.x.abs()).distance(Vec3::new(0.09, 0.72, 0.1)) - 0.11).min(at.y - 0.64),
        ),
    ];
    for (colliders, clearance) in cases {
        let (mut deepest, mut contacts) = (0.0f32, 0);
        for rate in [30, 60, 144, 240] {
            let key = format!("(stiffness: 0.3, drag: 0.15, gravity: 0.3, radius: {RADIUS})");
            let mut game =
                Game::on_rope(&format!("chains: [{CHAIN}, keys: [{key}])], colliders: [{colliders}]"));
            let (mut dice, mut at, mut velocity) = (Dice::new(rate), Vec3::ZERO, Vec3::ZERO);
            for frame in 0..10 * rate {
                if frame % (rate / 3) == 0 {
                    velocity =
                        Vec3::new(dice.between(-6.0, 6.0), dice.between(-2.0, 2.0), dice.between(-6.0, 6.0));
                }
                at += velocity / rate as f32;
                let turn = Quat::from_rotation_y(3.0 * frame as f32 / rate as f32);
                game.step(1.0 / rate as f32, Affine3A::from_rotation_translation(turn, at));
                for joint in FIRST + 1..=TIP {
                    let depth = RADIUS - clearance(game.at(joint));
                    deepest = deepest.max(depth);
                    contacts += usize::from(depth > -1e-4);
                    assert!((game.at(joint).distance(game.at(joint - 1)) - BONE).abs() < 1e-5);
                }
            }
        }
        println!("{contacts} contacts, at most {:.4} mm deep", 1000.0 * deepest);
        assert!(contacts > 200 && deepest < 1e-4, "{colliders}: {contacts} contacts, {deepest} m deep");
    }
}

#[test]
fn a_bone_rests_against_a_plane_past_its_angle_limit_unless_it_ignores_that() {
    let wall =
        "colliders: [(label: 'wall', joint: 'top', shape: Plane, offset: (0.04, 0, 0), normal: (1, 0, 0))]";
    let mut game = Game::on_rope(&format!("chains: [{CHAIN}, keys: [(max_angle: 10)])], {wall}"));
    // With its radius the tail is 6 cm out, on a bone of 10 cm.
    assert_at(game.stand(2).bone(FIRST), Vec3::new(0.6, -0.8, 0.0), 1e-4);

    let mut game = Game::on_rope(&format!("chains: [{CHAIN}, ignores: ['wall'])], {wall}"));
    assert_at(game.stand(2).bone(FIRST), Vec3::NEG_Y, 1e-6);
}

#[test]
fn a_bone_that_cannot_leave_a_collider_points_the_shortest_way_out() {
    let ball = "colliders: [(label: 'ball', joint: 'top', offset: (0.1, 0, 0), radius: 2)]";
    assert_at(Game::on_rope(&format!("chains: [{CHAIN})], {ball}")).stand(2).bone(FIRST), Vec3::NEG_X, 1e-4);
}
