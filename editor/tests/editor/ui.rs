//! The editor's window, used with the mouse and the keyboard.

mod arranging;
mod authoring;
mod blends;
mod canvas;
mod character;
mod clips;
mod datasets;
mod driver;
mod files;
mod footsteps;
mod guests;
mod labels;
mod layers;
mod layout;
mod monkey;
mod naming;
mod previewing;
mod recovery;
mod reload;
mod steps;
mod timeline;
mod tutorial;
mod window;
