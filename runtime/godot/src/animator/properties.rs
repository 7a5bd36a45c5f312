//! The animator in the tree and in the inspector.

use godot::classes::node::InternalMode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::clock::LimberClock;
use super::{LimberAnimator, NO_GRAPH};
use crate::parameters::{self, PREFIX};
use crate::rig::Rig;

impl LimberAnimator {
    pub(super) fn write(&mut self, name: &str, value: Variant) {
        let Some(instance) = &mut self.instance else {
            self.waiting.retain(|(waiting, _)| waiting != name);
            return self.waiting.push((name.to_owned(), value));
        };
        if let Err(error) = self.parameters.set(instance, name, &value) {
            self.complain(error);
        }
    }

    pub(super) fn read(&self, name: &str) -> Option<Variant> {
        match &self.instance {
            Some(instance) => self.parameters.get(instance, name),
            None => self.waiting.iter().find(|(waiting, _)| waiting == name).map(|(_, value)| value.clone()),
        }
    }

    /// Stops playing, and keeps the values that were set for the next graph.
    pub(super) fn drop_instance(&mut self) {
        let Some(instance) = self.instance.take() else { return };
        let changed =
            instance.graph().parameters().iter().filter(|it| self.parameters.is_changed(&instance, it));
        let value = |name: &String| Some((name.clone(), self.parameters.get(&instance, name)?));
        self.waiting = changed.filter_map(|parameter| value(&parameter.name)).collect();
    }

    fn start_clock(&mut self) {
        let mut clock = self.clock.take().filter(Gd::is_instance_valid).unwrap_or_else(|| {
            let clock = LimberClock::new_alloc();
            self.base_mut().add_child_ex(&clock).internal(InternalMode::FRONT).done();
            clock
        });
        clock.set_process_priority(self.base().get_process_priority());
        clock.set_physics_process_priority(self.base().get_physics_process_priority());
        self.clock = Some(clock);
    }
}

#[godot_api]
impl INode for LimberAnimator {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::READY {
            self.start_clock();
        }
        if matches!(what, NodeNotification::ENTER_TREE | NodeNotification::PATH_RENAMED)
            && self.base().is_inside_tree()
        {
            let path = self.base().get_path().to_string();
            self.name = path.trim_start_matches("/root/").trim_end_matches("/LimberAnimator").to_owned();
        }
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        property.to_string().strip_prefix(PREFIX).map(|name| self.write(name, value)).is_some()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        self.read(property.to_string().strip_prefix(PREFIX)?)
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        let Some(instance) = &self.instance else {
            // A scene that is saved while its graph is away keeps its values.
            let kept = |name| PropertyInfo {
                usage: PropertyUsageFlags::STORAGE,
                ..PropertyInfo::new_var::<Variant>(&format!("{PREFIX}{name}"))
            };
            return self.waiting.iter().map(|(name, _)| kept(name)).collect();
        };
        instance.graph().parameters().iter().map(|it| self.parameters.property(instance, it)).collect()
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        let instance = self.instance.as_ref()?;
        let parameter =
            parameters::find(instance.graph(), property.to_string().strip_prefix(PREFIX)?).ok()?;
        Some(self.parameters.variant(instance, parameter.default))
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warning = match (&self.instance, self.node_at(&self.model)) {
            (None, _) => Some(format!("This animator cannot play: {NO_GRAPH}.")),
            (_, None) => Some(super::frame::NO_MODEL.into()),
            (Some(instance), Some(model)) => Rig::default().tie(instance, &model),
        };
        warning.iter().map(GString::from).collect()
    }
}
