//! The dual view: a machine or a pose graph above, and the logic of what is selected below.

pub mod changes;
mod comments;
mod context_menu;
mod creation;
mod framing;
pub mod header;
mod labels;
pub mod machine;
mod minimap;
mod node;
mod palette;
mod scene;
mod wires;

use std::collections::BTreeSet;

use eframe::egui::{self, Pos2, Rect, Ui, Vec2};
use limber_document::edit::Socket;
use limber_document::{Key, Part, Scope, Spot};

use self::creation::{Attach, Making};
use self::framing::Framing;
use self::palette::Palette;
use self::scene::{Scene, to_document};
use crate::canvas::{self, Gesture, Gestures, Surface};
use crate::context::{Action, Context, Dragged};
use crate::focus::Pane;
use crate::widgets;

const BADGE_SIZE: Vec2 = Vec2::splat(16.0);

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

/// One pane of the dual view.
pub struct GraphView {
    pane: Pane,
    framing: Framing,
    scene: Option<Scene>,
    gestures: Gestures<Spot, Handle>,
    /// What is being dragged, and where each started.
    grabbed: Vec<(Spot, Pos2)>,
    palette: Option<Palette>,
    menu: Option<(Spot, Pos2)>,
    /// Where new things go: the pointer, or the middle of the view. On the canvas, and on the screen.
    landing: (Pos2, Pos2),
}

impl GraphView {
    pub fn new(pane: Pane) -> Self {
        Self {
            pane,
            framing: Framing::default(),
            scene: None,
            gestures: Gestures::default(),
            grabbed: Vec::new(),
            palette: None,
            menu: None,
            landing: Default::default(),
        }
    }

    pub fn landing(&self) -> glam::Vec2 {
        to_document(self.landing.0)
    }

    /// The size that a framed view has for its content, once the canvas has been shown.
    pub fn room(&self) -> Option<glam::Vec2> {
        let room = self.framing.room();
        (room.min_elem() > 0.0).then(|| to_document(room.to_pos2()))
    }

    pub fn open_palette(&mut self) {
        self.palette = Some(Palette::new(self.landing.0, self.landing.1, Attach::Nothing));
    }

    /// Frames these things, or everything if there are none.
    pub fn frame(&mut self, spots: &BTreeSet<Spot>) {
        if let Some(scene) = &self.scene {
            self.framing.frame(scene, spots);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let Some(scope) = cx.focus.scope(self.pane) else { return };
        let revision = cx.project.history().revision();
        let last = self.scene.take().filter(|scene| scene.scope == *scope);
        if last.is_none() {
            self.framing.start();
            (self.palette, self.menu, self.gestures) = (None, None, Gestures::default());
        }
        let scene = last
            .filter(|scene| scene.revision == revision)
            .unwrap_or_else(|| Scene::new(cx.document, scope, revision));
        let label = if self.pane == Pane::Primary { "Graph canvas" } else { "Logic canvas" };
        let selected = cx.focus.selected(self.pane);
        let surface = self.framing.surface(ui, &scene, selected, cx.focus.sought.as_ref(), label);
        let pointer = surface.pointer();
        let landing = pointer.unwrap_or_else(|| surface.on_canvas(surface.rect.center()));
        self.landing = (landing, surface.point(landing));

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
            self.framing.centre_on(scope, centre);
        }
        self.accept_drop(ui, cx, &surface, &scene);
        self.popups(ui, cx, &scene);
        self.scene = Some(scene);
    }

    /// Keeps a framed view clear of this much of the canvas's foot.
    pub fn reserve(&mut self, height: f32) {
        self.framing.reserved = height;
    }

    /// Has the view fit what Logic leaves of the canvas, once the pointer is off it.
    pub fn make_way(&mut self, makes_way: bool) {
        self.framing.makes_way = makes_way;
    }

    pub fn selection_on_screen(&self, cx: &Context<'_>) -> Option<Rect> {
        self.framing.on_screen(self.scene.as_ref()?, cx.focus.selected(self.pane))
    }

    pub fn hold_still(&mut self, scope: &Scope) {
        self.framing.hold_still(scope);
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
                    self.framing.keep_in_sight(scene);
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
            self.make(cx, scene, making, at, attach);
        }
    }

    fn make(&mut self, cx: &mut Context<'_>, scene: &Scene, making: Making, at: Pos2, attach: Attach) {
        self.hold_still(&scene.scope);
        if matches!(attach, Attach::OnWire(_)) {
            self.framing.keep_in_sight(scene);
        }
        making.make(cx, &scene.scope, at, attach);
    }

    fn popups(&mut self, ui: &Ui, cx: &mut Context<'_>, scene: &Scene) {
        if let Some(mut palette) = self.palette.take() {
            match palette.show(ui, cx, &scene.scope) {
                palette::Outcome::Open => self.palette = Some(palette),
                palette::Outcome::Dismissed => {}
                palette::Outcome::Chose(making) => self.make(cx, scene, making, palette.at, palette.attach),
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
        let area = Rect::from_center_size(at, BADGE_SIZE);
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
