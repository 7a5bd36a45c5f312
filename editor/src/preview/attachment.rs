//! The editor's side of a link to a running game.

use std::collections::BTreeSet;
use std::net::ToSocketAddrs;
use std::time::Duration;

use limber_runtime::parts::{Entry, News, Remote, Request};
use limber_runtime::{Id, Link, ParameterInfo, Value};

use crate::job::{Job, Poll};

enum Line {
    Calling(Job<Result<Remote, String>>),
    Open(Remote),
    Closed,
}

pub struct Attachment {
    pub address: String,
    pub characters: Vec<String>,
    pub watched: Option<String>,
    /// The parameters that the editor overrides.
    pub held: BTreeSet<String>,
    /// Each edit is pushed as soon as it compiles.
    pub pushes_edits: bool,
    line: Line,
}

/// What has come of a link since it was last asked.
pub enum Heard {
    Frame(Box<Entry>),
    Good(String),
    Bad(String),
}

impl Attachment {
    /// `address` is a host, with or without a port. `wake` is called whenever there is something to `hear`.
    pub fn new(address: String, token: String, wake: impl Fn() + Clone + Send + 'static) -> Self {
        let typed = address.clone();
        let call = move |_: &_| {
            let sockets = typed.to_socket_addrs().or_else(|_| (typed.as_str(), Link::PORT).to_socket_addrs());
            let mut result = Err("That is no address. Write it as 127.0.0.1:7746.".to_owned());
            for socket in sockets.into_iter().flatten() {
                result = result.or_else(|_| {
                    Remote::connect(socket, &token, wake.clone()).map_err(|error| match error.kind() {
                        std::io::ErrorKind::PermissionDenied => format!("The game refused: {error}."),
                        _ => format!("No game answers at {typed}. Start one that has opened the live link."),
                    })
                });
            }
            Some(result)
        };
        let (characters, watched, held) = Default::default();
        Self {
            address,
            characters,
            watched,
            held,
            pushes_edits: false,
            line: Line::Calling(Job::spawn(call)),
        }
    }

    pub fn is_calling(&self) -> bool {
        matches!(self.line, Line::Calling(_))
    }

    pub fn is_open(&self) -> bool {
        matches!(self.line, Line::Open(_))
    }

    fn ask(&self, request: Request) {
        if let Line::Open(remote) = &self.line {
            remote.ask(request);
        }
    }

    pub fn watch(&mut self, character: String) {
        self.ask(Request::Watch(Some(character.clone())));
        (self.watched, self.held) = (Some(character), BTreeSet::new());
    }

    pub fn set(&mut self, parameter: &ParameterInfo, value: Value) {
        let name = Id::new(&parameter.name);
        if parameter.is_fleeting() {
            return self.ask(Request::Fire(name, value));
        }
        self.ask(Request::Override(name, Some(value)));
        self.held.insert(parameter.name.clone());
    }

    pub fn release(&mut self, parameter: &str) {
        self.ask(Request::Override(Id::new(parameter), None));
        self.held.remove(parameter);
    }

    pub fn push(&self, export: Vec<u8>) {
        self.ask(Request::Push(export));
    }

    pub fn hear(&mut self) -> Vec<Heard> {
        let news: Vec<News> = match &self.line {
            Line::Calling(job) => match job.poll(Duration::ZERO) {
                Poll::Working => return Vec::new(),
                Poll::Done(Ok(remote)) => {
                    self.line = Line::Open(remote);
                    return Vec::new();
                }
                Poll::Done(Err(why)) => return self.close(why),
                Poll::Failed => return self.close("The link could not be made. Try again.".into()),
            },
            // A game that runs flat out must not keep a frame of the editor from ending.
            Line::Open(remote) => remote.news().take(500).collect(),
            Line::Closed => return Vec::new(),
        };
        let mut heard = Vec::new();
        for news in news {
            match news {
                News::Characters(names) => {
                    names
                        .first()
                        .filter(|_| self.watched.is_none())
                        .cloned()
                        .into_iter()
                        .for_each(|first| self.watch(first));
                    self.characters = names;
                }
                News::Frame(name, entry) => {
                    heard.extend((Some(name) == self.watched).then_some(Heard::Frame(entry)))
                }
                News::Pushed(Ok(())) if self.pushes_edits => {}
                News::Pushed(Ok(())) => heard.push(Heard::Good("The game plays the edited graph".into())),
                News::Pushed(Err(why)) => heard.push(Heard::Bad(format!("The game kept its graph: {why}"))),
                News::Closed(why) => heard.extend(self.close(format!("The link has ended: {why}."))),
            }
        }
        heard
    }

    fn close(&mut self, why: String) -> Vec<Heard> {
        (self.line, self.held) = (Line::Closed, BTreeSet::new());
        vec![Heard::Bad(why)]
    }
}
