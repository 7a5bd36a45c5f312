//! The live link: the editor attaches to a running game over TCP.

mod remote;
mod server;
mod wire;

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use self::server::{Door, Outgoing, Session, Wishes};
use self::wire::Reply;
use crate::record::Worker;
use crate::record::parts::Capture;
use crate::{Graph, Id, Instance, Value};

/// The editor's end.
#[allow(missing_docs, reason = "only `parts` shows these types")]
pub mod parts {
    pub use super::remote::{News, Remote};
    pub use super::wire::{Request, heard};
}

/// Lets the editor watch a game's characters, hold their parameters and give them edited graphs.
///
/// ```no_run
/// # fn play(hero: &mut limber_runtime::Instance) -> Result<(), Box<dyn std::error::Error>> {
/// let mut link = limber_runtime::Link::open()?;
/// loop {
///     // Set the parameters first.
///     link.serve("hero", hero, 1.0 / 60.0);
///     hero.update(1.0 / 60.0)?;
/// }
/// # }
/// ```
///
/// The network runs on threads of its own, and [`serve`](Self::serve) never waits for it. An editor that
/// falls behind misses frames, and one that sends nonsense is dropped. Nothing is encrypted. Dropping it
/// waits for those threads, so that the port is free and a game's library can be unloaded.
#[derive(Debug)]
pub struct Link {
    address: SocketAddr,
    door: Arc<Door>,
    editor: Option<Editor>,
    /// For each character and overridden parameter: the value last forced on it, and the game's own.
    held: BTreeMap<String, BTreeMap<Id, (Value, Value)>>,
    _keeper: Worker,
}

impl Drop for Link {
    fn drop(&mut self) {
        self.door.close();
    }
}

/// The game thread's view of the attached editor.
#[derive(Debug)]
struct Editor {
    session: Arc<Session>,
    wishes: Wishes,
    capture: Capture,
    /// Each character, with the number of lists that have been sent since it was served.
    seen: BTreeMap<String, u8>,
    roll_call: u32,
}

impl Link {
    /// The port that [`open`](Self::open) listens on, and that the editor tries first.
    pub const PORT: u16 = 7746;

    /// Listens for an editor on this computer only.
    pub fn open() -> io::Result<Self> {
        Self::open_at((Ipv4Addr::LOCALHOST, Self::PORT).into(), None)
    }

    /// Listens at any address; port 0 takes a free one. An editor has to give the token, if there is one.
    ///
    /// # Errors
    /// If the address is taken, or if it is not a loopback address and the token is missing or empty.
    pub fn open_at(address: SocketAddr, token: Option<&str>) -> io::Result<Self> {
        let token = token.filter(|token| !token.is_empty()).map(str::to_owned);
        if token.is_none() && !address.ip().is_loopback() {
            let why = format!("other computers can reach {address}, so the link needs a token there");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, why));
        }
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let (address, door) = (listener.local_addr()?, Door::with_token(token));
        let kept = door.clone();
        let keeper = Worker::new(server::new_thread().spawn(move || kept.keep(&listener))?);
        Ok(Self { address, door, editor: None, held: BTreeMap::new(), _keeper: keeper })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Offers a character to the editor. Call it after setting the parameters and just before each
    /// [`Instance::update`], with the same `dt` and a name that no other character has.
    ///
    /// For the character being watched, it applies overrides and any pushed graph, which allocates. When the
    /// editor goes, the parameters get the game's values back and a pushed graph plays on.
    pub fn serve(&mut self, name: &str, instance: &mut Instance, dt: f32) {
        self.meet_editor();
        let editor = self.editor.as_mut().and_then(|editor| editor.watches(name).then_some(editor));
        let Some(editor) = editor else {
            if let Some(mut held) = self.held.remove(name) {
                hold(&mut held, &BTreeMap::new(), instance);
            }
            return;
        };
        if let Some(graph) = editor.wishes.pushed.take() {
            let refusal = misfit(instance.graph(), &graph);
            if refusal.is_none() {
                instance.reload(graph);
            }
            editor.session.send(Outgoing::Reply(Reply::Pushed(refusal)));
        }
        hold(self.held.entry(name.to_owned()).or_default(), &editor.wishes.overrides, instance);
        for (name, value) in std::mem::take(&mut editor.wishes.once) {
            instance.set_by_id(name, value).ok();
        }
        // After frames have been left out, the capture sees the gap and starts with a checkpoint.
        if editor.session.has_room() && (0.0..f32::INFINITY).contains(&dt) {
            let entry = editor.capture.before_update(instance, dt).clone();
            editor.session.send(Outgoing::Frame(name.to_owned(), Box::new(entry)));
        }
    }

    fn meet_editor(&mut self) {
        if self.door.has_news.load(Ordering::Acquire)
            && let Ok(latest) = self.door.latest.try_lock()
        {
            self.door.has_news.store(false, Ordering::Relaxed);
            let (wishes, capture, seen, roll_call) = Default::default();
            self.editor = latest.clone().map(|session| Editor { session, wishes, capture, seen, roll_call });
        }
        self.editor.take_if(|editor| editor.session.is_over.load(Ordering::Relaxed));
    }
}

