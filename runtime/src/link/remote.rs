//! The editor's end of the link.

use std::io;
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::time::Duration;

use super::server::new_thread;
use super::wire::{self, Reply, Request};
use crate::record::parts::{Decoder, Entry};

const PATIENCE: Duration = Duration::from_secs(3);

/// What a game has said.
#[derive(Debug)]
pub enum News {
    Characters(Vec<String>),
    /// A frame of the character with this name.
    Frame(String, Box<Entry>),
    /// A pushed graph is playing, or why it is not.
    Pushed(Result<(), String>),
    /// The last news, with the reason.
    Closed(String),
}

/// A connection to a game. Only `connect` waits.
#[derive(Debug)]
pub struct Remote {
    stream: TcpStream,
    requests: Sender<Request>,
    news: Receiver<News>,
}

impl Remote {
    /// `wake` is called, on another thread, whenever there is news.
    pub fn connect(address: SocketAddr, token: &str, wake: impl Fn() + Send + 'static) -> io::Result<Self> {
        let mut stream = TcpStream::connect_timeout(&address, PATIENCE)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        wire::send(&mut stream, &Request::Hello { version: wire::VERSION, token: token.to_owned() })?;
        match wire::receive(&mut stream, wire::LONGEST_GREETING)? {
            Reply::Welcome => stream.set_read_timeout(None)?,
            Reply::Goodbye(why) => return Err(io::Error::new(io::ErrorKind::PermissionDenied, why)),
            _ => return Err(io::ErrorKind::InvalidData.into()),
        }
        let ((requests, queue), (heard, news)) = (mpsc::channel(), mpsc::sync_channel(4096));
        let (mut out, mut incoming) = (stream.try_clone()?, stream.try_clone()?);
        new_thread()
            .spawn(move || queue.iter().try_for_each(|request: Request| wire::send(&mut out, &request)))?;
        new_thread().spawn(move || {
            heard.send(News::Closed(listen(&mut incoming, &heard, &wake))).ok();
            wake();
        })?;
        Ok(Self { stream, requests, news })
    }

    pub fn ask(&self, request: Request) {
        self.requests.send(request).ok();
    }

    /// What has arrived so far.
    pub fn news(&self) -> impl Iterator<Item = News> {
        self.news.try_iter()
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.stream.shutdown(Shutdown::Both).ok();
    }
}

/// Returns why it stopped.
fn listen(stream: &mut TcpStream, heard: &SyncSender<News>, wake: &impl Fn()) -> String {
    let mut decoder = Decoder::default();
    loop {
        let news = match wire::receive(stream, wire::LONGEST_MESSAGE) {
            Ok(Reply::Welcome) => continue,
            Ok(Reply::Goodbye(why)) => return why,
            Ok(Reply::Characters(names)) => News::Characters(names),
            Ok(Reply::Pushed(refusal)) => News::Pushed(refusal.map_or(Ok(()), Err)),
            Ok(Reply::Frames(name, bytes)) => match decoder.read(&mut bytes.as_slice()) {
                Ok(Some(entry)) => News::Frame(name, Box::new(entry)),
                Ok(None) => continue,
                Err(why) => return why.to_string(),
            },
            Err(why) if why.kind() == io::ErrorKind::InvalidData => return why.to_string(),
            Err(_) => return "the game has closed the link".into(),
        };
        if heard.send(news).is_err() {
            return String::new();
        }
        wake();
    }
}
