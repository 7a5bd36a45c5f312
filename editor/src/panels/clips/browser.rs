//! The list of clips: its search, and choosing, renaming and pointing at clips.

use std::collections::HashSet;
use std::sync::Arc;

use eframe::egui::{self, Key, Rect, Ui, Vec2, vec2};
use egui_phosphor::regular as glyph;
use limber_document::Assets;

use super::catalogue::{Catalogue, Group};
use super::listing::{Filter, Listing, Query, Row};
use super::selection;
use super::table::{self, Table};
use crate::context::{Context, Dragged};
use crate::preview::Control;
use crate::theme;
use crate::widgets;
use crate::widgets::fields::{menu, name_field};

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
        // A new search starts at its first row.
        let is_new_search = self.listing.2.search != self.query.search;
        let sought = self.find_sought().or(is_new_search.then_some(0));
        let selected = cx.focus.clips.iter().chain(current.filter(|_| cx.focus.clips.is_empty()));
        let table = Table::new(ui, &self.catalogue.entries, selected.map(String::as_str).collect());
        table.titles(ui, [self.listing.0.clips.len(), self.catalogue.entries.len()], &mut self.query);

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
                Row::Clip { entry, depth, place } => {
                    self.clip(ui, cx, (&table, &listing), (entry, depth, place), &mut outcome)
                }
            });
            // The field stands apart from its row, so that it keeps the keyboard while that is out of sight.
            let renamed = self.renaming.as_ref().and_then(|it| listing.row_of(&self.catalogue, &it.0));
            if let Some((row, &Row::Clip { depth, .. })) = renamed.map(|row| (row, &listing.rows[row])) {
                let left = first.left() + table::name_indent(depth) - 4.0;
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

        let shown = table.slowest_fact();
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
        let [response, fold] = table::heading(ui, cx, group, *depth, *is_folded, members.len());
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
        (index, depth, place): (usize, u8, usize),
        outcome: &mut Outcome,
    ) {
        let entry = &self.catalogue.entries[index];
        let is_selected = table.selected.contains(entry.name.as_str());
        let near = widgets::text::around(&listing.clips, place);
        let neighbours = || near.iter().map(|&other| self.catalogue.entries[other].name.as_str()).collect();
        let response = table.row(ui, entry, depth, neighbours);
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
        outcome.in_sight.extend(ui.is_rect_visible(response.rect).then_some(index));
        response.context_menu(|ui| self.context_menu(ui, cx, listing));
    }

    fn name_field(&mut self, ui: &mut Ui, cx: &mut Context<'_>, assets: &Arc<Assets>, area: Rect) {
        const LABEL: &str = "New name of the clip";
        let Some((clip, is_new)) = &mut self.renaming else { return };
        let mut place = ui.new_child(egui::UiBuilder::new().id(egui::Id::new(LABEL)).max_rect(area));
        if let Some(name) = name_field(&mut place, LABEL, clip, area.width(), std::mem::take(is_new)) {
            self.sought = cx.document.check_clip_name(assets, clip, &name).is_ok().then(|| name.clone());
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
