//! The messages between a game and the editor. Each is a little-endian `u32` length, then that many bytes.

use std::io::{self, Read, Write};

use limber_format::{Id, Plain, Value, plain};

pub(super) const VERSION: u32 = 1;
/// The longest message from an editor that has not been let in yet.
pub(super) const LONGEST_GREETING: u32 = 1024;
pub(super) const LONGEST_MESSAGE: u32 = 256 << 20;

/// From the editor.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Hello {
        version: u32,
        token: String,
    },
    Watch(Option<String>),
    /// Holds a parameter of the watched character at a value, or lets it go.
    Override(Id, Option<Value>),
    /// An export for the watched character.
    Push(Vec<u8>),
    /// Sets a trigger or a request once.
    Fire(Id, Value),
}

/// From the game.
#[derive(Debug)]
pub(super) enum Reply {
    Welcome,
    /// The game has hung up, for this reason.
    Goodbye(String),
    Characters(Vec<String>),
    /// More of a recording of this character.
    Frames(String, Vec<u8>),
    /// Why a pushed graph was refused, if it was.
    Pushed(Option<String>),
}

plain!(enum Request {
    0 => Hello { version, token },
    1 => Watch(name),
    2 => Override(name, value),
    3 => Push(bytes),
    4 => Fire(name, value),
});
plain!(enum Reply {
    0 => Welcome,
    1 => Goodbye(why),
    2 => Characters(names),
    3 => Frames(name, bytes),
    4 => Pushed(refusal),
});

impl Request {
    /// The message as it is sent.
    pub fn to_bytes(&self) -> Vec<u8> {
        framed(self)
    }
}

/// What each end makes of a stream of bytes, without a socket: the game's requests, and the editor's recording.
pub fn heard(stream: &[u8]) -> (Vec<Request>, Vec<u8>) {
    fn messages<T: Plain>(mut stream: &[u8]) -> impl Iterator<Item = T> {
        std::iter::from_fn(move || receive(&mut stream, LONGEST_MESSAGE).ok())
    }
    let frames = |reply| if let Reply::Frames(_, bytes) = reply { bytes } else { Vec::new() };
    (messages(stream).collect(), messages(stream).flat_map(frames).collect())
}

fn framed(message: &impl Plain) -> Vec<u8> {
    let mut bytes = vec![0; 4];
    message.write(&mut bytes);
    let length = bytes.len() as u32 - 4;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    bytes
}

pub(super) fn send(to: &mut impl Write, message: &impl Plain) -> io::Result<()> {
    to.write_all(&framed(message))
}

/// Memory grows with the bytes that arrive, and not by what the length promises.
pub(super) fn receive<T: Plain>(from: &mut impl Read, longest: u32) -> io::Result<T> {
    let invalid = |why: String| io::Error::new(io::ErrorKind::InvalidData, why);
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    if length > longest {
        return Err(invalid(format!("a message of {length} bytes is over the limit of {longest}")));
    }
    let mut bytes = Vec::new();
    if from.take(length.into()).read_to_end(&mut bytes)? < length as usize {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let mut rest = bytes.as_slice();
    T::read(&mut rest).filter(|_| rest.is_empty()).ok_or_else(|| invalid("a message made no sense".into()))
}
