//! Opening the window through XWayland on a Wayland desktop.
//!
//! winit reports dropped files on X11, but not on Wayland. Listening for them beside it would take a second data
//! device, and GNOME then gives nothing to the clipboard's.

use eframe::{EventLoopBuilder, UserEvent};
use winit::platform::x11::EventLoopBuilderExtX11;

/// Chooses X11 if that will work, since there is no second try. winit otherwise takes Wayland, if there is one.
pub fn prefer(event_loop: &mut EventLoopBuilder<UserEvent>) {
    if has_x11_libraries() && x11rb::connect(None).is_ok() {
        event_loop.with_x11();
    }
}

/// Those that winit loads.
fn has_x11_libraries() -> bool {
    x11_dl::xlib::Xlib::open().is_ok()
        && x11_dl::xcursor::Xcursor::open().is_ok()
        && x11_dl::xlib_xcb::Xlib_xcb::open().is_ok()
        && x11_dl::xinput2::XInput2::open().is_ok()
        && xkbcommon_dl::x11::xkbcommon_x11_option().is_some()
}
