//! Transitions or entry overrides, one to a row, in the order of checking.

use eframe::egui::{self, DragValue, Rect, RichText, Sense, Ui, vec2};
use egui_phosphor::regular as glyph;
use limber_document::edit::Socket;
use limber_document::kinds::{Conduit, Kind, State, Transition};
use limber_document::reflect::Input;
use limber_document::{Key, Override, Part, Scope, Spot};
use limber_runtime::Value;

use super::condition_field::ConditionField;
use crate::context::{Action, Context};
use crate::focus::Pane;
use crate::graph::changes;
use crate::theme;
use crate::widgets::fields::{dropdown, options, short};
use crate::widgets::{self, cell, named};

const ORDER_WIDTH: f32 = 40.0;
const LENGTH_WIDTH: f32 = 58.0;
const DELETE_WIDTH: f32 = 24.0;
const GAP: f32 = 4.0;
/// What the header, the headings and a mistake's line take.
const MARGINS: f32 = 70.0;

/// A row that is being dragged.
struct Reordered(Key);

#[derive(Default)]
pub struct Table {
    field: ConditionField,
}

struct Row<'a> {
    key: &'a Key,
    number: usize,
    /// The item that says where it leads: its conduit, or itself.
    way: &'a Key,
    target: Option<&'a Key>,
    condition: &'a Input<bool>,
    transition: Option<&'a Transition>,
}

fn rows<'a>(cx: &Context<'a>, scope: &'a Scope) -> Vec<Row<'a>> {
    let conduit = scope.owner().and_then(|owner| Some((owner, cx.document.get::<Conduit>(owner)?.to.get())));
    let ways = cx.document.children(scope).filter(|(_, item)| item.kind.is_ordered());
    let row = |((key, item), number): ((&'a Key, &'a limber_document::Item), usize)| {
        let (target, condition, transition) = match &item.kind {
            Kind::Transition(it) => (it.to.get(), &it.condition, Some(it)),
            Kind::EntryOverride(it) => (it.state.get(), &it.condition, None),
            _ => return None,
        };
        let (way, target) = conduit.unwrap_or((key, target));
        Some(Row { key, number, way, target, condition, transition })
    };
    ways.zip(1..).filter_map(row).collect()
}

