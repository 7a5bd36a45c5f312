//! Starting, steering and ending a flight.

use limber_runtime::flee::{Controller, Steering, Threat};
use limber_runtime::glam::{Vec2, vec2};

use super::{arena, assert_near, moving, still};

/// An update of 0.1 s for an agent pinned at the origin.
fn step(agent: &mut Controller, threats: &[Threat]) {
    agent.update(&Steering::default(), 0.1, Vec2::ZERO, threats);
}

fn startled() -> Controller {
    let mut agent = Controller::new(0.0);
    step(&mut agent, &[moving([-2.0, 0.0], [1.0, 0.0])]);
    agent
}

#[test]
fn it_starts_at_rest_facing_its_heading() {
    let agent = Controller::new(450.0);
    assert_eq!((agent.is_fleeing(), agent.speed(), agent.heading()), (false, 0.0, 90.0));
    assert_near(agent.direction(), [1.0, 0.0]);
    assert_eq!([-180.0, f32::NAN].map(|heading| Controller::new(heading).heading()), [180.0, 0.0]);
}

#[test]
fn one_fright_gives_a_flight_of_two_and_a_half_seconds() {
    let mut updates = vec![startled()];
    for _ in 2..=28 {
        let mut agent = updates[updates.len() - 1].clone();
        step(&mut agent, &still(&[[-2.0, 0.0]]));
        updates.push(agent);
    }
    for (update, speed) in
        [(1, 1.2), (2, 2.4), (3, 3.0), (4, 3.0), (25, 3.0), (26, 1.8), (27, 0.6), (28, 0.0)]
    {
        assert!((updates[update - 1].speed() - speed).abs() < 1e-5, "update {update}");
    }
    for (agent, heading) in updates.iter().zip([20.0, 40.0, 60.0, 61.7]) {
        assert!((agent.heading() - heading).abs() < 0.005, "{agent:?}");
    }
    assert_eq!(updates.iter().position(|agent| !agent.is_fleeing()), Some(26 - 1));
    assert_near(updates[3].velocity() / 3.0, [0.8805, 0.4741]);
    assert_near(updates[3].directions().sideways, [0.0, 1.0]);
}

#[test]
fn only_a_threat_that_closes_in_or_moves_nearby_starts_a_flight() {
    let cases = [
        (moving([-2.0, 0.0], [0.06, 0.0]), true),
        (moving([-2.0, 0.0], [0.04, 0.0]), false),
        (moving([-4.0, 0.0], [9.0, 0.0]), false),
        (moving([-0.7, 0.0], [-1.0, 0.0]), true),
        (moving([-0.8, 0.0], [0.0, 1.0]), false),
        (moving([-0.1, 0.0], [0.0, 0.0]), false),
    ];
    for (threat, flees) in cases {
        let mut agent = Controller::new(0.0);
        step(&mut agent, &[threat]);
        assert_eq!(agent.is_fleeing(), flees, "{threat:?}");
    }
}

#[test]
fn a_step_that_is_not_above_zero_changes_nothing() {
    for dt in [0.0, -1.0, f32::NAN] {
        let mut agent = startled();
        agent.update(&arena(), dt, Vec2::ZERO, &[]);
        assert_eq!(agent, startled());
    }
}

#[test]
fn the_direction_is_kept_until_the_lock_ends_or_the_count_of_threats_changes() {
    let mut agent = startled();
    for _ in 0..4 {
        step(&mut agent, &still(&[[2.0, 0.0]]));
        assert_near(agent.direction(), [0.8805, 0.4741]);
    }
    step(&mut agent, &still(&[[2.0, 0.0]]));
    assert_near(agent.direction(), [-0.8805, 0.4741]);
    step(&mut agent, &still(&[[2.0, 0.0], [-2.0, 0.0]]));
    assert_near(agent.direction(), [0.0, 1.0]);
}

#[test]
fn with_no_threat_left_it_runs_on_and_turns_at_a_wall() {
    let mut agent = startled();
    agent.update(&arena(), 0.1, Vec2::ZERO, &[]);
    assert_near(agent.direction(), [0.8805, 0.4741]);
    agent.update(&arena(), 0.1, vec2(4.5, 0.0), &[]);
    assert_near(agent.direction(), [0.0, 1.0]);
}

#[test]
fn the_heading_turns_the_short_way_and_a_half_turn_goes_the_positive_way() {
    // Outside the walls the direction is straight to the centre.
    for (heading, position, turned) in [
        (0.0, [0.0, 6.0], 20.0),
        (90.0, [6.0, 0.0], 110.0),
        (170.0, [6.0, 0.0], -170.0),
        (-90.0, [-6.0, 0.0], -70.0),
        (10.0, [6.0, 0.0], -10.0),
    ] {
        let mut agent = Controller::new(heading);
        agent.update(&arena(), 0.1, position.into(), &[moving(position, [1.0, 0.0])]);
        assert!((agent.heading() - turned).abs() < 1e-3, "from {heading}: {agent:?}");
    }
}
