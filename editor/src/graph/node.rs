//! A node: its heading, pins and inline fields.

use eframe::egui::{self, Align2, Pos2, Rect, Ui, Vec2};
use egui_phosphor::regular as glyph;
use limber_document::arrange::{HEADER, Row, Widget};
use limber_document::edit::Socket;
use limber_document::reflect::{Access, walk};
use limber_document::{Category, Icon, Key, Part, PinType, Scope, Spot};
use limber_runtime::Value;

use super::scene::Shape;
use super::{Drawing, Handle, Hit, wires};
use crate::context::Context;
use crate::widgets::conditions::condition_menu;
use crate::widgets::fields::Control;
use crate::widgets::named;
use crate::{icons, theme};

const RADIUS: f32 = 5.0;
/// Down to this zoom, a pin's name takes the room of its fields.
const PIN_NAME_ZOOM: f32 = 0.35;

impl Drawing<'_> {
    pub(super) fn nodes(&self, ui: &mut Ui, cx: &mut Context<'_>) {
        for (spot, shape) in
            self.scene.stacked(self.selected).filter(|(_, shape)| self.surface.in_sight(shape.area))
        {
            let Some(key) = spot.key().or(self.scene.scope.owner()) else { continue };
            let title = self.body(ui, cx, spot, shape);
            for (index, row) in shape.rows.iter().enumerate() {
                let area = shape.row(index);
                if self.surface.shows_detail() {
                    self.row(ui, cx, key, &title, (index, row), area);
                } else if row.socket.is_some() && self.surface.zoom >= PIN_NAME_ZOOM {
                    let (words, color) = (area.shrink2(Vec2::X * 11.0), theme::colors().text);
                    self.surface.text(words, Align2::LEFT_CENTER, &row.label, theme::DISTANT_ROW_SIZE, color);
                }
                if let Some(socket) = &row.socket {
                    self.input_pin(
                        ui,
                        cx,
                        socket,
                        area.left_center(),
                        &format!("{title}: {} pin", row.label),
                    );
                }
            }
            if let (Some(gives), Spot::Item(key)) = (shape.output, spot) {
                let grown = *self.hovered == Hit::Handle(Handle::Output(key.clone()));
                self.pin(shape.output_pin(), gives, true, if grown { 1.4 } else { 1.0 });
                let area = Rect::from_center_size(shape.output_pin(), Vec2::splat(12.0));
                self.surface
                    .label(ui, area, (key, "output"), || format!("{title}: output pin"))
                    .on_hover_text(format!("Gives {}", gives.name()));
            }
            self.problem_badge(ui, cx, spot, shape.area.left_top() + Vec2::new(1.0, 0.0));
        }
    }

    /// Draws the box and its heading, and returns the title.
    fn body(&self, ui: &Ui, cx: &Context<'_>, spot: &Spot, shape: &Shape) -> String {
        let (surface, area) = (self.surface, shape.area);
        let item = spot.key().and_then(|key| Some((key, cx.document.item(key)?)));
        let (title, icon, category, help) = match item {
            Some((key, item)) => (
                cx.document.title(key),
                item.kind.info().icon,
                item.kind.info().category,
                item.kind.info().help(),
            ),
            None => (
                result_title(cx, &self.scene.scope).to_owned(),
                Icon::Output,
                Category::Asset,
                "What this canvas gives.",
            ),
        };
        let unused = item.is_some_and(|(key, _)| !cx.checked.build.uses(key));
        let running = spot.key().and_then(|key| cx.running(key)).filter(|running| running.weight > 0.0);
        let blending = spot.key().and_then(|key| cx.blending(key));
        let progress = running
            .filter(|running| running.length > 0.0)
            .map(|running| running.fraction)
            .or(blending.map(|it| it.progress));

        let live = running.is_some() || blending.is_some();
        surface.glow(
            area,
            if blending.is_some() {
                theme::colors().live.gamma_multiply(0.45)
            } else {
                theme::colors().shadow
            },
        );
        surface.fill(area, RADIUS, theme::colors().node);
        let header = area.with_max_y(area.top() + HEADER);
        let tint =
            theme::colors().node.lerp_to_gamma(theme::category(category), if unused { 0.4 } else { 1.0 });
        surface.fill(header, RADIUS, tint);
        if !shape.rows.is_empty() {
            surface.fill(header.with_min_y(header.center().y), 0.0, tint);
        }
        if let Some(progress) = progress {
            let bar = Rect::from_min_size(
                header.left_bottom() - Vec2::Y * 2.0,
                Vec2::new(header.width() * progress, 2.0),
            );
            surface.fill(bar, 0.0, theme::colors().live);
        }
        match self.selected.contains(spot) {
            true => surface.outline(area, RADIUS, 2.0, theme::colors().selected),
            false => surface.outline(
                area,
                RADIUS,
                1.0,
                if live { theme::faded(theme::colors().live, 0.7) } else { theme::colors().outline },
            ),
        }

        let mut words = header.shrink2(Vec2::new(11.0, 0.0));
        let color = if unused { theme::colors().weak } else { theme::colors().strong };
        if surface.shows_detail() {
            icons::paint(
                &surface.painter,
                icon,
                surface.area(Rect::from_center_size(words.left_center() + Vec2::X * 4.0, Vec2::splat(14.0))),
                color,
            );
            words.min.x += 16.0;
            let value = spot.key().and_then(|key| cx.value(key));
            let note = value
                .map(|value| cx.live().describe(value))
                .or(shape.priority.map(|priority| format!("#{priority}")));
            let tint = if value == Some(Value::Bool(true)) {
                theme::colors().live
            } else {
                theme::colors().text.gamma_multiply(0.75)
            };
            let room = words.with_min_x(words.right() - (words.width() * 0.45).min(80.0));
            words.max.x -=
                surface.text(room, Align2::RIGHT_CENTER, &note.unwrap_or_default(), theme::SMALL_SIZE, tint)
                    + 3.0;
        }
        surface.text_among(
            words,
            Align2::LEFT_CENTER,
            (&title, || self.scene.titles_like(cx.document, &title)),
            if surface.shows_detail() { theme::BODY_SIZE } else { theme::DISTANT_TITLE_SIZE },
            color,
        );
        surface.label(ui, header, spot, || format!("Node {title}"));
        // Only the icon teaches, since a tooltip on the whole heading would keep covering the pins.
        let picture = Rect::from_center_size(header.left_center() + Vec2::X * 16.0, Vec2::splat(18.0));
        surface.label(ui, picture, (spot, "help"), String::new).on_hover_ui(|ui| {
            ui.label(help);
            if unused {
                ui.weak("Nothing that plays is wired from it yet.");
            }
        });
        title
    }

    fn row(
        &self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        key: &Key,
        title: &str,
        (index, row): (usize, &Row),
        area: Rect,
    ) {
        let (surface, inner) =
            (self.surface, area.shrink2(Vec2::new(11.0, 0.0)).with_max_x(area.right() - 6.0));
        if row.widget == Widget::AddRow && key.is_included() {
            return;
        } else if row.widget == Widget::AddRow {
            let button = egui::Button::selectable(
                false,
                egui::RichText::new(format!("{} Add", glyph::PLUS)).color(theme::colors().weak),
            );
            let response = surface
                .widgets(ui, inner, (key, "add"), |ui| named(ui.add(button), &format!("{title}: add row")));
            if let Some(mut kind) =
                cx.document.item(key).map(|item| item.kind.clone()).filter(|_| response.clicked())
            {
                let key = key.clone();
                kind.add_row();
                cx.edit("Add row", move |edit| edit.set(&key, kind));
            }
            return;
        }
        let taken =
            surface.text(inner, Align2::LEFT_CENTER, &row.label, theme::NODE_TEXT_SIZE, theme::colors().text);
        let label = inner.with_max_x(inner.left() + taken);
        surface.label(ui, label, (key, index, "label"), String::new).on_hover_text(row.field.help());

        let room = inner.with_min_x((label.right() + 6.0).max(inner.left() + 26.0));
        let condition = row
            .socket
            .as_ref()
            .filter(|_| row.field.hint.condition && self.scene.scope.part() != Some(Part::Pose));
        if row.fields.is_empty() && condition.is_none() {
            return;
        }
        surface.widgets(ui, room, (key, index), |ui| {
            if key.is_included() {
                ui.disable();
            }
            if let Some(socket) = condition {
                let button = named(ui.button(glyph::PLUS), &format!("{title}: add condition"))
                    .on_hover_text("Add a condition");
                condition_menu(&button, cx, socket);
            }
            self.fields(ui, cx, key, title, row);
        });
    }

    fn fields(&self, ui: &mut Ui, cx: &mut Context<'_>, key: &Key, title: &str, row: &Row) {
        let Some(mut kind) = cx.document.item(key).map(|item| item.kind.clone()) else { return };
        let zoom = self.surface.zoom;
        let mut changed = None;
        // The row fills from the right, so its last field comes first.
        for (left, &wanted) in row.fields.iter().enumerate().rev() {
            let mut number = 0;
            walk(&mut kind, &mut |field, in_list, mut access| {
                number += 1;
                if number - 1 != wanted {
                    return;
                }
                let is_number = match &mut access {
                    Access::Pin(pin) => pin.takes() == Some(PinType::Float),
                    other => matches!(other, Access::Float(_) | Access::Int(_)),
                };
                let widest = if is_number {
                    58.0
                } else if row.widget == Widget::Wide {
                    160.0
                } else {
                    190.0
                } * zoom;
                let width = widest.min(ui.available_width() / (left + 1) as f32);
                let own_name =
                    if let Access::Pin(pin) = &access { pin.name().map(str::to_owned) } else { None };
                let label = format!(
                    "{title}: {}{}",
                    own_name.unwrap_or_else(|| field.label()),
                    in_list.map(|row| format!(" {}", row + 1)).unwrap_or_default()
                );
                if (Control { owner: Some(key), field, label: &label, width }).show(ui, cx, access) {
                    changed = Some(field.label().to_lowercase());
                }
            });
        }
        if let Some(field) = changed {
            let key = key.clone();
            cx.edit(&format!("Change {field}"), move |edit| edit.set(&key, kind));
        }
    }

    fn input_pin(&self, ui: &Ui, cx: &Context<'_>, socket: &Socket, at: Pos2, label: &str) {
        let Some(pin) = cx.document.pin(socket) else { return };
        let carried = self.pulled.and_then(|handle| wires::carried(cx.document, handle));
        let scale = match carried.and_then(|source| cx.document.output(source)) {
            Some(gives) if pin.takes.accepts(gives) => 1.35,
            Some(_) => 0.6,
            None if *self.hovered == Hit::Handle(Handle::Input(socket.clone())) => 1.4,
            None => 1.0,
        };
        self.pin(at, pin.takes, pin.source.is_some(), scale);
        let response = self
            .surface
            .label(ui, Rect::from_center_size(at, Vec2::splat(12.0)), socket, || label.to_owned());
        response
            .on_hover_ui(|ui| drop(ui.label(format!("Takes {}. {}", pin.takes.name(), pin.field.help()))));
    }

    /// Poses and layers have square pins, so that the shape says as much as the colour.
    fn pin(&self, at: Pos2, of: PinType, filled: bool, scale: f32) {
        let color = theme::pin(of);
        let fill = if filled { color } else { theme::colors().canvas };
        if of.value_type().is_some() {
            self.surface.disc(at, 4.0 * scale, fill, color);
        } else {
            let area = Rect::from_center_size(at, Vec2::splat(7.0 * scale));
            self.surface.fill(area, 1.0, fill);
            self.surface.outline(area, 1.0, 1.3, color);
        }
    }
}

fn result_title(cx: &Context<'_>, scope: &Scope) -> &'static str {
    match scope {
        Scope::In(_, Part::Layer) => "Layer data",
        Scope::In(owner, Part::Logic) if !cx.document.is_parameter(owner) => "Options",
        _ => "Result",
    }
}
