//! Runs one option, drawn by weight when the node starts.

use limber_format::Id;
use limber_format::program::{PoseIx, RandomDef};

use super::selector::Options;
use crate::graph::trace::Note;
use crate::graph::{Lowering, Moved, Node, Previous, Run, Step, View};
use crate::state::{Block, Slot, Stream, roulette};

#[derive(Debug)]
pub(super) struct Random {
    key: Id,
    /// Each with its weight.
    options: Options,
    avoid_repeats: bool,
    stream: Slot<Stream>,
}

impl Random {
    pub fn lower(def: &RandomDef, lowering: &mut Lowering<'_>) -> Self {
        let options = Options::lower(&def.options, lowering);
        Self { key: lowering.key, options, avoid_repeats: def.avoid_repeats, stream: lowering.stream() }
    }

    fn draw(&self, run: &mut Run<'_>) -> Option<usize> {
        let stream = &mut run.character.block[self.stream];
        let draw = stream.draw();
        let last = stream.last.get().map(usize::from).filter(|_| self.avoid_repeats);
        let mut among = |left_out: Option<usize>| {
            roulette(self.options.list.len(), draw, |option| {
                let (weight, pose) = self.options.list[option];
                if Some(option) != left_out && run.view().has_pose(pose) {
                    run.number(weight).max(0.0)
                } else {
                    0.0
                }
            })
        };
        let drawn = among(last).or_else(|| among(None));
        drawn.or_else(|| self.options.list.iter().position(|option| run.view().has_pose(option.1)))
    }
}

impl Node for Random {
    fn is_filled(&self, view: View<'_>) -> bool {
        self.options.any_has_pose(view)
    }

    fn branch(&self, view: View<'_>, _: usize) -> Option<PoseIx> {
        self.options.chosen(&view.character.block)
    }

    fn is_sound(&self, block: &Block) -> bool {
        self.options.is_sound(block)
    }

    fn start(&self, run: &mut Run<'_>) {
        self.options.choose(run, None);
        let chosen = self.draw(run);
        for (option, &(weight, pose)) in self.options.list.iter().enumerate() {
            run.note_option(self.key, option, run.view().has_pose(pose).then_some(weight));
        }
        run.note(|_| Note::Chose { node: self.key, option: chosen });
        run.character.block[self.stream].last = chosen.map(|option| option as u16).into();
        self.options.choose(run, chosen);
    }

    fn refresh(&self, run: &mut Run<'_>) {
        if self.options.has_lost_choice(run.view()) && self.is_filled(run.view()) {
            self.start(run);
        }
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        self.refresh(run);
        run.advance(self.branch(run.view(), 0)?, step)
    }

    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        self.options.choose_as_before(run, previous);
    }
}
