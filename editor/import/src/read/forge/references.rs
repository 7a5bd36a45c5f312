//! Follows a machine's references, to refuse cycles and what would grow too large when written out.

use super::Result;
use super::json::{Node, quoted};
use super::machine::{Clip, Machine, Time};

/// How deep values and clips may nest, through references too.
const MAX_DEPTH: usize = 64;
/// How many values, clips, events and transitions a machine may have, with each reference counted as what it
/// names. A few lines that each name the one before twice would otherwise stand for billions.
pub(super) const MAX_SIZE: usize = 5000;

/// A named parameter or clip, by its index.
#[derive(Clone, Copy, PartialEq)]
enum Named {
    Parameter(usize),
    Clip(usize),
}

type Entries<'a> = [(&'a str, Node<'a>)];

/// `events` says how many each of the armatures' clips has.
pub(super) fn check<'a>(
    machine: &'a Machine,
    parameters: &'a Entries<'a>,
    clips: &'a Entries<'a>,
    events: &'a [usize],
) -> Result<()> {
    let size = machine.states.iter().map(|state| state.allowed.len()).sum();
    let mut walk = Walk { machine, parameters, clips, events, open: Vec::new(), size };
    let mut all = (0..parameters.len()).map(Named::Parameter).chain((0..clips.len()).map(Named::Clip));
    all.try_for_each(|named| walk.follow(named, 0))
}

struct Walk<'a> {
    machine: &'a Machine,
    parameters: &'a Entries<'a>,
    clips: &'a Entries<'a>,
    events: &'a [usize],
    /// The references that have led here.
    open: Vec<Named>,
    size: usize,
}

impl<'a> Walk<'a> {
    fn entry(&self, named: Named) -> &'a (&'a str, Node<'a>) {
        match named {
            Named::Parameter(index) => &self.parameters[index],
            Named::Clip(index) => &self.clips[index],
        }
    }

    fn follow(&mut self, named: Named, depth: usize) -> Result<()> {
        if let Some(first) = self.open.iter().position(|&open| open == named) {
            let cycle = self.open[first..].iter().chain([&named]).map(|&named| quoted(self.entry(named).0));
            let cycle = Vec::from_iter(cycle).join(" to ");
            return Err(self
                .entry(named)
                .1
                .fault(format!("{cycle} is a cycle of references. Take one out.")));
        }
        self.open.push(named);
        match named {
            Named::Parameter(index) => self.time(&self.machine.parameters[index].1, depth + 1)?,
            Named::Clip(index) => self.clip(&self.machine.clips[index].1, depth + 1)?,
        }
        self.open.pop();
        Ok(())
    }

    fn count(&mut self, depth: usize) -> Result<()> {
        self.size += 1;
        let problem = match () {
            () if depth > MAX_DEPTH => {
                format!("it nests more than {MAX_DEPTH} deep, references included. Flatten it.")
            }
            () if self.size > MAX_SIZE => format!(
                "with each reference written out, the machine passes {MAX_SIZE} values, clips, events and transitions here. Simplify it."
            ),
            () => return Ok(()),
        };
        Err(self.entry(self.open[0]).1.fault(problem))
    }

    fn time(&mut self, time: &Time, depth: usize) -> Result<()> {
        self.count(depth)?;
        match time {
            Time::Number(_) | Time::Identity | Time::Host(_) => Ok(()),
            Time::Parameter(index) => self.follow(Named::Parameter(*index), depth),
            Time::Compose(outer, inner) => {
                [outer, inner].into_iter().try_for_each(|time| self.time(time, depth + 1))
            }
            Time::Chain(steps) => steps.iter().try_for_each(|step| self.time(&step.1, depth + 1)),
        }
    }

    fn clip(&mut self, clip: &Clip, depth: usize) -> Result<()> {
        self.count(depth)?;
        match clip {
            Clip::Rest => Ok(()),
            Clip::Armature(index) => (0..self.events[*index]).try_for_each(|_| self.count(depth)),
            Clip::Named(index) => self.follow(Named::Clip(*index), depth),
            Clip::Apply(clip, time) | Clip::Trigger(clip, time, _) => {
                self.clip(clip, depth + 1).and_then(|()| self.time(time, depth + 1))
            }
            Clip::Slerp { clips, time, weight } => {
                clips.iter().try_for_each(|clip| self.clip(clip, depth + 1))?;
                [time, weight].into_iter().try_for_each(|time| self.time(time, depth + 1))
            }
        }
    }
}
