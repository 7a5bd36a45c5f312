//! The live link, between a game and an editor in this process, on a port that the system picks.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::{Duration, Instant};

use limber_debug::{Recording, Replay};
use limber_runtime::parts::{Export, News, Remote, Request};
use limber_runtime::{Id, Instance, Link, Value};

const DT: f32 = 1.0 / 60.0;
/// Only a hang takes this long.
const HANG: Duration = Duration::from_secs(60);

struct Game {
    link: Link,
    hero: Instance,
    extra: Instance,
    frames: usize,
}

impl Game {
    fn new(token: Option<&str>) -> Self {
        let (link, hero) = (
            Link::open_at((Ipv4Addr::LOCALHOST, 0).into(), token).unwrap(),
            Instance::new(crate::hero::graph()),
        );
        Self { link, extra: hero.clone(), hero, frames: 0 }
    }

    fn frame(&mut self) {
        for (name, instance) in [("hero", &mut self.hero), ("extra", &mut self.extra)] {
            self.link.serve(name, instance, DT);
            instance.update(DT).unwrap();
        }
        self.frames += 1;
    }

    fn until<T>(&mut self, mut seen: impl FnMut(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            self.frame();
            if let Some(found) = seen(self) {
                return found;
            }
            assert!(start.elapsed() < HANG, "it never happened");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn watched(&mut self) -> Remote {
        let editor = Remote::connect(self.link.address(), "", || {}).unwrap();
        editor.ask(Request::Watch(Some("hero".into())));
        self.until(|_| editor.news().find(|news| matches!(news, News::Frame(..))));
        editor
    }

    fn push(&mut self, editor: &Remote, export: Vec<u8>) -> Result<(), String> {
        editor.ask(Request::Push(export));
        self.until(|_| {
            editor.news().find_map(|news| if let News::Pushed(result) = news { Some(result) } else { None })
        })
    }

    /// A connection that has said hello, and will do as the test likes.
    fn greeted(&self) -> TcpStream {
        let mut stream = TcpStream::connect(self.link.address()).unwrap();
        stream.write_all(&Request::Hello { version: 1, token: String::new() }.to_bytes()).unwrap();
        stream.read_exact(&mut [0; 5]).unwrap();
        stream
    }

    fn speed(&self) -> Value {
        self.hero.value("speed").unwrap()
    }
}

fn edited(change: impl FnOnce(&mut Export)) -> Vec<u8> {
    let mut export = Export::from_bytes(crate::hero::export()).unwrap();
    change(&mut export);
    export.to_bytes()
}

#[test]
fn the_editor_lists_the_characters_and_replays_the_one_it_watches() {
    let mut game = Game::new(None);
    let editor = Remote::connect(game.link.address(), "", || {}).unwrap();
    game.until(|_| {
        editor.news().find(|news| matches!(news, News::Characters(names) if *names == ["extra", "hero"]))
    });
    game.hero.set_value("speed", Value::Float(3.0)).unwrap();
    editor.ask(Request::Watch(Some("hero".into())));

    let (mut recording, mut seen) = (Recording::default(), Vec::new());
    game.until(|game| {
        seen.push((game.hero.time(), game.hero.states(), game.hero.root_motion()));
        editor.news().for_each(|news| {
            if let News::Frame(_, entry) = news {
                recording.push(*entry)
            }
        });
        (recording.frames().len() > 40).then_some(())
    });
    let replayed = Replay::of(&recording, Vec::new()).seek(&recording, 40, &[]).unwrap().0.instance;
    assert!(replayed.root_motion().translation().z > 0.0);
    assert!(seen.contains(&(replayed.time(), replayed.states(), replayed.root_motion())));

    // An editor that asks again has thrown its frames away.
    editor.ask(Request::Watch(Some("hero".into())));
    game.until(|_| editor.news().find(|news| matches!(news, News::Frame(_, entry) if entry.start.is_some())));
}

#[test]
fn an_override_beats_the_game_and_ends_with_the_editor() {
    let mut game = Game::new(None);
    game.hero.set_value("speed", Value::Float(1.0)).unwrap();
    let editor = game.watched();
    let hold = |speed: Option<f32>| editor.ask(Request::Override(Id::new("speed"), speed.map(Value::Float)));
    hold(Some(4.0));
    game.until(|game| (game.speed() == Value::Float(4.0)).then_some(()));
    hold(None);
    game.until(|game| (game.speed() == Value::Float(1.0)).then_some(()));

    hold(Some(5.0));
    game.until(|game| (game.speed() == Value::Float(5.0)).then_some(()));
    game.hero.set_value("speed", Value::Float(2.0)).unwrap();
    game.frame();
    assert_eq!((game.speed(), game.extra.value("speed").unwrap()), (Value::Float(5.0), Value::Float(0.0)));
    drop(editor);
    game.until(|game| (game.speed() == Value::Float(2.0)).then_some(()));
}

#[test]
fn a_pushed_graph_plays_on_from_the_same_states_and_a_bad_one_is_refused() {
    let mut game = Game::new(None);
    game.hero.set_value("speed", Value::Float(3.0)).unwrap();
    let editor = game.watched();
    let original = game.hero.graph().clone();
    let cut = crate::hero::export()[..1000].to_vec();
    let lacking = edited(|export| export.program.parameters[0].name = "renamed".into());
    let unsound = edited(|export| export.program.values.clear());
    for (export, why) in [
        (b"nonsense".to_vec(), "not a Limber export"),
        (cut, "cut short"),
        (unsound, "damaged"),
        (lacking, "no longer has"),
    ] {
        assert!(game.push(&editor, export).unwrap_err().contains(why));
        assert!(game.hero.graph().is_same_export(&original));
    }
    let renamed = edited(|export| export.program.states.iter_mut().for_each(|state| state.name += "!"));
    assert_eq!(game.push(&editor, renamed), Ok(()));
    assert!(game.hero.states().iter().any(|path| path.ends_with("Move!")), "{:?}", game.hero.states());
    assert!(game.extra.graph().is_same_export(&original));
}

#[test]
fn malformed_and_oversized_messages_only_end_their_connection() {
    let mut game = Game::new(None);
    let messages: [&[u8]; 4] =
        [&[0xff; 8], &[3, 0, 0, 0, 99, 1, 2], &[0, 0, 0, 0], &[5, 0, 0, 0, 3, 0xff, 0xff, 0xff, 0x7f]];
    for (message, greets) in messages.into_iter().flat_map(|message| [(message, true), (message, false)]) {
        let mut stream =
            if greets { game.greeted() } else { TcpStream::connect(game.link.address()).unwrap() };
        stream.write_all(message).unwrap();
        let hung_up = std::thread::spawn(move || stream.read_to_end(&mut Vec::new()).ok());
        game.until(|_| hung_up.is_finished().then_some(()));
    }
    game.watched();
    assert!((game.hero.time() - game.frames as f64 * f64::from(DT)).abs() < 1e-6);
}

#[test]
fn an_editor_that_stalls_holds_up_neither_the_game_nor_the_next_editor() {
    let mut game = Game::new(None);
    let (_silent, mut stalled) = (TcpStream::connect(game.link.address()).unwrap(), game.greeted());
    stalled.write_all(&Request::Watch(Some("hero".into())).to_bytes()).unwrap();
    stalled.write_all(&Request::Override(Id::new("speed"), Some(Value::Float(4.0))).to_bytes()).unwrap();
    // Half a message, and it never reads.
    stalled.write_all(&[200, 0, 0, 0, 3]).unwrap();
    game.until(|game| (game.speed() == Value::Float(4.0)).then_some(()));
    // Each restore sends a checkpoint, so this is far more than a socket's buffers hold.
    let mut snapshot = vec![0; game.hero.snapshot_size()];
    game.hero.save(&mut snapshot).unwrap();
    for _ in 0..30_000 {
        game.hero.restore(&snapshot).unwrap();
        game.frame();
    }
    game.watched();
    assert_eq!(game.speed(), Value::Float(0.0));
}

#[test]
fn other_computers_need_a_token_and_a_wrong_one_is_refused() {
    // Refused before anything is bound.
    for token in [None, Some("")] {
        assert_eq!(
            Link::open_at((Ipv4Addr::UNSPECIFIED, 0).into(), token).unwrap_err().kind(),
            ErrorKind::InvalidInput
        );
    }
    let game = Game::new(Some("sesame"));
    let connect = |token| {
        Remote::connect(game.link.address(), token, || {}).map(drop).map_err(|error| error.to_string())
    };
    assert!(
        ["", "sesam", "sesamE"]
            .into_iter()
            .all(|token| connect(token).unwrap_err().contains("token is wrong"))
    );
    assert_eq!(connect("sesame"), Ok(()));
}

#[test]
fn the_editor_hears_when_the_game_ends() {
    let mut game = Game::new(None);
    let editor = game.watched();
    drop(game);
    Game::new(None).until(|_| editor.news().find(|news| matches!(news, News::Closed(_))));
}
