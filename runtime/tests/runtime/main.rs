//! Tests of the runtime through its public API.

mod pose;
