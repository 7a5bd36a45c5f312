//! A state machine: states as boxes, conduits as arrows.

use eframe::egui::{Align2, Pos2, Rect, Ui, Vec2};
use limber_document::kinds::{EntryOverride, State, StateMachine, Transition};
use limber_document::{Content, Document, Icon, Key, Override, Part, Scope, Spot};

use super::creation::Attach;
use super::scene::{Arrow, Scene, Shape};
use super::{Drawing, Handle, Hit};
use crate::canvas::Surface;
use crate::canvas::boxes::Boxes;
use crate::canvas::route::route;
use crate::canvas::shapes::Line;
use crate::context::{Context, Follow};
use crate::words::counted;
use crate::{icons, theme};

/// The picture and the words for what a state holds.
pub fn content_of(document: &Document, state: &Key) -> (Icon, String) {
    match document.content(state) {
        Content::Off => (Icon::Off, "Off".into()),
        Content::Empty => (Icon::State, "Empty".into()),
        Content::Clip(clip) => (Icon::Clip, document.title(clip)),
        Content::Machine(machine) => {
            (Icon::Machine, counted(document.all::<State>(&machine.scope(Part::States)).count(), "state"))
        }
        Content::Tree(result) => {
            (document.item(result).map_or(Icon::Blend, |item| item.kind.info().icon), document.title(result))
        }
    }
}

fn transition_text(document: &Document, way: &Transition) -> String {
    let length = if way.length.source.is_some() {
        "wired length".into()
    } else {
        format!("{} s", way.length.constant)
    };
    let window =
        way.window.as_ref().map(|it| format!(", from {:.0}% to {:.0}%", it.from * 100.0, it.to * 100.0));
    format!("{}{}  ({length})", document.condition_text(&way.condition), window.unwrap_or_default())
}

