//! Runs the first option whose condition holds when the node starts, or in every update.

use limber_format::Id;
use limber_format::program::{PoseIx, RootMotionFrom, SelectorDef, SwitchDef, ValueIx};

use super::inertia::Inertia;
use crate::graph::trace::Note;
use crate::graph::{Lowering, Moved, Node, Previous, Run, Shown, Step, View};
use crate::state::{Block, Maybe, Slot, state};

/// What this selector shares with the random one: poses, each with a value, of which one runs.
#[derive(Debug)]
pub(super) struct Options {
    pub list: Vec<(ValueIx, PoseIx)>,
    state: Slot<Choice>,
}

state! {
    struct Choice {
        /// The index of the pose node that runs.
        node: Maybe<u32>,
    }
}

impl Options {
    pub fn lower(list: &[(ValueIx, PoseIx)], lowering: &mut Lowering<'_>) -> Self {
        Self { list: list.into(), state: lowering.state(Choice::default()) }
    }

    fn poses(&self) -> impl Iterator<Item = PoseIx> {
        self.list.iter().map(|&(_, pose)| pose)
    }

    pub fn any_has_pose(&self, view: View<'_>) -> bool {
        self.poses().any(|pose| view.has_pose(pose))
    }

    pub fn chosen(&self, block: &Block) -> Option<PoseIx> {
        block[self.state].node.get().map(PoseIx)
    }

    /// Starts an option, or none.
    pub fn choose(&self, run: &mut Run<'_>, option: Option<usize>) {
        let pose = option.map(|option| self.list[option].1);
        run.character.block[self.state].node = pose.map(|pose| pose.0).into();
        if let Some(pose) = pose {
            run.start(pose);
        }
    }

    /// A change of dataset or an unplugged graph can take the chosen option's pose away.
    pub fn has_lost_choice(&self, view: View<'_>) -> bool {
        !self.chosen(&view.character.block).is_some_and(|pose| view.has_pose(pose))
    }

    pub fn choose_as_before(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        let key = previous.view.running(previous.node).next().map(|pose| previous.view.graph.plan.key(pose));
        let same = self.poses().position(|pose| Some(run.graph.plan.key(pose)) == key);
        if same.is_some() {
            self.choose(run, same);
        }
    }

    pub fn is_sound(&self, block: &Block) -> bool {
        self.chosen(block).is_none_or(|chosen| self.poses().any(|pose| pose == chosen))
    }
}

#[derive(Debug)]
pub(super) struct Selector {
    key: Id,
    /// Each with its condition. The last one with a pose is the fallback.
    options: Options,
    /// If it keeps choosing: what blends a switch, and for how long.
    switching: Option<(Inertia, f32)>,
}

impl Selector {
    pub fn lower(def: &SelectorDef, lowering: &mut Lowering<'_>) -> Self {
        Self { key: lowering.key, options: Options::lower(&def.options, lowering), switching: None }
    }

    pub fn switching(def: &SwitchDef, lowering: &mut Lowering<'_>) -> Self {
        let selector = Self::lower(&def.selector, lowering);
        Self { switching: Some((Inertia::lower(lowering), def.length)), ..selector }
    }

    fn choice(&self, run: &mut Run<'_>) -> Option<usize> {
        let mut chosen = None;
        for (option, &(condition, pose)) in self.options.list.iter().enumerate() {
            let shows = run.view().has_pose(pose);
            run.note_option(self.key, option, shows.then_some(condition));
            if shows {
                chosen = Some(option);
                if run.bool(condition) {
                    break;
                }
            }
        }
        run.note(|_| Note::Chose { node: self.key, option: chosen });
        chosen
    }
}

impl Node for Selector {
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
        if let Some((inertia, _)) = &self.switching {
            inertia.start(&mut run.character.block);
        }
        self.options.choose(run, None);
        let chosen = self.choice(run);
        self.options.choose(run, chosen);
    }

    fn refresh(&self, run: &mut Run<'_>) {
        let Some((inertia, length)) = &self.switching else {
            if self.options.has_lost_choice(run.view()) {
                self.start(run);
            }
            return;
        };
        let chosen = self.choice(run);
        if chosen.map(|option| self.options.list[option].1) != self.options.chosen(&run.character.block) {
            inertia.begin(&mut run.character.block, *length, None, RootMotionFrom::Blend);
            self.options.choose(run, chosen);
        }
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        self.refresh(run);
        let moved = run.advance(self.branch(run.view(), 0)?, step);
        let Some((inertia, _)) = &self.switching else { return moved };
        inertia.advance(&mut run.character.block, step.dt, moved)
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let shown = run.record(self.branch(run.view(), 0)?);
        let Some((inertia, _)) = &self.switching else { return shown };
        inertia.record(run, shown)
    }

    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        self.options.choose_as_before(run, previous);
        if let Some((ours, theirs)) =
            self.switching.as_ref().zip(previous.node::<Self>().and_then(|it| it.switching.as_ref()))
        {
            ours.0.take_over(run, &theirs.0, previous.view);
        }
    }
}
