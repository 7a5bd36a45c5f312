//! The float spring.

use serde::{Deserialize, Serialize};

use super::ValueSettings;
use crate::program::ValueIx;

/// A critically damped spring that follows a float.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FloatSpringDef {
    pub value: ValueIx,
    /// The seconds in which it closes half of a gap, from rest.
    pub half_life: ValueIx,
    /// Where it starts; without it, at the input's value.
    pub from: Option<ValueIx>,
}

impl ValueSettings for FloatSpringDef {
    fn inputs(&self, visit: &mut dyn FnMut(ValueIx)) {
        [self.value, self.half_life].into_iter().chain(self.from).for_each(visit);
    }
}
