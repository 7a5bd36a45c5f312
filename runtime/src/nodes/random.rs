//! Runs one option, drawn by weight when the node starts.

use serde::{Deserialize, Serialize};

use super::{Node, push_cell};
use crate::instance::reload::Previous;
use crate::program::layout::Layout;
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::random::roulette;
use crate::run::{Here, Moved, Run, Step, View};
use crate::trace::Note;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RandomDef {
    /// Each with its weight.
    pub options: Vec<(ValueIx, PoseIx)>,
    /// Leave out the last choice, if any other has weight.
    pub avoid_repeats: bool,
}

impl RandomDef {
    fn draw(&self, run: &mut Run<'_>, here: Here) -> Option<usize> {
        let stream = run.stream(here);
        let (draw, last) = (stream.draw(), stream.last.map(usize::from).filter(|_| self.avoid_repeats));
        let mut among = |left_out: Option<usize>| {
            roulette(self.options.len(), draw, |option| {
                let (weight, pose) = self.options[option];
                if Some(option) != left_out && run.view().has_pose(pose) {
                    run.number(weight).max(0.0)
                } else {
                    0.0
                }
            })
        };
        let drawn = among(last).or_else(|| among(None));
        drawn.or_else(|| self.options.iter().position(|option| run.view().has_pose(option.1)))
    }
}

impl Node for RandomDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.inputs(&self.options) && self.options.iter().all(|option| limits.value(option.0))
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.options.iter().for_each(|option| visit(option.1));
    }

    fn add_cell(&self, _: &Program, layout: &mut Layout) -> usize {
        layout.add_stream();
        push_cell(&mut layout.blank.selectors, None)
    }

    fn branch(&self, view: View<'_>, here: Here, _: usize) -> Option<PoseIx> {
        view.character.cells.selectors[here.cell]
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        run.select(here, None);
        let chosen = self.draw(run, here);
        for (option, &(weight, pose)) in self.options.iter().enumerate() {
            run.note_option(here.key, option, run.view().has_pose(pose).then_some(weight));
        }
        run.note(|_| Note::Chose { node: here.key, option: chosen });
        run.stream(here).last = chosen.map(|option| option as u16);
        run.select(here, chosen.map(|option| self.options[option].1));
    }

    fn refresh(&self, run: &mut Run<'_>, here: Here) {
        if run.has_lost_selection(here) && self.is_filled(run.view()) {
            self.start(run, here);
        }
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        self.refresh(run, here);
        run.advance(self.branch(run.view(), here, 0)?, step)
    }

    fn resume(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        run.select_as_before(here, &self.options, previous, was);
    }
}
