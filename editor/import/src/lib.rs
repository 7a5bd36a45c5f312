//! Reads model files.
