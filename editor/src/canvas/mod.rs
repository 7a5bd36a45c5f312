//! An endless surface to pan, zoom, select and drag on. It knows nothing of animation.

pub mod boxes;
mod gestures;
pub mod route;
pub mod shapes;

use std::sync::Arc;

use eframe::egui::{
    self, Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2,
};

pub use self::gestures::{Gesture, Gestures, Hit};
use crate::theme;
use crate::widgets::text::fitted_among;

const ZOOMS: [f32; 2] = [0.08, 2.5];
const GRID_STEP: f32 = 40.0;

/// Which part of a canvas is in sight.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// The canvas point at the middle of the view.
    pub centre: Pos2,
    pub zoom: f32,
}

impl Camera {
    /// The least zoom at which nodes show their rows.
    pub const DETAIL_ZOOM: f32 = 0.55;
    /// What a framed view leaves free, on both sides together.
    pub const MARGINS: Vec2 = Vec2::splat(28.0);

    /// Shows all of `content`. Only in a very wide view is it shown larger than its own size.
    pub fn framing(content: Rect, view: Vec2) -> Self {
        if !content.is_positive() {
            return Self { centre: Pos2::ZERO, zoom: 1.0 };
        }
        let zoom = ((view - Self::MARGINS) / content.size())
            .min_elem()
            .clamp(ZOOMS[0], (view.x / 1150.0).clamp(1.0, 1.5));
        Self { centre: content.center(), zoom }
    }
}

/// A canvas during one frame.
pub struct Surface {
    pub rect: Rect,
    pub response: Response,
    pub painter: Painter,
    pub zoom: f32,
    centre: Pos2,
}

