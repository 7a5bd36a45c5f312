//! The behaviour matrix.

use std::ops::{Deref, DerefMut};

use limber_runtime::Id;
use serde::{Deserialize, Serialize};

use super::{Compiled, Compiler, Describe};
use crate::Key;
use crate::reflect::{Access, Input, List, Number, Reflect, Setting, Value, Wire, choice, kind, pin, record};

/// The weight to and from a state that has just been added.
const NEW_WEIGHT: f32 = 10.0;

kind! {
    /// Idle life for pets and crowds: plays one state for a while, and then draws the next from a table of
    /// weights. Select the node to edit the table.
    BehaviourMatrix("Behaviour matrix", Pose, Matrix) -> Pose {
        /// The states, each with its row of weights.
        states: Behaviours => [own_view()];
        /// Liveliness: above 8 the rest state is drawn less often, and below 8 more.
        activation: Input<f32> = 8.0f32 => [range(0.0, 16.0)];
        /// While true, moves to the next enabled state in each update. Wire a trigger.
        next: Input<bool>;
        /// The same, the other way round.
        previous: Input<bool>;
        /// The button is down on the character.
        pressed: Input<bool>;
        /// The character is being dragged.
        dragged: Input<bool>;
        /// The character has landed after a drag. Ticked, it lands as soon as it is let go.
        landed: Input<bool> = true;
        /// Plays while the button is down, until it is released or dragged.
        click_start: Wire<pin::Pose>;
        /// Plays once when the button is released without a drag.
        click_end: Wire<pin::Pose>;
        /// Plays while the character is dragged.
        drag: Wire<pin::Pose>;
        /// Plays once when it lands.
        drop: Wire<pin::Pose>;
        /// The shortest time between two draws. A longer clip holds for its own length.
        min_hold: f32 = 0.5f32 => [range(0.001, 1_000_000.0), unit(" s")];
        /// How long a change of state blends.
        blend: f32 = 0.2f32 => [seconds()];
    }
}

record! {
    /// A state of a behaviour matrix.
    Behaviour {
        /// The name that `limber run` shows.
        name: String => [required(), names_row(), row_id()];
        /// What it plays. Without a pose it counts as disabled.
        pose: Wire<pin::Pose> => [row_id()];
        /// Whether it can be entered. Without this it always can.
        enabled: Option<Input<bool>>;
        /// Multiplies its column, to make it more or less likely. Without this the factor is 1.
        scale: Option<Input<f32>> => [at_least(0.0), unit("×")];
        /// The way that the game should walk the character meanwhile.
        mobility: Mobility;
        /// It plays first. Without such a state, the first one does.
        start: bool => [unique()];
        /// Activation acts on it, and it follows a hook. Without such a state, that is the first one.
        rest: bool => [unique()];
        /// Its row: for each state, the weight of following this one.
        weights: Weights;
    }
}

choice! {
    /// The way that a state walks.
    Mobility { Still = "Still", Left = "Left", Right = "Right", }
}

/// A row of a behaviour matrix.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Weights(pub Vec<f32>);

impl Setting for Weights {
    fn access(&mut self) -> Access<'_> {
        Access::Table
    }
}

impl Reflect for Weights {
    fn to_value(&self) -> Value {
        Value::Columns { cells: self.0.iter().copied().map(Number).collect(), fresh: Number(NEW_WEIGHT) }
    }

    fn from_value(value: Value) -> Option<Self> {
        let Value::Columns { cells, .. } = value else { return None };
        Some(Self(cells.into_iter().map(|cell| cell.0).collect()))
    }
}

/// A matrix's states. Adding, removing or moving one does the same to its column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Behaviours(pub Vec<Behaviour>);

impl Default for Behaviours {
    /// A pet.
    fn default() -> Self {
        let states = [
            ("Idle", Mobility::Still, [40.0, 20.0, 10.0, 10.0, 10.0, 10.0]),
            ("Sit", Mobility::Still, [30.0, 40.0, 20.0, 10.0, 10.0, 10.0]),
            ("Sleep", Mobility::Still, [20.0, 20.0, 60.0, 0.0, 0.0, 0.0]),
            ("Left", Mobility::Left, [40.0, 10.0, 0.0, 20.0, 20.0, 10.0]),
            ("Right", Mobility::Right, [40.0, 10.0, 0.0, 20.0, 20.0, 10.0]),
            ("Special", Mobility::Still, [50.0, 20.0, 10.0, 10.0, 10.0, 0.0]),
        ];
        let state = |(name, mobility, row): (&str, Mobility, [f32; 6])| Behaviour {
            name: name.into(),
            mobility,
            weights: Weights(row.into()),
            ..Behaviour::default()
        };
        Self(states.map(state).into())
    }
}

