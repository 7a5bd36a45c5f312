//! Tests of the importer and the baker through their public API.

mod corpus;
mod support;