impl Editor {
    /// Notes that the character exists, and returns whether it is the one being watched.
    fn watches(&mut self, name: &str) -> bool {
        match self.seen.get_mut(name) {
            Some(lists) => *lists = 0,
            None => drop(self.seen.insert(name.to_owned(), 0)),
        }
        let roll_call = self.session.roll_calls.load(Ordering::Relaxed);
        if std::mem::replace(&mut self.roll_call, roll_call) != roll_call {
            self.seen.values_mut().for_each(|lists| *lists += 1);
            self.seen.retain(|_, lists| *lists < 5);
            self.session.send(Outgoing::Reply(Reply::Characters(self.seen.keys().cloned().collect())));
        }
        if self.session.has_news.load(Ordering::Acquire)
            && let Ok(mut wishes) = self.session.wishes.try_lock()
        {
            self.session.has_news.store(false, Ordering::Relaxed);
            if wishes.watches != self.wishes.watches {
                self.capture.start_again();
                self.wishes =
                    Wishes { watched: wishes.watched.clone(), watches: wishes.watches, ..Wishes::default() };
            }
            self.wishes.pushed = wishes.pushed.take().or(self.wishes.pushed.take());
            self.wishes.once.append(&mut wishes.once);
            self.wishes.overrides.clone_from(&wishes.overrides);
        }
        self.wishes.watched.as_deref() == Some(name)
    }
}

/// Forces the overrides on a character, and gives back the game's value of each parameter that has been let go.
fn hold(held: &mut BTreeMap<Id, (Value, Value)>, overrides: &BTreeMap<Id, Value>, instance: &mut Instance) {
    held.retain(|&name, (forced, own)| {
        let Some(now) = instance.value_by_id(name) else { return false };
        if now != *forced {
            *own = now;
        }
        instance.set_by_id(name, *own).ok();
        overrides.contains_key(&name)
    });
    for (&name, &value) in overrides {
        if let Some(own) = instance.value_by_id(name)
            && instance.set_by_id(name, value).is_ok()
        {
            held.insert(name, (value, own));
        }
    }
}

/// Why the game could not go on with `new`: it has handles and buffers that were made for `old`.
fn misfit(old: &Graph, new: &Graph) -> Option<String> {
    if !old.shares_skeleton(new) {
        return Some("the graph is for another skeleton. Restart the game with the new export.".into());
    }
    let kept = |info: &crate::ParameterInfo| {
        new.parameters().iter().any(|it| it.name == info.name && it.kind == info.kind)
    };
    let lost_slot = |old: &'_ [String], new: &[String]| old.iter().find(|name| !new.contains(name)).cloned();
    let lost = (old.parameters().iter().find(|info| !kept(info)).map(|info| info.name.clone()))
        .or_else(|| lost_slot(&old.plan.graph_slots, &new.plan.graph_slots))
        .or_else(|| lost_slot(&old.plan.pose_slots, &new.plan.pose_slots))?;
    Some(format!(
        "the game may set `{lost}`, which the graph no longer has. Put it back, or restart the game."
    ))
}