impl Deref for Behaviours {
    type Target = [Behaviour];

    fn deref(&self) -> &[Behaviour] {
        &self.0
    }
}

impl DerefMut for Behaviours {
    fn deref_mut(&mut self) -> &mut [Behaviour] {
        &mut self.0
    }
}

impl Setting for Behaviours {
    fn access(&mut self) -> Access<'_> {
        Access::List(self)
    }
}

impl Reflect for Behaviours {
    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: Value) -> Option<Self> {
        Vec::from_value(value).map(Self)
    }
}

impl List for Behaviours {
    fn rows(&mut self) -> Vec<Access<'_>> {
        self.0.rows()
    }

    fn add_row(&mut self) {
        let mut names = (self.len() + 1..).map(|number| format!("State {number}"));
        let name = names.find(|name| self.iter().all(|state| state.name != *name)).unwrap_or_default();
        self.0.push(Behaviour { name, ..Behaviour::default() });
        self.make_square(NEW_WEIGHT);
    }

    fn remove_row(&mut self, index: usize) {
        self.make_square(0.0);
        self.0.remove(index);
        for state in self.iter_mut() {
            state.weights.0.remove(index);
        }
    }

    fn swap_rows(&mut self, a: usize, b: usize) {
        self.make_square(0.0);
        self.swap(a, b);
        self.iter_mut().for_each(|state| state.weights.0.swap(a, b));
    }
}

impl Behaviours {
    /// Gives each row one weight for each state, filling in `weight`.
    pub fn make_square(&mut self, weight: f32) {
        let count = self.len();
        self.iter_mut().for_each(|state| state.weights.0.resize(count, weight));
    }

    /// The index of the state that plays first.
    pub fn start(&self) -> usize {
        self.iter().position(|state| state.start).unwrap_or(0)
    }

    /// The index of the rest state.
    pub fn rest(&self) -> usize {
        self.iter().position(|state| state.rest).unwrap_or(0)
    }

    /// The chance that each state follows the state `from`, with each column's weights multiplied by its factor.
    /// A row without weight stays where it is.
    pub fn chances(&self, from: usize, factors: &[f64]) -> Vec<f64> {
        let weight =
            |to: usize| self[from].weights.0.get(to).map_or(0.0, |&weight| f64::from(weight)) * factors[to];
        let total: f64 = (0..self.len()).map(weight).sum();
        (0..self.len())
            .map(|to| if total > 0.0 { weight(to) / total } else { f64::from(to == from) })
            .collect()
    }

    /// The share of all draws that each state gets in the long run, from the state `from`.
    pub fn long_run(&self, from: usize, factors: &[f64]) -> Vec<f64> {
        let count = self.len();
        // Staying put half of the time has the same long run, and settles even where states alternate.
        let lazy = |row: usize| {
            let chances = self.chances(row, factors).into_iter().enumerate();
            chances.map(|(to, chance)| 0.5 * (chance + f64::from(to == row))).collect()
        };
        let mut table: Vec<Vec<f64>> = (0..count).map(lazy).collect();
        // Each squaring doubles the number of draws.
        for _ in 0..24 {
            let product =
                |row: &[f64], to: usize| row.iter().zip(&table).map(|(chance, next)| chance * next[to]).sum();
            table = table.iter().map(|row| (0..count).map(|to| product(row, to)).collect()).collect();
        }
        table.into_iter().nth(from).unwrap_or_default()
    }
}

impl BehaviourMatrix {
    /// What the runtime knows a state of the matrix with this key by. A hook is told from a state of the same name.
    pub fn state_id(matrix: &Key, name: &str, is_hook: bool) -> Id {
        Id::new(&format!("{matrix}/{}/{name}", !is_hook))
    }
}

impl Describe for BehaviourMatrix {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        compiler.matrix(self)
    }
}
