//! Two floats on one 2D pad.

use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui, Vec2, emath::RectTransform, pos2};
use limber_document::Key;
use limber_document::kinds::FloatParameter;
use limber_runtime::Value;

use crate::context::Context;
use crate::preview::Control;
use crate::{theme, widgets};

/// Shows the pad whose horizontal axis is `across`, if it has one.
pub(super) fn show(ui: &mut Ui, cx: &mut Context<'_>, across: &Key) -> Option<()> {
    let x = cx.document.get::<FloatParameter>(across)?;
    let upwards = x.pad_with.get().filter(|upwards| *upwards != across)?;
    let y = cx.document.get::<FloatParameter>(upwards).filter(|y| x.min < x.max && y.min < y.max)?;
    let size = egui::vec2(ui.available_width(), (ui.available_width() * 0.42).min(96.0));
    let (area, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    let response = widgets::named(response, &format!("Pad for {} and {}", x.name, y.name));
    // The rectangle of values is upside down, so that greater values lie higher.
    let [left, right] = widgets::plane::left_to_right(&x.name, [x.min, x.max]);
    let to_pad =
        RectTransform::from_to(Rect::from_min_max(pos2(left, y.max), pos2(right, y.min)), area.shrink(7.0));

    let (painter, colors) = (ui.painter_at(area), theme::colors());
    painter.rect_filled(area, 3.0, colors.field);
    let zero = to_pad * pos2(0.0, 0.0);
    painter.vline(zero.x, area.y_range(), (1.0, colors.raised));
    painter.hline(area.x_range(), zero.y, (1.0, colors.raised));
    let small = FontId::proportional(theme::SMALL_SIZE);
    painter.text(
        area.left_top() + Vec2::new(5.0, 3.0),
        Align2::LEFT_TOP,
        &y.name,
        small.clone(),
        colors.weak,
    );
    painter.text(
        area.right_bottom() - Vec2::new(5.0, 3.0),
        Align2::RIGHT_BOTTOM,
        &x.name,
        small,
        colors.weak,
    );
    let value = |key: &Key, default: f32| {
        if let Some(Value::Float(number)) = cx.preview.value(key) { number } else { default }
    };
    painter.circle_filled(
        area.shrink(7.0).clamp(to_pad * pos2(value(across, x.default), value(upwards, y.default))),
        5.0,
        colors.selected,
    );

    let at = to_pad.inverse() * area.shrink(7.0).clamp(response.interact_pointer_pos()?);
    cx.control(Control::Set(across.clone(), Value::Float(at.x)));
    cx.control(Control::Set(upwards.clone(), Value::Float(at.y)));
    Some(())
}
