//! A node that follows a socket.

use godot::builtin::math::ApproxEq;
use godot::classes::Engine;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};

use crate::animator::LimberAnimator;

/// Follows one of a graph's sockets. Make a sword or a hat its child.
///
/// Its children are in metres, and lie where Limber's preview shows the socket's prop.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct LimberSocket3D {
    /// The animator of the character.
    #[export]
    #[var(get = get_animator, set = set_animator)]
    animator: PhantomVar<Option<Gd<LimberAnimator>>>,
    animator_id: Option<InstanceId>,
    /// The socket's name in Limber.
    #[export]
    socket: StringName,
    /// The last name that the graph lacked, so that it is reported once.
    refused: Option<StringName>,
    base: Base<Node3D>,
}

#[godot_api]
impl LimberSocket3D {
    #[func]
    fn get_animator(&self) -> Option<Gd<LimberAnimator>> {
        Gd::try_from_instance_id(self.animator_id?).ok()
    }

    #[func]
    fn set_animator(&mut self, animator: Option<Gd<LimberAnimator>>) {
        let follow = self.base().callable("_follow");
        if let Some(mut earlier) = self.get_animator() {
            earlier.disconnect("pose_applied", &follow);
        }
        self.animator_id = animator.as_ref().map(Gd::instance_id);
        if let Some(mut animator) = animator {
            animator.connect("pose_applied", &follow);
        }
    }

    #[func(rename = _follow)]
    fn follow(&mut self) {
        let Some(animator) = self.get_animator().filter(|_| self.base().is_inside_tree()) else { return };
        let place = animator.bind().socket(&self.socket);
        match place {
            // Godot's editor would draw again in every frame.
            Ok(place)
                if Engine::singleton().is_editor_hint()
                    && place.approx_eq(&self.base().get_global_transform()) => {}
            Ok(place) => self.base_mut().set_global_transform(place),
            Err(_) if self.socket.is_empty() || self.refused.as_ref() == Some(&self.socket) => {}
            Err(error) => {
                godot_error!("{}: {error}", self.base().get_path());
                self.refused = Some(self.socket.clone());
            }
        }
    }
}

#[godot_api]
impl INode3D for LimberSocket3D {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let animator = self.get_animator().filter(|_| property.property_name == "socket");
        if let Some(graph) = animator.and_then(|animator| animator.bind().graph.clone()) {
            property.hint_info.hint = PropertyHint::ENUM_SUGGESTION;
            property.hint_info.hint_string = GString::from(",").join(&graph.bind().get_socket_names());
        }
    }
}
