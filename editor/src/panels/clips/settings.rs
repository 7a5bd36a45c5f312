//! A clip's settings in the inspector.

use eframe::egui;
use eframe::egui::{DragValue, Ui};
use egui_phosphor::regular as glyph;
use limber_document::markup::{Additive, ClipMarkup};
use limber_document::reflect::{Record, Section};
use limber_document::{Assets, Icon};

use super::footsteps::{self, Purpose};
use super::{accuracy, origin, selection};
use crate::context::Context;
use crate::panels::inspector::heading;
use crate::theme;
use crate::widgets::form::{Form, line};
use crate::widgets::{named, tool};
use crate::words::counted;

pub fn show(ui: &mut Ui, cx: &mut Context<'_>, clip: &str) {
    let help = "These settings are saved beside the model, and shared by all its graphs.";
    match selection::with_others(&cx.focus.clips, clip).len() {
        1 => heading(ui, Icon::Clip, clip, "Clip", help),
        count => {
            heading(ui, Icon::Clip, &counted(count, "clip"), "Clips", help);
            ui.add(
                egui::Label::new(
                    egui::RichText::new(format!("The values are those of {clip}. A change applies to all."))
                        .weak(),
                )
                .wrap(),
            );
        }
    }
    let Ok(assets) = cx.project.assets() else { return };
    origin::actions(ui, cx, assets, clip);
    if let Some(index) = assets.model().find_clip(clip) {
        markup(ui, cx, assets, index);
        origin::file(ui, cx, assets, clip);
    } else {
        ui.weak("The model has no such clip now.");
    }
}

fn markup(ui: &mut Ui, cx: &mut Context<'_>, assets: &Assets, index: usize) {
    let model = assets.model();
    let clip = model.clips[index].name.as_str();
    let (before, mixed) = (cx.document.markup_of(clip), selection::mixed(ui, cx, assets, clip));
    let (mut markup, is_mixed) = (before.clone(), |name| mixed.contains(&name));
    let mut form = Form { mixed: mixed.clone(), ..Form::new(None, None) };

    let loops = cx.loops(clip, &markup);
    let help = "Whether it loops or holds its last frame. Until you set it, this is guessed from its name and its motion.";
    if guessed(ui, ("Loops", is_mixed("looping")), help, &mut markup.looping, loops) {
        form.changed = Some("looping".into());
    }
    form.fields(ui, cx, markup.fields_in(loops.then_some(Section::Loop)));
    if trim(ui, is_mixed("start") || is_mixed("end"), &mut markup, model.clips[index].duration) {
        form.changed = Some("trim".into());
    }
    let root_motion = markup.root_motion.then_some(Section::RootMotion);
    form.fields(ui, cx, markup.fields_in([Section::Travel].into_iter().chain(root_motion)));
    // A long clip is still being converted on another thread.
    if markup.root_motion && assets.is_quick(clip, &markup) {
        let root = assets.root_motion(clip, &markup);
        let help = "Count turning as root motion. Until you set it, that is done for a root, and for hips that end up turned.";
        if guessed(
            ui,
            ("Root turn", is_mixed("root_turn")),
            help,
            &mut markup.root_turn,
            root.is_some_and(|root| root.yaw),
        ) {
            form.changed = Some("root turn".into());
        }
        let help = "Count rising and falling as root motion. Until you set it, that is done if the character ends higher or lower.";
        if guessed(
            ui,
            ("Root height", is_mixed("root_height")),
            help,
            &mut markup.root_height,
            root.is_some_and(|root| root.height),
        ) {
            form.changed = Some("root height".into());
        }
    }
    ui.horizontal(|ui| crate::widgets::at_right(ui, |ui| footsteps::button(ui, cx, Purpose::Travel, clip)));
    let reference = (markup.additive == Additive::OtherClip).then_some(Section::ReferenceFrame);
    form.fields(ui, cx, markup.fields_in([Section::Additive].into_iter().chain(reference)));
    let mut chosen = form.edited.map(|field| field.name);
    line(ui, &marked("Error bound", is_mixed("error_bound")), accuracy::HELP, |ui, _| {
        let inherited = cx.document.sources().import.clip_error_bound();
        if accuracy::bound(ui, "Error bound", &mut markup.error_bound, inherited) {
            (form.changed, chosen) = (Some("error bound".into()), Some("error_bound"));
        } else if markup.error_bound.is_none() {
            ui.weak("the model's");
        }
    });
    if !assets.is_quick(clip, &before) {
        accuracy::cost(ui, None);
    } else if let Some(cost) = assets.cost(clip, &before) {
        accuracy::cost(ui, Some(cost));
    }

    if let Some(field) = form.changed {
        let change = selection::same_change(&before, &markup, chosen);
        selection::mark(cx, &format!("Change {field}"), clip, change);
    } else if let Some(Err(why)) = assets.is_quick(clip, &markup).then(|| assets.clip(clip, &markup)) {
        ui.colored_label(theme::colors().error, why);
    }
}

/// A tick box that shows a guess until it is set, and can go back to that. Returns whether `setting` has changed.
fn guessed(
    ui: &mut Ui,
    (label, is_mixed): (&str, bool),
    help: &str,
    setting: &mut Option<bool>,
    guess: bool,
) -> bool {
    let before = *setting;
    line(ui, &marked(label, is_mixed), help, |ui, _| {
        let mut on = before.unwrap_or(guess);
        if named(ui.add(egui::Checkbox::without_text(&mut on).indeterminate(is_mixed)), label).changed() {
            *setting = Some(on);
        }
        if before.is_none() {
            ui.weak("guessed");
        } else if tool(ui, glyph::ARROW_COUNTER_CLOCKWISE, &format!("Guess {}", label.to_lowercase()))
            .clicked()
        {
            *setting = None;
        }
    });
    *setting != before
}

fn marked(label: &str, is_mixed: bool) -> String {
    if is_mixed { format!("{label} (mixed)") } else { label.to_owned() }
}

fn trim(ui: &mut Ui, is_mixed: bool, markup: &mut ClipMarkup, duration: f32) -> bool {
    let [mut start, mut end] = markup.span(duration);
    let help = "Where the clip starts and ends. A negative start holds the first key for that long.";
    let changed = line(ui, &marked("Trim", is_mixed), help, |ui, width| {
        let size = [(width - ui.spacing().item_spacing.x) / 2.0, theme::ROW_HEIGHT];
        let mut field = |time: &mut f32, range, label: &str| {
            let drag = DragValue::new(time)
                .range(range)
                .clamp_existing_to_range(false)
                .speed(0.005)
                .max_decimals(3)
                .suffix(" s");
            named(ui.add_sized(size, drag.update_while_editing(false)), label).changed()
        };
        field(&mut start, -60.0..=end, "Trim start") | field(&mut end, start..=duration + 60.0, "Trim end")
    });
    if changed {
        markup.set_span([start, end], duration);
    }
    changed
}
