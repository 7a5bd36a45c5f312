//! The states that a machine is running, oldest first, possibly on top of a frozen pose.

use limber_format::program::{MachineDef, StateIx};

use crate::graph::Lowering;
use crate::state::{Block, Maybe, Slot, Slots, state};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stack {
    /// The state that counts as current while none runs.
    pub entry: StateIx,
    head: Slot<Head>,
    levels: Slots<Level>,
}

state! {
    struct Head {
        /// How many states are running.
        depth: u32,
        /// The layer weight of the frozen pose under the states, while there is one.
        frozen: Maybe<f32>,
    }
}

state! {
    struct Level {
        state: u32,
    }
}

impl Stack {
    pub fn lower(def: &MachineDef, lowering: &mut Lowering<'_>) -> Self {
        let head = lowering.state(Head::default());
        Self { entry: def.entry, head, levels: lowering.states(def.state_count as usize, Level::default()) }
    }

    #[inline(always)]
    pub fn depth(&self, block: &Block) -> usize {
        block[self.head].depth as usize
    }

    #[inline(always)]
    pub fn at(&self, block: &Block, level: usize) -> StateIx {
        StateIx(block[self.levels.at(level)].state)
    }

    #[inline(always)]
    pub fn states<'a>(
        &self,
        block: &'a Block,
    ) -> impl DoubleEndedIterator<Item = StateIx> + ExactSizeIterator + Clone + use<'a> {
        block[self.levels.first(block[self.head].depth)].iter().map(|level| StateIx(level.state))
    }

    /// The newest state.
    #[inline(always)]
    pub fn top(&self, block: &Block) -> Option<StateIx> {
        Some(self.at(block, self.depth(block).checked_sub(1)?))
    }

    #[inline(always)]
    pub fn current(&self, block: &Block) -> StateIx {
        self.top(block).unwrap_or(self.entry)
    }

    /// The current state, if it is all that runs. Most machines are like that most of the time, and then need
    /// none of the work of blending.
    #[inline(always)]
    pub fn settled(&self, block: &Block) -> Option<StateIx> {
        let (Head { depth, frozen }, state) = (block[self.head], self.at(block, 0));
        (depth == 1 && frozen.get().is_none() && !block[state].is_blending()).then_some(state)
    }

    pub fn frozen(&self, block: &Block) -> Option<f32> {
        block[self.head].frozen.get()
    }

    pub fn set_frozen(&self, block: &mut Block, layer_weight: f32) {
        block[self.head].frozen = Some(layer_weight).into();
    }

    /// The state must not be running.
    pub fn push(&self, block: &mut Block, state: StateIx) {
        let depth = self.depth(block);
        block[self.levels.at(depth)].state = state.0;
        block[self.head].depth += 1;
    }

    /// Stops the oldest `count` states, and drops the frozen pose.
    pub fn drop_oldest(&self, block: &mut Block, count: usize) {
        let depth = block[self.head].depth;
        let (levels, kept) = (&mut block[self.levels.first(depth)], depth as usize - count);
        levels.copy_within(count.., 0);
        // Equal stacks then give equal snapshots.
        levels[kept..].fill(Level::default());
        block[self.head] = Head { depth: kept as u32, frozen: None.into() };
    }

    pub fn clear(&self, block: &mut Block) {
        self.drop_oldest(block, self.depth(block));
    }

    /// Whether it holds only these states, and each at most once.
    pub fn is_sound(&self, block: &Block, own: &std::ops::Range<u32>) -> bool {
        let is_new = |level: usize, state| !self.states(block).take(level).any(|older| older == state);
        self.depth(block) <= own.len()
            && self
                .states(block)
                .enumerate()
                .all(|(level, state)| own.contains(&state.0) && is_new(level, state))
    }
}
