//! A clip's settings in the inspector.

use eframe::egui;
use eframe::egui::{DragValue, Ui};
use limber_document::Icon;
use limber_document::markup::{Additive, ClipMarkup};
use limber_document::reflect::{Record, Section};
use limber_import::{Model, detect_footsteps_between};

use super::{origin, set_markup};
use crate::context::{Action, Context};
use crate::panels::inspector::heading;
use crate::theme;
use crate::widgets::form::{Form, line};
use crate::widgets::named;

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

    let mut loops = markup.loops(clip);
    let help = "Whether it loops or holds its last frame. Until you set it, this is guessed from its name.";
    if line(ui, "Loops", help, |ui, _| {
        named(ui.add(egui::Checkbox::without_text(&mut loops)), "Loops").changed()
    }) {
        (markup.looping, form.changed) = (Some(loops), Some("looping".into()));
    }
    if trim(ui, &mut markup, model.clips[index].duration) {
        form.changed = Some("trim".into());
    }
    let root_motion = markup.root_motion.then_some(Section::RootMotion);
    form.fields(ui, cx, markup.fields_in([Section::Travel].into_iter().chain(root_motion)));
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
    match detect_footsteps_between(model, index, markup.span(model.clips[index].duration), markup.loops(clip))
    {
        Ok(steps) => {
            markup.travel = (steps.ground_velocity * 100.0).round() / 100.0 + 0.0;
            set_markup(cx, "Set travel velocity", clip, markup);
        }
        Err(why) => cx.act(Action::Notice(why.to_string())),
    }
}
