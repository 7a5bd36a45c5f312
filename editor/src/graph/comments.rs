//! Comment boxes.

use eframe::egui::{Pos2, Ui, Vec2};
use limber_document::kinds::Comment;
use limber_document::{Key, Spot};

use super::Drawing;
use super::scene::Scene;
use crate::canvas::shapes::Line;
use crate::context::Context;
use crate::theme;

const PADDING: f32 = 10.0;

impl Drawing<'_> {
    pub(super) fn comments(&self, ui: &Ui, cx: &Context<'_>) {
        let surface = self.surface;
        for (key, area) in self.scene.comments.iter().filter(|comment| surface.in_sight(comment.1)) {
            let spot = Spot::from(key.clone());
            let selected = self.selected.contains(&spot);
            surface.fill(*area, 6.0, theme::colors().comment.gamma_multiply(0.07));
            surface.outline(
                *area,
                6.0,
                1.0,
                if selected { theme::colors().selected } else { theme::faded(theme::colors().comment, 0.22) },
            );
            if selected || self.is_hovered(&spot) {
                surface.line(
                    &Line(vec![area.max - Vec2::new(10.0, 3.0), area.max - Vec2::new(3.0, 10.0)]),
                    1.5,
                    theme::colors().comment,
                );
            }
            let text = cx.document.get::<Comment>(key).map_or("", |comment| &comment.text);
            let text = if text.is_empty() { "Type the note in the inspector." } else { text };
            if surface.zoom > 0.35 {
                let lines = ((area.height() - PADDING) / 14.0) as usize;
                let galley = surface.layout(
                    text,
                    theme::NODE_TEXT_SIZE,
                    area.width() - 2.0 * PADDING,
                    lines.max(1),
                    theme::colors().comment,
                );
                surface.painter.galley(
                    surface.point(area.min + Vec2::splat(PADDING)),
                    galley,
                    theme::colors().comment,
                );
            }
            surface.label(ui, *area, &spot, || format!("Comment {text}"));
        }
    }
}

pub(super) fn resize(cx: &mut Context<'_>, scene: &Scene, key: Key, corner: Pos2) {
    let Some(area) = scene.bounds_of(&key.clone().into()) else { return };
    let (size, scope) = ((corner - area.min).max(Vec2::new(80.0, 30.0)).round(), scene.scope.clone());
    cx.edit("Resize comment", move |edit| {
        edit.settle(&scope);
        edit.update(&key, |comment: &mut Comment| (comment.width, comment.height) = (size.x, size.y))
    });
}
