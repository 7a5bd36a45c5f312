//! Tests of the add-on in Godot itself. `runtime/godot/check` builds what they need, and runs them.

mod bits;
mod models;
mod project;
mod scripts;
