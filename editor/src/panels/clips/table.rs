//! Drawing the list of clips: its columns, its groups' headings and its rows.

use std::collections::HashSet;

use eframe::egui::{Align2, FontId, Rect, Response, Sense, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as glyph;
use limber_document::Icon;

use super::accuracy;
use super::catalogue::{Entry, Fact, Group};
use super::listing::{Column, Query};
use crate::context::Context;
use crate::widgets::ruler::small;
use crate::widgets::{allocate_row, named, text};
use crate::words::counted;
use crate::{icons, theme};

/// Each with its title, its width and its help. In a narrow list the last ones give way.
const COLUMNS: [(Column, &str, f32, &str); 7] = [
    (Column::Length, "Length", 48.0, "Seconds, after the trim."),
    (Column::Loop, "Loop", 34.0, "Whether it loops, as set or guessed."),
    (Column::Speed, "Speed", 42.0, "The root's speed along its path, in metres a second."),
    (Column::Turn, "Turn", 38.0, "How far the root turns, in degrees to the character's left."),
    (Column::Uses, "Uses", 34.0, "How many nodes play it, in any dataset."),
    (Column::Size, "Size", 50.0, "The memory that its keys take in a game."),
    (Column::Error, "Error", 54.0, "The furthest that it is from its source once it is compressed."),
];
const NARROWEST_NAME: f32 = 120.0;
/// The least and the most that the name gains before there is room for the size and the error, for which clips have to
/// be compressed. Long names gain more.
const WIDER_NAME: [f32; 2] = [20.0, 120.0];
const INDENT: f32 = 10.0;
const ICON_WIDTH: f32 = 22.0;

/// What all the rows of one frame share.
pub struct Table<'a> {
    columns: Vec<(Column, &'static str, f32, &'static str)>,
    pub selected: HashSet<&'a str>,
}

/// How far from its row's left edge a clip's name starts.
pub fn name_indent(depth: u8) -> f32 {
    f32::from(depth) * INDENT + ICON_WIDTH
}

impl<'a> Table<'a> {
    /// With the columns that `ui` has room for.
    pub fn new(ui: &Ui, entries: &[Entry], selected: HashSet<&'a str>) -> Self {
        let longest = entries.iter().map(|entry| entry.name.as_str()).max_by_key(|name| name.len());
        let font = FontId::proportional(theme::BODY_SIZE);
        let needed = ICON_WIDTH + text::width(ui.painter(), longest.unwrap_or_default(), &font);
        let gain = (needed - NARROWEST_NAME).clamp(WIDER_NAME[0], WIDER_NAME[1]);
        let mut room = ui.available_width() - theme::PANEL_MARGIN.sum().x - NARROWEST_NAME;
        let fitting = COLUMNS.into_iter().take_while(|column| {
            room -= column.2 + if column.0 == Column::Size { gain } else { 0.0 };
            room >= 0.0 || matches!(column.0, Column::Length | Column::Loop)
        });
        Self { columns: fitting.collect(), selected }
    }

    /// How far a clip must be measured to fill its row.
    pub fn slowest_fact(&self) -> Fact {
        self.columns.iter().filter_map(|column| column.0.fact()).max().unwrap_or(Fact::Loops)
    }

    /// A row's area for the name, and each column with its own.
    fn cells(&self, row: Rect) -> (Rect, Vec<(Column, Rect)>) {
        let mut left = row.right() - 4.0 - self.columns.iter().map(|column| column.2).sum::<f32>();
        let name = row.with_max_x(left);
        let cell = |&(column, _, width, _): &(Column, _, f32, _)| {
            left += width;
            (column, row.with_min_x(left - width).with_max_x(left))
        };
        (name, self.columns.iter().map(cell).collect())
    }

    /// A click on a title sorts by it: upwards, downwards, and then not at all.
    pub fn titles(&self, ui: &mut Ui, [listed, all]: [usize; 2], query: &mut Query) {
        let row = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover()).0;
        let (name, cells) = self.cells(row.shrink2(vec2(theme::PANEL_MARGIN.leftf(), 0.0)));
        let mut count = counted(all, "clip");
        if listed < all {
            count = format!("{listed} of {count}");
        }
        if self.selected.len() > 1 {
            count = format!("{count}, {} chosen", self.selected.len());
        }
        let titles = self.columns.iter().zip(cells).map(|(it, (column, area))| (column, it.1, it.3, area));
        for (column, title, help, area) in
            [(Column::Name, &*count, "The clip's name.", name)].into_iter().chain(titles)
        {
            let response = ui.interact(area, ui.id().with(column), Sense::click());
            let order = query.order.filter(|order| order.0 == column).map(|order| order.1);
            let color = if order.is_some() || response.hovered() {
                theme::colors().strong
            } else {
                theme::colors().weak
            };
            let (at, align) = match column {
                Column::Name => (area.left_center(), Align2::LEFT_CENTER),
                _ => (area.right_center(), Align2::RIGHT_CENTER),
            };
            let written = ui.painter().text(
                at,
                align,
                text::fitted(ui.painter(), title, &small(), area.width()),
                small(),
                color,
            );
            if let Some(descends) = order {
                let y = if descends { written.bottom() } else { written.top() };
                ui.painter().hline(written.x_range(), y, (1.5, theme::colors().selected));
            }
            let response = named(response, &format!("Sort by {}", format!("{column:?}").to_lowercase()));
            if response.on_hover_text(format!("{help} Click to sort by it.")).clicked() {
                query.order = (order != Some(true)).then_some((column, order.is_some()));
            }
        }
        ui.add_space(-ui.spacing().item_spacing.y);
    }

    /// A name that does not fit is still told from those of its `neighbours`.
    pub fn row<'n>(
        &self,
        ui: &mut Ui,
        entry: &Entry,
        depth: u8,
        neighbours: impl FnOnce() -> Vec<&'n str>,
    ) -> Response {
        let is_selected = self.selected.contains(entry.name.as_str());
        let (area, response) = allocate_row(ui, "Clip", &entry.name, is_selected);
        ui.accesskit_node_builder(response.id, |node| node.set_description(description(entry)));
        if !ui.is_rect_visible(area) {
            return response;
        }
        let (name, cells) = self.cells(area);
        let name = name.with_min_x(name.left() + name_indent(depth));
        let font = FontId::proportional(theme::BODY_SIZE);
        let shown = text::fitted_among(ui.painter(), (&entry.name, neighbours), &font, name.width());
        paint(ui, &response, entry, (name, &shown), &cells, is_selected);
        if shown == entry.name { response } else { response.on_hover_text(&entry.name) }
    }
}

