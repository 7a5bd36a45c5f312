//! Upper bounds on what an update adds to its lists, by which it never allocates.

use std::ops::Add;

/// An upper bound on what one update adds to the frame's lists.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    pub tasks: u32,
    pub events: u32,
    pub mask_terms: u32,
    pub goal_bytes: u32,
}

fn count(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

impl Budget {
    pub fn tasks(tasks: usize) -> Self {
        Self { tasks: count(tasks), ..Self::default() }
    }

    pub fn events(events: usize) -> Self {
        Self { events: count(events), ..Self::default() }
    }

    pub fn mask_terms(terms: usize) -> Self {
        Self { mask_terms: count(terms), ..Self::default() }
    }

    /// For one task with so many goals.
    pub fn task_with_goals<G>(goals: usize) -> Self {
        Self { goal_bytes: count(size_of::<u32>() + goals * size_of::<G>()), ..Self::tasks(1) }
    }

    fn combine(self, other: Self, with: impl Fn(u32, u32) -> u32) -> Self {
        Self {
            tasks: with(self.tasks, other.tasks),
            events: with(self.events, other.events),
            mask_terms: with(self.mask_terms, other.mask_terms),
            goal_bytes: with(self.goal_bytes, other.goal_bytes),
        }
    }

    pub fn max(self, other: Self) -> Self {
        self.combine(other, u32::max)
    }

    pub fn times(self, factor: usize) -> Self {
        self.combine(self, |each, _| each.saturating_mul(count(factor)))
    }
}

impl Add for Budget {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, u32::saturating_add)
    }
}

/// What is known about a pose node before it runs, given a dataset.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub presence: Presence,
    /// The budget needed in any update.
    pub running: Budget,
    /// The budget needed in the update that starts the node, when each machine has one state.
    pub starting: Budget,
}

impl Bounds {
    pub fn leaf(presence: Presence, budget: Budget) -> Self {
        Self { presence, running: budget, starting: budget }
    }

    /// For a node that runs only one of two inputs.
    pub fn either(self, other: Self) -> Self {
        Self {
            presence: self.presence.max(other.presence),
            running: self.running.max(other.running),
            starting: self.starting.max(other.starting),
        }
    }

    /// For a node that runs both inputs.
    pub fn both(self, other: Self) -> Self {
        Self { presence: self.presence.max(other.presence), ..self.plus_budgets(other) }
    }

    pub fn plus_budgets(self, other: Self) -> Self {
        Self { running: self.running + other.running, starting: self.starting + other.starting, ..self }
    }

    pub fn plus(self, budget: Budget) -> Self {
        self.plus_budgets(Self::leaf(Presence::Never, budget))
    }
}

/// Whether a node has a pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Presence {
    #[default]
    Never,
    /// It depends on what the game has put into a graph slot or a pose slot.
    IfFilled,
    Always,
}
