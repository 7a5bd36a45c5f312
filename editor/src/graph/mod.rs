//! The dual view: a machine or a pose graph above, and the logic of what is selected below.

pub mod changes;
mod comments;
mod context_menu;
mod creation;
pub mod header;
mod labels;
pub mod machine;
mod minimap;
mod node;
mod palette;
mod scene;
mod wires;

use std::collections::{BTreeSet, HashMap};

use eframe::egui::{self, Pos2, Rect, Ui, Vec2};
use limber_document::edit::Socket;
use limber_document::{Key, Part, Scope, Spot};

use self::creation::{Attach, Making};
use self::palette::Palette;
use self::scene::{Scene, to_document};
use crate::canvas::{self, Camera, Gesture, Gestures, Surface};
use crate::context::{Action, Context, Dragged};
use crate::focus::Pane;
use crate::widgets;

/// Something on a canvas that is pulled, and not moved.
#[derive(Clone, Debug, PartialEq)]
enum Handle {
    Output(Key),
    Input(Socket),
    /// The rim of a state, or of the Entry or Global Transitions box.
    Rim(Spot),
    /// A state's lightning badge.
    Badge(Key),
    /// The corner of a comment.
    Corner(Key),
}

type Hit = canvas::Hit<Spot, Handle>;

/// How a canvas is being looked at.
struct Look {
    camera: Camera,
    /// The view keeps everything framed until the user first moves it or something on it.
    automatic: bool,
}

/// One pane of the dual view.
pub struct GraphView {
    pane: Pane,
    looks: HashMap<Scope, Look>,
    scene: Option<Scene>,
    gestures: Gestures<Spot, Handle>,
    /// What is being dragged, and where each started.
    grabbed: Vec<(Spot, Pos2)>,
    palette: Option<Palette>,
    menu: Option<(Spot, Pos2)>,
    /// Where new things go: the pointer, or the middle of the view. On the canvas, and on the screen.
    landing: (Pos2, Pos2),
    /// Where the canvas last was on the screen.
    area: Rect,
    /// The view waits with framing, since that would move what is under the pointer.
    is_held: bool,
    /// What was all in sight before Logic opened, and comes back into sight once the view no longer waits.
    kept_in_sight: Option<Rect>,
}

impl GraphView {
    pub fn new(pane: Pane) -> Self {
        Self {
            pane,
            looks: HashMap::new(),
            scene: None,
            gestures: Gestures::default(),
            grabbed: Vec::new(),
            palette: None,
            menu: None,
            landing: Default::default(),
            area: Rect::ZERO,
            is_held: false,
            kept_in_sight: None,
        }
    }

    pub fn landing(&self) -> glam::Vec2 {
        to_document(self.landing.0)
    }

    pub fn open_palette(&mut self) {
        self.palette = Some(Palette::new(self.landing.0, self.landing.1, Attach::Nothing));
    }