impl Drawing<'_> {
    pub(super) fn machine(&self, ui: &Ui, cx: &Context<'_>) {
        self.scene
            .entry_arrow
            .iter()
            .for_each(|line| self.surface.arrow(line, 1.6, theme::faded(theme::colors().good, 0.75)));
        for arrow in self.scene.arrows.iter().filter(|arrow| self.surface.in_sight(arrow.line.bounds())) {
            self.conduit(ui, cx, arrow);
        }
        self.labels(ui, cx);
        self.running_globals(cx);
        for (spot, shape) in
            self.scene.stacked(self.selected).filter(|(_, shape)| self.surface.in_sight(shape.area))
        {
            match spot {
                Spot::Item(state) => self.state(ui, cx, state, shape),
                Spot::Box(scope) => self.machine_box(ui, cx, scope, shape.area),
            }
            if matches!(self.hovered, Hit::Handle(Handle::Rim(rim)) if rim == spot) {
                self.surface.outline(
                    shape.area.expand(1.5),
                    8.0,
                    3.0,
                    theme::colors().selected.gamma_multiply(0.55),
                );
            }
            self.problem_badge(ui, cx, spot, shape.area.right_top() + Vec2::new(-2.0, 1.0));
        }
    }

    fn conduit(&self, ui: &Ui, cx: &Context<'_>, arrow: &Arrow) {
        let (surface, line, spot) = (self.surface, &arrow.line, Spot::from(arrow.key.clone()));
        if self.selected.contains(&spot) || self.is_hovered(&spot) {
            surface.line(
                line,
                8.0,
                theme::faded(theme::colors().selected, if self.selected.contains(&spot) { 0.4 } else { 0.2 }),
            );
        }
        let (end, direction) = line.end();
        let plain =
            if self.selected.contains(&spot) { theme::colors().selected } else { theme::colors().conduit };
        match arrow.role {
            Override::None if arrow.transitions.is_empty() => {
                surface.dashed(line, 1.8, plain);
                surface.head((end, direction), plain);
            }
            Override::None => surface.arrow(line, 1.8, plain),
            // Dashed, and stopped by a bar in place of a head.
            Override::Blocks => {
                let (stop, across) = (end - direction * 5.0, direction.rot90() * 7.0);
                surface.dashed(&line.start(line.length() - 5.0), 2.0, theme::colors().error);
                surface.line(&Line(vec![stop + across, stop - across]), 3.5, theme::colors().error);
            }
            // Heavier, with two heads.
            Override::Overrides => {
                surface.line(&line.start(line.length() - 8.0), 4.6, theme::colors().casing);
                for back in [-2.0, 7.0] {
                    let tip = line.start(line.length() - back).end().0 + direction * (-back).max(0.0);
                    surface.head_of_size((tip, direction), 13.5, theme::colors().casing);
                }
                surface.arrow(line, 2.4, theme::colors().overriding);
                surface.head(line.start(line.length() - 9.0).end(), theme::colors().overriding);
            }
        }
        let running = arrow.transitions.iter().find_map(|key| cx.blending(key));
        if let Some(running) = running {
            surface.line(&line.start((line.length() - 8.0) * running.progress), 4.0, theme::colors().live);
            surface.head((end, direction), theme::colors().live);
        }

        let (middle, _) = line.middle();
        if arrow.transitions.len() > 1 {
            surface.chip(middle, &arrow.transitions.len().to_string(), theme::colors().text);
        }
        self.problem_badge(ui, cx, &spot, arrow.badge());
        let title = || cx.document.title(&arrow.key);
        surface.label(ui, Rect::from_center_size(middle, Vec2::splat(8.0)), &spot, || {
            format!("Conduit {}", title())
        });
        if self.is_hovered(&spot) {
            surface.response.clone().on_hover_ui_at_pointer(|ui| {
                ui.strong(title());
                match arrow.role {
                    Override::None => {}
                    Override::Blocks => {
                        drop(ui.colored_label(theme::colors().error, "Blocks the global transition"))
                    }
                    Override::Overrides => drop(ui.label("Overrides the global transition")),
                }
                for way in arrow.transitions.iter().filter_map(|key| cx.document.get::<Transition>(key)) {
                    ui.label(transition_text(cx.document, way));
                }
            });
        }
    }

    /// A global transition has no arrow of its own, so one is drawn while it runs.
    fn running_globals(&self, cx: &Context<'_>) {
        let Some(globals) = self.scene.scope.owner().map(|machine| machine.scope(Part::Global)) else {
            return;
        };
        for (key, global) in cx.document.all::<Transition>(&globals) {
            let Some(running) = cx.blending(key) else { continue };
            let source = self.scene.shapes.iter().find(|(spot, _)| {
                running.from.is_some() && spot.key().map(|key| cx.live_key(key).id()) == running.from
            });
            let from = source
                .map(|(_, shape)| shape.area)
                .or_else(|| self.scene.bounds_of(&Spot::Box(globals.clone())));
            let Some((from, to)) =
                from.zip(global.to.get().and_then(|to| self.scene.bounds_of(&to.clone().into())))
            else {
                continue;
            };
            let line = Line::rounded(&route(from, to, &self.scene.boxes, false));
            self.surface.dashed(&line, 1.5, theme::faded(theme::colors().live, 0.6));
            self.surface.line(
                &line.start((line.length() - 8.0) * running.progress),
                4.0,
                theme::colors().live,
            );
            self.surface.head(line.end(), theme::colors().live);
        }
    }

    fn state(&self, ui: &Ui, cx: &Context<'_>, key: &Key, shape: &Shape) {
        let (surface, area, spot) = (self.surface, shape.area, Spot::from(key.clone()));
        let running = cx.running(key);
        let weight =
            running.map_or(0.0, |running| running.weight.max(if running.current { 0.35 } else { 0.1 }));
        surface.glow(
            area,
            if running.is_some() {
                theme::colors().live.gamma_multiply(0.5 * weight)
            } else {
                theme::colors().shadow
            },
        );
        let fill = if self.is_hovered(&spot) {
            theme::colors().state.lerp_to_gamma(theme::colors().hovered, 0.6)
        } else {
            theme::colors().state
        };
        surface.fill(area, 7.0, fill.lerp_to_gamma(theme::colors().live, 0.12 * weight));
        surface.outline(
            area,
            7.0,
            1.0 + weight * 0.6,
            theme::colors().outline.lerp_to_gamma(theme::colors().live, weight),
        );
        if self.selected.contains(&spot) {
            surface.outline(
                area.expand(if running.is_some() { 2.5 } else { 0.0 }),
                8.0,
                2.0,
                theme::colors().selected,
            );
        }

        let (title, (icon, content)) = (cx.document.title(key), content_of(cx.document, key));
        let name = (title.as_str(), || self.scene.titles_like(cx.document, &title));
        let inner = area.shrink2(Vec2::new(12.0, 6.0));
        if surface.shows_detail() {
            let (top, bottom) = inner.split_top_bottom_at_y(inner.top() + 19.0);
            surface.text_among(
                top,
                Align2::LEFT_CENTER,
                name,
                theme::STATE_TITLE_SIZE,
                theme::colors().strong,
            );
            let (picture, words) =
                bottom.with_max_y(bottom.bottom() - 3.0).split_left_right_at_x(bottom.left() + 17.0);
            icons::paint(
                &surface.painter,
                icon,
                surface.area(Rect::from_center_size(picture.center() - Vec2::X * 2.0, Vec2::splat(13.0))),
                theme::colors().weak,
            );
            surface.text(words, Align2::LEFT_CENTER, &content, theme::SMALL_SIZE, theme::colors().weak);
        } else {
            surface.text_among(
                area.shrink(4.0),
                Align2::CENTER_CENTER,
                name,
                theme::DISTANT_TITLE_SIZE,
                theme::colors().strong,
            );
        }
        if let Some(running) = running.filter(|running| running.length > 0.0) {
            let track = Rect::from_x_y_ranges(inner.x_range(), area.bottom() - 6.0..=area.bottom() - 3.0);
            surface.fill(track, 1.5, theme::colors().field);
            surface.fill(
                track.with_max_x(track.left() + track.width() * running.fraction),
                1.5,
                theme::colors().live,
            );
        }
        surface.label(ui, area, &spot, || format!("State {title}"));

        let machine = self.scene.scope.owner().and_then(|machine| cx.document.get::<StateMachine>(machine));
        let is_entry = machine.is_some_and(|machine| machine.entry.get() == Some(key));
        if is_entry {
            surface.fill(
                Rect::from_x_y_ranges(area.left() + 3.0..=area.left() + 6.0, inner.shrink(3.0).y_range()),
                1.5,
                theme::colors().good,
            );
        }
        if shape.has_override {
            self.badge(
                ui,
                shape.entry_badge(),
                Icon::Entry,
                theme::colors().good,
                key,
                &format!("Entry override to {title}"),
            )
            .on_hover_text("An entry override can start the machine here.");
        }
        if shape.has_global {
            self.badge(
                ui,
                shape.badge(),
                Icon::Global,
                theme::colors().global,
                key,
                &format!("Global transition to {title}"),
            )
            .on_hover_ui(|ui| {
                ui.strong("From any state");
                cx.document
                    .globals_to(key)
                    .for_each(|(_, way)| drop(ui.label(transition_text(cx.document, way))));
            });
        }
    }

    fn badge(
        &self,
        ui: &Ui,
        at: Pos2,
        icon: Icon,
        color: eframe::egui::Color32,
        key: &Key,
        label: &str,
    ) -> eframe::egui::Response {
        let area = Rect::from_center_size(at, Vec2::splat(13.0));
        self.surface.disc(at, 9.0, theme::colors().frame, color);
        icons::paint(&self.surface.painter, icon, self.surface.area(area), color);
        self.surface.label(ui, area, (key, icon), || label.to_owned())
    }

    fn machine_box(&self, ui: &Ui, cx: &Context<'_>, scope: &Scope, area: Rect) {
        let (surface, spot) = (self.surface, Spot::Box(scope.clone()));
        let (title, label, icon, color, count) = match scope.part() {
            Some(Part::Entry) => (
                "Entry",
                "Entry box",
                Icon::Entry,
                theme::colors().good,
                cx.document.all::<EntryOverride>(scope).count(),
            ),
            _ => (
                "Global",
                "Global transitions box",
                Icon::Global,
                theme::colors().global,
                cx.document.all::<Transition>(scope).count(),
            ),
        };
        surface.fill(area, 17.0, theme::faded(color, if self.is_hovered(&spot) { 0.22 } else { 0.12 }));
        match self.selected.contains(&spot) {
            true => surface.outline(area, 17.0, 2.0, theme::colors().selected),
            false => surface.outline(area, 17.0, 1.0, theme::faded(color, 0.5)),
        }
        let inner = area.shrink2(Vec2::new(14.0, 0.0));
        icons::paint(
            &surface.painter,
            icon,
            surface.area(Rect::from_center_size(inner.left_center() + Vec2::X * 6.0, Vec2::splat(15.0))),
            color,
        );
        surface.text(
            inner.with_min_x(inner.left() + 20.0),
            Align2::LEFT_CENTER,
            title,
            theme::BODY_SIZE,
            theme::colors().text,
        );
        if count > 0 {
            surface.text(inner, Align2::RIGHT_CENTER, &count.to_string(), theme::NODE_TEXT_SIZE, color);
        }
        surface.label(ui, area, &spot, || label.to_owned()).on_hover_text(match icon {
            Icon::Entry => {
                "Where the machine starts. Drag from its edge to a state to add an entry override."
            }
            _ => "Transitions from any state. Drag from its edge to a state to add one.",
        });
    }
}

