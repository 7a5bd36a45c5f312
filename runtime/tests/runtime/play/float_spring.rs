//! The float spring, against a numerical integration of its equation.

use limber_testing::{Player, assert_near, play};

/// The pose's x is the spring's value, from 0 to 10.
fn spring(fields: &str) -> Player {
    play(&format!(
        "clip A 0 10 10\n Float goal\n result <DrivenClip(slot: 'slot-A', time: <Divide(a: <FloatSpring(value: $goal, {fields})>, b: 10)>)>\n slot A"
    ))
}

#[test]
fn from_rest_it_closes_half_of_a_gap_in_its_half_life() {
    for steps in [1u8, 3, 120] {
        let mut player = spring("half_life: 0.5, from: 2");
        assert_near(player.float("goal", 6.0).step(0.0).x(), 2.0);
        assert_near(*player.trace(steps.into(), 0.5 / f32::from(steps), Player::x).last().unwrap(), 4.0);
    }
}

#[test]
fn it_keeps_its_velocity_when_the_goal_changes_at_any_frame_rate() {
    // x'' = -2 r x' - r² (x - goal), with the rate r that halves a gap in 0.5 s.
    let (rate, mut x, mut velocity, mut expected) = (1.678_347 / 0.5, 0.0f64, 0.0, Vec::new());
    let goals = [8.0f32, 8.0, 3.0, 3.0, 3.0, 9.0];
    for goal in goals {
        for _ in 0..1_000_000 {
            velocity += (-2.0 * rate * velocity - rate * rate * (x - f64::from(goal))) / 6e6;
            x += velocity / 6e6;
        }
        expected.push(x as f32);
    }
    assert!(expected[1] < 3.0 && expected[3] > 3.1, "it passes the second goal");
    for rate in [30u8, 60, 144, 240] {
        let mut player = spring("half_life: 0.5");
        player.step(0.0);
        for (goal, &expected) in goals.into_iter().zip(&expected) {
            let xs = player.float("goal", goal).trace((rate / 6).into(), 1.0 / f32::from(rate), Player::x);
            assert_near(*xs.last().unwrap(), expected);
        }
    }
}

#[test]
fn it_starts_at_its_input_and_without_a_half_life_stays_there() {
    assert_near(spring("").float("goal", 7.0).step(0.1).x(), 7.0);
    let mut player = spring("half_life: 0");
    assert_near(player.step(0.1).float("goal", 7.0).step(0.0).x(), 7.0);
}
