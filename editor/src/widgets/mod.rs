//! Small pieces that several panels share.

pub mod conditions;
pub mod dropping;
mod event_value;
pub mod fields;
pub mod form;
pub mod item_list;
pub mod joint_pick;
mod picking;
pub mod plane;
pub mod ruler;
pub mod text;

use eframe::egui::{self, Align2, AtomExt, Color32, FontId, Rect, Response, Sense, Ui, Vec2, vec2};
use egui_phosphor::regular as glyph;
use limber_document::{Icon, Key, Kind, Severity};

pub use self::picking::Picking;
use crate::command::Command;
use crate::context::{Action, Context};
use crate::{icons, theme};

/// A frameless button that shows a glyph, and says `label` to screen readers and in its tooltip.
pub fn tool(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    toggle(ui, glyph, label, false)
}

pub fn toggle(ui: &mut Ui, glyph: &str, label: &str, on: bool) -> Response {
    let response = ui.add(egui::Button::selectable(on, glyph));
    named(response, label).on_hover_text(label)
}

/// Gives a control the name that screen readers say.
pub fn named(response: Response, label: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(label));
    response
}

pub fn command_tool(ui: &mut Ui, cx: &mut Context<'_>, glyph: &str, command: Command) {
    let keys = command.shortcut().map(|_| format!(" ({})", command.keys(ui))).unwrap_or_default();
    let response = named(ui.add(egui::Button::selectable(false, glyph)), command.label());
    if response.on_hover_text(format!("{}{keys}", command.label())).clicked() {
        cx.act(Action::Command(command));
    }
}

pub fn command_entry(ui: &mut Ui, cx: &mut Context<'_>, command: Command) {
    let history = cx.project.history();
    let selects = |wanted: fn(&Kind) -> bool| {
        cx.focus
            .chosen(cx.document)
            .iter()
            .filter_map(|key| cx.document.item(key))
            .any(|item| wanted(&item.kind))
    };
    let (enabled, detail) = match command {
        Command::Undo => (history.undo_label().is_some(), history.undo_label()),
        Command::Redo => (history.redo_label().is_some(), history.redo_label()),
        Command::Back | Command::Forward => (cx.focus.can_go(command == Command::Forward), None),
        Command::Cut | Command::Copy | Command::Duplicate | Command::Delete | Command::Rename => {
            (!cx.focus.chosen(cx.document).is_empty(), None)
        }
        Command::MakeEntry
        | Command::AddGlobal
        | Command::AddOverride
        | Command::AddLoop
        | Command::Fold
        | Command::StartHere => (selects(|kind| matches!(kind, Kind::State(_))), None),
        Command::MakeGlobal => (selects(|kind| matches!(kind, Kind::Conduit(_))), None),
        _ if command.alignment().is_some() => (cx.focus.selected(cx.focus.active).len() > 1, None),
        _ => (true, None),
    };
    let label = detail.map_or(command.label().to_owned(), |step| format!("{}: {step}", command.label()));
    let keys = command.keys(ui);
    if named(ui.add_enabled(enabled, egui::Button::new(label).shortcut_text(keys)), command.label()).clicked()
    {
        cx.act(Action::Command(command));
    }
}

pub fn icon(ui: &mut Ui, icon: Icon, tint: Color32) {
    let (area, _) = ui.allocate_exact_size(Vec2::splat(16.0), Sense::hover());
    icons::paint(ui.painter(), icon, area, tint);
}

pub fn severity_glyph(severity: Severity) -> egui::RichText {
    egui::RichText::new(if severity == Severity::Error { glyph::X_CIRCLE } else { glyph::WARNING })
        .color(theme::severity(severity))
}

/// A line of a list to click, whose text wraps beside its glyph.
pub fn message_row(
    ui: &mut Ui,
    selected: bool,
    glyph: egui::RichText,
    text: impl Into<egui::WidgetText>,
) -> Response {
    // By itself egui takes the room for wrapping from the first text, which is the glyph.
    let button =
        egui::Button::selectable(selected, (glyph, text.into().atom_shrink(true), egui::Atom::grow()));
    ui.add(button.wrap().min_size(vec2(ui.available_width(), 0.0)))
}

