//! The numbers that tune fleeing, and which of them are refused.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! settings {
    ($($(#[doc = $help:literal])+ $variant:ident $field:ident = $default:literal $unit:literal;)*) => {
        /// How an agent flees. Every setting is finite and above 0.
        ///
        /// Start from `Settings::default()`. A setting that a file leaves out is read as its default.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct Settings {
            $(
                $(#[doc = $help])+
                #[doc = concat!("\n\nDefault: ", $default, $unit, ".")]
                pub $field: f32,
            )*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        /// Names one of the [`Settings`], for an error or a row of sliders.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Setting {
            $($(#[doc = $help])+ $variant,)*
        }

        impl Setting {
            /// Every setting.
            pub const ALL: &[Setting] = &[$(Self::$variant,)*];

            /// The name of its field.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($field),)*
                }
            }

            /// What it does, in a sentence.
            pub fn help(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($help),+).trim_start(),)*
                }
            }

            /// What to write after its value, such as `" m/s"`.
            pub fn unit(self) -> &'static str {
                match self {
                    $(Self::$variant => $unit,)*
                }
            }
        }

        impl std::ops::Index<Setting> for Settings {
            type Output = f32;

            fn index(&self, setting: Setting) -> &f32 {
                match setting {
                    $(Setting::$variant => &self.$field,)*
                }
            }
        }

        impl std::ops::IndexMut<Setting> for Settings {
            fn index_mut(&mut self, setting: Setting) -> &mut f32 {
                match setting {
                    $(Setting::$variant => &mut self.$field,)*
                }
            }
        }
    };
}

settings! {
    /// Threats further away than this are ignored.
    AlertRadius alert_radius = 3.5 " m";
    /// The least weight that distance leaves a threat in range, where one on top of the agent has 1.
    MinWeight min_weight = 0.05 "";
    /// The closing speed that would double a threat's weight.
    ApproachScale approach_scale = 5.0 " m/s";
    /// The most that closing in adds to a threat's weight, as a share of it.
    ApproachBonus approach_bonus = 0.5 "";
    /// Multiplies the weight of a threat that is moving away.
    DepartFactor depart_factor = 0.6 "";
    /// A threat slower than this counts as standing still.
    StillSpeed still_speed = 0.05 " m/s";
    /// How much of the direction is straight away from threats that agree, up to 1. The rest is sideways.
    RadialShare radial_share = 0.65 "";
    /// How far the push must lean to one side to choose it. Below this, the heading chooses.
    SideThreshold side_threshold = 0.1 "";
    /// Threats that line up less than this are a ring, which is left through its widest gap.
    RingThreshold ring_threshold = 0.1 "";
    /// A direction is clear if the agent can go this far along it inside the walls.
    LookAhead look_ahead = 1.0 " m";
    /// Closer to a wall than this, the agent makes for the centre.
    WallMargin wall_margin = 0.3 " m";
    /// A threat within this angle of the way to the centre bars that way.
    CentreCone centre_cone = 60.0 "°";
    /// How much the agent prefers its heading when it picks a way along a wall.
    KeepBias keep_bias = 0.3 "";
    /// Within this distance any moving threat starts a flight, even one that is not closing in.
    CloseRadius close_radius = 0.7 " m";
    /// How long a chosen direction is kept.
    LockTime lock_time = 0.5 " s";
    /// How long a flight lasts after the last active threat.
    FleeTime flee_time = 2.5 " s";
    /// The speed of a flight.
    FleeSpeed flee_speed = 3.0 " m/s";
    /// How fast the speed rises and falls.
    Acceleration acceleration = 12.0 " m/s²";
    /// How fast the heading turns towards the direction of travel.
    TurnRate turn_rate = 200.0 "°/s";
}

impl Setting {
    /// The highest value that it may have.
    pub fn max(self) -> f32 {
        if self == Self::RadialShare { 1.0 } else { f32::MAX }
    }
}

impl Settings {
    /// Checks every setting.
    ///
    /// # Errors
    /// The first that is not above 0, or is above its [`Setting::max`].
    pub fn validate(&self) -> Result<(), SettingError> {
        let is_good = |setting: Setting| self[setting] > 0.0 && self[setting] <= setting.max();
        match Setting::ALL.iter().find(|&&setting| !is_good(setting)) {
            Some(&setting) => Err(SettingError::OutOfRange(setting, self[setting])),
            None => Ok(()),
        }
    }
}

/// Settings or walls were refused.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SettingError {
    /// A setting has this value, which it may not have.
    OutOfRange(Setting, f32),
    /// Walls with this `min` and `max` enclose nothing, or are not finite.
    Walls(glam::Vec2, glam::Vec2),
}

impl fmt::Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OutOfRange(setting, value) => {
                write!(f, "the flee setting `{}` is {value}. Set it to a ", setting.name())?;
                match setting.max() {
                    f32::MAX => write!(f, "finite number above 0."),
                    max => write!(f, "number above 0 and at most {max}."),
                }
            }
            Self::Walls(min, max) => write!(
                f,
                "the flee `walls` run from {min} to {max}. Make both finite, with `min` below `max` on each axis."
            ),
        }
    }
}

impl std::error::Error for SettingError {}
