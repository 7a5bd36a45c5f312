//! The editor's window, used with the mouse and the keyboard.

mod driver;
mod files;
mod steps;
