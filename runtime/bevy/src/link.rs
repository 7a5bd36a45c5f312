//! The live link, through which the editor attaches to the game.

use std::fmt::Write;

use bevy::prelude::*;
use limber_runtime::Link;

use crate::Animator;

/// While the game has this resource, the editor can attach to every [`Animator`]. It needs the `link` feature.
///
/// ```no_run
/// # fn main() -> std::io::Result<()> {
/// # let mut app = bevy::prelude::App::new();
/// app.insert_resource(limber_bevy::LimberLink::open()?);
/// # Ok(()) }
/// ```
///
/// The editor lists a character by its entity's `Name` and number.
#[derive(Resource, Debug, Deref)]
pub struct LimberLink(pub Link);

impl LimberLink {
    /// Listens for an editor on this computer only. For another address, wrap what `Link::open_at` gives.
    pub fn open() -> std::io::Result<Self> {
        Link::open().map(Self)
    }
}

pub(crate) fn serve(
    link: Option<ResMut<LimberLink>>,
    mut animators: Query<(Entity, Option<&Name>, &mut Animator)>,
    time: Res<Time>,
    mut label: Local<String>,
) {
    let Some(mut link) = link else { return };
    for (entity, name, mut animator) in &mut animators {
        let dt = animator.time_step(&time);
        if let Some(instance) = animator.instance_mut() {
            label.clear();
            write!(label, "{} {entity}", name.map_or("Entity", Name::as_str)).ok();
            link.0.serve(&label, instance, dt);
        }
    }
}
