//! The pure function, on cases worked by hand.

use std::f32::consts::{FRAC_1_SQRT_2 as HALF_ROOT, TAU};
use std::path::Path;

use limber_runtime::flee::{Directions, Settings, Steering, Threat, Walls};
use limber_runtime::glam::{Vec2, vec2};
use serde::Deserialize;

use super::{arena, assert_near, moving, still};

const PINCER: [[f32; 2]; 2] = [[-2.0, 0.0], [2.0, 0.0]];

/// At the origin, heading along +Z, on open ground.
fn steer(threats: &[Threat]) -> Directions {
    Steering::default().steer(Vec2::ZERO, Vec2::Y, threats)
}

#[test]
fn no_threat_in_range_gives_zero_whatever_the_walls() {
    assert_eq!(steer(&still(&[[4.0, 0.0]])), Directions::default());
    assert_eq!(arena().steer(vec2(9.0, 9.0), Vec2::Y, &[]), Directions::default());
    assert_near(steer(&still(&[[3.5, 0.0]])).radial, [-1.0, 0.0]);
}

#[test]
fn one_threat_is_left_at_an_angle() {
    let Directions { direction, radial, sideways, .. } = steer(&still(&[[-2.0, 0.0]]));
    assert_near(direction, [0.8805, 0.4741]);
    assert!((radial.angle_to(direction).to_degrees() - 28.3).abs() < 0.05);
    assert_near(radial, [1.0, 0.0]);
    assert_near(sideways, [0.0, 1.0]);
}

#[test]
fn a_threat_on_top_of_the_agent_pushes_along_its_heading() {
    assert_near(steer(&still(&[[0.0, 0.0]])).direction, [0.4741, 0.8805]);
}

#[test]
fn in_a_pincer_the_heading_picks_the_side_and_a_tie_goes_to_plus_z() {
    for (heading, side) in
        [(Vec2::Y, 1.0), (Vec2::NEG_Y, -1.0), (Vec2::X, 1.0), (Vec2::ZERO, 1.0), (Vec2::NAN, 1.0)]
    {
        assert_near(Steering::default().steer(Vec2::ZERO, heading, &still(&PINCER)).direction, [0.0, side]);
    }
}

#[test]
fn the_side_does_not_flip_across_the_middle_of_a_pincer() {
    for x in [-0.01, 0.01] {
        assert!(Steering::default().steer(vec2(x, 0.0), Vec2::Y, &still(&PINCER)).direction.y > 0.999);
    }
}

#[test]
fn a_push_to_one_side_beats_the_heading() {
    assert_near(Steering::default().steer(vec2(0.0, -0.5), Vec2::Y, &still(&PINCER)).direction, [0.0, -1.0]);
}

#[test]
fn a_closing_threat_weighs_more_than_a_leaving_one() {
    let chased = |speed| steer(&[moving([-2.0, 0.0], [speed, 0.0]), moving([2.0, 0.0], [1.0, 0.0])]);
    assert_near(chased(2.0).direction, [0.3315, 0.9435]);
    assert_near(chased(2.0).radial, [(0.6 - 0.2571) / (0.6 + 0.2571), 0.0]);
    // The bonus stops at a half.
    assert_near(chased(50.0).radial, [(1.5 - 0.6) / (1.5 + 0.6), 0.0]);
}

#[test]
fn a_ring_is_left_through_the_gap_nearest_the_heading() {
    let ring = still(&[[2.0, 0.0], [-2.0, 0.0], [0.0, 2.0], [0.0, -2.0]]);
    let direction = |heading| Steering::default().steer(Vec2::ZERO, heading, &ring).direction;
    assert_near(direction(vec2(-0.6, 0.8)), [-HALF_ROOT, HALF_ROOT]);
    assert_near(direction(Vec2::Y), [HALF_ROOT, HALF_ROOT]);
}

