//! A state machine as its file describes it, with every name resolved.

/// The parameter through which a game asks for a switch. No time value may take this name from the game.
pub const STATE_PARAMETER: &str = "state";

/// A checked state machine. Every index in it is in range, and no reference leads back to itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Machine {
    /// The named time values.
    pub parameters: Vec<(String, Time)>,
    /// The named clips.
    pub clips: Vec<(String, Clip)>,
    /// The states.
    pub states: Vec<State>,
    /// The index of the first state.
    pub start: usize,
}

/// A state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// Its name, which is that of its clip.
    pub name: String,
    /// An index into [`Machine::clips`].
    pub clip: usize,
    /// The indices of the states that it may switch to, each once.
    pub allowed: Vec<usize>,
}

/// A function of one input.
#[derive(Clone, Debug, PartialEq)]
pub enum Time {
    /// A finite constant.
    Number(f32),
    /// The input.
    Identity,
    /// One of [`Machine::parameters`], of the input.
    Parameter(usize),
    /// A number that the game supplies under this name.
    Host(String),
    /// The first of the second of the input.
    Compose(Box<Time>, Box<Time>),
    /// The input, changed by each operator in turn. Every operand is a function of the original input.
    Chain(Vec<(Operator, Time)>),
}

/// What a step of a [`Time::Chain`] does to the value so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `*`
    Multiply,
    /// `/`
    Divide,
    /// `m`
    Min,
    /// `M`
    Max,
    /// `r`: down to a multiple of the operand.
    RoundDown,
    /// `R`: up to one.
    RoundUp,
    /// `f`: how far it is above the multiple below it.
    Remainder,
    /// `F`: how far it is below the multiple above it.
    Shortfall,
}

/// A pose and events, as a function of time.
#[derive(Clone, Debug, PartialEq)]
pub enum Clip {
    /// The rest pose.
    Rest,
    /// One of [`Machine::clips`].
    Named(usize),
    /// The model's clip of this index, which wraps after one unit of time.
    Armature(usize),
    /// A clip at another time.
    Apply(Box<Clip>, Time),
    /// A clip, and an event of this name when the time value rises from below 0.
    Trigger(Box<Clip>, Time, String),
    /// A blend of two clips.
    Slerp {
        /// The clips at weight 0 and at weight 1.
        clips: Box<[Clip; 2]>,
        /// The time of both.
        time: Time,
        /// The weight.
        weight: Time,
    },
}

/// What an event's text asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal<'a> {
    /// Nothing: it goes to the game.
    Plain,
    /// A switch to the state of this name.
    Switch(&'a str),
    /// Something that Forge does not know, or nothing at all. The event is dropped.
    Unknown,
}

impl<'a> Signal<'a> {
    /// Reads an event's text.
    pub fn of(text: &'a str) -> Self {
        match text.strip_prefix("!transition:") {
            Some(state) => Self::Switch(state),
            None if text.starts_with('!') || text.trim().is_empty() => Self::Unknown,
            None => Self::Plain,
        }
    }
}
