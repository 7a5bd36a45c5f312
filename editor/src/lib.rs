//! The Limber editor and its command line: thin views over `limber-document`.
//!
//! A panel reads a `Context` and returns actions. Only the app applies them, so undo, recompiling and
//! saving each exist once.

mod app;
mod canvas;
mod checked;
pub mod cli;
mod clip_cache;
mod command;
mod comparison;
mod context;
mod focus;
mod graph;
mod icons;
mod job;
mod notice;
mod panels;
mod physics;
mod preview;
mod tab;
mod terrain;
mod theme;
mod viewport;
mod widgets;
mod words;

pub use app::{App, Surroundings, open};
