//! Building state machines.

use glam::Vec2;

use super::{Condition, Refusal, Socket, Transaction};
use crate::arrange::{self, Frame};
use crate::kinds::{Clip, Conduit, EntryOverride, Graph, IdParameter, State, StateMachine, Transition};
use crate::{Content, Key, Kind, Name, Part, Scope};

/// What a new state holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NewState {
    /// An empty pose graph.
    Tree,
    /// A node for the model's clip of this name.
    Clip(String),
    /// A node for this slot.
    Slot(Key),
    /// A state machine.
    Machine,
    /// Nothing: an off state.
    Off,
}

impl Transaction<'_> {
    /// Gives an empty graph its first state machine.
    pub fn start_with_machine(&mut self) -> Key {
        let machine = self.add(&Scope::root(), StateMachine::default());
        self.update(&Key::root(), |graph: &mut Graph| graph.pose = machine.clone().into()).ok();
        machine
    }

    /// Adds a state. A machine's first one becomes its entry state.
    pub fn add_state(&mut self, machine: &Key, content: NewState, at: Option<Vec2>) -> Result<Key, Refusal> {
        let name = match &content {
            NewState::Tree => "State".to_owned(),
            NewState::Clip(clip) => clip.clone(),
            NewState::Slot(slot) => self.title(slot),
            NewState::Machine => "Machine".to_owned(),
            NewState::Off => "Off".to_owned(),
        };
        self.add_named_state(machine, self.unused_name(&machine.scope(Part::States), &name), content, at)
    }

    /// Adds a state for each clip, in a block that starts at `at`, or below the states that are in its way.
    pub fn add_clip_states_at(
        &mut self,
        machine: &Key,
        clips: &[String],
        at: Vec2,
    ) -> Result<Vec<Key>, Refusal> {
        /// Between two states there is room for an arrow, and across also for its condition.
        const GAP: Vec2 = Vec2::new(120.0, 40.0);
        let canvas = machine.scope(Part::States);
        self.settle(&canvas);
        let blockers = arrange::blockers(self, &canvas);
        let states = self.add_clip_states(machine, clips)?;
        let sizes = states.iter().map(|state| arrange::size(self, &canvas, &state.clone().into()));
        let largest = sizes.fold(Vec2::ZERO, Vec2::max);
        let rows = (clips.len() as f32 * 2.0).sqrt().max(4.0) as usize;
        let cell = |index: usize| Vec2::new((index / rows) as f32, (index % rows) as f32) * (largest + GAP);
        let counts = Vec2::new(clips.len().div_ceil(rows) as f32, rows.min(clips.len()) as f32);
        let block = Frame { min: at - largest / 2.0, size: counts * (largest + GAP) - GAP };
        let corner = block.clear_of(&blockers, false).min;
        for (index, state) in states.iter().enumerate() {
            self.place(state.clone().into(), corner + cell(index));
        }
        Ok(states)
    }

    fn add_clip_states(&mut self, machine: &Key, clips: &[String]) -> Result<Vec<Key>, Refusal> {
        let (slots, mut names) = (self.slots_for(clips)?, self.names_in(&machine.scope(Part::States)));
        let add = |(clip, slot): (&String, Key)| {
            self.add_named_state(machine, names.claim(clip), NewState::Slot(slot), None)
        };
        clips.iter().zip(slots).map(add).collect()
    }

    fn add_named_state(
        &mut self,
        machine: &Key,
        name: String,
        content: NewState,
        at: Option<Vec2>,
    ) -> Result<Key, Refusal> {
        let canvas = machine.scope(Part::States);
        let has_entry = self.get::<StateMachine>(machine).ok_or_else(Refusal::gone)?.entry.get().is_some();
        let state = State { name, off: content == NewState::Off, ..State::default() };
        let state = match at {
            Some(at) => self.add_at(&canvas, state, at)?,
            None => self.add(&canvas, state),
        };
        let inside = state.scope(Part::Pose);
        match content {
            NewState::Tree | NewState::Off => {}
            NewState::Clip(clip) => {
                let slot = self.slot_for(&clip)?;
                self.play_slot(&state, slot)?;
            }
            NewState::Slot(slot) => self.play_slot(&state, slot)?,
            NewState::Machine => {
                let nested = self.add(&inside, StateMachine::default());
                self.update(&state, |state: &mut State| state.pose = nested.into())?;
            }
        }
        if !has_entry {
            self.make_entry(&state)?;
        }
        Ok(state)
    }

    /// Makes an empty state, or one that plays a single clip, play this slot.
    pub fn play_slot(&mut self, state: &Key, slot: Key) -> Result<(), Refusal> {
        match self.content(state) {
            Content::Clip(node) => self.update(&node.clone(), |clip: &mut Clip| clip.slot = slot.into()),
            Content::Empty => {
                let node = self.add(&state.scope(Part::Pose), Clip { slot: slot.into(), ..Clip::default() });
                self.update(state, |state: &mut State| state.pose = node.into())
            }
            _ => Err(Refusal(format!("{} holds more than a clip. Open it to add one.", self.title(state)))),
        }
    }

    fn machine_around(&self, state: &Key) -> Result<Key, Refusal> {
        self.get::<State>(state).and(self.machine_of(state)).cloned().ok_or_else(Refusal::gone)
    }

    /// Makes a state the one that its machine starts in.
    pub fn make_entry(&mut self, state: &Key) -> Result<(), Refusal> {
        self.update(&self.machine_around(state)?, |machine: &mut StateMachine| {
            machine.entry = state.clone().into()
        })
    }

    /// Joins two states by a conduit with one transition, or adds a transition to the one that they have.
    ///
    /// The new transition never starts until it is given a condition. Where the conduit overrides a global transition,
    /// it is a copy of that instead.
    pub fn add_conduit(&mut self, from: &Key, to: &Key) -> Result<Key, Refusal> {
        let conduit = self.empty_conduit(from, to)?;
        let logic = conduit.scope(Part::Logic);
        let is_first = self.all::<Transition>(&logic).next().is_none();
        let global = self.globals_to(to).next().map(|(key, _)| key.clone()).filter(|_| is_first);
        match global {
            Some(global) => drop(self.copy_into_conduit(&global, &conduit)?),
            None => drop(self.add(&logic, Transition { condition: false.into(), ..Transition::default() })),
        }
        Ok(conduit)
    }

    /// Makes a conduit, a global transition or an entry override lead to another state.
    pub fn retarget(&mut self, way: &Key, state: &Key) -> Result<(), Refusal> {
        let to = state.clone().into();
        match self.item(way).ok_or_else(Refusal::gone)?.kind.clone() {
            Kind::Conduit(conduit) => match conduit.from.get().and_then(|from| self.conduit(from, state)) {
                Some(other) if other != way => {
                    Err(Refusal(format!("{} is there already. Add a transition to that.", self.title(other))))
                }
                _ => self.set(way, Conduit { to, ..conduit }),
            },
            Kind::Transition(global) => self.set(way, Transition { to, ..global }),
            Kind::EntryOverride(entry) => self.set(way, EntryOverride { state: to, ..entry }),
            _ => Err(Refusal::gone()),
        }
    }

    /// Gives an item the place of another in their order of checking. Those between them move by one.
    pub fn move_in_order(&mut self, key: &Key, place: &Key) -> Result<(), Refusal> {
        let rank = |key: &Key| self.item(key).map(|item| item.rank).ok_or_else(Refusal::gone);
        let earlier = rank(place)? < rank(key)?;
        while let Some(next) = self.neighbour(key, earlier).filter(|_| key != place).cloned() {
            self.swap_order(key, &next)?;
            if next == *place {
                break;
            }
        }
        Ok(())
    }

    /// Blocks the global transition to `to` while in `from`, by a conduit without transitions.
    pub fn block(&mut self, from: &Key, to: &Key) -> Result<Key, Refusal> {
        let conduit = self.empty_conduit(from, to)?;
        let inside: Vec<Key> =
            self.children(&conduit.scope(Part::Logic)).map(|(key, _)| key.clone()).collect();
        self.remove(&inside).map(|()| conduit)
    }

    /// The conduit between two states, made empty if there is none.
    fn empty_conduit(&mut self, from: &Key, to: &Key) -> Result<Key, Refusal> {
        let machine = self.machine_around(from)?;
        if machine != self.machine_around(to)? {
            return Err(Refusal("A conduit joins two states of one machine.".into()));
        }
        let conduit = Conduit { from: from.clone().into(), to: to.clone().into() };
        let canvas = machine.scope(Part::States);
        Ok(self.conduit(from, to).cloned().unwrap_or_else(|| self.add(&canvas, conduit)))
    }

    /// Adds a global transition to a state. It never starts until it is given a condition.
    pub fn add_global(&mut self, state: &Key) -> Result<Key, Refusal> {
        let global =
            Transition { to: state.clone().into(), condition: false.into(), ..Transition::default() };
        Ok(self.add(&self.machine_around(state)?.scope(Part::Global), global))
    }

    /// Adds an entry override to a state. It never applies until it is given a condition.
    pub fn add_entry_override(&mut self, state: &Key) -> Result<Key, Refusal> {
        let way = EntryOverride { state: state.clone().into(), condition: false.into() };
        Ok(self.add(&self.machine_around(state)?.scope(Part::Entry), way))
    }

    /// Fills a machine with a state for each clip, each reached by a global transition when the new ID
    /// parameter `clip` is its name.
    pub fn add_state_per_clip(&mut self, machine: &Key, clips: &[String]) -> Result<(), Refusal> {
        let Some(first) = clips.first() else { return Ok(()) };
        let name = self.unused_name(&Scope::Parameters, "clip");
        let parameter = self.add(
            &Scope::Parameters,
            IdParameter { name, default: first.as_str().into(), ..IdParameter::default() },
        );
        for state in self.add_clip_states(machine, clips)? {
            self.reach_by_name(&state, &parameter)?;
        }
        Ok(())
    }

    /// Adds a forced global transition to a state, which starts when an ID parameter is the state's name.
    /// A nested machine also gets an entry override, so that it does not pass through its entry state first.
    pub fn reach_by_name(&mut self, state: &Key, parameter: &Key) -> Result<Key, Refusal> {
        let (global, name) = (self.add_global(state)?, Name(self.title(state)));
        self.update(&global, |global: &mut Transition| global.forced = true)?;
        self.add_condition(
            &Socket { key: global.clone(), pin: 0 },
            Condition::Is(parameter.clone(), name.clone()),
        )?;
        let machine = self.machine_around(state)?;
        let is_nested = self.item(&machine).is_some_and(|item| item.scope != Scope::root());
        if is_nested && self.get::<StateMachine>(&machine).is_some_and(|it| it.entry.get() != Some(state)) {
            let way = self.add_entry_override(state)?;
            self.add_condition(&Socket { key: way, pin: 0 }, Condition::Is(parameter.clone(), name))?;
        }
        Ok(global)
    }
}