    /// Frames these things, or everything if there are none.
    pub fn frame(&mut self, spots: &BTreeSet<Spot>) {
        let Some(scene) = &self.scene else { return };
        let chosen = spots.iter().filter_map(|spot| scene.bounds_of(spot)).reduce(Rect::union);
        let camera = Camera::framing(chosen.unwrap_or_else(|| scene.bounds()), self.area.size());
        self.looks.insert(scene.scope.clone(), Look { camera, automatic: chosen.is_none() });
        self.is_held = false;
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Some(scope) = cx.focus.scope(self.pane) else { return };
        let revision = cx.project.history().revision();
        let last = self.scene.take().filter(|scene| scene.scope == *scope);
        let is_same_canvas = last.is_some();
        if !is_same_canvas {
            (self.palette, self.menu, self.gestures) = (None, None, Gestures::default());
        }
        let scene = last
            .filter(|scene| scene.revision == revision)
            .unwrap_or_else(|| Scene::new(cx.document, scope, revision));
        let surface = self.surface(ui, cx, &scene, is_same_canvas);
        let pointer = surface.pointer();
        let landing = pointer.unwrap_or_else(|| surface.on_canvas(surface.rect.center()));
        self.landing = (landing, surface.point(landing));

        let selected = cx.focus.selected(self.pane);
        let hit = |at: Pos2| scene.hit(at, surface.zoom, selected);
        let hovered = pointer
            .filter(|_| surface.response.hovered() && !self.gestures.is_dragging())
            .map_or(Hit::Nothing, hit);
        let drawing = Drawing {
            surface: &surface,
            scene: &scene,
            selected,
            hovered: &hovered,
            pulled: self.gestures.pulled(),
        };
        drawing.comments(ui, cx);
        if scene.is_machine() {
            drawing.machine(ui, cx);
        } else {
            drawing.wires(cx);
            drawing.nodes(ui, cx);
        }
        drawing.changes(ui, cx);
        if let Some((_, wire)) =
            pointer.filter(|_| self.gestures.is_moving()).and_then(|at| self.wire_to_splice(cx, &scene, at))
        {
            surface.line(&wire.line, 4.0, crate::theme::colors().good);
        }
        if let Some(text) = scene.hint().filter(|_| !scope.owner().is_some_and(Key::is_included)) {
            widgets::hint(
                ui,
                Rect::from_min_max(surface.rect.left_bottom() - Vec2::Y * 48.0, surface.rect.max),
                text,
            );
        }
        match hovered {
            Hit::Handle(Handle::Corner(_)) => ui.set_cursor_icon(egui::CursorIcon::ResizeNwSe),
            Hit::Handle(Handle::Badge(_)) => ui.set_cursor_icon(egui::CursorIcon::PointingHand),
            Hit::Handle(_) => ui.set_cursor_icon(egui::CursorIcon::Crosshair),
            _ => {}
        }

        for gesture in self.gestures.read(&surface, selected, hit, |area| scene.inside(area)) {
            self.respond(cx, &surface, &scene, gesture);
        }
        if let Some(centre) = minimap::show(ui, cx, &surface, &scene) {
            self.looks.insert(
                scope.clone(),
                Look { camera: Camera { centre, zoom: surface.zoom }, automatic: false },
            );
        }
        self.accept_drop(ui, cx, &surface, &scene);
        self.popups(ui, cx, scope);
        self.scene = Some(scene);
    }

    fn surface(&mut self, ui: &mut Ui, cx: &Context<'_>, scene: &Scene, is_same_canvas: bool) -> Surface {
        let (area, before) = (ui.available_rect_before_wrap(), self.area);
        self.area = area;
        let framing = Camera::framing(scene.bounds(), area.size());
        let look = self.looks.entry(scene.scope.clone()).or_insert(Look { camera: framing, automatic: true });
        // Logic has opened or closed. Everything stays where it is on the screen, at least until the pointer leaves.
        if area != before && area.x_range() == before.x_range() && is_same_canvas {
            let seen = Rect::from_center_size(look.camera.centre, before.size() / look.camera.zoom);
            self.kept_in_sight =
                Some(scene.extent()).filter(|extent| seen.contains_rect(*extent)).or(self.kept_in_sight);
            look.camera.centre += (area.center() - before.center()) / look.camera.zoom;
            self.is_held = true;
        }
        let is_pointed_at = ui.input(|input| input.pointer.latest_pos().is_some_and(|at| area.contains(at)));
        self.is_held &= is_same_canvas && is_pointed_at && area.x_range() == before.x_range();
        if look.automatic && !self.is_held {
            look.camera = framing;
        }
        let kept =
            self.kept_in_sight.take_if(|_| !self.is_held).filter(|_| is_same_canvas && !look.automatic);
        if let Some(kept) = kept {
            look.camera.zoom = look.camera.zoom.min(Camera::framing(kept, area.size()).zoom);
        }
        let in_view = Rect::from_center_size(look.camera.centre, area.size() / look.camera.zoom);
        if let Some(sought) = cx
            .focus
            .sought
            .as_ref()
            .and_then(|spot| scene.bounds_of(spot))
            .or(kept)
            .filter(|area| !in_view.contains_rect(*area))
        {
            let sought = sought.expand(12.0);
            look.camera.centre +=
                (sought.min - in_view.min).min(Vec2::ZERO) + (sought.max - in_view.max).max(Vec2::ZERO);
            look.automatic = false;
        }
        let label = if self.pane == Pane::Primary { "Graph canvas" } else { "Logic canvas" };
        let (surface, moved) = Surface::new(ui, &mut look.camera, label);
        look.automatic &= !moved;
        self.kept_in_sight.take_if(|_| moved);
        surface
    }

