//! Turns clicks and drags on a surface into selections, moves and pulled handles.

use std::collections::BTreeSet;

use eframe::egui::{self, PointerButton, Pos2, Rect, StrokeKind, Vec2};

use super::Surface;
use crate::theme;

/// What lies under a point: nothing, a thing `K` that can be selected, or a handle `H` that can be pulled.
#[derive(Clone, Debug, PartialEq)]
pub enum Hit<K, H> {
    Nothing,
    Body(K),
    Handle(H),
}

/// What the user did in this frame. Positions are on the canvas.
pub enum Gesture<K, H> {
    Select(BTreeSet<K>),
    ClickHandle(H),
    DoubleClick(Hit<K, H>, Pos2),
    Menu(Hit<K, H>, Pos2),
    /// A drag of the selection begins.
    Grab(BTreeSet<K>),
    /// The grabbed things have been dragged this far in all.
    Move(Vec2),
    /// They are let go, with the pointer here.
    Drop(Pos2),
    Pull(H, Pos2),
    Release(H, Pos2),
}

enum Drag<K, H> {
    Box(BTreeSet<K>),
    Move,
    Pull(H),
}

pub struct Gestures<K, H> {
    /// The drag under way, and where it started.
    drag: Option<(Drag<K, H>, Pos2)>,
    /// What the last click hit. Two quick clicks on different things are not a double click.
    clicked: Option<(Hit<K, H>, Pos2)>,
}

impl<K, H> Default for Gestures<K, H> {
    fn default() -> Self {
        Self { drag: None, clicked: None }
    }
}

impl<K: Ord + Clone, H: Clone + PartialEq> Gestures<K, H> {
    /// The handle being pulled.
    pub fn pulled(&self) -> Option<&H> {
        if let Some((Drag::Pull(handle), _)) = &self.drag { Some(handle) } else { None }
    }

    pub fn is_moving(&self) -> bool {
        matches!(self.drag, Some((Drag::Move, _)))
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Call it after drawing, since it draws the selection box. `inside` lists what a box selects.
    pub fn read(
        &mut self,
        surface: &Surface,
        selected: &BTreeSet<K>,
        hit: impl Fn(Pos2) -> Hit<K, H>,
        inside: impl Fn(Rect) -> Vec<K>,
    ) -> Vec<Gesture<K, H>> {
        let response = &surface.response;
        let (modifiers, origin, cancelled, pointer) = response.ctx.input(|input| {
            (
                input.modifiers,
                input.pointer.press_origin(),
                input.key_pressed(egui::Key::Escape),
                input.pointer.latest_pos(),
            )
        });
        let adding = modifiers.shift || modifiers.command;
        let Some(pointer) = pointer.map(|at| surface.on_canvas(at)) else {
            self.drag.take_if(|_| !response.dragged());
            return Vec::new();
        };
        let mut gestures = Vec::new();

        if response.drag_started_by(PointerButton::Primary) && !modifiers.alt {
            let start = origin.map_or(pointer, |origin| surface.on_canvas(origin));
            let kept = if adding { selected.clone() } else { BTreeSet::new() };
            let drag = match hit(start) {
                Hit::Nothing => Drag::Box(kept),
                Hit::Handle(handle) => Drag::Pull(handle),
                Hit::Body(body) => {
                    let grabbed = if selected.contains(&body) {
                        selected.clone()
                    } else {
                        kept.into_iter().chain([body]).collect()
                    };
                    gestures.extend([Gesture::Select(grabbed.clone()), Gesture::Grab(grabbed)]);
                    Drag::Move
                }
            };
            self.drag = Some((drag, start));
        }
        match &self.drag {
            Some((Drag::Move, _)) if cancelled => gestures.push(Gesture::Move(Vec2::ZERO)),
            Some(_) if cancelled => {}
            Some((Drag::Move, start)) => {
                gestures.push(Gesture::Move(pointer - *start));
                gestures.extend((!response.dragged()).then_some(Gesture::Drop(pointer)));
            }
            Some((Drag::Pull(handle), _)) if response.dragged() => {
                gestures.push(Gesture::Pull(handle.clone(), pointer))
            }
            Some((Drag::Pull(handle), _)) => gestures.push(Gesture::Release(handle.clone(), pointer)),
            Some((Drag::Box(kept), start)) => {
                let area = Rect::from_two_pos(*start, pointer);
                let fill = theme::colors().selected.gamma_multiply(0.08);
                surface.painter.rect(
                    surface.area(area),
                    0.0,
                    fill,
                    (1.0, theme::colors().selected),
                    StrokeKind::Inside,
                );
                gestures.push(Gesture::Select(kept.iter().cloned().chain(inside(area)).collect()));
            }
            None => {}
        }
        self.drag.take_if(|_| cancelled || !response.dragged());

        if response.secondary_clicked() {
            let target = hit(pointer);
            if let Hit::Body(body) = &target
                && !selected.contains(body)
            {
                gestures.push(Gesture::Select([body.clone()].into()));
            }
            gestures.push(Gesture::Menu(target, pointer));
        } else if response.clicked() {
            let target = hit(pointer);
            let again = self.clicked.replace((target.clone(), pointer));
            let again =
                again.is_some_and(|(last, at)| last == target && at.distance(pointer) * surface.zoom < 8.0);
            gestures.push(match target {
                target if again && (response.double_clicked() || response.triple_clicked()) => {
                    self.clicked = None;
                    Gesture::DoubleClick(target, pointer)
                }
                Hit::Handle(handle) => Gesture::ClickHandle(handle),
                Hit::Body(body) if adding => {
                    Gesture::Select(selected.symmetric_difference(&[body].into()).cloned().collect())
                }
                Hit::Body(body) => Gesture::Select([body].into()),
                Hit::Nothing if adding => Gesture::Select(selected.clone()),
                Hit::Nothing => Gesture::Select(BTreeSet::new()),
            });
        }
        gestures
    }
}
