//! A figure seen from the front, with a shape to click for each part of a body.

use eframe::egui::{self, Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};
use limber_import::{BodyPart, LimbPart};

use crate::theme;

/// The figure's size, in the units of its shapes.
const SIZE: Vec2 = vec2(150.0, 104.0);
const TALLEST: f32 = 250.0;

/// A capsule: its ends and its radius. X is from the middle towards the figure's left, and Y from the top.
type Shape = ([Pos2; 2], f32);

fn shape(part: BodyPart) -> Shape {
    let capsule = |[x1, y1, x2, y2]: [f32; 4], radius: f32| ([pos2(x1, y1), pos2(x2, y2)], radius);
    match part {
        BodyPart::Head => capsule([0.0, 8.0, 0.0, 10.0], 7.0),
        BodyPart::Chest => capsule([0.0, 31.0, 0.0, 37.0], 8.0),
        BodyPart::Hips => capsule([-4.0, 51.5, 4.0, 51.5], 5.5),
        BodyPart::Left(part) => match part {
            LimbPart::Shoulder => capsule([7.0, 21.5, 11.0, 22.5], 2.6),
            LimbPart::UpperArm => capsule([18.0, 24.0, 28.0, 27.0], 3.4),
            LimbPart::Forearm => capsule([35.0, 29.0, 44.5, 32.0], 3.0),
            LimbPart::Hand => capsule([52.0, 34.0, 53.0, 34.3], 4.0),
            LimbPart::Thumb => capsule([55.0, 27.0, 57.0, 22.5], 1.8),
            LimbPart::Index => capsule([59.5, 30.5, 66.0, 28.0], 1.8),
            LimbPart::Middle => capsule([60.5, 35.0, 68.0, 35.0], 1.8),
            LimbPart::Ring => capsule([59.0, 39.5, 65.5, 42.0], 1.8),
            LimbPart::Little => capsule([55.5, 42.5, 59.0, 47.0], 1.8),
            LimbPart::Thigh => capsule([6.0, 62.5, 7.0, 72.0], 4.3),
            LimbPart::Shin => capsule([7.5, 80.5, 8.0, 90.0], 3.4),
            LimbPart::Foot => capsule([8.0, 98.0, 11.5, 99.0], 3.2),
            LimbPart::Toes => capsule([18.0, 99.8, 21.0, 99.8], 2.4),
        },
        BodyPart::Right(_) => {
            let (ends, radius) = shape(part.mirrored());
            (ends.map(|end| pos2(-end.x, end.y)), radius)
        }
    }
}

/// What the pointer does to the figure.
#[derive(Default)]
pub struct Pointed {
    pub hovered: Option<BodyPart>,
    pub clicked: Option<BodyPart>,
}

/// `look` gives each part's colour, and the text that is shown over it.
pub fn show(ui: &mut Ui, chosen: Option<BodyPart>, look: impl Fn(BodyPart) -> (Color32, String)) -> Pointed {
    let zoom = (ui.available_width() / SIZE.x).min(TALLEST / SIZE.y);
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), SIZE.y * zoom), Sense::hover());
    let place = |point: Pos2| area.center_top() + point.to_vec2() * zoom;
    for (x, side) in [(-45.0, "Right"), (45.0, "Left")] {
        let font = FontId::proportional(theme::SMALL_SIZE);
        ui.painter().text(place(pos2(x, 80.0)), Align2::CENTER_CENTER, side, font, theme::colors().weak);
    }
    let mut pointed = Pointed::default();
    for part in BodyPart::all() {
        let ((ends, radius), (fill, text)) = (shape(part), look(part));
        let (ends, radius) = (ends.map(place), radius * zoom);
        let response =
            ui.interact(Rect::from_points(&ends).expand(0.8 * radius), ui.id().with(part), Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Part {part}"))
        });
        let is_chosen = chosen == Some(part);
        let color =
            if is_chosen || response.hovered() { theme::colors().strong } else { theme::colors().outline };
        let outline = Stroke::new(if is_chosen { 2.0 } else { 1.0 }, color);
        ui.painter().add(egui::Shape::convex_polygon(outline_of(ends, radius), fill, outline));
        if response.hovered() {
            pointed.hovered = Some(part);
        }
        if response.on_hover_text(text).clicked() {
            pointed.clicked = Some(part);
        }
    }
    pointed
}

fn outline_of([from, to]: [Pos2; 2], radius: f32) -> Vec<Pos2> {
    const STEPS: usize = 10;
    let cap = |centre: Pos2, outward: Vec2| {
        let angle =
            move |step: usize| outward.angle() + std::f32::consts::PI * (step as f32 / STEPS as f32 - 0.5);
        (0..=STEPS).map(move |step| centre + Vec2::angled(angle(step)) * radius)
    };
    cap(to, to - from).chain(cap(from, from - to)).collect()
}
