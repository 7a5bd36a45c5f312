//! Settings and walls that are refused.

use limber_runtime::flee::{Setting, Settings, Steering, Walls};
use limber_runtime::glam::{Vec2, vec2};

const DEFAULTS: [(&str, f32); 19] = [
    ("alert_radius", 3.5),
    ("min_weight", 0.05),
    ("approach_scale", 5.0),
    ("approach_bonus", 0.5),
    ("depart_factor", 0.6),
    ("still_speed", 0.05),
    ("radial_share", 0.65),
    ("side_threshold", 0.1),
    ("ring_threshold", 0.1),
    ("look_ahead", 1.0),
    ("wall_margin", 0.3),
    ("centre_cone", 60.0),
    ("keep_bias", 0.3),
    ("close_radius", 0.7),
    ("lock_time", 0.5),
    ("flee_time", 2.5),
    ("flee_speed", 3.0),
    ("acceleration", 12.0),
    ("turn_rate", 200.0),
];

fn refusal(setting: Setting, value: f32) -> String {
    let mut settings = Settings::default();
    settings[setting] = value;
    Steering::new(settings).unwrap_err().to_string()
}

#[test]
fn the_defaults_are_the_documented_ones() {
    let found = Setting::ALL.iter().map(|&setting| (setting.name(), Settings::default()[setting]));
    assert_eq!(Vec::from_iter(found), DEFAULTS);
    let page = include_str!("../../../../docs/flee.md");
    for (setting, (name, value)) in Setting::ALL.iter().zip(DEFAULTS) {
        let row = format!("| `{name}` | {value}{} | {} |", setting.unit(), setting.help());
        assert!(page.contains(&row), "docs/flee.md lacks {row}");
    }
}

#[test]
fn each_bad_setting_is_named_with_its_cure() {
    for (&setting, (name, _)) in Setting::ALL.iter().zip(DEFAULTS) {
        let cure =
            if name == "radial_share" { "number above 0 and at most 1" } else { "finite number above 0" };
        for value in [0.0, -1.0, f32::NAN, f32::INFINITY] {
            assert_eq!(
                refusal(setting, value),
                format!("the flee setting `{name}` is {value}. Set it to a {cure}.")
            );
        }
    }
    assert!(refusal(Setting::RadialShare, 1.01).contains("`radial_share` is 1.01"));
}

#[test]
fn walls_must_enclose_something() {
    assert_eq!(
        Walls::new(Vec2::ZERO, vec2(1.0, 0.0)).unwrap_err().to_string(),
        "the flee `walls` run from [0, 0] to [1, 0]. Make both finite, with `min` below `max` on each axis."
    );
    for max in [vec2(-1.0, 1.0), Vec2::NAN, Vec2::INFINITY] {
        assert!(Walls::new(Vec2::ZERO, max).is_err(), "{max}");
    }
}

#[test]
fn a_file_may_leave_settings_out_but_not_misspell_one() {
    let settings: Settings = serde_json::from_str(r#"{"flee_speed": 5}"#).unwrap();
    assert_eq!((settings.flee_speed, settings.flee_time), (5.0, 2.5));
    assert!(serde_json::from_str::<Settings>(r#"{"flea_speed": 5}"#).is_err());
}
