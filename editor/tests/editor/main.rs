//! The `limber` program, as its users meet it.

mod cli;
mod ui;