#[test]
fn a_crowded_ring_is_left_where_one_threat_is_missing() {
    for count in [63, 64, 65, 66, 128, 129, 500] {
        for missing in [0, 1, count / 2, count / 2 + 1, count - 1] {
            let way = |place: usize| Vec2::from_angle(TAU * place as f32 / count as f32);
            let ring =
                (0..count).filter(|&place| place != missing).map(|place| Threat::still(2.0 * way(place)));
            let twice: Vec<Threat> = ring.clone().chain(ring).collect();
            assert_near(steer(&twice).sideways, way(missing).into());
        }
    }
}

#[test]
fn a_pincer_along_a_wall_is_left_away_from_the_wall() {
    let threats = still(&[[-2.0, 4.5], [2.0, 4.5]]);
    assert_near(arena().steer(vec2(0.0, 4.5), Vec2::Y, &threats).direction, [0.0, -1.0]);
}

#[test]
fn a_corner_is_left_along_a_wall_if_a_threat_bars_the_centre() {
    let direction = |threat| arena().steer(vec2(4.8, 4.8), vec2(0.6, 0.8), &still(&[threat])).direction;
    assert_near(direction([3.5, 3.5]), [-1.0, 0.0]);
    assert_near(direction([6.0, 4.8]), [-HALF_ROOT, -HALF_ROOT]);
}

#[test]
fn outside_the_walls_or_in_a_tiny_arena_the_agent_makes_for_the_centre() {
    assert_near(arena().steer(vec2(6.0, 0.0), Vec2::Y, &still(&[[4.0, 0.0]])).direction, [-1.0, 0.0]);
    let tiny = Steering::default().with_walls(Walls::new(Vec2::splat(-0.6), Vec2::splat(0.6)).unwrap());
    assert_near(tiny.steer(vec2(0.0, 0.1), Vec2::Y, &still(&[[0.0, -0.5]])).direction, [0.0, -1.0]);
}

#[test]
fn values_that_are_not_finite_are_skipped() {
    for bad in [f32::NAN, f32::INFINITY] {
        let threats =
            [moving([bad, 0.0], [0.0; 2]), moving([1.0, 0.0], [0.0, bad]), moving([-2.0, 0.0], [0.0; 2])];
        assert_near(steer(&threats).direction, [0.8805, 0.4741]);
        assert_eq!(arena().steer(vec2(bad, 0.0), Vec2::Y, &threats), Directions::default());
    }
}

#[test]
fn a_radial_share_of_one_flees_straight_away() {
    let mut settings = Settings::default();
    settings.radial_share = 1.0;
    let straight = Steering::new(settings).unwrap().steer(Vec2::ZERO, Vec2::Y, &still(&[[-2.0, 0.0]]));
    assert_near(straight.direction, [1.0, 0.0]);
}

/// Runs only when `LIMBER_CORPUS` names a folder with `specs/flee-vectors.json`.
#[test]
#[ignore = "needs LIMBER_CORPUS"]
fn flee_vectors() {
    #[derive(Deserialize)]
    struct Case {
        name: String,
        position: Vec2,
        heading: Vec2,
        threats: Vec<[f32; 2]>,
        walls: Option<Corners>,
        expect: Expected,
    }
    #[derive(Deserialize)]
    struct Corners {
        min: Vec2,
        max: Vec2,
    }
    #[derive(Deserialize)]
    struct Expected {
        direction: Vec2,
    }

    let corpus = std::env::var_os("LIMBER_CORPUS").expect("set LIMBER_CORPUS");
    let path = Path::new(&corpus).join("specs/flee-vectors.json");
    let text = std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let cases: Vec<Case> = serde_json::from_slice(&text).unwrap();
    assert!(!cases.is_empty());
    let mut worst = 0.0_f32;
    for case in &cases {
        let walls = case.walls.as_ref().map(|walls| Walls::new(walls.min, walls.max).unwrap());
        let found =
            Steering::default().with_walls(walls).steer(case.position, case.heading, &still(&case.threats));
        assert!(found.direction.abs_diff_eq(case.expect.direction, 0.001), "{}: {found:?}", case.name);
        worst = worst.max((found.direction - case.expect.direction).abs().max_element());
    }
    println!("{} cases, within {worst}", cases.len());
}
