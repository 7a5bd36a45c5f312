//! Small graphs written as text, and a character to play them.

mod player;
mod sketch;

pub use self::player::Player;
pub use self::sketch::Sketch;

/// Clips are compressed to within half a millimetre, and tests blend and add a few of them.
const TOLERANCE: f32 = 0.002;

/// Compiles a [`Sketch`] and makes a character that has not been updated yet.
#[track_caller]
pub fn play(script: &str) -> Player {
    Player::new(Sketch::new(script).graph("default"))
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() <= TOLERANCE, "{actual} is not {expected}");
}

#[track_caller]
pub fn assert_all_near(actual: impl AsRef<[f32]>, expected: &[f32]) {
    let actual = actual.as_ref();
    let near = actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() <= TOLERANCE);
    assert!(near && actual.len() == expected.len(), "{actual:?} is not {expected:?}");
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    for part in parts {
        assert!(message.contains(part), "`{part}` is missing from: {message}");
    }
}

pub fn key(text: &str) -> limber_document::Key {
    text.parse().unwrap()
}
