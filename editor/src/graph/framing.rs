//! Which part of each canvas is in sight, and how that follows the content and the room.

use std::collections::{BTreeSet, HashMap};

use eframe::egui::{Pos2, Rect, Ui, Vec2};
use limber_document::{Scope, Spot};

use super::scene::Scene;
use crate::canvas::{Camera, Surface};

/// How far a framed machine stays from Logic, where there is room.
const LOGIC_CLEARANCE: f32 = 14.0;
/// From a node to the far side of its neighbour.
const NEIGHBOUR_REACH: f32 = 240.0;

/// How a canvas is being looked at.
struct Look {
    camera: Camera,
    /// The view keeps everything framed until the user first moves it or something on it.
    automatic: bool,
}

pub struct Framing {
    looks: HashMap<Scope, Look>,
    /// Where the canvas last was on the screen.
    area: Rect,
    /// The view waits, since a change would move what is under the pointer.
    is_held: bool,
    /// The canvas's area before a click on it opened Logic. The view stays as it is until it has that room again.
    clicked_in: Option<Rect>,
    /// The user's own view and its area, if that showed everything until Logic opened.
    roomy: Option<(Camera, Rect)>,
    /// What was in sight before an edit that pushes things aside.
    kept: Vec<Spot>,
    /// The height at the canvas's foot that Logic will take, and that a framed view leaves free.
    pub reserved: f32,
    /// Logic shows a plot or a matrix, which is read together with the graph. So the view makes way for it as soon as
    /// the pointer leaves.
    pub makes_way: bool,
    /// The canvas's area before Logic covered some of it, until the selection has been brought back into sight.
    uncovered: Option<Rect>,
}

impl Default for Framing {
    fn default() -> Self {
        Self {
            looks: HashMap::new(),
            area: Rect::ZERO,
            is_held: false,
            clicked_in: None,
            roomy: None,
            kept: Vec::new(),
            reserved: 0.0,
            makes_way: false,
            uncovered: None,
        }
    }
}

fn seen(camera: Camera, area: Rect) -> Rect {
    Rect::from_center_size(camera.centre, area.size() / camera.zoom)
}

/// Pans as little as brings `sought` into sight.
fn pan_to(camera: &mut Camera, area: Rect, sought: Rect) {
    let (seen, sought) = (seen(*camera, area), sought.expand(12.0));
    camera.centre += (sought.min - seen.min).min(Vec2::ZERO) + (sought.max - seen.max).max(Vec2::ZERO);
}

/// Zooms out and pans as little as brings `sought` into sight.
fn widen_to(camera: &mut Camera, area: Rect, sought: Rect) {
    camera.zoom = camera.zoom.min(Camera::framing(sought, area.size()).zoom);
    pan_to(camera, area, sought);
}

fn bounds_of(scene: &Scene, spots: &BTreeSet<Spot>) -> Option<Rect> {
    spots.iter().filter_map(|spot| scene.bounds_of(spot)).reduce(Rect::union)
}

impl Framing {
    /// For a canvas that was not on show before.
    pub fn start(&mut self) {
        (self.area, self.is_held, self.clicked_in, self.roomy) = (Rect::ZERO, false, None, None);
        self.kept.clear();
        self.uncovered = None;
    }

    pub fn room(&self) -> Vec2 {
        self.area.size() - Vec2::Y * self.reserved - Camera::MARGINS
    }

    /// The view of everything. It leaves the middle only as far as Logic's room requires.
    fn overview(&self, scene: &Scene) -> Camera {
        let (bounds, size) = (scene.bounds(), self.area.size());
        let mut camera = Camera::framing(bounds, size - Vec2::Y * self.reserved);
        let spare = (size.y - bounds.height() * camera.zoom) / 2.0;
        if self.reserved > 0.0 {
            let lift = (self.reserved + LOGIC_CLEARANCE - spare).clamp(0.0, self.reserved / 2.0);
            camera.centre.y += lift / camera.zoom;
        }
        camera
    }

    /// Frames these things, or everything if there are none.
    pub fn frame(&mut self, scene: &Scene, spots: &BTreeSet<Spot>) {
        let chosen = bounds_of(scene, spots);
        let camera =
            chosen.map_or_else(|| self.overview(scene), |chosen| Camera::framing(chosen, self.area.size()));
        self.looks.insert(scene.scope.clone(), Look { camera, automatic: chosen.is_none() });
        (self.is_held, self.clicked_in, self.roomy) = (false, None, None);
    }

    /// Where these things last were on the screen.
    pub fn on_screen(&self, scene: &Scene, spots: &BTreeSet<Spot>) -> Option<Rect> {
        let (camera, bounds) = (self.looks.get(&scene.scope)?.camera, bounds_of(scene, spots)?);
        let centre = self.area.center() + (bounds.center() - camera.centre) * camera.zoom;
        Some(Rect::from_center_size(centre, bounds.size() * camera.zoom))
    }

    pub fn centre_on(&mut self, scope: &Scope, centre: Pos2) {
        if let Some(look) = self.looks.get_mut(scope) {
            (look.camera.centre, look.automatic, self.roomy) = (centre, false, None);
        }
    }

    /// Stops the view from following its content, so that what the user places stays under the pointer.
    pub fn hold_still(&mut self, scope: &Scope) {
        if let Some(look) = self.looks.get_mut(scope) {
            look.automatic = false;
        }
    }

