//! The list of clips: its search, its columns, and choosing, renaming and pointing at clips.

use std::collections::HashSet;
use std::sync::Arc;

use eframe::egui::{self, Align2, FontId, Key, Rect, Response, Sense, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as glyph;
use limber_document::{Assets, Icon};

use super::catalogue::{Catalogue, Entry, Fact, Group};
use super::listing::{Column, Filter, Listing, Query, Row};
use super::{accuracy, selection};
use crate::context::{Context, Dragged};
use crate::preview::Control;
use crate::widgets::fields::{menu, name_field};
use crate::widgets::ruler::small;
use crate::widgets::{self, named, text};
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
/// What the name gains before there is room for the size and the error, for which clips have to be compressed.
const WIDER_NAME: f32 = 20.0;
const INDENT: f32 = 10.0;
const ICON_WIDTH: f32 = 22.0;
/// How long the pointer rests on a clip before that plays, in seconds.
const HOVER_DELAY: f64 = 0.35;

#[derive(Default)]
pub struct Browser {
    query: Query,
    catalogue: Catalogue,
    /// With the catalogue's version and the query that it is for.
    listing: (Listing, u64, Query),
    /// The clip to bring into sight.
    sought: Option<String>,
    /// The clip whose name is being typed, and whether its field has yet to take the keyboard.
    renaming: Option<(String, bool)>,
    /// The clip under the pointer, and since when. A click on it takes the time away.
    hovered: Option<(String, Option<f64>)>,
    /// The clip that a range with Shift starts from.
    anchor: Option<String>,
}

/// What all the rows of one frame share.
struct Table<'a> {
    columns: Vec<(Column, &'static str, f32, &'static str)>,
    selected: HashSet<&'a str>,
}

impl Table<'_> {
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
}

/// What the rows have seen and been asked in one frame.
#[derive(Default)]
struct Outcome {
    in_sight: Vec<usize>,
    hovered: Option<usize>,
    clicked: Option<usize>,
    folded: Option<Group>,
}

impl Browser {
    pub fn seek(&mut self, clip: &str) {
        self.sought = Some(clip.to_owned());
    }

    pub fn rename(&mut self, clip: &str) {
        self.seek(clip);
        self.renaming = Some((clip.to_owned(), true));
    }

    /// The filters and the search, from the right.
    pub fn tools(&mut self, ui: &mut Ui) {
        let Query { filters, is_ungrouped, search, .. } = &mut self.query;
        menu(&widgets::toggle(ui, glyph::FUNNEL, "Filter the clips", !filters.is_empty()), |ui| {
            for (filter, label) in Filter::ALL {
                if ui.checkbox(&mut filters.contains(&filter), label).changed() && !filters.remove(&filter) {
                    filters.insert(filter);
                }
            }
            ui.separator();
            *is_ungrouped ^= ui.checkbox(&mut !*is_ungrouped, "Group by file and folder").changed();
            ui.add_enabled(!filters.is_empty(), egui::Button::new("Clear the filters"))
                .clicked()
                .then(|| filters.clear())
        });
        widgets::search(ui, search, "Find a clip");
    }

