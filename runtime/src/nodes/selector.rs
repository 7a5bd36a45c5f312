//! Runs the first option whose condition holds when the node starts.

use serde::{Deserialize, Serialize};

use super::{Node, push_cell};
use crate::instance::reload::Previous;
use crate::program::layout::Layout;
use crate::program::validate::Limits;
use crate::program::{PoseIx, Program, ValueIx};
use crate::run::{Here, Moved, Run, Step, View};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SelectorDef {
    /// The last one with a pose is the fallback, whatever its condition.
    pub options: Vec<(ValueIx, PoseIx)>,
}

impl SelectorDef {
    fn choose(&self, run: &mut Run<'_>, here: Here, option: Option<PoseIx>) {
        run.character.cells.selectors[here.cell] = option;
        if let Some(option) = option {
            run.start(option);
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
        self.choose(run, here, None);
        let mut chosen = None;
        for &(condition, pose) in &self.options {
            if run.view().has_pose(pose) {
                chosen = Some(pose);
                if run.bool(condition) {
                    break;
                }
            }
        }
        self.choose(run, here, chosen);
    }

    fn refresh(&self, run: &mut Run<'_>, here: Here) {
        // A change of dataset or an unplugged graph can take the chosen option's pose away.
        if !self.branch(run.view(), here, 0).is_some_and(|option| run.view().has_pose(option)) {
            self.start(run, here);
        }
    }

    fn advance(&self, run: &mut Run<'_>, here: Here, step: Step) -> Moved {
        self.refresh(run, here);
        run.advance(self.branch(run.view(), here, 0)?, step)
    }

    fn resume(&self, run: &mut Run<'_>, here: Here, previous: &Previous<'_>, was: PoseIx) {
        let key = previous.view.running(was).next().map(|option| previous.view.graph.here(option).1.key);
        let same =
            self.options.iter().map(|option| option.1).find(|&pose| Some(run.graph.here(pose).1.key) == key);
        if same.is_some() {
            self.choose(run, here, same);
        }
    }
}
