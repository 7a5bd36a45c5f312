//! What is taken for a clip's settings until an animator sets them. Panels ask in every frame, so answers are kept.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use limber_import::{Ending, Model, RootSettings, Transfer, Travel};

use super::Assets;
use crate::markup::{ClipMarkup, guess_looping};

/// For each clip, the latest question and its answer.
type Latest<Q, A> = Mutex<HashMap<String, (Q, A)>>;
type Trim = [Option<f32>; 2];

#[derive(Debug, Default)]
pub(super) struct Guesses {
    looping: Latest<Trim, bool>,
    travel: Latest<(Trim, bool), Option<Travel>>,
}

fn remembered<Q: PartialEq, A: Copy>(
    latest: &Latest<Q, A>,
    clip: &str,
    question: Q,
    answer: impl FnOnce() -> A,
) -> A {
    let lock = || latest.lock().unwrap_or_else(PoisonError::into_inner);
    let known = lock().get(clip).filter(|known| known.0 == question).map(|known| known.1);
    known.unwrap_or_else(|| {
        let answer = answer();
        lock().insert(clip.to_owned(), (question, answer));
        answer
    })
}

impl Assets {
    /// Whether the clip of this name loops, as set or guessed.
    pub fn loops(&self, name: &str, markup: &ClipMarkup) -> bool {
        let guess = || {
            let unmirrored = self.sources().making(name).take_while(|made| made.mirrored).last();
            // Renaming a clip must not change how it plays.
            let called = self.sources().name_before_renaming(unmirrored.map_or(name, |made| &made.of));
            self.would_loop_if_called(&called, name, markup)
        };
        markup
            .looping
            .unwrap_or_else(|| remembered(&self.guesses.looping, name, [markup.start, markup.end], guess))
    }

    pub(crate) fn would_loop_if_called(&self, called: &str, name: &str, markup: &ClipMarkup) -> bool {
        // The clip is judged in its own file, since converting every listed one would take long.
        guess_looping(called, || {
            self.origin(name).map_or(Ending::Near, |(model, index)| {
                model.ending(index, markup.span(model.clips[index].duration))
            })
        })
    }

    /// What of a clip's motion is root motion, as set or guessed.
    pub fn root_motion(&self, name: &str, markup: &ClipMarkup) -> Option<RootSettings> {
        let (index, looping) = (self.clip_index(name)?, self.loops(name, markup));
        let guess = || self.model.travel(index, markup.span(self.model.clips[index].duration), looping);
        let guess = remembered(&self.guesses.travel, name, ([markup.start, markup.end], looping), guess);
        markup.root_settings(&self.model, guess).ok()?
    }

    /// The file that a clip comes from, or is made from, and its index there.
    pub(super) fn origin(&self, name: &str) -> Option<(&Model, usize)> {
        let take = self.sources().take_of(name);
        let own = self.clip_index(take).filter(|&index| index < self.original().clips.len());
        let added = || self.transfer_of(take).map(|(transfer, index)| (transfer.source(), index));
        own.map(|index| (self.original(), index)).or_else(added)
    }

    /// For a clip of another file, or a cut of one: how that file is matched, and the clip's index there.
    pub fn transfer_of(&self, name: &str) -> Option<(&Transfer, usize)> {
        let is_mirrored = self.sources().making(name).any(|made| made.mirrored);
        let (path, index) = self.library.places.get(self.sources().take_of(name)).filter(|_| !is_mirrored)?;
        Some((self.files()[path].transfer.as_ref().ok()?, *index))
    }
}
