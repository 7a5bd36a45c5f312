//! Takes for motion matching: starts, stops, turns and pivots. All turn to the left, and the graph mirrors them.

mod course;
mod stepping;

use std::rc::Rc;

use self::course::{Course, Waypoint};
use crate::clip::Clip;
use crate::clips::idles::breathing;

const RATE: f32 = 30.0;
/// In metres a second.
const STROLL: f32 = 0.6;
const WALK: f32 = 1.4;
const TROT: f32 = 2.2;
const JOG: f32 = 3.0;

/// The takes, sorted by name.
pub fn takes() -> Vec<Clip> {
    let mut takes = vec![
        Clip::cycle("stand", 3.0, |phase| breathing(stepping::standing(), phase, 1.0)),
        round("stroll_loop", STROLL, 0.0),
        round("walk_loop", WALK, 0.0),
        round("walk_circle", WALK, 60.0),
        round("trot_loop", TROT, 0.0),
        round("jog_loop", JOG, 0.0),
        round("jog_circle", JOG, 60.0),
        outing("stroll_ahead", STROLL, 0.0),
        outing("stroll_left", STROLL, 90.0),
        outing("stroll_back", STROLL, 180.0),
        outing("walk_ahead", WALK, 0.0),
        outing("walk_left", WALK, 90.0),
        outing("walk_back", WALK, 180.0),
        outing("jog_ahead", JOG, 0.0),
        outing("jog_left", JOG, 90.0),
        outing("jog_back", JOG, 180.0),
        corner("stroll_turn", STROLL, 100.0),
        corner("walk_turn", WALK, 90.0),
        corner("walk_pivot", WALK, 180.0),
        corner("jog_turn", JOG, 80.0),
        corner("jog_cut", JOG, 130.0),
        corner("jog_pivot", JOG, 180.0),
        take(
            "paces",
            &[
                (0.0, STROLL, 0.0),
                (0.3, STROLL, 0.0),
                (1.3, JOG, 0.0),
                (2.1, JOG, 0.0),
                (3.1, STROLL, 0.0),
                (4.0, STROLL, 0.0),
            ],
        ),
    ];
    // What a hand-made state plays.
    takes.extend(crate::clips::all().into_iter().filter(|clip| clip.name == "attack_a"));
    takes.sort_by_key(|take| take.name);
    takes
}

/// A loop of two steps at one speed, which turns by so many degrees a second.
fn round(name: &'static str, speed: f32, turn: f32) -> Clip {
    let seconds = (stepping::cycle(speed) * RATE).round() / RATE;
    let mut clip = along(name, Course::steady(speed, turn, seconds), seconds);
    clip.looping = true;
    clip
}

/// Starts in a direction, goes a few steps, and stops.
fn outing(name: &'static str, speed: f32, degrees: f32) -> Clip {
    // The further it has to turn, the later it gets going.
    let late = 0.3 * degrees / 180.0;
    let waypoints = [
        (0.0, 0.0, 0.0),
        (0.1, 0.0, 0.0),
        (0.35 + late, 0.35 * speed, 0.75 * degrees),
        (0.85 + late, speed, degrees),
        (1.9, speed, degrees),
        (2.7, 0.0, degrees),
        (3.7, 0.0, degrees),
    ];
    take(name, &waypoints)
}

/// Turns on the move. Its speed at the corner is that of a velocity halfway from the old one to the new.
fn corner(name: &'static str, speed: f32, degrees: f32) -> Clip {
    let slowest = speed * (degrees / 2.0).to_radians().cos().max(0.1);
    let waypoints = [
        (0.0, speed, 0.0),
        (0.3, speed, 0.0),
        (0.75, slowest, 0.5 * degrees),
        (1.3, speed, degrees),
        (2.2, speed, degrees),
    ];
    take(name, &waypoints)
}

fn take(name: &'static str, waypoints: &[Waypoint]) -> Clip {
    along(name, Course::through(waypoints), waypoints[waypoints.len() - 1].0)
}

fn along(name: &'static str, course: Course, seconds: f32) -> Clip {
    let course = Rc::new(course);
    let (posed, placed) = (course.clone(), course.clone());
    let mut clip = Clip::cycle(name, seconds, move |phase| stepping::pose(&posed, phase * seconds));
    clip.looping = false;
    for (side, time) in stepping::landings(&course, seconds) {
        clip = clip
            .marker(["left", "right"][side as usize], time)
            .event(["step_left", "step_right"][side as usize], time);
    }
    clip.along(move |time| placed.root(time)).at_rate(RATE)
}
