//! Small graphs written as text, and a character to play them.

#![allow(missing_docs, reason = "only tests use it, and the names say what the helpers do")]

mod player;
pub mod random;
pub mod recordings;
pub mod samples;
mod sketch;

use limber_document::Document;
use limber_document::edit::Transaction;
use limber_document::kinds::Side;
use limber_runtime::Pose;
use limber_teams::open_conflicts;

pub use self::player::Player;
pub use self::sketch::Sketch;

/// The bytes of an export before its content.
pub const EXPORT_HEADER: usize = 20;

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

#[track_caller]
pub fn assert_sound(pose: &Pose) {
    for joint in pose.iter() {
        assert!(joint.translation.is_finite() && joint.scale.is_finite(), "{joint:?}");
        assert!((joint.rotation.length() - 1.0).abs() < 1e-5, "{joint:?}");
    }
}

/// The graph with this side chosen in every conflict.
#[track_caller]
pub fn settled(mut document: Document, side: Side) -> Document {
    let conflicts = Vec::from_iter(open_conflicts(&document));
    Transaction::apply(&mut document, |edit| {
        conflicts.iter().try_for_each(|it| it.id.resolve(edit, side, None))
    })
    .unwrap();
    document
}
