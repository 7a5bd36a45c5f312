//! The editor's window, used with the mouse and the keyboard.

mod canvas;
mod character;
mod clips;
mod datasets;
mod driver;
mod files;
mod footsteps;
mod guests;
mod layers;
mod layout;
mod monkey;
mod naming;
mod recovery;
mod reload;
mod steps;
mod tutorial;
mod window;
