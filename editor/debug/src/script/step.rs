//! The lines of a script.

use limber_document::kinds::FindingKind;
use limber_files::text::inline;
use serde::{Deserialize, Serialize};

use super::Setting;

/// A line of a test's script. An expectation is about the frame that was played last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Step {
    /// Sets a parameter.
    Set(String, Setting),
    /// Sets a target to a point that moves with the character.
    SetRelative(String, (f32, f32, f32)),
    /// Fires a trigger.
    Fire(String),
    /// Changes to the dataset of this name.
    Dataset(String),
    /// Plugs a graph file into a graph slot.
    Plug(String, String),
    /// Sets a parameter of the graph in a slot.
    SetIn(String, String, Setting),
    /// Puts the rest pose into a pose slot.
    Supply(String),
    /// Empties a graph slot or a pose slot.
    Empty(String),
    /// Plays so many frames.
    Play(u32),
    /// Expects the state with this path to be current.
    State(String),
    /// Expects it not to be.
    NotState(String),
    /// Expects an event to have been reported during the last `Play`.
    Event(String),
    /// Expects it not to have been.
    NoEvent(String),
    /// Expects the length of the path that root motion has made since the start.
    Travelled {
        /// That length.
        metres: f32,
        /// How far off it may be.
        within: f32,
    },
    /// Expects a joint's place in the world.
    Joint {
        /// The joint.
        name: String,
        /// That place.
        at: (f32, f32, f32),
        /// How far off it may be.
        within: f32,
    },
    /// Expects no joint to have jumped during the last `Play`, beyond what its clips do.
    NoPop,
    /// Expects no planted foot to have slid or sunk during it.
    NoSlide,
    /// Expects no machine to have gone back and forth during it.
    NoFlicker,
    /// Expects the rest pose not to have come up during it.
    NoRestPose,
    /// Expects some inputs to lead out of the state with this path, if it is current and has ways out.
    NotStuck(String),
    /// Expects exploring to reach the state with this path, or a transition such as `Ground: Idle to Move`.
    Reachable(String),
}

impl Step {
    pub(crate) fn is_expectation(&self) -> bool {
        let is_on_states =
            matches!(self, Self::State(_) | Self::NotState(_) | Self::NotStuck(_) | Self::Reachable(_));
        let is_on_results =
            matches!(self, Self::Event(_) | Self::NoEvent(_) | Self::Travelled { .. } | Self::Joint { .. });
        is_on_states || is_on_results || self.forbidden().is_some()
    }

    /// The kind of fault that it expects a monitor not to have seen.
    pub(crate) fn forbidden(&self) -> Option<FindingKind> {
        match self {
            Self::NoPop => Some(FindingKind::Pop),
            Self::NoSlide => Some(FindingKind::Slide),
            Self::NoFlicker => Some(FindingKind::Flicker),
            Self::NoRestPose => Some(FindingKind::NoPose),
            _ => None,
        }
    }

    /// How many frames it plays.
    pub(crate) fn frames(&self) -> usize {
        if let &Self::Play(frames) = self { frames as usize } else { 0 }
    }

    /// As the file has it.
    pub fn text(&self) -> String {
        inline(self)
    }
}
