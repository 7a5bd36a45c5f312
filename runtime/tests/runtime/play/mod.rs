//! The rules of playback, each shown on a small exported graph.

mod blend_spaces;
mod blends;
mod clips;
mod curves;
mod datasets;
mod driven;
mod event_values;
mod far;
mod float_spring;
mod inertia;
mod inputs;
mod layers;
mod loops;
mod machines;
mod matrix;
mod modifiers;
mod one_shots;
mod reload;
mod requests;
mod slots;
mod state_events;
mod tasks;
mod transitions;
mod values;

/// Two loops that start on different feet, and travel 1.5 m and 2.4 m.
const GAITS: &str = "
    clip Walk 0 10 1 travel: (0, 0, 1.5), markers: [(id: 'left'), (id: 'right', time: 0.5)]
    clip Run 0 6 0.6 travel: (0, 0, 4), markers: [(id: 'right', time: 0.1), (id: 'left', time: 0.4)]
";
