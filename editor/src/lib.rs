//! The Limber editor.

pub mod cli;
