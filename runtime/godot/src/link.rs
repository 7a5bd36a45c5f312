//! The live link, which all the animators of a debug build share.

use std::net::Ipv4Addr;
use std::sync::{Mutex, PoisonError};

use godot::classes::{Engine, Os, ProjectSettings};
use godot::prelude::*;
use limber_runtime::{Instance, Link};

const ENABLED: &str = "limber/link/enabled";
const PORT: &str = "limber/link/port";

/// `None` until the first character plays, and then whether the link has opened.
static LINK: Mutex<Option<Option<Link>>> = Mutex::new(None);

pub fn declare_settings() {
    let mut settings = ProjectSettings::singleton();
    for (name, default) in [(ENABLED, true.to_variant()), (PORT, Link::PORT.to_variant())] {
        if !settings.has_setting(name) {
            settings.set_setting(name, &default);
        }
        settings.set_initial_value(name, &default);
        settings.set_as_basic(name, true);
    }
}

fn open() -> Option<Link> {
    let settings = ProjectSettings::singleton();
    let is_game = !Engine::singleton().is_editor_hint();
    if !(is_game && Os::singleton().is_debug_build() && settings.get_setting(ENABLED).booleanize()) {
        return None;
    }
    let port = settings.get_setting(PORT).try_to::<u16>().map_err(|error| error.to_string());
    let listen = |port| Link::open_at((Ipv4Addr::LOCALHOST, port).into(), None).map_err(|it| it.to_string());
    match port.and_then(listen) {
        Ok(link) => {
            godot_print!("Limber's editor can attach at {}", link.address());
            Some(link)
        }
        Err(error) => {
            godot_warn!("Limber's editor cannot attach: {error}. Choose another port in the setting {PORT}.");
            None
        }
    }
}

pub fn serve(name: &str, instance: &mut Instance, dt: f32) {
    if let Some(link) = LINK.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(open) {
        link.serve(name, instance, dt);
    }
}

pub fn close() {
    LINK.lock().unwrap_or_else(PoisonError::into_inner).take();
}
