//! The component that plays a graph.

use std::sync::Arc;

use bevy::prelude::*;
use limber_runtime::{Detail, Graph, Id, InputError, Instance, ParameterValue, Trigger};

use crate::rig::Rig;
use crate::{Input, LimberGraph, ParameterName, math};

/// Plays a graph on the glTF scene under its entity.
///
/// The entity's space is the character's: metres, with Y up and the character facing +Z, as in the editor.
#[derive(Component)]
#[require(Transform, Rig)]
pub struct Animator {
    /// The export. Assign another dataset or another graph at any time: the character carries on once it has loaded.
    pub graph: Handle<LimberGraph>,
    /// Multiplies the passing of time. 0 holds the character still, and so does anything less.
    pub speed: f32,
    /// How much of the pose to compute. `Detail::NoPose` leaves the joints alone, for a character nobody sees.
    pub detail: Detail,
    /// Who moves the entity.
    pub root_motion_mode: RootMotionMode,
    seed: u64,
    instance: Option<Instance>,
    /// The asset as it last was. The instance may have moved on, by the game's own doing.
    asset: Option<Arc<Graph>>,
    /// The latest value of each parameter that was set before the graph loaded.
    waiting: Vec<Waiting>,
    /// The parameters that have been warned of.
    refused: Vec<Id>,
}

type Setter = dyn FnOnce(&mut Instance) -> Result<(), InputError> + Send + Sync;

struct Waiting {
    id: Id,
    name: String,
    set: Box<Setter>,
}

/// What becomes of a character's root motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootMotionMode {
    /// It moves and turns the entity's `Transform`.
    #[default]
    Apply,
    /// The game reads [`Animator::root_motion`], for a character controller say, or ignores it.
    Manual,
}

impl Animator {
    /// A character that starts as soon as its graph has loaded.
    pub fn new(graph: Handle<LimberGraph>) -> Self {
        Self {
            graph,
            speed: 1.0,
            detail: Detail::Full,
            root_motion_mode: RootMotionMode::Apply,
            seed: 0,
            instance: None,
            asset: None,
            waiting: Vec::new(),
            refused: Vec::new(),
        }
    }

    /// Gives it a seed for the graph's random choices, in place of 0. Give each member of a crowd its own.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Chooses who moves the entity.
    #[must_use]
    pub fn with_root_motion_mode(self, root_motion_mode: RootMotionMode) -> Self {
        Self { root_motion_mode, ..self }
    }

    /// Sets a parameter, even before the graph has loaded: `hero.set("speed", 3.0)`.
    ///
    /// A wrong name, type or number is ignored with one warning, so that a reloaded graph cannot stop the game.
    pub fn set<V: Input>(&mut self, parameter: impl ParameterName<V::Value>, value: V) {
        self.write(parameter, value.value());
    }

    /// Fires a trigger.
    pub fn fire(&mut self, trigger: impl ParameterName<Trigger>) {
        self.write(trigger, Trigger);
    }

    /// The last update's move and turn, in the character's own frame: `*transform = *transform * motion`.
    pub fn root_motion(&self) -> Transform {
        let motion = self.instance.as_ref().map(Instance::root_motion).unwrap_or_default();
        let (translation, rotation) = (motion.translation(), motion.rotation());
        math::to_bevy(limber_runtime::Transform { translation, rotation, ..default() })
    }

    /// The runtime's own character, once the graph has loaded: for curves, states and snapshots.
    pub fn instance(&self) -> Option<&Instance> {
        self.instance.as_ref()
    }

    /// The same, to change: for slots, restoring and ragdolls.
    pub fn instance_mut(&mut self) -> Option<&mut Instance> {
        self.instance.as_mut()
    }

    fn write<T: ParameterValue + Send + Sync + 'static>(&mut self, name: impl ParameterName<T>, value: T) {
        let parameter = name.handle();
        let id = parameter.id();
        match self.instance.as_mut().map(|instance| instance.set(parameter, value)) {
            Some(Ok(())) => {}
            Some(Err(error)) => self.refuse(id, || name.describe(), error),
            None => {
                self.waiting.retain(|waiting| waiting.id != id);
                let set = Box::new(move |instance: &mut Instance| instance.set(parameter, value));
                self.waiting.push(Waiting { id, name: name.describe(), set });
            }
        }
    }

    fn refuse(&mut self, id: Id, name: impl FnOnce() -> String, error: InputError) {
        if self.refused.contains(&id) {
            return;
        }
        self.refused.push(id);
        let parameters = self.instance.iter().flat_map(|instance| instance.graph().parameters());
        let known: Vec<_> = parameters.map(|known| format!("{} ({})", known.name, known.kind)).collect();
        warn!("{}: the parameter {} was not set: {error}. It has {}.", self.path(), name(), known.join(", "));
    }

    pub(crate) fn time_step(&self, time: &Time) -> f32 {
        Some(time.delta_secs() * self.speed).filter(|dt| (0.0..f32::INFINITY).contains(dt)).unwrap_or(0.0)
    }

    /// The graph's file, for messages.
    pub(crate) fn path(&self) -> String {
        self.graph.path().map_or("the graph".into(), ToString::to_string)
    }

    pub(crate) fn is_on(&self, asset: &Arc<Graph>) -> bool {
        self.asset.as_ref().is_some_and(|seen| Arc::ptr_eq(seen, asset))
    }

    /// Starts on the asset, or carries on with it.
    pub(crate) fn change_to(&mut self, asset: &Arc<Graph>) {
        self.asset = Some(asset.clone());
        self.refused.clear();
        if let Some(instance) = &mut self.instance {
            return instance.set_dataset(asset.clone()).unwrap_or_else(|_| instance.reload(asset.clone()));
        }
        self.instance = Some(Instance::with_seed(asset.clone(), self.seed));
        for Waiting { id, name, set } in std::mem::take(&mut self.waiting) {
            if let Some(Err(error)) = self.instance.as_mut().map(set) {
                self.refuse(id, || name, error);
            }
        }
    }
}
