//! The preview's keyboard and flee drivers.

use eframe::egui::{Event, Key, Modifiers};
use glam::Vec3;
use limber_runtime::Value;

use super::driver::Editor;

pub fn hold(editor: &mut Editor, key: Key, pressed: bool, modifiers: Modifiers) {
    let event = Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    editor.harness.input_mut().events.push(event);
}

#[test]
fn the_keyboard_walks_and_runs_the_character_through_the_speed_that_it_finds() {
    let mut editor = Editor::on_sample("locomotion");
    editor.click("State Move");
    editor.click("Scene tab");
    editor.choose("Driver", "Keyboard");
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

fn with_keyboard(parameters: &[(&str, &str)]) -> Editor {
    let mut editor = Editor::on_sample("locomotion");
    parameters.iter().for_each(|(kind, name)| editor.add_parameter(kind, name));
    editor.click("Scene tab");
    editor.choose("Driver", "Keyboard");
    editor
}

#[test]
fn a_jump_rises_to_its_height_and_lands_after_the_time_that_gravity_gives() {
    let mut editor = with_keyboard(&[("Bool", "grounded"), ("Float", "vertical_speed"), ("Bool", "jump")]);
    editor.fill("Gravity", "10");
    editor.fill("Jump height", "1.25");
    editor.hover("3D preview");
    editor.frames(2);
    let flags = |editor: &Editor| {
        ["grounded", "jump"].map(|name| editor.instance().value(name) == Some(Value::Bool(true)))
    };
    assert_eq!(flags(&editor), [true, false]);

    // It leaves at √(2 × 10 × 1.25) = 5 m/s, and so is in the air for a second.
    hold(&mut editor, Key::Space, true, Modifiers::NONE);
    editor.frames(1);
    editor.play(0.5);
    assert!(
        (editor.place().y - 1.25).abs() < 1e-3 && flags(&editor) == [false, true],
        "{} {:?}",
        editor.place(),
        flags(&editor)
    );
    editor.play(0.25);
    let Some(Value::Float(rising)) = editor.instance().value("vertical_speed") else { panic!() };
    assert!((rising + 2.5).abs() < 1e-3, "{rising}");
    editor.frames(14);
    assert_eq!(flags(&editor), [false, true]);
    editor.frames(2);
    assert_eq!((editor.place().y, flags(&editor)), (0.0, [true, false]));
}

#[test]
fn a_found_direction_makes_it_strafe_until_finding_is_switched_off() {
    let mut editor = with_keyboard(&[("Float", "Direction")]);
    editor.click("In place");
    editor.click("Front view");
    editor.hover("3D preview");
    hold(&mut editor, Key::D, true, Modifiers::NONE);
    editor.play(1.0);
    // Seen from the front, the screen's right is the character's left.
    let Some(Value::Float(degrees)) = editor.instance().value("Direction") else { panic!() };
    assert!((degrees - 90.0).abs() < 0.01 && editor.place().x > 1.1, "{degrees}° to {}", editor.place());
    editor.click("Find parameters");
    editor.hover("3D preview");
    editor.play(0.5);
    let facing = editor.app().shown_places()[0].transform_vector3(Vec3::Z);
    assert!(facing.x > 0.999, "{facing}");
}

#[test]
fn any_key_holds_toggles_or_sets_a_parameter_and_is_no_shortcut_over_the_preview() {
    let mut editor = with_keyboard(&[("Bool", "aim"), ("Float", "lean"), ("ID", "weapon")]);
    for (row, (key, parameter)) in (1..).zip([(Key::Period, "aim"), (Key::Q, "lean"), (Key::Num2, "weapon")])
    {
        editor.click("Bind a key");
        editor.click(format!("Key {row}"));
        editor.press(key);
        editor.click(format!("Key {row} Parameter"));
        editor.click(parameter);
    }
    editor.choose("Key 1 Mode", "Toggle");
    editor.fill("Key 2 Number", "-0.5");
    editor.choose("Key 3 Mode", "Set");
    editor.fill("Key 3 ID", "axe");
    editor.save();

    let mut editor = editor.restart_on("locomotion.graph.ron");
    editor.hover("3D preview");
    let values =
        |editor: &Editor| ["aim", "lean", "weapon"].map(|name| editor.instance().value(name).unwrap());
    editor.press(Key::Period);
    editor.press(Key::Num2);
    hold(&mut editor, Key::Q, true, Modifiers::NONE);
    let time = editor.instance().time();
    editor.frames(3);
    assert_eq!(values(&editor), [Value::Bool(true), Value::Float(-0.5), Value::Id("axe".into())]);
    assert!(editor.instance().time() > time, "the full stop would otherwise pause it");
    hold(&mut editor, Key::Q, false, Modifiers::NONE);
    editor.press(Key::Period);
    assert_eq!(values(&editor), [Value::Bool(false), Value::Float(0.0), Value::Id("axe".into())]);
}
