//! Runs the first option whose condition holds when the node starts.

use serde::{Deserialize, Serialize};

use super::{Node, push_cell};
use crate::instance::reload::Previous;
use crate::program::layout::Layout;
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::run::{Here, Moved, Run, Step, View};
use crate::trace::Note;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SelectorDef {
    /// The last one with a pose is the fallback, whatever its condition.
    pub options: Vec<(ValueIx, PoseIx)>,
}

// What this selector shares with the random one.
impl Run<'_> {
    pub(super) fn select(&mut self, here: Here, option: Option<PoseIx>) {
        self.character.cells.selectors[here.cell] = option;
        if let Some(option) = option {
            self.start(option);
        }
    }

    /// A change of dataset or an unplugged graph can take the chosen option's pose away.
    pub(super) fn has_lost_selection(&self, here: Here) -> bool {
        !self.character.cells.selectors[here.cell].is_some_and(|option| self.view().has_pose(option))
    }

    pub(super) fn select_as_before(
        &mut self,
        here: Here,
        options: &[(ValueIx, PoseIx)],
        previous: &Previous<'_>,
        was: PoseIx,
    ) {
        let key = previous.view.running(was).next().map(|option| previous.view.graph.here(option).1.key);
        let same =
            options.iter().map(|option| option.1).find(|&pose| Some(self.graph.here(pose).1.key) == key);
        if same.is_some() {
            self.select(here, same);
        }
    }
}

impl Node for SelectorDef {
    fn is_valid(&self, limits: &Limits<'_>) -> bool {
        limits.inputs(&self.options) && self.options.iter().all(|option| limits.value(option.0))
    }

    fn inputs(&self, _: &Program, visit: &mut dyn FnMut(PoseIx)) {
        self.options.iter().for_each(|option| visit(option.1));
    }

    fn add_cell(&self, _: &Program, layout: &mut Layout) -> usize {
        push_cell(&mut layout.blank.selectors, None)
    }

    fn branch(&self, view: View<'_>, here: Here, _: usize) -> Option<PoseIx> {
        view.character.cells.selectors[here.cell]
    }

    fn start(&self, run: &mut Run<'_>, here: Here) {
        run.select(here, None);
        let mut chosen = None;
        for (option, &(condition, pose)) in self.options.iter().enumerate() {
            let shows = run.view().has_pose(pose);
            run.note_option(here.key, option, shows.then_some(condition));
            if shows {
                chosen = Some(option);
                if run.bool(condition) {
                    break;
                }
            }
        }
        run.note(|_| Note::Chose { node: here.key, option: chosen });
        run.select(here, chosen.map(|option| self.options[option].1));
    }

    fn refresh(&self, run: &mut Run<'_>, here: Here) {
        if run.has_lost_selection(here) {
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
