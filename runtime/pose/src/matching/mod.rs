//! The features that motion matching compares, and an exact search among them.

mod features;
mod index;
mod search;

pub use self::features::{Feature, Features, PATH_TIMES, PerFeature};
pub use self::index::{FeatureIndex, RawIndex};
pub use self::search::{Match, Query};
