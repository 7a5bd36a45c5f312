//! A clip's settings in the inspector.

use eframe::egui;
use eframe::egui::{DragValue, Ui};
use egui_phosphor::regular as glyph;
use limber_document::Icon;
use limber_document::markup::{Additive, ClipMarkup};
use limber_document::reflect::{Record, Section};
use limber_import::{Model, detect_footsteps_between};

use super::{origin, set_markup};
use crate::context::{Action, Context};
use crate::panels::inspector::heading;
use crate::theme;
use crate::widgets::form::{Form, line};
use crate::widgets::{named, tool};

pub fn show(ui: &mut Ui, cx: &mut Context<'_>, clip: &str) {
    heading(
        ui,
        Icon::Clip,
        clip,
        "Clip",
        "These settings are saved beside the model, and shared by all its graphs.",
    );
    let Ok(assets) = cx.project.assets() else { return };
    origin::actions(ui, cx, assets, clip);
    if let Some(index) = assets.model().find_clip(clip) {
        markup(ui, cx, assets.model(), index);
        origin::file(ui, cx, assets, clip);
    } else {
        ui.weak("The model has no such clip now.");
    }
}

fn markup(ui: &mut Ui, cx: &mut Context<'_>, model: &Model, index: usize) {
    let clip = model.clips[index].name.as_str();
    let mut markup = cx.document.markup_of(clip);
    let mut form = Form::new(None, None);

    let loops = cx.loops(clip, &markup);
    let help = "Whether it loops or holds its last frame. Until you set it, this is guessed from its name and its motion.";
    if guessed(ui, "Loops", help, &mut markup.looping, loops) {
        form.changed = Some("looping".into());
    }
    form.fields(ui, cx, markup.fields_in(loops.then_some(Section::Loop)));
    if trim(ui, &mut markup, model.clips[index].duration) {
        form.changed = Some("trim".into());
    }
    let root_motion = markup.root_motion.then_some(Section::RootMotion);
    form.fields(ui, cx, markup.fields_in([Section::Travel].into_iter().chain(root_motion)));
    // A long clip is still being converted on another thread.
    let assets =
        cx.project.assets().ok().filter(|assets| markup.root_motion && assets.is_quick(clip, &markup));
    if let Some(root) = assets.map(|assets| assets.root_motion(clip, &markup)) {
        let help = "Count turning as root motion. Until you set it, that is done for a root, and for hips that end up turned.";
        if guessed(ui, "Root turn", help, &mut markup.root_turn, root.is_some_and(|root| root.yaw)) {
            form.changed = Some("root turn".into());
        }
        let help = "Count rising and falling as root motion. Until you set it, that is done if the character ends higher or lower.";
        if guessed(ui, "Root height", help, &mut markup.root_height, root.is_some_and(|root| root.height)) {
            form.changed = Some("root height".into());
        }
    }
    let help = "For a clip made in place: set the travel velocity that keeps a planted foot still.";
    let measure =
        line(ui, "", "", |ui, _| ui.button("Travel at the feet's speed").on_hover_text(help).clicked());
    let reference = (markup.additive == Additive::OtherClip).then_some(Section::ReferenceFrame);
    form.fields(ui, cx, markup.fields_in([Section::Additive].into_iter().chain(reference)));

    if measure {
        travel_with_feet(cx, model, index, markup);
    } else if let Some(field) = form.changed {
        set_markup(cx, &format!("Change {field}"), clip, markup);
    } else if let Some(Err(why)) = cx
        .project
        .assets()
        .ok()
        .filter(|assets| assets.is_quick(clip, &markup))
        .map(|assets| assets.clip(clip, &markup))
    {
        ui.colored_label(theme::colors().error, why);
    }
}

/// A tick box that shows a guess until it is set, and can go back to that. Returns whether `setting` has changed.
fn guessed(ui: &mut Ui, label: &str, help: &str, setting: &mut Option<bool>, guess: bool) -> bool {
    let before = *setting;
    line(ui, label, help, |ui, _| {
        let mut on = before.unwrap_or(guess);
        if named(ui.add(egui::Checkbox::without_text(&mut on)), label).changed() {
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

fn trim(ui: &mut Ui, markup: &mut ClipMarkup, duration: f32) -> bool {
    let [mut start, mut end] = markup.span(duration);
    let help = "Where the clip starts and ends. A negative start holds the first key for that long.";
    let changed = line(ui, "Trim", help, |ui, width| {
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

fn travel_with_feet(cx: &mut Context<'_>, model: &Model, index: usize, mut markup: ClipMarkup) {
    let clip = &model.clips[index].name;
    match detect_footsteps_between(
        model,
        index,
        markup.span(model.clips[index].duration),
        cx.loops(clip, &markup),
    ) {
        Ok(steps) => {
            markup.travel = (steps.ground_velocity * 100.0).round() / 100.0 + 0.0;
            set_markup(cx, "Set travel velocity", clip, markup);
        }
        Err(why) => cx.act(Action::Notice(why.to_string())),
    }
}