impl Surface {
    /// Takes the rest of `ui`, moves the camera by the wheel and by middle or right drags, and draws the grid.
    /// Also returns whether the user moved the camera.
    pub fn new(ui: &mut Ui, camera: &mut Camera, label: &str) -> (Self, bool) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Panel, true, label));
        let before = (camera.centre, camera.zoom);
        let with_alt = response.dragged_by(PointerButton::Primary) && ui.input(|input| input.modifiers.alt);
        if with_alt
            || response.dragged_by(PointerButton::Middle)
            || response.dragged_by(PointerButton::Secondary)
        {
            camera.centre -= response.drag_delta() / camera.zoom;
        }
        if let Some(pointer) = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(rect)) {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
            let zoom = (camera.zoom * pinch * (scroll.y * 0.003).exp()).clamp(ZOOMS[0], ZOOMS[1]);
            camera.centre +=
                (pointer - rect.center()) * (1.0 / camera.zoom - 1.0 / zoom) - Vec2::X * scroll.x / zoom;
            camera.zoom = zoom;
        }
        let surface =
            Self { rect, response, painter: ui.painter_at(rect), zoom: camera.zoom, centre: camera.centre };
        surface.draw_grid();
        (surface, before != (camera.centre, camera.zoom))
    }

    fn draw_grid(&self) {
        self.painter.rect_filled(self.rect, 0.0, theme::colors().canvas);
        let step = GRID_STEP * self.zoom * if self.zoom < 0.4 { 5.0 } else { 1.0 };
        let origin = self.point(Pos2::ZERO) - self.rect.min;
        let lines = |offset: f32, from: f32, to: f32| {
            (0..)
                .map(move |line| from + offset.rem_euclid(step) + line as f32 * step)
                .take_while(move |&at| at < to)
        };
        let stroke = Stroke::new(1.0, theme::colors().grid);
        for x in lines(origin.x, self.rect.left(), self.rect.right()) {
            self.painter.vline(x.round() + 0.5, self.rect.y_range(), stroke);
        }
        for y in lines(origin.y, self.rect.top(), self.rect.bottom()) {
            self.painter.hline(self.rect.x_range(), y.round() + 0.5, stroke);
        }
    }

    /// From the canvas to the screen.
    pub fn point(&self, at: Pos2) -> Pos2 {
        self.rect.center() + (at - self.centre) * self.zoom
    }

    pub fn area(&self, area: Rect) -> Rect {
        Rect::from_min_max(self.point(area.min), self.point(area.max))
    }

    /// From the screen to the canvas.
    pub fn on_canvas(&self, at: Pos2) -> Pos2 {
        self.centre + (at - self.rect.center()) / self.zoom
    }

    /// Where the pointer is on the canvas, while it is over it.
    pub fn pointer(&self) -> Option<Pos2> {
        let over = self.response.ctx.rect_contains_pointer(self.response.layer_id, self.rect);
        self.response.ctx.pointer_hover_pos().filter(|_| over).map(|at| self.on_canvas(at))
    }

    pub fn in_sight(&self, area: Rect) -> bool {
        self.rect.intersects(self.area(area.expand(24.0)))
    }

    /// Zoomed in far enough to read small text and to use fields.
    pub fn shows_detail(&self) -> bool {
        self.zoom >= Camera::DETAIL_ZOOM
    }

    pub fn stroke(&self, width: f32, color: Color32) -> Stroke {
        Stroke::new((width * self.zoom).max(1.0), color)
    }

    /// Text is laid out at the zoomed size, so that it stays sharp. Half-point steps keep the glyph atlas small.
    pub fn font(&self, size: f32) -> FontId {
        FontId::proportional(((size * self.zoom * 2.0).round() / 2.0).max(1.0))
    }

    /// Lays out text in a canvas width, ending in an ellipsis if it needs more than `lines` lines.
    pub fn layout(
        &self,
        text: &str,
        size: f32,
        width: f32,
        lines: usize,
        color: Color32,
    ) -> Arc<egui::Galley> {
        let mut job =
            egui::text::LayoutJob::simple(text.to_owned(), self.font(size), color, width * self.zoom);
        (job.wrap.max_rows, job.wrap.break_anywhere) = (lines, lines == 1);
        self.painter.layout_job(job)
    }

    /// Draws one line of text aligned within a canvas area, and returns the canvas width that it takes.
    pub fn text(&self, area: Rect, align: Align2, text: &str, size: f32, color: Color32) -> f32 {
        self.text_among(area, align, (text, Vec::<&str>::new), size, color)
    }

    /// The same for a name that is to be told from other `names` even if it is cut.
    pub fn text_among<T: AsRef<str>>(
        &self,
        area: Rect,
        align: Align2,
        (text, names): (&str, impl FnOnce() -> Vec<T>),
        size: f32,
        color: Color32,
    ) -> f32 {
        if size * self.zoom < 4.0 || area.width() <= 0.0 || text.is_empty() {
            return 0.0;
        }
        let mut galley = self.layout(text, size, area.width(), 1, color);
        if galley.elided {
            let shortened =
                fitted_among(&self.painter, (text, names), &self.font(size), area.width() * self.zoom);
            galley = self.painter.layout_no_wrap(shortened.into_owned(), self.font(size), color);
        }
        let placed = align.align_size_within_rect(galley.size(), self.area(area));
        self.painter.galley(placed.min, galley, color);
        placed.width() / self.zoom
    }

    /// Makes an area known to screen readers, and gives a response to hang a tooltip on. It takes no clicks.
    pub fn label(&self, ui: &Ui, area: Rect, id: impl egui::AsId, text: impl Fn() -> String) -> Response {
        let response =
            ui.interact(self.area(area).intersect(self.rect), self.response.id.with(id), Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, text()));
        response
    }

    /// Runs ordinary widgets in a canvas area at the zoomed size, filling it from the right.
    pub fn widgets<T>(
        &self,
        ui: &mut Ui,
        area: Rect,
        id: impl egui::AsId,
        add: impl FnOnce(&mut Ui) -> T,
    ) -> T {
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        let builder =
            egui::UiBuilder::new().id(self.response.id.with(id)).max_rect(self.area(area)).layout(layout);
        let mut child = ui.new_child(builder);
        child.set_clip_rect(self.rect.intersect(ui.clip_rect()));
        let style = child.style_mut();
        style.override_font_id = Some(self.font(theme::NODE_TEXT_SIZE));
        style.text_styles.insert(egui::TextStyle::Body, self.font(theme::NODE_TEXT_SIZE));
        let (field, sunken) = (&mut style.visuals.widgets.inactive, theme::colors().canvas);
        (field.weak_bg_fill, field.bg_fill, style.visuals.extreme_bg_color) = (sunken, sunken, sunken);
        let spacing = &mut style.spacing;
        (spacing.interact_size, spacing.button_padding) =
            (Vec2::new(40.0, 18.0) * self.zoom, Vec2::new(4.0, 0.0) * self.zoom);
        (spacing.item_spacing, spacing.icon_spacing) = (Vec2::splat(3.0 * self.zoom), 2.0 * self.zoom);
        (spacing.icon_width, spacing.icon_width_inner) = (13.0 * self.zoom, 7.0 * self.zoom);
        add(&mut child)
    }
}