    /// Stops the view from following its content, so that what the user places stays under the pointer.
    pub fn hold_still(&mut self, scope: &Scope) {
        self.looks.get_mut(scope).into_iter().for_each(|look| look.automatic = false);
    }

    fn respond(
        &mut self,
        cx: &mut Context<'_>,
        surface: &Surface,
        scene: &Scene,
        gesture: Gesture<Spot, Handle>,
    ) {
        let scope = scene.scope.clone();
        let refusal = scope.owner().and_then(|owner| cx.document.can_edit(owner).err());
        match gesture {
            Gesture::Grab(_)
            | Gesture::Pull(..)
            | Gesture::Release(..)
            | Gesture::DoubleClick(Hit::Nothing, _)
            | Gesture::Menu(Hit::Nothing, _)
                if let Some(refusal) = refusal =>
            {
                self.grabbed.clear();
                cx.act(Action::Notice(refusal.0));
            }
            Gesture::Select(spots) => cx.act(Action::Select(self.pane, spots)),
            Gesture::ClickHandle(Handle::Badge(state)) => {
                cx.actions.extend(
                    cx.document.globals_to(&state).next().map(|(global, _)| Action::Reveal(global.clone())),
                );
            }
            Gesture::ClickHandle(Handle::Rim(spot)) => cx.act(Action::Select(self.pane, [spot].into())),
            Gesture::ClickHandle(_) => {}
            Gesture::DoubleClick(
                Hit::Body(Spot::Item(key)) | Hit::Handle(Handle::Rim(Spot::Item(key))),
                _,
            ) => {
                cx.actions.extend(cx.document.entrance(&key).map(Action::Open));
            }
            Gesture::DoubleClick(Hit::Nothing, at) | Gesture::Menu(Hit::Nothing, at) => {
                self.palette = Some(Palette::new(at, surface.point(at), scene.splice_target(at)));
            }
            Gesture::Menu(Hit::Body(spot) | Hit::Handle(Handle::Rim(spot)), at) => {
                if !cx.focus.selected(self.pane).contains(&spot) {
                    cx.act(Action::Select(self.pane, [spot.clone()].into()));
                }
                self.menu = Some((spot, surface.point(at)));
            }
            Gesture::Menu(Hit::Handle(Handle::Input(socket)), _) => {
                cx.edit("Disconnect", move |edit| edit.disconnect(&socket))
            }
            Gesture::DoubleClick(..) | Gesture::Menu(..) => {}
            Gesture::Grab(spots) => {
                self.hold_still(&scope);
                self.grabbed = scene.carried_by(&spots);
            }
            Gesture::Move(by) if !self.grabbed.is_empty() => {
                let moves: Vec<_> =
                    self.grabbed.iter().map(|(spot, from)| (spot.clone(), to_document(*from + by))).collect();
                cx.edit("Move", move |edit| {
                    edit.settle(&scope);
                    moves.into_iter().for_each(|(spot, to)| edit.place(spot, to));
                    Ok(())
                });
            }
            Gesture::Move(_) => {}
            Gesture::Drop(at) => {
                if let Some((node, wire)) = self.wire_to_splice(cx, scene, at) {
                    let (node, socket) = (node.clone(), wire.socket.clone());
                    cx.edit("Move", move |edit| edit.splice(&node, &socket));
                }
            }
            Gesture::Pull(Handle::Corner(comment), to) => {
                self.hold_still(&scope);
                comments::resize(cx, scene, comment, to);
            }
            Gesture::Pull(Handle::Rim(from), to) => machine::pull(surface, scene, &from, to),
            Gesture::Pull(handle, to) => wires::pull(cx, surface, scene, &handle, to),
            Gesture::Release(handle, at) if surface.rect.contains(surface.point(at)) => {
                let loose = match handle {
                    Handle::Rim(from) => machine::release(cx, scene, from, at),
                    handle => wires::release(cx, surface, scene, &handle, at),
                };
                self.palette = loose.map(|attach| Palette::new(at, surface.point(at), attach));
            }
            Gesture::Release(..) => {}
        }
    }