impl Table {
    pub fn height(cx: &Context<'_>, scope: &Scope) -> f32 {
        MARGINS + rows(cx, scope).len().max(2) as f32 * (theme::ROW_HEIGHT + 2.0)
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>, scope: &Scope) {
        let rows = rows(cx, scope);
        if rows.is_empty() {
            return widgets::hint(ui, ui.available_rect_before_wrap(), hint(cx, scope));
        }
        widgets::body(ui, "transitions", |ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, 2.0);
            let has_lengths = scope.part() != Some(Part::Entry);
            let target = (ui.available_width() * 0.2).clamp(80.0, 200.0);
            let after = DELETE_WIDTH + GAP + if has_lengths { LENGTH_WIDTH + GAP } else { 0.0 };
            let condition = (ui.available_width() - ORDER_WIDTH - target - 2.0 * GAP - after).max(60.0);
            let (headings, _) = ui.allocate_exact_size(vec2(ui.available_width(), 12.0), Sense::hover());
            let mut left = headings.left_center();
            let columns = [
                ("Order", ORDER_WIDTH),
                ("Target", target),
                ("Condition", condition),
                ("Length", LENGTH_WIDTH),
            ];
            for (heading, width) in columns.into_iter().take(if has_lengths { 4 } else { 3 }) {
                let font = egui::FontId::proportional(theme::SMALL_SIZE);
                ui.painter().text(
                    left + vec2(4.0, 0.0),
                    egui::Align2::LEFT_CENTER,
                    heading,
                    font,
                    theme::colors().weak,
                );
                left.x += width + GAP;
            }
            widgets::even_rows(ui, &rows, |ui, row| self.row(ui, cx, row, [target, condition]));
            self.field.show_left_mistake(ui, cx, scope);
        });
    }

    fn row(&mut self, ui: &mut Ui, cx: &mut Context<'_>, row: &Row<'_>, [target, condition]: [f32; 2]) {
        let (key, number, spot) = (row.key.clone(), row.number, Spot::from(row.key.clone()));
        let area = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), theme::ROW_HEIGHT));
        if cx.focus.selected(Pane::Secondary).contains(&spot) {
            ui.painter().rect_filled(area.expand(1.0), 3.0, theme::colors().selected_fill);
        }
        if let Some(running) = cx.blending(&key) {
            let done = area.with_max_x(area.left() + area.width() * running.progress);
            ui.painter().rect_filled(done.expand(1.0), 3.0, theme::faded(theme::colors().live, 0.5));
        }
        let sought = cx.focus.sought.as_ref().and_then(Spot::key);
        if sought == Some(row.key) {
            ui.scroll_to_rect(area, None);
        }
        if (sought == Some(row.key) || sought == Some(row.way))
            && *row.condition == false.into()
            && !key.is_included()
        {
            ConditionField::await_typing(ui, &Socket { key: key.clone(), pin: 0 });
        }
        ui.horizontal(|ui| {
            let mut is_chosen = grip(ui, cx, row);
            ui.add_enabled_ui(!key.is_included(), |ui| {
                cell(ui, target, |ui| choose_target(ui, cx, row, target));
                let socket = Socket { key: key.clone(), pin: 0 };
                is_chosen |= cell(ui, condition, |ui| {
                    self.field.show(ui, cx, &socket, &format!("Condition {number}"), condition)
                });
                if let Some(transition) = row.transition {
                    cell(ui, LENGTH_WIDTH, |ui| length(ui, cx, row, transition));
                }
                if widgets::tool(ui, glyph::X, &format!("Delete row {number}")).clicked() {
                    cx.edit("Delete", move |edit| edit.remove_with_sources(&key));
                }
            });
            if is_chosen {
                cx.act(Action::Select(Pane::Secondary, [spot].into()));
            }
        });
        mark_change(ui, cx, row, area.left() + ORDER_WIDTH + target + condition + GAP, area);
        accept_drop(ui, cx, row, area);
    }
}

fn hint(cx: &Context<'_>, scope: &Scope) -> &'static str {
    match scope {
        Scope::In(_, Part::Global) => {
            "A global transition leads to one state from all the others. Add one above."
        }
        Scope::In(_, Part::Entry) => {
            "An entry override starts the machine in another state when its condition holds. Add one above."
        }
        Scope::In(conduit, _) if cx.document.conduit_role(conduit) == Override::Blocks => {
            "With no transitions, this conduit blocks the global transition. Add one to override it instead."
        }
        _ => "The conduit has no transitions. Add one above.",
    }
}

/// The row's number, which lights up while its condition holds. Returns whether it was clicked.
fn grip(ui: &mut Ui, cx: &mut Context<'_>, row: &Row<'_>) -> bool {
    let (area, grip) = ui.allocate_exact_size(vec2(ORDER_WIDTH, theme::ROW_HEIGHT), Sense::click_and_drag());
    grip.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Row {}", row.number))
    });
    grip.dnd_set_drag_payload(Reordered(row.key.clone()));
    let source = row.condition.source.as_ref();
    let holds = source.map_or(row.condition.constant, |source| cx.value(source) == Some(Value::Bool(true)));
    let color = match cx.checked.mark(&row.key.clone().into()) {
        Some(severity) => theme::severity(severity),
        None if holds => theme::colors().good,
        None => theme::colors().weak,
    };
    let (text, font) = (
        format!("{} {}", glyph::DOTS_SIX_VERTICAL, row.number),
        egui::FontId::proportional(theme::BODY_SIZE),
    );
    ui.painter().text(area.left_center(), egui::Align2::LEFT_CENTER, text, font, color);
    grip.context_menu(|ui| {
        for (text, earlier) in [("Check earlier", true), ("Check later", false)] {
            if let Some(other) = cx.document.neighbour(row.key, earlier).cloned()
                && ui.button(text).clicked()
            {
                let key = row.key.clone();
                cx.edit("Reorder", move |edit| edit.swap_order(&key, &other));
            }
        }
    });
    let grip = grip.on_hover_cursor(egui::CursorIcon::Grab).on_hover_ui(|ui| {
        cx.checked.problems_of(row.key).for_each(|problem| drop(ui.label(problem.text(cx.document))));
        ui.weak(
            "Click for all its settings. Drag to change the order. It is green while its condition holds.",
        );
    });
    grip.clicked()
}

