//! The game's network threads. They do all the waiting, parsing and encoding, so that its own thread never does.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::wire::{self, Reply, Request};
use crate::record::parts::{Encoder, Entry};
use crate::{Graph, Id, Value};

const GREETING_TIME: Duration = Duration::from_secs(2);
/// An editor that takes nothing for this long is dropped.
const PATIENCE: Duration = Duration::from_secs(10);
const ROLL_CALL: Duration = Duration::from_millis(200);
/// The most messages that wait for the editor. Beyond it, frames are left out.
const BACKLOG: usize = 600;
const MOST_OVERRIDES: usize = 4096;
/// How many connections can be saying hello at once.
const MOST_STRANGERS: usize = 8;

/// What the editor asks for. A later wish replaces an earlier one, so no flood of messages can pile up.
#[derive(Debug, Default)]
pub(super) struct Wishes {
    pub watched: Option<String>,
    /// How often it has asked to watch. Each time, it needs a checkpoint to begin from.
    pub watches: u32,
    pub overrides: BTreeMap<Id, Value>,
    /// The triggers and requests to set once.
    pub once: BTreeMap<Id, Value>,
    pub pushed: Option<Arc<Graph>>,
}

#[derive(Debug)]
pub(super) enum Outgoing {
    Frame(String, Box<Entry>),
    Reply(Reply),
}

/// One editor's connection, as the game's thread sees it.
#[derive(Debug)]
pub(super) struct Session {
    pub wishes: Mutex<Wishes>,
    pub has_news: AtomicBool,
    pub is_over: AtomicBool,
    /// Counts the times that a list of characters has been due.
    pub roll_calls: AtomicU32,
    backlog: AtomicUsize,
    outgoing: Sender<Outgoing>,
    stream: TcpStream,
}

impl Session {
    pub fn has_room(&self) -> bool {
        self.backlog.load(Ordering::Relaxed) < BACKLOG
    }

    pub fn send(&self, message: Outgoing) {
        if self.has_room() {
            self.backlog.fetch_add(1, Ordering::Relaxed);
            self.outgoing.send(message).ok();
        }
    }

    pub fn end(&self) {
        self.is_over.store(true, Ordering::Relaxed);
        self.stream.shutdown(Shutdown::Both).ok();
    }

    /// Listens and speaks until either fails.
    fn converse(&self, outgoing: &Receiver<Outgoing>) -> io::Result<()> {
        thread::scope(|scope| {
            let listening = new_thread().spawn_scoped(scope, || match self.listen() {
                Err(why) if why.kind() == io::ErrorKind::InvalidData && self.has_room() => {
                    self.send(Outgoing::Reply(Reply::Goodbye(why.to_string())));
                }
                _ => self.end(),
            });
            let spoken = listening.and_then(|_| self.speak(outgoing));
            self.end();
            spoken
        })
    }

    fn listen(&self) -> io::Result<()> {
        loop {
            let request = wire::receive(&mut &self.stream, wire::LONGEST_MESSAGE)?;
            let pushed = match &request {
                Request::Push(export) => Graph::from_bytes(export)
                    .inspect_err(|error| self.send(Outgoing::Reply(Reply::Pushed(Some(error.to_string())))))
                    .ok(),
                _ => None,
            };
            let mut wishes = self.wishes.lock().unwrap_or_else(PoisonError::into_inner);
            match request {
                Request::Watch(watched) => {
                    *wishes = Wishes { watched, watches: wishes.watches.wrapping_add(1), ..Wishes::default() }
                }
                Request::Override(name, Some(value)) if wishes.overrides.len() < MOST_OVERRIDES => {
                    wishes.overrides.insert(name, value);
                }
                Request::Override(name, _) => drop(wishes.overrides.remove(&name)),
                Request::Fire(name, value) if wishes.once.len() < MOST_OVERRIDES => {
                    wishes.once.insert(name, value);
                }
                Request::Push(_) => wishes.pushed = pushed.map(Arc::new).or(wishes.pushed.take()),
                Request::Hello { .. } | Request::Fire(..) => {}
            }
            self.has_news.store(true, Ordering::Release);
        }
    }

