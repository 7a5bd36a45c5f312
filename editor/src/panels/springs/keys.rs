//! A chain's keys as a table: a line for each setting, and a column for each key.

use eframe::egui::Ui;
use egui_phosphor::regular as glyph;
use limber_document::kinds::{SpringChain, SpringKey};
use limber_document::reflect::Record;

use crate::context::Context;
use crate::widgets::fields::Control;
use crate::widgets::form::line;
use crate::widgets::{named, tool};

/// Further keys go into another table, since the inspector is narrow.
const COLUMNS: usize = 3;

pub fn show(ui: &mut Ui, cx: &mut Context<'_>, chain: &mut SpringChain) {
    let help = "The chain's settings at places along it. Joints between two keys get a mix of both.";
    if line(ui, "Keys", help, |ui, _| tool(ui, glyph::PLUS, "Add a key").clicked()) {
        let at = free_place(&chain.keys);
        chain.keys.insert(chain.keys.partition_point(|key| key.at < at), chain.settings_at(at));
    }
    let (count, mut removed) = (chain.keys.len(), None);
    for (table, keys) in chain.keys.chunks_mut(COLUMNS).enumerate() {
        let numbers = table * COLUMNS + 1..=table * COLUMNS + keys.len();
        let share = |ui: &Ui, width: f32| {
            let (columns, gap) = (count.min(COLUMNS) as f32, ui.spacing().item_spacing.x);
            ((width + gap) / columns - gap).floor()
        };
        let mut columns: Vec<_> = keys.iter_mut().map(|key| key.fields().into_iter()).collect();
        for info in SpringKey::default().fields().into_iter().map(|field| field.info) {
            line(ui, &info.label(), info.help(), |ui, width| {
                for (number, field) in numbers.clone().zip(columns.iter_mut().filter_map(Iterator::next)) {
                    let (label, width) = (&format!("{} of key {number}", info.label()), share(ui, width));
                    ui.push_id(label, |ui| {
                        Control { owner: None, field: info, label, width }.show(ui, cx, field.access)
                    });
                }
            });
        }
        if count > 1 {
            line(ui, "", "", |ui, width| {
                for number in numbers {
                    let button = eframe::egui::Button::new(glyph::X).frame_when_inactive(false);
                    let button = ui.add_sized([share(ui, width), ui.spacing().interact_size.y], button);
                    if named(button, &format!("Remove key {number}")).clicked() {
                        removed = Some(number - 1);
                    }
                }
            });
        }
    }
    if let Some(index) = removed {
        chain.keys.remove(index);
    }
}

/// An end that has no key, or else the middle of the widest gap.
fn free_place(keys: &[SpringKey]) -> f32 {
    let mut places: Vec<f32> = keys.iter().map(|key| key.at).collect();
    places.sort_by(f32::total_cmp);
    let widest = places.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    let free_end = [0.0, 1.0].into_iter().find(|end| !places.contains(end));
    free_end.or(widest.map(|gap| gap[0].midpoint(gap[1]))).unwrap_or(0.0)
}