/// Says so, up to `right`, if the row differs from the version that the graph is being compared with.
fn mark_change(ui: &mut Ui, cx: &Context<'_>, row: &Row<'_>, right: f32, area: Rect) {
    let (Some(comparison), spot) = (cx.comparison, Spot::from(row.key.clone())) else { return };
    let Some((word, color)) = changes::mark(comparison, &spot) else { return };
    let area = Rect::from_x_y_ranges(right - 54.0..=right, area.shrink(2.0).y_range());
    ui.painter().rect_filled(area, 8.0, color);
    let mark = ui.place(area, egui::Label::new(RichText::new(word).small().color(theme::colors().frame)));
    named(mark, &format!("{} is {word}", cx.document.title(row.key)))
        .on_hover_ui(|ui| changes::tell(ui, comparison, &spot));
}

fn accept_drop(ui: &Ui, cx: &mut Context<'_>, row: &Row<'_>, area: Rect) {
    let Some(dragged) = egui::DragAndDrop::payload::<Reordered>(ui.ctx()) else { return };
    if dragged.0 != *row.key && ui.rect_contains_pointer(area.expand(1.0)) {
        let rank = |key: &Key| cx.document.item(key).map(|item| item.rank);
        let y = if rank(&dragged.0) > rank(row.key) { area.top() - 1.0 } else { area.bottom() + 1.0 };
        ui.painter().hline(area.x_range(), y, (2.0, theme::colors().selected));
        if ui.input(|input| input.pointer.any_released()) {
            let place = row.key.clone();
            cx.edit("Reorder", move |edit| edit.move_in_order(&dragged.0, &place));
        }
    }
}

fn choose_target(ui: &mut Ui, cx: &mut Context<'_>, row: &Row<'_>, width: f32) {
    let document = cx.document;
    let states = || {
        let machine = document.machine_of(row.way).into_iter();
        let states = machine.flat_map(|machine| document.all::<State>(&machine.scope(Part::States)));
        let mut states: Vec<_> =
            states.map(|(key, it)| (it.name.clone(), Some(key) == row.target, key.clone())).collect();
        states.sort();
        states
    };
    let (label, title) =
        (format!("Target {}", row.number), row.target.map(|state| document.title(state)).unwrap_or_default());
    if let Some(state) = dropdown(ui, &label, &title, width, |ui| options(ui, states())) {
        let way = row.way.clone();
        cx.edit("Change target", move |edit| edit.retarget(&way, &state));
    }
}

fn length(ui: &mut Ui, cx: &mut Context<'_>, row: &Row<'_>, transition: &Transition) {
    if transition.length.source.is_some() {
        return drop(ui.label(RichText::new("wired").weak()).on_hover_text("Nodes work this length out."));
    }
    let mut seconds = transition.length.constant;
    let field =
        DragValue::new(&mut seconds).speed(0.005).range(0.0..=f32::MAX).clamp_existing_to_range(false);
    let field = field.custom_formatter(|number, _| short(number)).suffix(" s").update_while_editing(false);
    if named(ui.add_sized([LENGTH_WIDTH, theme::ROW_HEIGHT], field), &format!("Length {}", row.number))
        .changed()
    {
        let key = row.key.clone();
        cx.edit("Change length", move |edit| {
            edit.update(&key, |it: &mut Transition| it.length = seconds.into())
        });
    }
}