    fn speak(&self, outgoing: &Receiver<Outgoing>) -> io::Result<()> {
        let (mut encoder, mut roll_call) = (Encoder::default(), Instant::now());
        while !self.is_over.load(Ordering::Relaxed) {
            if roll_call.elapsed() >= ROLL_CALL {
                roll_call = Instant::now();
                self.roll_calls.fetch_add(1, Ordering::Relaxed);
            }
            let reply = match outgoing.recv_timeout(ROLL_CALL / 4) {
                Ok(Outgoing::Frame(name, entry)) => {
                    let mut bytes = Vec::new();
                    encoder.write(&entry, &mut bytes);
                    Reply::Frames(name, bytes)
                }
                Ok(Outgoing::Reply(reply)) => reply,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            self.backlog.fetch_sub(1, Ordering::Relaxed);
            wire::send(&mut &self.stream, &reply)?;
            if matches!(reply, Reply::Goodbye(_)) {
                break;
            }
        }
        Ok(())
    }
}

/// What the listening thread shares with the game's.
#[derive(Debug, Default)]
pub(super) struct Door {
    pub token: Option<String>,
    /// The editor that came in last. It takes the place of any other, so a hung one locks nobody out.
    pub latest: Mutex<Option<Arc<Session>>>,
    pub has_news: AtomicBool,
    is_closed: AtomicBool,
    strangers: AtomicUsize,
}

impl Door {
    pub fn with_token(token: Option<String>) -> Arc<Self> {
        Arc::new(Self { token, ..Self::default() })
    }

    /// Takes connections until the door is closed, and returns when all their threads have ended. `listener` must not
    /// block.
    pub fn keep(&self, listener: &TcpListener) {
        thread::scope(|scope| {
            while !self.is_closed.load(Ordering::SeqCst) {
                let Ok((stream, _)) = listener.accept() else {
                    thread::park_timeout(Duration::from_millis(10));
                    continue;
                };
                if self.strangers.load(Ordering::Relaxed) < MOST_STRANGERS {
                    // If no thread can be had, the connection is dropped with the work.
                    new_thread().spawn_scoped(scope, || self.admit(stream)).ok();
                }
            }
        });
    }

    /// Drops the editor, and lets no other in.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::SeqCst);
        if let Some(session) = &*self.latest.lock().unwrap_or_else(PoisonError::into_inner) {
            session.end();
        }
    }

    fn admit(&self, stream: TcpStream) -> io::Result<()> {
        self.strangers.fetch_add(1, Ordering::Relaxed);
        let greeted = self.greet(&stream);
        self.strangers.fetch_sub(1, Ordering::Relaxed);
        if let Err(why) = greeted {
            return wire::send(&mut &stream, &Reply::Goodbye(why.to_string()));
        }
        let (outgoing, queue) = mpsc::channel();
        let (wishes, has_news, is_over, roll_calls, backlog) = Default::default();
        let session = Arc::new(Session { wishes, has_news, is_over, roll_calls, backlog, outgoing, stream });
        session.send(Outgoing::Reply(Reply::Welcome));
        let earlier = self.latest.lock().unwrap_or_else(PoisonError::into_inner).replace(session.clone());
        if let Some(earlier) = earlier {
            earlier.end();
        }
        self.has_news.store(true, Ordering::Release);
        if self.is_closed.load(Ordering::SeqCst) {
            session.end();
        }
        session.converse(&queue)
    }

    fn greet(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let hello =
            wire::receive(&mut Hurried(stream, Instant::now() + GREETING_TIME), wire::LONGEST_GREETING)?;
        let refusal = match hello {
            Request::Hello { version, .. } if version != wire::VERSION => {
                "the game and the editor speak different versions of the link. Update the older one"
            }
            Request::Hello { token, .. }
                if self.token.as_ref().is_none_or(|ours| same_secret(ours, &token)) =>
            {
                return stream.set_read_timeout(None);
            }
            _ => "the token is wrong. Use the one that the game opened its link with",
        };
        Err(io::Error::other(refusal))
    }
}

/// Takes as long wherever the first difference is.
fn same_secret(a: &str, b: &str) -> bool {
    a.len() == b.len()
        && a.bytes().zip(b.bytes()).fold(0, |differ, (a, b)| std::hint::black_box(differ | (a ^ b))) == 0
}

/// A stream that must deliver by a deadline, however slowly it trickles.
struct Hurried<'a>(&'a TcpStream, Instant);

impl Read for Hurried<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.1.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        self.0.set_read_timeout(Some(left))?;
        self.0.read(buffer)
    }
}

pub(super) fn new_thread() -> thread::Builder {
    thread::Builder::new().name("limber link".into())
}
