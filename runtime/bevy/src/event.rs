//! A graph's events as Bevy's.

use bevy::prelude::*;
use limber_runtime::Id;

use crate::Animator;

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
}

impl LimberEvent {
    /// Whether it has this name, given as a `&str` or an [`Id`].
    pub fn is(&self, name: impl Into<Id>) -> bool {
        self.report.id == name.into()
    }
}

pub(crate) fn send(
    animators: Query<(Entity, &Animator)>,
    mut messages: MessageWriter<LimberEvent>,
    mut commands: Commands,
) {
    for (entity, animator) in &animators {
        for &report in animator.instance().into_iter().flat_map(|instance| instance.events()) {
            messages.write(LimberEvent { entity, report });
            commands.trigger(LimberEvent { entity, report });
        }
    }
}
