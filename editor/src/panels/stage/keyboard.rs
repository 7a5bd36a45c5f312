//! The keyboard driver's keys: walking, jumping, and those that are bound to parameters.

use eframe::egui::{self, Key, Ui};
use glam::Vec3;
use limber_document::kinds::{KeyBinding, KeyMode};
use limber_runtime::{Id, ParameterInfo, ParameterKind, Target, Value};

use crate::context::Context;
use crate::preview::{Control, Touch};
use crate::viewport::Pen;

const WALKING_KEYS: [Key; 4] = [Key::W, Key::A, Key::S, Key::D];
const ACTION_KEY: Key = Key::E;

#[derive(Default)]
pub struct Keyboard {
    /// The keys that are the driver's in the next frame.
    taken: Vec<Key>,
    /// Those of them that have gone down in this one.
    pressed: Vec<Key>,
    /// The latest last.
    held: Vec<Held>,
}

/// A key that sets a parameter for as long as it is down.
struct Held {
    key: Key,
    parameter: limber_document::Key,
    value: Value,
    /// What the parameter was before any of its keys went down.
    before: Value,
}

impl Keyboard {
    /// Takes the driver's keys out of the frame's events, so that they are no shortcuts.
    pub fn take_keys(&mut self, ui: &Ui) {
        let taken = std::mem::take(&mut self.taken);
        self.pressed.clear();
        // Shift+Space is a running jump only on the move. Otherwise it fills the window, as everywhere.
        let stands = ui.input(|input| !WALKING_KEYS.iter().any(|&key| input.key_down(key)));
        let mut keep = |event: &egui::Event| match *event {
            egui::Event::Key { key, pressed, repeat, modifiers, .. }
                if taken.contains(&key)
                    && !modifiers.command
                    && !(stands && modifiers.shift && key == Key::Space) =>
            {
                self.pressed.extend((pressed && !repeat).then_some(key));
                false
            }
            _ => true,
        };
        ui.input_mut(|input| input.events.retain(&mut keep));
    }

    /// W leads into the picture, and D to its right. Unless `listening`, every key counts as up.
    pub fn drive(&mut self, ui: &Ui, cx: &mut Context<'_>, pen: &Pen, listening: bool) {
        let (settings, [right, ahead]) = (&cx.preview.scene.settings, pen.bearings());
        let is_down = |key| listening && ui.input(|input| input.key_down(key) && !input.modifiers.command);
        let ways = WALKING_KEYS.into_iter().zip([ahead, -right, -ahead, right]);
        let way = ways.filter(|way| is_down(way.0)).map(|way| way.1).sum::<Vec3>().normalize_or_zero();
        let running = way != Vec3::ZERO && ui.input(|input| input.modifiers.shift);
        if (way, running) != cx.preview.scene.player.keys() {
            cx.control(Control::Touch(Touch::Keys(way, running)));
        }
        while let Some(place) = self.held.iter().position(|held| !is_down(held.key)) {
            let Held { parameter, before, .. } = self.held.remove(place);
            let still_held = self.held.iter().rfind(|held| held.parameter == parameter);
            let value = still_held.map_or(before, |held| held.value);
            cx.control(Control::Set(parameter, value));
        }

        // While the preview is paused, Space plays it as it does everywhere else.
        let jump = Key::from_name(&settings.jump_key).filter(|_| cx.preview.transport.playing);
        let bound =
            || settings.keys.iter().filter_map(|binding| Some((Key::from_name(&binding.key)?, binding)));
        for key in std::mem::take(&mut self.pressed) {
            let touches = [(Some(ACTION_KEY), Touch::Action), (jump, Touch::Jump)];
            touches
                .into_iter()
                .filter(|it| it.0 == Some(key))
                .for_each(|it| cx.control(Control::Touch(it.1)));
            bound().filter(|bound| bound.0 == key).for_each(|(key, binding)| self.press(cx, key, binding));
        }
        if listening {
            let fixed = WALKING_KEYS.into_iter().chain([ACTION_KEY]).chain(jump);
            self.taken = fixed.chain(bound().map(|bound| bound.0)).collect();
        }
    }

    fn press(&mut self, cx: &mut Context<'_>, key: Key, binding: &KeyBinding) {
        let Some(parameter) = binding.parameter.get() else { return };
        let Some(info) = cx.document.item(parameter).and_then(|item| item.kind.control_parameter()) else {
            return;
        };
        let (value, now) = (value_of(binding, &info), cx.preview.value(parameter).unwrap_or(info.default));
        let value = match binding.mode {
            _ if info.is_fleeting() => value,
            KeyMode::Toggle if info.kind == ParameterKind::Bool => Value::Bool(now != value),
            KeyMode::Toggle if now == value => info.default,
            KeyMode::Toggle | KeyMode::Set => value,
            KeyMode::Hold => {
                let before = self
                    .held
                    .iter()
                    .find(|held| held.parameter == *parameter)
                    .map_or(now, |held| held.before);
                self.held.push(Held { key, parameter: parameter.clone(), value, before });
                value
            }
        };
        cx.control(Control::Set(parameter.clone(), value));
    }
}

fn value_of(binding: &KeyBinding, parameter: &ParameterInfo) -> Value {
    match parameter.kind {
        ParameterKind::Float => Value::Float(binding.number),
        ParameterKind::Int => Value::Int(binding.number.round() as i32),
        ParameterKind::Id => Value::Id(Id::new(&binding.id.0)),
        ParameterKind::Vector => Value::Vector(binding.vector),
        ParameterKind::Target => Value::Target(Target::at(binding.vector)),
        _ => Value::Bool(true),
    }
}