/// Says what to do next, in the middle of an empty area.
pub fn hint(ui: &Ui, area: Rect, text: &str) {
    let mut job = egui::text::LayoutJob::simple(
        text.to_owned(),
        FontId::proportional(theme::BODY_SIZE),
        theme::colors().weak,
        (area.width() - 32.0).min(440.0),
    );
    job.halign = egui::Align::Center;
    let galley = ui.painter().layout_job(job);
    ui.painter_at(area).galley(area.center() - Vec2::Y * galley.size().y / 2.0, galley, theme::colors().weak);
}

/// A row of controls along the top of a panel.
pub fn toolbar<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    let inner =
        egui::Frame::new().inner_margin(theme::TOOLBAR_MARGIN).show(ui, |ui| ui.horizontal(add).inner).inner;
    ui.add_space(-ui.spacing().item_spacing.y);
    inner
}

/// A cell of a table.
pub fn cell<T>(ui: &mut Ui, width: f32, add: impl FnOnce(&mut Ui) -> T) -> T {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let sized = |ui: &mut Ui| {
        ui.set_min_width(width);
        add(ui)
    };
    ui.allocate_ui_with_layout(egui::vec2(width, theme::ROW_HEIGHT), layout, sized).inner
}

pub fn at_right<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), add).inner
}

/// The scrolling body of a panel.
pub fn body<T>(ui: &mut Ui, id: &str, add: impl FnOnce(&mut Ui) -> T) -> T {
    let padded = |ui: &mut Ui| egui::Frame::new().inner_margin(theme::PANEL_MARGIN).show(ui, add).inner;
    egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, padded).inner
}

/// A list with no more rows than this is laid out whole, so that the keyboard and screen readers reach all of it.
const SHORT_LIST: usize = 100;

/// Shows the rows of a list that are in sight, and leaves room for the others. Each is one line high.
pub fn even_rows<T>(ui: &mut Ui, rows: &[T], mut show: impl FnMut(&mut Ui, &T)) {
    let (top, height) = (ui.cursor().top(), theme::ROW_HEIGHT + ui.spacing().item_spacing.y);
    let row_at = |y: f32| (((y - top) / height) as usize).min(rows.len());
    let (first, end) = match rows.len() > SHORT_LIST {
        true => (row_at(ui.clip_rect().top()), row_at(ui.clip_rect().bottom() + height)),
        false => (0, rows.len()),
    };
    ui.add_space(first as f32 * height);
    (first..end).for_each(|row| ui.push_id(row, |ui| show(ui, &rows[row])).inner);
    ui.add_space((rows.len() - end) as f32 * height);
}

/// Shows one of the `count` rows of a list. Out of sight, it only takes the height that it last had.
pub fn uneven_row(ui: &mut Ui, count: usize, id: impl egui::AsId, show: impl FnOnce(&mut Ui)) {
    let (id, top) = (ui.id().with(id), ui.cursor().top());
    let known = (count > SHORT_LIST).then(|| ui.data(|data| data.get_temp::<f32>(id))).flatten();
    match known.filter(|height| top > ui.clip_rect().bottom() || top + height < ui.clip_rect().top()) {
        Some(height) => ui.add_space(height),
        None => {
            ui.scope_builder(egui::UiBuilder::new().id(id), show);
            let height = ui.cursor().top() - top;
            ui.data_mut(|data| data.insert_temp(id, height));
        }
    }
}

/// The room that the toolbars beside a sidebar need.
pub const BESIDE_SIDEBAR: f32 = 580.0;

/// A list at the left of a panel.
pub fn sidebar(ui: &mut Ui, id: &str, width: f32, add: impl FnOnce(&mut Ui)) {
    egui::Panel::left(ui.id().with(id))
        .frame(egui::Frame::NONE)
        .default_size(width)
        .min_size(120.0)
        .max_size(width.max(ui.available_width() - BESIDE_SIDEBAR))
        .show(ui, add);
}

pub fn search(ui: &mut Ui, text: &mut String, label: &str) -> Response {
    let field = egui::TextEdit::singleline(text)
        .hint_text(format!("{} {label}", glyph::MAGNIFYING_GLASS))
        .desired_width(f32::INFINITY);
    // Typing asks the nearest scroll area to show the cursor. For a popup that would be the panel behind it.
    let field = match ui.layer_id().order {
        egui::Order::Foreground => {
            egui::ScrollArea::neither().id_salt(label).show(ui, |ui| ui.add(field)).inner
        }
        _ => ui.add(field),
    };
    named(field, label)
}