/// Draws the arrow that is being dragged out of a rim.
pub(super) fn pull(surface: &Surface, scene: &Scene, from: &Spot, to: Pos2) {
    let Some(start) = scene.bounds_of(from) else { return };
    let target = scene
        .shape_at(to, 4.0)
        .filter(|(spot, _)| spot.key().is_some() && *spot != from)
        .map(|(_, shape)| shape.area);
    target.inspect(|&area| surface.outline(area, 7.0, 2.0, theme::colors().selected));
    if !start.contains(to) {
        surface.arrow(
            &Line(route(start, target.unwrap_or(Rect::from_pos(to)), &Boxes::default(), false)),
            2.0,
            theme::colors().selected,
        );
    }
}

/// Joins a rim to the state under the pointer. Over nothing, returns what a new state would be joined to.
pub(super) fn release(cx: &mut Context<'_>, scene: &Scene, from: Spot, at: Pos2) -> Option<Attach> {
    let Some((target, _)) = scene.shape_at(at, 4.0) else { return Some(Attach::ReachedFrom(from)) };
    let to = target.key().filter(|_| *target != from)?.clone();
    let label = match &from {
        Spot::Item(_) => "Add conduit",
        Spot::Box(Scope::In(_, Part::Entry)) => "Add entry override",
        Spot::Box(_) => "Add global transition",
    };
    cx.edit_then(label, move |edit| super::creation::join(edit, &from, &to).map(Follow::Reveal));
    None
}
