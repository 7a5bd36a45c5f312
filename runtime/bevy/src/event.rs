//! A graph's events as Bevy's.

use bevy::prelude::*;
use limber_runtime::{EventValue, Id};

use crate::Animator;
use crate::rig::Rig;

/// Something that a character's clips or states reported. Observe the entity, or read these as messages.
///
/// One that lasts, such as a state's tag, comes in every frame from its `began` to its `ended`.
#[derive(EntityEvent, Message, Clone, Copy, Debug, Deref)]
#[non_exhaustive]
pub struct LimberEvent {
    /// The entity with the [`Animator`].
    pub entity: Entity,
    /// Its name, kind and weight. These fields can be read directly too.
    #[deref]
    pub report: limber_runtime::Event,
    /// The entity of the joint that it carries, such as the foot of a step.
    pub joint: Option<Entity>,
}

impl LimberEvent {
    /// Whether it has this name, given as a `&str` or an [`Id`].
    pub fn is(&self, name: impl Into<Id>) -> bool {
        self.report.id == name.into()
    }

    /// The number that it carries, such as the damage of a hit.
    pub fn number(&self) -> Option<f32> {
        self.value.and_then(EventValue::number)
    }

    /// Whether it carries this ID, such as the name of a surface.
    pub fn carries(&self, name: impl Into<Id>) -> bool {
        self.value.and_then(EventValue::id) == Some(name.into())
    }
}

pub(crate) fn send(
    animators: Query<(Entity, &Animator, &Rig)>,
    mut messages: MessageWriter<LimberEvent>,
    mut commands: Commands,
) {
    for (entity, animator, rig) in &animators {
        for &report in animator.instance().into_iter().flat_map(|instance| instance.events()) {
            let joint = report.value.and_then(|value| rig.entity_of(value.joint()?));
            messages.write(LimberEvent { entity, report, joint });
            commands.trigger(LimberEvent { entity, report, joint });
        }
    }
}
