//! The film at the top of the README: `hero` is driven with the mouse, and the canvases follow.
//!
//! If `LIMBER_PICTURES` names a folder, its frames are written into `showreel` there.

use std::path::PathBuf;

use eframe::egui::Pos2;

use super::driver::{Editor, Place};

/// The film has a picture for this many of the editor's frames.
const FRAMES_A_PICTURE: usize = 3;

struct Film {
    editor: Editor,
    folder: Option<PathBuf>,
    pictures: usize,
}

impl Film {
    fn roll(&mut self, pictures: usize) {
        for _ in 0..pictures {
            self.editor.frames(FRAMES_A_PICTURE - 1);
            self.shoot();
        }
    }

    fn shoot(&mut self) {
        self.editor.frames(1);
        self.pictures += 1;
        if let Some(folder) = &self.folder {
            self.editor
                .harness
                .render()
                .unwrap()
                .save(folder.join(format!("{:04}.png", self.pictures)))
                .unwrap();
        }
    }

    /// Moves the pointer as a hand would.
    fn glide(&mut self, to: impl Place, pictures: usize) -> Pos2 {
        let to = to.locate(&mut self.editor);
        let from = self.editor.harness.ctx.pointer_latest_pos().unwrap_or(to);
        for picture in 1..=pictures {
            let part = picture as f32 / pictures as f32;
            self.editor.hover(from.lerp(to, part * part * (3.0 - 2.0 * part)));
            self.editor.frames(FRAMES_A_PICTURE - 2);
            self.shoot();
        }
        to
    }

    fn slide_speed(&mut self, from: f32, to: f32, pictures: usize) {
        let start = self.glide(("Slider for speed", from, 0.5), 6);
        self.editor.grab(start);
        let end = self.glide(("Slider for speed", to, 0.5), pictures);
        self.editor.drop_on(end);
    }

    fn click(&mut self, place: impl Place) {
        let at = self.glide(place, 7);
        self.editor.click(at);
    }
}

#[test]
fn the_hero_runs_jumps_and_stops_under_the_mouse() {
    let folder = std::env::var_os("LIMBER_PICTURES").map(|folder| PathBuf::from(folder).join("showreel"));
    folder.iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());
    let mut editor = Editor::on_sample("hero");
    if folder.is_some() {
        editor = editor.restart_with_renderer_on("hero.graph.ron");
    }
    editor.resize(1366.0, 768.0);
    editor.double_click("Outline Body");
    editor.click("Conduit Ground to Jump");
    editor.click("Timeline tab");
    editor.hover(("Slider for speed", 0.0, 0.5));

    let mut film = Film { editor, folder, pictures: 0 };
    film.roll(4);
    film.slide_speed(0.05, 0.8, 36);
    assert!(film.editor.states().contains(&"Ground/Move".to_owned()));
    film.click("Fire jump");
    film.roll(6);
    assert_eq!(film.editor.states()[0], "Jump");
    film.roll(26);
    film.slide_speed(0.8, 0.0, 24);
    film.roll(12);
    assert!(film.editor.states().contains(&"Ground/Idle".to_owned()));
}