/// Gives a text field the keyboard, with its text selected, ready to be typed over.
pub fn focus_and_select(field: &Response, text: &str) {
    let mut state = egui::TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(&field.ctx, field.id);
    field.request_focus();
}

/// Says that a field has the keyboard only in case the user types, and so leaves commands such as Undo their keys.
pub fn lend_shortcuts(field: &Response) {
    let pass = field.ctx.cumulative_pass_nr();
    field.ctx.data_mut(|data| data.insert_temp(egui::Id::new("lends shortcuts"), pass));
}

/// Whether a field did so in the last pass.
pub fn are_shortcuts_lent(ui: &Ui) -> bool {
    let lent = ui.data(|data| data.get_temp::<u64>(egui::Id::new("lends shortcuts")));
    lent.is_some_and(|pass| pass + 1 == ui.cumulative_pass_nr())
}

/// Whether the user has just left a text field by pressing Enter.
pub fn entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Whether each word of a search is somewhere in `text`.
pub fn matches(search: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// Takes a line as wide as the panel, to click or to drag. Screen readers say its `role` and then its `name`.
pub fn allocate_row(ui: &mut Ui, role: &str, name: &str, selected: bool) -> (Rect, Response) {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), Sense::click_and_drag());
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::WidgetType::Button, true, selected, format!("{role} {name}"))
    });
    (area, response)
}

/// A line of a list, with an icon and a name.
pub struct ListRow<'a> {
    pub icon: Icon,
    pub text: &'a str,
    /// Small text at the right.
    pub detail: &'a str,
    pub selected: bool,
    pub color: Color32,
    /// What screen readers say before the text.
    pub role: &'a str,
}

impl<'a> ListRow<'a> {
    pub fn new(role: &'a str, icon: Icon, text: &'a str) -> Self {
        Self { icon, text, detail: "", selected: false, color: theme::colors().text, role }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        self.show_among(ui, Vec::<&str>::new)
    }

    /// A text that does not fit keeps the words that tell it from the `names` of its list.
    pub fn show_among<T: AsRef<str>>(self, ui: &mut Ui, names: impl FnOnce() -> Vec<T>) -> Response {
        let (area, response) = allocate_row(ui, self.role, self.text, self.selected);
        if !ui.is_rect_visible(area) {
            return response;
        }
        let painter = ui.painter();
        if self.selected || response.hovered() {
            painter.rect_filled(
                area,
                3.0,
                if self.selected { theme::colors().selected_fill } else { theme::colors().raised },
            );
        }
        icons::paint(
            painter,
            self.icon,
            Rect::from_center_size(area.left_center() + Vec2::X * 11.0, Vec2::splat(14.0)),
            self.color.gamma_multiply(0.8),
        );
        let small = FontId::proportional(theme::SMALL_SIZE);
        let detail = painter.text(
            area.right_center() - Vec2::X * 6.0,
            Align2::RIGHT_CENTER,
            self.detail,
            small,
            theme::colors().weak,
        );
        let left = area.left() + 24.0;
        let font = FontId::proportional(theme::BODY_SIZE);
        let room = detail.left() - left - 4.0;
        let shown = text::fitted_among(painter, (self.text, names), &font, room);
        painter.text(egui::pos2(left, area.center().y), Align2::LEFT_CENTER, &shown, font, self.color);
        if shown == self.text { response } else { response.on_hover_text(self.text) }
    }
}

/// The button that opens the file of a subgraph, at one of its items.
pub fn edit_origin(ui: &mut Ui, cx: &mut Context<'_>, key: &Key) {
    let Some(origin) = cx.document.origin(key) else { return };
    let help = format!(
        "This is part of {}, and is only shown here. Open that file to change it.",
        origin.file_name()
    );
    let button = ui.button(format!("{} Edit file", egui_phosphor::regular::PENCIL_SIMPLE));
    if named(button, &format!("Edit {}", origin.file_name())).on_hover_text(help).clicked() {
        cx.act(Action::EditOrigin(key.clone()));
    }
}
