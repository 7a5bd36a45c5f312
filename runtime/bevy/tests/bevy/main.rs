//! Tests of the plugin in an app without a window, on scenes from Bevy's own glTF loader.

mod extras;
mod game;
mod hero;
mod models;
