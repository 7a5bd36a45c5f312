//! Stands an imported machine's states in a ring, and adds notes on how to drive it.
//!
//! Forge's machines mostly go round, and no arrow between two states of a ring passes through a third.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use limber_document::kinds::Comment;
use limber_document::{Key, Part, Scope, Spot, arrange};
use limber_import::forge::Machine;

use super::draft::Draft;

const NOTE_WIDTH: f32 = 620.0;
const STATES_NOTE: &str = "Set state to ask for a switch. The arrows say which are allowed; any other gives the \
                           event refused. A switch does not reset time: all states read one clock.";
const ROOT_NOTE: &str = "state is a request: it empties when a transition uses it, or after one update. If it is still set once \
                         the machine has run, no transition wanted it, and the game hears refused.";

pub(super) fn arrange(draft: &mut Draft, machine: &Machine, key: &Key, states: &[Key]) {
    let canvas = key.scope(Part::States);
    let size = |spot: &Spot| arrange::size(&draft.document, &canvas, spot);
    let spots =
        Vec::from_iter(in_order_of_play(machine).into_iter().map(|state| Spot::from(states[state].clone())));
    let widest = spots.iter().map(|spot| size(spot).x).fold(0.0, f32::max);
    let radii = vec2(widest + 20.0, 80.0) * (spots.len() as f32 / 4.0).max(1.0);
    let on_ring = |(place, spot): (usize, &Spot)| {
        let way = Vec2::from_angle(TAU * place as f32 / spots.len() as f32);
        (spot.clone(), (vec2(1.0, 0.0) - way) * radii - size(spot) / 2.0)
    };
    let mut places = Vec::from_iter(spots.iter().enumerate().map(on_ring));
    for (part, height) in [(Part::Entry, 0.0), (Part::Global, 72.0)] {
        let spot = Spot::Box(key.scope(part));
        let corner = vec2(-widest / 2.0 - 50.0, height) - size(&spot) * vec2(1.0, 0.5);
        places.push((spot, corner));
    }

    let note = |text: &str| Comment { text: text.to_owned(), width: NOTE_WIDTH, height: 56.0 };
    let corner = places.iter().map(|place| place.1).fold(Vec2::ZERO, Vec2::min);
    for (spot, at) in places {
        draft.document.set_position(spot, Some(at - corner));
    }
    let above = draft.add(&canvas, "states note", note(STATES_NOTE));
    draft.document.set_position(above.into(), Some(vec2(0.0, -100.0)));
    draft.add(&Scope::root(), "request note", note(ROOT_NOTE));
}

/// The states as a walk along the allowed switches meets them, and then those that it misses.
fn in_order_of_play(machine: &Machine) -> Vec<usize> {
    let mut order = Vec::new();
    let mut waiting = Vec::from_iter((0..machine.states.len()).rev().chain([machine.start]));
    while let Some(state) = waiting.pop() {
        if !order.contains(&state) {
            order.push(state);
            waiting.extend(machine.states[state].allowed.iter().rev());
        }
    }
    order
}
