//! Recording a character, and the live link. A library without the `link` feature has the same functions, and can make
//! neither object.

use std::ffi::c_char;

use crate::handle::{self, Object, borrow, borrow_mut, create};
use crate::instance::{LimberInstance, playing, playing_mut};
use crate::pointers::{give, text};
use crate::status::{Failure, LIMBER_ERROR_IO, LimberStatus};

#[cfg(feature = "link")]
mod tools {
    use std::io::ErrorKind;

    pub use limber_runtime::{Link, Recorder};

    use crate::status::{Failure, LIMBER_ERROR_IO, Outcome};

    pub fn record_into(path: &str) -> Outcome<Recorder> {
        Recorder::create(path).map_err(|error| Failure::new(LIMBER_ERROR_IO, error).about(path))
    }

    pub fn listen(address: Option<&str>, token: Option<&str>) -> Outcome<Link> {
        let usual = format!("127.0.0.1:{}", Link::PORT);
        let address = address.unwrap_or(&usual);
        let misspelt = |_| Failure::invalid(format_args!("`{address}` is not an address such as {usual}"));
        Link::open_at(address.parse().map_err(misspelt)?, token).map_err(|error| match error.kind() {
            ErrorKind::InvalidInput => Failure::invalid(error),
            _ => Failure::new(
                LIMBER_ERROR_IO,
                format_args!("{address}: {error}. Choose another address or port"),
            ),
        })
    }
}

#[cfg(not(feature = "link"))]
mod tools {
    use limber_runtime::Instance;

    use crate::status::{Failure, LIMBER_ERROR_UNSUPPORTED, Outcome};

    pub enum Absent {}
    pub type Link = Absent;
    pub type Recorder = Absent;

    impl Absent {
        pub fn record(&mut self, _: &Instance, _: f32) {}

        pub fn serve(&mut self, _: &str, _: &mut Instance, _: f32) {}

        pub fn flush(&mut self) -> std::io::Result<()> {
            match *self {}
        }

        pub fn address(&self) -> std::net::SocketAddr {
            match *self {}
        }
    }

    pub fn record_into(_: &str) -> Outcome<Absent> {
        Err(Failure::new(LIMBER_ERROR_UNSUPPORTED, "this library was built without the feature `link`"))
    }

    pub fn listen(_: Option<&str>, _: Option<&str>) -> Outcome<Absent> {
        record_into("")
    }
}

/// Records one character into a file, which the editor's Timeline and `limber why` read.
pub struct LimberRecorder(tools::Recorder);

impl Object for LimberRecorder {
    const TAG: [u8; 8] = *b"Lm:recor";
    const NAME: &'static str = "recorder";
}

/// Lets the editor watch a game's characters, hold their parameters and give them edited graphs. The network runs on
/// threads of its own. Nothing is encrypted.
pub struct LimberLink(tools::Link);

impl Object for LimberLink {
    const TAG: [u8; 8] = *b"Lm:links";
    const NAME: &'static str = "link";
}

/// Records into a new file, which can replace only an earlier recording. The usual ending is `.limrec`. A thread of its
/// own writes to the disk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_recorder_open(
    path: *const c_char,
    out: *mut *mut LimberRecorder,
) -> LimberStatus {
    call!(create(out, || tools::record_into(text(path, "path")?).map(LimberRecorder)))
}

/// Call it just before each `limber_instance_update`, with the same `dt`. It can begin, and skip, at any frame. If
/// writing fails, the recording ends there, and `limber_recorder_flush` says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_recorder_record(
    recorder: *mut LimberRecorder,
    instance: *const LimberInstance,
    dt: f32,
) -> LimberStatus {
    call!({
        borrow_mut(recorder)?.0.record(playing(instance)?, dt);
        Ok(())
    })
}

/// Writes every frame so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_recorder_flush(recorder: *mut LimberRecorder) -> LimberStatus {
    call!(borrow_mut(recorder)?.0.flush().map_err(|error| Failure::new(LIMBER_ERROR_IO, error)))
}

/// Writes what is left, and frees the recorder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_recorder_free(recorder: *mut LimberRecorder) -> LimberStatus {
    call!(handle::free(recorder))
}

/// Listens for an editor on this computer only, at the port that the editor tries first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_link_open(out: *mut *mut LimberLink) -> LimberStatus {
    call!(create(out, || tools::listen(None, None).map(LimberLink)))
}

/// Listens at an address such as "127.0.0.1:7746"; port 0 takes a free one. An editor has to give `token`, which can be
/// null only for a loopback address.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_link_open_at(
    address: *const c_char,
    token: *const c_char,
    out: *mut *mut LimberLink,
) -> LimberStatus {
    call!(create(out, || {
        let token = if token.is_null() { None } else { Some(text(token, "token")?) };
        tools::listen(Some(text(address, "address")?), token).map(LimberLink)
    }))
}

/// The port that it listens at.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_link_port(link: *const LimberLink, out: *mut u16) -> LimberStatus {
    call!(give(out, borrow(link)?.0.address().port()))
}

/// Offers a character to the editor. Call it after setting the parameters and just before each update, with the same
/// `dt` and a name that no other character has. It never waits. For the character being watched it applies the editor's
/// overrides and any pushed graph, which allocates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_link_serve(
    link: *mut LimberLink,
    name: *const c_char,
    instance: *mut LimberInstance,
    dt: f32,
) -> LimberStatus {
    call!({
        borrow_mut(link)?.0.serve(text(name, "name")?, playing_mut(instance)?, dt);
        Ok(())
    })
}

/// Drops the editor, stops listening, and waits for its threads to end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_link_free(link: *mut LimberLink) -> LimberStatus {
    call!(handle::free(link))
}