    /// `current` is the clip in the timeline. Returns whether a clip was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        assets: &Arc<Assets>,
        current: Option<&String>,
    ) -> bool {
        self.catalogue.follow(cx.project, assets);
        let sought = self.find_sought();
        let mut room = ui.available_width() - theme::PANEL_MARGIN.sum().x - NARROWEST_NAME;
        let fitting = COLUMNS.into_iter().take_while(|column| {
            room -= column.2 + if column.0 == Column::Size { WIDER_NAME } else { 0.0 };
            room >= 0.0 || matches!(column.0, Column::Length | Column::Loop)
        });
        let selected = cx.focus.clips.iter().chain(current.filter(|_| cx.focus.clips.is_empty()));
        let table = Table { columns: fitting.collect(), selected: selected.map(String::as_str).collect() };
        self.titles(ui, &table);

        let (listing, mut outcome) = (std::mem::take(&mut self.listing.0), Outcome::default());
        widgets::body(ui, "list", |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let first = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), theme::ROW_HEIGHT));
            let area_of = |row: usize| first.translate(Vec2::Y * row as f32 * theme::ROW_HEIGHT);
            if let Some(row) = sought {
                ui.scroll_to_rect_animation(area_of(row), None, egui::style::ScrollAnimation::none());
            }
            if listing.rows.is_empty() && !self.catalogue.entries.is_empty() {
                ui.weak(if self.catalogue.is_measuring() {
                    "Measuring the clips…"
                } else {
                    "No clip matches."
                });
            }
            widgets::even_rows(ui, &listing.rows, |ui, row| match *row {
                Row::Heading { .. } => self.heading(ui, cx, &listing, row, &mut outcome),
                Row::Clip { entry, depth, prefix } => {
                    self.clip(ui, cx, (&table, &listing), (entry, depth, prefix), &mut outcome)
                }
            });
            // The field stands apart from its row, so that it keeps the keyboard while that is out of sight.
            let renamed = self.renaming.as_ref().and_then(|it| listing.row_of(&self.catalogue, &it.0));
            if let Some((row, &Row::Clip { depth, .. })) = renamed.map(|row| (row, &listing.rows[row])) {
                let left = first.left() + f32::from(depth) * INDENT + ICON_WIDTH - 4.0;
                self.name_field(ui, cx, assets, area_of(row).with_min_x(left));
            }
        });
        let stepped = current.and_then(|clip| self.stepped(ui, cx, &listing, clip));
        if let Some(entry) = outcome.clicked.or(stepped) {
            self.choose(ui, cx, &listing, entry, current);
        }
        self.listing.0 = listing;
        if let Some(group) = outcome.folded.filter(|group| !self.query.folded.remove(group)) {
            self.query.folded.insert(group);
        }
        self.hover(ui, cx, outcome.hovered);

        let shown = table.columns.iter().filter_map(|column| column.0.fact()).max().unwrap_or(Fact::Loops);
        let needed = self.query.needs().into_iter().flat_map(std::iter::repeat);
        let others = (0..self.catalogue.entries.len()).zip(needed);
        self.catalogue.measure(outcome.in_sight.into_iter().map(|entry| (entry, shown)).chain(others));
        if self.catalogue.is_measuring() {
            ui.request_repaint_after_secs(0.03);
        }
        outcome.clicked.is_some()
    }

    /// Waits for the clips that are being measured. Returns whether there were any.
    pub fn wait_for_facts(&mut self) -> bool {
        self.catalogue.take_measured(std::time::Duration::MAX)
    }

    /// Brings the listing up to date, and returns the row of the clip that is sought.
    fn find_sought(&mut self) -> Option<usize> {
        let sought = self.sought.take();
        if let Some(entry) =
            sought.as_ref().and_then(|name| self.catalogue.entries.iter().find(|it| it.name == *name))
        {
            self.query.unfold(&self.catalogue.groups[entry.group]);
        }
        if (self.listing.1, &self.listing.2) != (self.catalogue.version, &self.query) {
            self.listing =
                (Listing::new(&self.catalogue, &self.query), self.catalogue.version, self.query.clone());
        }
        let row = self.listing.0.row_of(&self.catalogue, sought.as_ref()?);
        // A search must not hide the clip that has just been made, renamed or gone to.
        if row.is_none() {
            let was_narrowed = !self.query.search.is_empty() || !self.query.filters.is_empty();
            (self.query.search, self.query.filters) = Default::default();
            self.sought = sought.filter(|_| was_narrowed);
            self.renaming.take_if(|_| !was_narrowed);
            return self.find_sought();
        }
        row
    }

    /// A click on a title sorts by it: upwards, downwards, and then not at all.
    fn titles(&mut self, ui: &mut Ui, table: &Table<'_>) {
        let row = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover()).0;
        let (name, cells) = table.cells(row.shrink2(vec2(theme::PANEL_MARGIN.leftf(), 0.0)));
        let (listed, all) = (self.listing.0.clips.len(), counted(self.catalogue.entries.len(), "clip"));
        let mut count =
            if listed < self.catalogue.entries.len() { format!("{listed} of {all}") } else { all };
        if table.selected.len() > 1 {
            count = format!("{count}, {} chosen", table.selected.len());
        }
        let titles = table.columns.iter().zip(cells).map(|(it, (column, area))| (column, it.1, it.3, area));
        for (column, title, help, area) in
            [(Column::Name, &*count, "The clip's name.", name)].into_iter().chain(titles)
        {
            let response = ui.interact(area, ui.id().with(column), Sense::click());
            let order = self.query.order.filter(|order| order.0 == column).map(|order| order.1);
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
                self.query.order = (order != Some(true)).then_some((column, order.is_some()));
            }
        }
        ui.add_space(-ui.spacing().item_spacing.y);
    }

    fn names(&self, entries: &[usize]) -> Vec<String> {
        entries.iter().map(|&entry| self.catalogue.entries[entry].name.clone()).collect()
    }

    /// The caret folds a group, and a click elsewhere chooses all its clips.
    fn heading(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        listing: &Listing,
        row: &Row,
        outcome: &mut Outcome,
    ) {
        let Row::Heading { group, depth, is_folded, members } = row else { return };
        let (icon, title) = match group {
            Group::Lost => (glyph::WARNING, "Not in the model"),
            Group::Model => (glyph::PERSON, limber_files::paths::file_name(cx.document.model())),
            Group::Added { file: Some(file), .. } => (glyph::FILE, file.as_str()),
            Group::Added { folder, .. } if folder.is_empty() => (glyph::FOLDER, "Beside the model"),
            Group::Added { folder, .. } => (glyph::FOLDER, folder.as_str()),
        };
        let (area, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), Sense::click());
        let left = area.left() + f32::from(*depth) * INDENT;
        let caret = area.with_min_x(left).with_max_x(left + 16.0);
        let (painter, colors, font) = (ui.painter(), theme::colors(), FontId::proportional(theme::BODY_SIZE));
        painter.rect_filled(
            area.shrink2(vec2(0.0, 1.0)),
            3.0,
            if response.hovered() { colors.raised } else { colors.node },
        );
        let arrow = if *is_folded { glyph::CARET_RIGHT } else { glyph::CARET_DOWN };
        painter.text(caret.center(), Align2::CENTER_CENTER, arrow, small(), colors.weak);
        let at = painter
            .text(caret.right_center(), Align2::LEFT_CENTER, icon, font.clone(), colors.weak)
            .right_center();
        let count = painter.text(
            area.right_center() - Vec2::X * 4.0,
            Align2::RIGHT_CENTER,
            members.len(),
            small(),
            colors.weak,
        );
        let shown = text::fitted(painter, title, &font, count.left() - at.x - 12.0);
        painter.text(at + Vec2::X * 5.0, Align2::LEFT_CENTER, shown, font, colors.strong);

        let response = named(response, &format!("Group {title}"))
            .on_hover_text(format!("{title}\nClick to choose its clips."));
        let fold =
            named(ui.interact(caret, response.id.with("fold"), Sense::click()), &format!("Fold {title}"));
        if fold.clicked() {
            outcome.folded = Some(group.clone());
        } else if response.clicked() || response.secondary_clicked() {
            let clips = self.names(&listing.clips[members.clone()]);
            self.anchor = clips.first().cloned();
            selection::choose(cx, clips, None);
        }
        response.context_menu(|ui| self.context_menu(ui, cx, listing));
    }

    fn context_menu(&mut self, ui: &mut Ui, cx: &mut Context<'_>, listing: &Listing) {
        if let Some(clip) = selection::commands(ui, cx) {
            self.rename(&clip);
        }
        ui.separator();
        if ui.button("Choose all that are listed").clicked() {
            selection::choose(cx, self.names(&listing.clips), None);
        }
    }

    fn clip(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        (table, listing): (&Table<'_>, &Listing),
        (index, depth, prefix): (usize, u8, usize),
        outcome: &mut Outcome,
    ) {
        let entry = &self.catalogue.entries[index];
        let is_selected = table.selected.contains(entry.name.as_str());
        let (area, mut response) =
            ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), Sense::click_and_drag());
        response.widget_info(|| {
            egui::WidgetInfo::selected(
                egui::WidgetType::Button,
                true,
                is_selected,
                format!("Clip {}", entry.name),
            )
        });
        ui.accesskit_node_builder(response.id, |node| node.set_description(description(entry)));
        if response.drag_started() {
            let is_one_of_several = is_selected && table.selected.len() > 1;
            let dragged = if is_one_of_several {
                Dragged::Clips(cx.focus.clips.clone())
            } else {
                Dragged::Clip(entry.name.clone())
            };
            response.dnd_set_drag_payload(dragged);
        }
        if response.clicked() || (response.secondary_clicked() && !is_selected) {
            outcome.clicked = Some(index);
        } else if response.secondary_clicked() {
            selection::choose(cx, cx.focus.clips.clone(), Some(entry.name.clone()));
        }
        outcome.hovered = outcome.hovered.or(response.hovered().then_some(index));
        if ui.is_rect_visible(area) {
            outcome.in_sight.push(index);
            let (name, cells) = table.cells(area);
            let name = name.with_min_x(name.left() + f32::from(depth) * INDENT + ICON_WIDTH);
            if !paint(ui, &response, entry, (name, prefix), &cells, is_selected) {
                response = response.on_hover_text(&entry.name);
            }
        }
        response.context_menu(|ui| self.context_menu(ui, cx, listing));
    }

    fn name_field(&mut self, ui: &mut Ui, cx: &mut Context<'_>, assets: &Arc<Assets>, area: Rect) {
        const LABEL: &str = "New name of the clip";
        let Some((clip, is_new)) = &mut self.renaming else { return };
        let mut place = ui.new_child(egui::UiBuilder::new().id(egui::Id::new(LABEL)).max_rect(area));
        if let Some(name) = name_field(&mut place, LABEL, clip, area.width(), std::mem::take(is_new)) {
            selection::rename(cx, assets, clip, name);
        }
        self.renaming.take_if(|_| !ui.memory(|memory| memory.has_focus(place.id().with(LABEL))));
    }

    /// The entry that the up or the down key leads to, while a clip is what the user is working on.
    fn stepped(&self, ui: &Ui, cx: &Context<'_>, listing: &Listing, current: &str) -> Option<usize> {
        selection::inspected(cx)
            .filter(|_| !ui.egui_wants_keyboard_input() && !egui::Popup::is_any_open(ui.ctx()))?;
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input(|input| input.key_pressed(key) && !input.modifiers.alt));
        let (before, after) =
            listing.rows.split_at((up != down).then(|| listing.row_of(&self.catalogue, current))??);
        let clip = |row: &Row| if let Row::Clip { entry, .. } = row { Some(*entry) } else { None };
        if up { before.iter().rev().find_map(clip) } else { after.iter().skip(1).find_map(clip) }
    }

    /// Ctrl adds a clip to the choice or takes it out, and Shift adds all from the last one that was clicked without it.
    fn choose(
        &mut self,
        ui: &Ui,
        cx: &mut Context<'_>,
        listing: &Listing,
        entry: usize,
        current: Option<&String>,
    ) {
        let (modifiers, name) =
            (ui.input(|input| input.modifiers), self.catalogue.entries[entry].name.clone());
        let mut chosen =
            if modifiers.command || modifiers.shift { cx.focus.clips.clone() } else { Vec::new() };
        let anchor = self.anchor.as_ref().filter(|anchor| chosen.contains(anchor)).or(current);
        let ends = [anchor, Some(&name)].map(|clip| listing.row_of(&self.catalogue, clip?));
        match ends {
            [Some(a), Some(b)] if modifiers.shift => {
                let known: HashSet<&String> = cx.focus.clips.iter().collect();
                for row in &listing.rows[a.min(b)..=a.max(b)] {
                    let Row::Clip { entry, .. } = row else { continue };
                    let clip = &self.catalogue.entries[*entry].name;
                    chosen.extend((!known.contains(clip)).then(|| clip.clone()));
                }
            }
            _ if chosen.len() > 1 && chosen.contains(&name) => chosen.retain(|clip| *clip != name),
            _ => {
                chosen.extend((!chosen.contains(&name)).then(|| name.clone()));
                self.anchor = Some(name.clone());
            }
        }
        let inspected = if chosen.contains(&name) { Some(name) } else { chosen.last().cloned() };
        selection::choose(cx, chosen, inspected);
    }

    fn hover(&mut self, ui: &Ui, cx: &mut Context<'_>, entry: Option<usize>) {
        let name = entry.map(|entry| &self.catalogue.entries[entry].name);
        let (now, is_pressed) = ui.input(|it| (it.time, it.pointer.any_down()));
        let has_moved = ui.input(|it| it.events.iter().any(|it| matches!(it, egui::Event::PointerMoved(_))));
        if self.hovered.as_ref().map(|hovered| &hovered.0) != name {
            // A row that comes under a pointer at rest is not being pointed at.
            self.hovered = name.filter(|_| has_moved).map(|name| (name.clone(), Some(now)));
        }
        let Some((name, since)) = &mut self.hovered else { return };
        since.take_if(|_| is_pressed || egui::Popup::is_any_open(ui.ctx()));
        let is_shown = cx.preview.clip.as_ref().is_some_and(|clip| clip.name == *name);
        match since.map(|since| since + HOVER_DELAY - now).filter(|_| !is_shown) {
            Some(..=0.0) => cx.control(Control::HoverClip(name.clone())),
            Some(wait) => ui.request_repaint_after_secs(wait as f32),
            None => {}
        }
    }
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

