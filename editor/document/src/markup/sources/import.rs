//! How a model's own file is taken.

use std::collections::BTreeMap;

use limber_import::{Axes, Axis, CompressSettings};
use limber_runtime::parts::FarDef;
use serde::{Deserialize, Serialize};

use super::{BodyJoints, NewNames};
use crate::reflect::{reflect_enum, reflect_struct};

/// Joints by name, each with whether a far character animates it and those below it.
pub type FarChoices = BTreeMap<String, bool>;

/// The units, axes and body of a model's file, the accuracy of its clips, and what it goes without from afar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ImportSettings {
    /// What every length is multiplied by.
    pub scale: f32,
    /// The direction that is up.
    pub up: Axis,
    /// The direction that the character faces.
    pub forward: Axis,
    /// Corrections to its body map.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "limber_files::text::unique_map")]
    pub body: BodyJoints,
    /// How far its clips may be from their sources once they are compressed, in millimetres. A clip can have its own bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_bound: Option<f32>,
    /// How many poses a far character gets in a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub far_rate: Option<f32>,
    /// Corrections to the joints that a far character animates.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "limber_files::text::unique_map")]
    pub far_joints: FarChoices,
    /// The model's own clips that are renamed.
    #[serde(skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "limber_files::text::unique_map")]
    pub names: NewNames,
}

reflect_enum!(Axis { X, Y, Z, NegX, NegY, NegZ });
reflect_struct!(ImportSettings { scale, up, forward => [with_previous()], body, error_bound, far_rate, far_joints, names });

impl Default for ImportSettings {
    fn default() -> Self {
        Self {
            scale: 1.0,
            up: Axis::Y,
            forward: Axis::Z,
            body: BodyJoints::new(),
            error_bound: None,
            far_rate: None,
            far_joints: FarChoices::new(),
            names: NewNames::new(),
        }
    }
}

impl ImportSettings {
    /// The scales that are allowed.
    pub const SCALES: std::ops::RangeInclusive<f32> = 1e-5..=1e5;

    /// The error bound of a clip that has none of its own, in millimetres.
    pub fn clip_error_bound(&self) -> f32 {
        self.error_bound.unwrap_or(1000.0 * CompressSettings::DEFAULT_ERROR_BOUND)
    }

    /// How many poses a far character gets in a second.
    pub fn far_pose_rate(&self) -> f32 {
        self.far_rate.unwrap_or(FarDef::USUAL_RATE)
    }

    /// The two axes.
    pub fn axes(&self) -> Axes {
        Axes::new(self.up, self.forward)
    }

    /// Whether both give the same character, whatever its clips are called.
    pub(crate) fn places_like(&self, other: &Self) -> bool {
        (self.scale, self.up, self.forward, &self.body) == (other.scale, other.up, other.forward, &other.body)
    }

    /// The same with other axes.
    #[must_use]
    pub fn with_axes(&self, axes: Axes) -> Self {
        Self { up: axes.up(), forward: axes.forward(), ..self.clone() }
    }
}