    /// Has the view follow the nodes that are now in sight, wherever this frame's edit pushes them.
    pub fn keep_in_sight(&mut self, scene: &Scene) {
        let Some(look) = self.looks.get(&scene.scope) else { return };
        let seen = seen(look.camera, self.area);
        let in_sight = scene.shapes.iter().filter(|(_, shape)| seen.contains_rect(shape.area));
        self.kept = in_sight.map(|(spot, _)| spot.clone()).collect();
    }

    /// Takes the rest of `ui` for the canvas. `sought` is something to bring into sight.
    pub fn surface(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        selected: &BTreeSet<Spot>,
        sought: Option<&Spot>,
        label: &str,
    ) -> Surface {
        let area = ui.available_rect_before_wrap();
        let before = std::mem::replace(&mut self.area, area);
        let framing = self.overview(scene);
        let look = self.looks.entry(scene.scope.clone()).or_insert(Look { camera: framing, automatic: true });
        // Logic has opened or closed. Everything stays where it is on the screen, at least until the pointer leaves.
        let has_same_width = area.x_range() == before.x_range();
        // Another layout, or more room than Logic took, is no reason to keep a view that is framed by itself.
        self.roomy.take_if(|_| !has_same_width || (look.automatic && area.height() > before.height()));
        // Another layout or window goes on showing everything. A drag is on a splitter, which changes no zoom.
        if !has_same_width
            && !ui.input(|input| input.pointer.any_down())
            && before.is_positive()
            && seen(look.camera, before).contains_rect(scene.bounds())
        {
            look.camera = framing;
        }
        if area != before && has_same_width {
            if self.roomy.is_none()
                && area.height() < before.height()
                && seen(look.camera, before).contains_rect(scene.extent())
            {
                self.roomy = Some((look.camera, before));
            }
            look.camera.centre += (area.center() - before.center()) / look.camera.zoom;
            self.is_held = true;
            if !area.contains_rect(before) {
                self.uncovered = Some(self.uncovered.map_or(before, |earlier| earlier.union(before)));
            }
        }
        let is_pointed_at = ui.input(|input| input.pointer.latest_pos().is_some_and(|at| area.contains(at)));
        // A drag that takes room away is on a splitter.
        if has_same_width
            && area.height() < before.height()
            && is_pointed_at
            && !ui.input(|input| input.pointer.any_down())
        {
            self.clicked_in.get_or_insert(before);
        }
        self.clicked_in.take_if(|whole| self.makes_way || !has_same_width || area.height() >= whole.height());
        let is_released = self.is_held && self.clicked_in.is_none() && !(is_pointed_at && has_same_width);
        self.is_held &= !is_released;
        match self.roomy.filter(|_| is_released) {
            Some((camera, roomy)) if roomy == area => {
                self.roomy = None;
                if seen(camera, area).contains_rect(scene.extent()) {
                    look.camera = camera;
                }
            }
            Some(_) => widen_to(&mut look.camera, area, scene.extent()),
            None => {}
        }
        let kept = self.kept.drain(..).filter_map(|spot| scene.bounds_of(&spot)).reduce(Rect::union);
        if let Some(kept) = kept.filter(|kept| !seen(look.camera, area).contains_rect(*kept)) {
            let showed_detail = look.camera.zoom >= Camera::DETAIL_ZOOM;
            widen_to(&mut look.camera, area, kept);
            // The inserted node is wired next, so its pins' names matter more than the far end of the graph.
            if let Some(inserted) =
                bounds_of(scene, selected).filter(|_| showed_detail && look.camera.zoom < Camera::DETAIL_ZOOM)
            {
                look.camera.zoom = Camera::DETAIL_ZOOM;
                pan_to(
                    &mut look.camera,
                    area,
                    inserted.expand2(Vec2::X * NEIGHBOUR_REACH).intersect(kept.union(inserted)),
                );
            }
        }
        let fits_over_logic = self.roomy.is_some() && seen(look.camera, area).contains_rect(scene.extent());
        if look.automatic && !self.is_held && !fits_over_logic {
            look.camera = framing;
        }
        if let Some(whole) = self.uncovered.take_if(|_| !is_pointed_at || !has_same_width) {
            let (seen, shift) =
                (seen(look.camera, area), (whole.center() - area.center()) / look.camera.zoom);
            let was_seen = Rect::from_center_size(seen.center() + shift, whole.size() / look.camera.zoom);
            let chosen = bounds_of(scene, selected).map(|chosen| chosen.intersect(was_seen));
            if let Some(hidden) =
                chosen.filter(|it| has_same_width && !it.is_negative() && !seen.contains_rect(*it))
            {
                widen_to(&mut look.camera, area, hidden);
            }
        }
        let sought = sought.and_then(|spot| scene.bounds_of(spot));
        if let Some(sought) =
            sought.filter(|sought| !seen(look.camera, area).intersects(*sought) || !self.is_held)
            && !seen(look.camera, area).contains_rect(sought)
        {
            pan_to(&mut look.camera, area, sought);
            look.automatic = false;
        }
        let (surface, moved) = Surface::new(ui, &mut look.camera, label);
        look.automatic &= !moved;
        self.roomy.take_if(|_| moved);
        self.uncovered.take_if(|_| moved);
        surface
    }
}
