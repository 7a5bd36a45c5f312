//! The preview's keyboard and flee drivers.

use eframe::egui::{Event, Key, Modifiers};
use glam::Vec3;
use limber_runtime::Value;

use super::driver::Editor;

fn hold(editor: &mut Editor, key: Key, pressed: bool, modifiers: Modifiers) {
    let event = Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    editor.harness.input_mut().events.push(event);
}

#[test]
fn the_keyboard_walks_and_runs_the_character_through_chosen_parameters() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("State Move");
    editor.click("Scene tab");
    editor.choose("Driver", "Keyboard");
    editor.choose("Speed", "speed");
    editor.hover("3D preview");
    editor.frames(1);

    // S would otherwise solo the selected state.
    hold(&mut editor, Key::S, true, Modifiers::NONE);
    editor.play(1.0);
    assert_eq!(editor.instance().value("speed"), Some(Value::Float(1.4)));
    // The camera starts ahead of the character, and to its right.
    assert!(editor.place().z > 0.7 && editor.place().x < -0.4 && !editor.shows("Back to the whole graph"));
    editor.holding(Modifiers::SHIFT, |editor| editor.play(1.0));
    assert_eq!(editor.instance().value("speed"), Some(Value::Float(6.0)));
    hold(&mut editor, Key::S, false, Modifiers::NONE);
    editor.play(1.2);
    assert_eq!(editor.states(), ["Idle"]);
}

#[test]
fn a_character_that_faces_minus_z_is_seen_from_the_front_and_walks_the_way_of_the_keys() {
    let mut editor = Editor::on_sample("locomotion");
    editor.choose("File", "Import settings");
    editor.choose("Import forward axis", "-Z");
    editor.click("Scene tab");
    editor.choose("Driver", "Keyboard");
    editor.choose("Speed", "speed");
    editor.double_click("3D preview");
    hold(&mut editor, Key::S, true, Modifiers::NONE);
    editor.play(1.0);
    assert!(editor.place().z < -0.7 && editor.place().x > 0.4, "{}", editor.place());
}

#[test]
fn a_herd_flees_from_a_dragged_threat_inside_its_walls_and_the_settings_are_saved() {
    let mut editor = Editor::on_sample("flee");
    editor.click("Scene tab");
    editor.fill("Chase speed", "0");
    editor.fill("Threats", "1");
    editor.fill("Herd", "9");
    editor.fill("Flee speed", "4");
    editor.click("Restart preview");
    editor.play(0.5);
    let places = |editor: &Editor| -> Vec<Vec3> {
        editor.app().shown_places().iter().map(|it| it.translation.into()).collect()
    };
    let calm = places(&editor);
    assert!(calm.len() == 9 && editor.states() == ["Idle"]);

    editor.drag("Threat 1 handle", ("3D preview", 0.52, 0.55));
    editor.play(0.5);
    assert_eq!(editor.instance().value("speed"), Some(Value::Float(4.0)));
    for _ in 0..150 {
        editor.frames(1);
        assert!(places(&editor).iter().all(|place| place.abs().max_element() <= 5.001));
    }
    assert!(
        places(&editor).iter().zip(&calm).filter(|(now, before)| now.distance(**before) > 1.0).count() >= 7
    );

    editor.drag(("Slider for Alert radius", 0.3, 0.5), ("Slider for Alert radius", 0.9, 0.5));
    editor.save();
    let settings = editor.restart_on("flee.graph.ron").document().preview_settings();
    assert!(
        settings.herd == 9 && settings.steering.flee_speed == 4.0 && settings.steering.alert_radius > 8.0
    );
}
