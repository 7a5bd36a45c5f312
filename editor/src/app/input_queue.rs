//! Makes the mouse work alike at any frame rate.
//!
//! egui takes all of a frame's events at once: it tests for hits only where the pointer ends up, with the modifiers that
//! are held last, and gives them all the frame's time. So a slow frame loses clicks, drags and double clicks. Here each
//! press and release gets a pass of its own, and clicks are timed by when they can have happened.

use std::collections::VecDeque;

use eframe::egui::{self, Event, FullOutput, InputOptions, Pos2, RawInput, Ui};

/// The most seconds of one frame that are taken off the time between two events.
const LONGEST_DOUBT: f64 = 1.0;

/// The window system gives an event no time, so it is only known to lie between two frames.
#[derive(Clone, Copy)]
struct Arrival {
    earliest: f64,
    latest: f64,
}

struct Click {
    at: Pos2,
    time: f64,
    /// 2 for the second of a double click.
    count: u8,
    /// When egui was given it.
    passed_on: f64,
}

#[derive(Default)]
pub struct InputQueue {
    waiting: VecDeque<(Event, Arrival)>,
    /// The last pass asked for the next at once, so an event may have waited for all of it.
    is_busy: bool,
    press: Option<(Pos2, f64)>,
    click: Option<Click>,
    /// The user's options, while a pass has others.
    options: Option<InputOptions>,
}

impl InputQueue {
    /// Returns options with which egui, by its own clock, counts this release as it was meant.
    fn release(&mut self, at: Pos2, arrival: Arrival, now: f64, mut options: InputOptions) -> InputOptions {
        let is_near = |other: Pos2| other.distance(at) < options.max_click_dist;
        let is_click =
            |(origin, time)| is_near(origin) && arrival.earliest - time <= options.max_click_duration;
        if !self.press.take().is_some_and(is_click) {
            return options;
        }
        let follows =
            |last: &Click| is_near(last.at) && arrival.earliest - last.time < options.max_double_click_delay;
        let last = self.click.take().filter(follows);
        options.max_click_duration = f64::INFINITY;
        options.max_double_click_delay = match &last {
            None => 0.0,
            // With any more, egui would take an earlier click somewhere else for the first of three.
            Some(Click { count: 1, passed_on, .. }) => now - passed_on + 1e-6,
            Some(_) => f64::INFINITY,
        };
        let count = last.map_or(1, |last| last.count.saturating_add(1));
        self.click = Some(Click { at, time: arrival.latest, count, passed_on: now });
        options
    }
}

impl egui::Plugin for InputQueue {
    fn debug_name(&self) -> &'static str {
        "input queue"
    }

    fn input_hook(&mut self, window: &egui::Context, input: &mut RawInput) {
        let before = window.time();
        let now = input.time.unwrap_or(before + f64::from(input.predicted_dt));
        let earliest = if self.is_busy { before.max(now - LONGEST_DOUBT) } else { now };
        self.waiting.extend(input.events.drain(..).map(|event| (event, Arrival { earliest, latest: now })));

        while let Some((event, arrival)) = self.waiting.pop_front() {
            let Event::PointerButton { pos, pressed, .. } = event else {
                input.events.push(event);
                continue;
            };
            if input.events.iter().any(|earlier| !matches!(earlier, Event::ModifiersChanged(_))) {
                return self.waiting.push_front((event, arrival));
            }
            if pressed {
                self.press = Some((pos, arrival.latest));
            } else {
                let usual = *self.options.insert(window.options(|options| options.input_options));
                let timed = self.release(pos, arrival, now, usual);
                window.options_mut(|options| options.input_options = timed);
            }
            return input.events.push(event);
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if let Some(usual) = self.options.take() {
            ui.options_mut(|options| options.input_options = usual);
        }
        if !self.waiting.is_empty() {
            ui.request_repaint();
        }
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut FullOutput) {
        self.is_busy = output.viewport_output.values().any(|viewport| viewport.repaint_delay.is_zero());
    }
}