    /// The one node that is being dragged, and a wire under it that it fits, the nearest to the pointer first.
    fn wire_to_splice<'a>(
        &self,
        cx: &Context<'_>,
        scene: &'a Scene,
        pointer: Pos2,
    ) -> Option<(&Key, &'a scene::Wire)> {
        let [(spot @ Spot::Item(node), _)] = &self.grabbed[..] else { return None };
        let area = scene.bounds_of(spot)?;
        let crossed =
            scene.wires.iter().filter(|wire| wire.line.bounds().intersects(area) && wire.line.crosses(area));
        let fitting = crossed.filter(|wire| cx.document.splice_pin(node, &wire.socket).is_some());
        fitting
            .min_by(|a, b| a.line.distance_to(pointer).total_cmp(&b.line.distance_to(pointer)))
            .map(|wire| (node, wire))
    }

    fn accept_drop(&mut self, ui: &Ui, cx: &mut Context<'_>, surface: &Surface, scene: &Scene) {
        let (Some(dragged), Some(at)) = (egui::DragAndDrop::payload::<Dragged>(ui.ctx()), surface.pointer())
        else {
            return;
        };
        let making = Making::dragged(cx.document, &dragged);
        let attach = scene.drop_target(cx.document, &making, at, surface.zoom);
        match &attach {
            Attach::Replacing(key) => scene
                .bounds_of(&key.clone().into())
                .into_iter()
                .for_each(|area| surface.outline(area, 6.0, 2.0, crate::theme::colors().good)),
            Attach::Feeding(socket) => scene.socket_at(socket).into_iter().for_each(|pin| {
                surface.disc(pin, 7.0, crate::theme::colors().good, crate::theme::colors().good)
            }),
            _ => {}
        }
        if ui.input(|input| input.pointer.any_released()) {
            egui::DragAndDrop::clear_payload(ui.ctx());
            self.hold_still(&scene.scope);
            making.make(cx, &scene.scope, at, attach);
        }
    }

    fn popups(&mut self, ui: &Ui, cx: &mut Context<'_>, scope: &Scope) {
        if let Some(mut palette) = self.palette.take() {
            match palette.show(ui, cx, scope) {
                palette::Outcome::Open => self.palette = Some(palette),
                palette::Outcome::Dismissed => {}
                palette::Outcome::Chose(making) => {
                    self.hold_still(scope);
                    making.make(cx, scope, palette.at, palette.attach);
                }
            }
        }
        self.menu.take_if(|(spot, at)| !context_menu::show(ui, cx, spot, *at));
    }
}

/// What the drawing of a canvas needs.
#[derive(Clone, Copy)]
struct Drawing<'a> {
    surface: &'a Surface,
    scene: &'a Scene,
    selected: &'a BTreeSet<Spot>,
    hovered: &'a Hit,
    pulled: Option<&'a Handle>,
}

impl Drawing<'_> {
    fn is_hovered(&self, spot: &Spot) -> bool {
        matches!(self.hovered, Hit::Body(hovered) | Hit::Handle(Handle::Rim(hovered)) if hovered == spot)
    }

    /// Marks something that has a problem, or holds one.
    fn problem_badge(&self, ui: &Ui, cx: &Context<'_>, spot: &Spot, at: Pos2) {
        let result_node =
            matches!(spot, Spot::Box(Scope::In(_, part)) if !matches!(part, Part::Entry | Part::Global));
        let Some(severity) = cx.checked.mark(spot).filter(|_| !result_node) else { return };
        let area = Rect::from_center_size(at, Vec2::splat(16.0));
        self.surface.disc(at, 7.5, crate::theme::severity(severity), crate::theme::colors().canvas);
        self.surface.text(
            area,
            egui::Align2::CENTER_CENTER,
            "!",
            crate::theme::BODY_SIZE,
            crate::theme::colors().frame,
        );
        self.surface.label(ui, area, (spot, "problem"), || "Problem".into()).on_hover_ui(|ui| {
            let mut own = spot.key().into_iter().flat_map(|key| cx.checked.problems_of(key)).peekable();
            if own.peek().is_none() {
                ui.label("There is a problem inside. The Problems panel leads to it.");
            }
            own.for_each(|problem| drop(ui.label(problem.text(cx.document))));
        });
    }
}
