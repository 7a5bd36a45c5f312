//! Entities that follow a graph's sockets.

use bevy::prelude::*;

use crate::rig::Rig;
use crate::{Animator, math};

/// Keeps a child of an [`Animator`]'s entity at one of the graph's sockets. Its children are in metres, and lie where
/// the editor's preview shows the socket's prop.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Socket {
    name: String,
    has_warned: bool,
}

impl Socket {
    /// The socket with this name in the editor. If the graph has none, the entity stays where it is, with one warning.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), has_warned: false }
    }
}

pub(crate) fn follow(
    mut sockets: Query<(&mut Socket, &mut Transform, &ChildOf)>,
    animators: Query<(&Animator, &Rig)>,
) {
    for (mut socket, mut transform, child_of) in &mut sockets {
        let Ok((animator, rig)) = animators.get(child_of.parent()) else {
            if !std::mem::replace(&mut socket.has_warned, true) {
                warn!(
                    "The socket `{}` follows nothing. Make it a child of an Animator's entity.",
                    socket.name
                );
            }
            continue;
        };
        let (Some(instance), Some(pose)) = (animator.instance(), rig.pose()) else { continue };
        match instance.graph().socket(&socket.name) {
            Ok(found) => {
                let matrix = found.model_transform(pose, instance.graph().skeleton());
                let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
                *transform = math::to_bevy(limber_runtime::Transform { translation, rotation, scale });
            }
            Err(error) if !socket.has_warned => {
                warn!("{}: {error}", animator.path());
                socket.has_warned = true;
            }
            Err(_) => {}
        }
    }
}
