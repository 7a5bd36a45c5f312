//! A character that is played through the runtime's public API.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use limber_runtime::parts::TaskKind;
use limber_runtime::{Detail, Event, Graph, Id, Instance, Scratch, Transform, Value};

use super::Sketch;

pub struct Player {
    pub instance: Instance,
    pub scratch: Scratch,
}

impl Deref for Player {
    type Target = Instance;

    fn deref(&self) -> &Instance {
        &self.instance
    }
}

impl DerefMut for Player {
    fn deref_mut(&mut self) -> &mut Instance {
        &mut self.instance
    }
}

impl Player {
    pub fn new(graph: Arc<Graph>) -> Self {
        Self { scratch: Scratch::new(graph.skeleton()), instance: Instance::new(graph) }
    }

    /// Updates, and computes the pose as a game would.
    pub fn step(&mut self, dt: f32) -> &mut Self {
        self.update(dt).unwrap();
        self.joint(0);
        self
    }

    /// What `read` gives after each of `count` updates.
    pub fn trace<T>(&mut self, count: usize, dt: f32, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map(|_| read(self.step(dt))).collect()
    }

    #[track_caller]
    pub fn put(&mut self, name: &str, value: Value) -> &mut Self {
        self.set_value(name, value).unwrap();
        self
    }

    #[track_caller]
    pub fn on(&mut self, name: &str) -> &mut Self {
        self.put(name, Value::Bool(true))
    }

    #[track_caller]
    pub fn off(&mut self, name: &str) -> &mut Self {
        self.put(name, Value::Bool(false))
    }

    #[track_caller]
    pub fn float(&mut self, name: &str, value: f32) -> &mut Self {
        self.put(name, Value::Float(value))
    }

    pub fn joint(&mut self, joint: usize) -> Transform {
        self.instance.pose(&mut self.scratch, Detail::Full).unwrap().joint(joint)
    }

    pub fn x(&mut self) -> f32 {
        self.joint(Sketch::BODY).translation.x
    }

    /// The x of the body, the arm and the leg.
    pub fn xs(&mut self) -> [f32; 3] {
        [Sketch::BODY, Sketch::ARM, Sketch::LEG].map(|joint| self.joint(joint).translation.x)
    }

    /// The metres that the last update moved the character ahead.
    pub fn ahead(&mut self) -> f32 {
        self.root_motion().translation().z
    }

    /// The path of the innermost current state.
    pub fn state(&mut self) -> String {
        self.states().pop().unwrap_or_default()
    }

    /// The time at which a clip is sampled.
    #[track_caller]
    pub fn time_of(&self, name: &str) -> f32 {
        let time = self.tasks().into_iter().find_map(|task| match task.kind {
            TaskKind::Sample { clip, time } if clip == name => Some(time),
            _ => None,
        });
        time.unwrap_or_else(|| panic!("{name} is not sampled"))
    }

    pub fn named(&self, name: &str) -> Vec<Event> {
        self.events().iter().copied().filter(|event| event.id == Id::new(name)).collect()
    }

    /// The events in order of name, each with `+` if it began, `-` if it ended and `~` if it is outgoing.
    pub fn heard(&mut self) -> String {
        let describe = |event: &Event| {
            let edge = if event.began {
                "+"
            } else if event.ended {
                "-"
            } else {
                ""
            };
            let outgoing = if event.outgoing && !event.ended { "~" } else { "" };
            format!("{}{edge}{outgoing}", self.name_of(event.id).unwrap_or("?"))
        };
        let mut names: Vec<String> = self.events().iter().map(describe).collect();
        names.sort();
        names.join(" ")
    }
}