/// Returns the responses of a group's heading and of its caret.
pub fn heading(
    ui: &mut Ui,
    cx: &Context<'_>,
    group: &Group,
    depth: u8,
    is_folded: bool,
    members: usize,
) -> [Response; 2] {
    let (icon, title) = match group {
        Group::Lost => (glyph::WARNING, "Not in the model"),
        Group::Model => (glyph::PERSON, limber_files::paths::file_name(cx.document.model())),
        Group::Added { file: Some(file), .. } => (glyph::FILE, file.as_str()),
        Group::Added { folder, .. } if folder.is_empty() => (glyph::FOLDER, "Beside the model"),
        Group::Added { folder, .. } => (glyph::FOLDER, folder.as_str()),
    };
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), Sense::click());
    let left = area.left() + f32::from(depth) * INDENT;
    let caret = area.with_min_x(left).with_max_x(left + 16.0);
    let (painter, colors, font) = (ui.painter(), theme::colors(), FontId::proportional(theme::BODY_SIZE));
    painter.rect_filled(
        area.shrink2(vec2(0.0, 1.0)),
        3.0,
        if response.hovered() { colors.raised } else { colors.node },
    );
    let arrow = if is_folded { glyph::CARET_RIGHT } else { glyph::CARET_DOWN };
    painter.text(caret.center(), Align2::CENTER_CENTER, arrow, small(), colors.weak);
    let at = painter
        .text(caret.right_center(), Align2::LEFT_CENTER, icon, font.clone(), colors.weak)
        .right_center();
    let count = painter.text(
        area.right_center() - Vec2::X * 4.0,
        Align2::RIGHT_CENTER,
        members,
        small(),
        colors.weak,
    );
    let shown = text::fitted(painter, title, &font, count.left() - at.x - 12.0);
    painter.text(at + Vec2::X * 5.0, Align2::LEFT_CENTER, shown, font, colors.strong);

    let response = named(response, &format!("Group {title}"))
        .on_hover_text(format!("{title}\nClick to choose its clips."));
    let fold = named(ui.interact(caret, response.id.with("fold"), Sense::click()), &format!("Fold {title}"));
    [response, fold]
}

fn cell_text(column: Column, entry: &Entry) -> String {
    match (column, column.number(entry)) {
        (_, None) => String::new(),
        (Column::Length, Some(seconds)) => format!("{seconds:.2} s"),
        (Column::Loop, Some(1.0)) => glyph::REPEAT.to_owned(),
        (Column::Speed, Some(speed @ 0.005..)) => format!("{speed:.2}"),
        (Column::Turn, Some(degrees)) if degrees.abs() >= 0.5 => format!("{degrees:.0}°"),
        (Column::Uses, Some(uses @ 1.0..)) => uses.to_string(),
        (Column::Size, Some(bytes)) => accuracy::size(bytes),
        (Column::Error, Some(millimetres)) => accuracy::distance(millimetres),
        _ => "·".to_owned(),
    }
}

/// A row's cells, for screen readers.
fn description(entry: &Entry) -> String {
    let Some(length) = entry.length else { return "not in the model".to_owned() };
    let loops = entry.facts.loops.map(|loops| if loops { "loops" } else { "once" }.to_owned());
    let motion =
        entry.facts.motion.flatten().map(|it| format!("{:.2} m/s, {:.0}°", it.speed, it.turn.round() + 0.0));
    let cost = entry.facts.cost.flatten();
    let cost =
        cost.map(|it| format!("{}, {} off", accuracy::size(it.bytes as f32), accuracy::distance(it.error)));
    let parts = [Some(format!("{length:.2} s")), loops, motion, cost, Some(counted(entry.uses, "use"))];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn paint(
    ui: &Ui,
    row: &Response,
    entry: &Entry,
    (name, shown): (Rect, &str),
    cells: &[(Column, Rect)],
    is_selected: bool,
) {
    let (painter, colors, font) = (ui.painter(), theme::colors(), FontId::proportional(theme::BODY_SIZE));
    if is_selected || row.hovered() {
        painter.rect_filled(row.rect, 3.0, if is_selected { colors.selected_fill } else { colors.raised });
    }
    let color = if entry.length.is_some() { colors.text } else { colors.warning };
    let icon = if entry.length == Some(0.0) { Icon::Pose } else { Icon::Clip };
    let square = Rect::from_center_size(pos2(name.left() - 12.0, name.center().y), Vec2::splat(14.0));
    icons::paint(painter, icon, square, color.gamma_multiply(0.8));
    painter.text(name.left_center(), Align2::LEFT_CENTER, shown, font, color);
    let color = if is_selected { colors.text } else { colors.weak };
    for &(column, cell) in cells {
        painter.text(cell.right_center(), Align2::RIGHT_CENTER, cell_text(column, entry), small(), color);
    }
}
