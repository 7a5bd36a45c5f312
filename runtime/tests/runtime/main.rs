//! Tests of the runtime through its public API.

mod flee;
mod pose;