/// Returns whether the whole name is shown. `prefix` is the length of the part that goes first.
fn paint(
    ui: &Ui,
    row: &Response,
    entry: &Entry,
    (name, prefix): (Rect, usize),
    cells: &[(Column, Rect)],
    is_selected: bool,
) -> bool {
    let (painter, colors, font) = (ui.painter(), theme::colors(), FontId::proportional(theme::BODY_SIZE));
    if is_selected || row.hovered() {
        painter.rect_filled(row.rect, 3.0, if is_selected { colors.selected_fill } else { colors.raised });
    }
    let color = if entry.length.is_some() { colors.text } else { colors.warning };
    let icon = if entry.length == Some(0.0) { Icon::Pose } else { Icon::Clip };
    let square = Rect::from_center_size(pos2(name.left() - 12.0, name.center().y), Vec2::splat(14.0));
    icons::paint(painter, icon, square, color.gamma_multiply(0.8));
    let fits = text::width(painter, &entry.name, &font) <= name.width();
    let rest = if fits || prefix == 0 { entry.name.clone() } else { format!("…{}", &entry.name[prefix..]) };
    painter.text(
        name.left_center(),
        Align2::LEFT_CENTER,
        text::fitted(painter, &rest, &font, name.width()),
        font,
        color,
    );
    let color = if is_selected { colors.text } else { colors.weak };
    for &(column, cell) in cells {
        painter.text(cell.right_center(), Align2::RIGHT_CENTER, cell_text(column, entry), small(), color);
    }
    fits
}
