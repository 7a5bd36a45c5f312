//! A graph's parameters as Godot's values and properties.

use std::collections::HashMap;

use godot::global::type_string;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use limber_runtime::{Graph, Id, Instance, NameError, ParameterInfo, ParameterKind, Target, Value};

use crate::math::{self, vec3, vector3};

/// What the names of their properties start with.
pub const PREFIX: &str = "parameters/";

/// What the game has said that a character's own values cannot tell.
#[derive(Default)]
pub struct Parameters {
    /// The text of IDs, which the graph knows only for those that it uses.
    names: HashMap<Id, StringName>,
    /// The targets that follow a node.
    followed: Vec<(String, Followed)>,
}

enum Followed {
    Path(NodePath),
    Node(InstanceId),
}

impl Followed {
    fn of(given: &Variant) -> Option<Self> {
        match given.get_type() {
            VariantType::NODE_PATH => Some(Self::Path(given.to())),
            _ => given.object_id_unchecked().filter(|&id| node_3d(id).is_some()).map(Self::Node),
        }
    }
}

fn node_3d(id: InstanceId) -> Option<Gd<Node3D>> {
    Gd::try_from_instance_id(id).ok()
}

pub fn find<'a>(graph: &'a Graph, name: &str) -> Result<&'a ParameterInfo, NameError> {
    let known = || graph.parameters().iter().map(|parameter| parameter.name.clone()).collect();
    let found = graph.parameters().iter().find(|parameter| parameter.name == name);
    found.ok_or_else(|| NameError::Unknown { name: name.into(), known: known() })
}

fn at(place: Transform3D) -> Target {
    let place = math::decompose(place);
    Target::World(place.translation, place.rotation)
}

impl Parameters {
    /// Whether it has another value than the graph gives it. A scene saves only those, so a new default reaches it.
    pub fn is_changed(&self, instance: &Instance, parameter: &ParameterInfo) -> bool {
        let now = self.get(instance, &parameter.name);
        parameter.kind != ParameterKind::Trigger && now != Some(self.variant(instance, parameter.default))
    }

    pub fn property(&self, instance: &Instance, parameter: &ParameterInfo) -> PropertyInfo {
        let name = &format!("{PREFIX}{}", parameter.name);
        let mut property = match parameter.kind {
            ParameterKind::Int => PropertyInfo::new_export::<i32>(name),
            ParameterKind::Float => PropertyInfo::new_export::<f32>(name),
            ParameterKind::Id => PropertyInfo::new_export::<StringName>(name),
            ParameterKind::Vector => PropertyInfo::new_export::<Vector3>(name),
            ParameterKind::Target => PropertyInfo::new_export::<NodePath>(name),
            _ => PropertyInfo::new_export::<bool>(name),
        };
        if !self.is_changed(instance, parameter) {
            property.usage = PropertyUsageFlags::EDITOR;
        }
        property
    }

    pub fn set(&mut self, instance: &mut Instance, name: &str, given: &Variant) -> Result<(), String> {
        let kind = find(instance.graph(), name).map_err(|error| error.to_string())?.kind;
        let value = self.convert(kind, given).ok_or_else(|| {
            let given = type_string(given.get_type().ord().into());
            format!("the parameter `{name}` has the type {kind}, and cannot take this {given}")
        })?;
        instance.set_value(name, value).map_err(|error| format!("the parameter `{name}`: {error}"))?;
        if kind == ParameterKind::Target {
            self.followed.retain(|(target, _)| target != name);
            self.followed.extend(Followed::of(given).map(|node| (name.to_owned(), node)));
        }
        Ok(())
    }

    fn convert(&mut self, kind: ParameterKind, given: &Variant) -> Option<Value> {
        use {ParameterKind as Kind, VariantType as Type};
        Some(match (kind, given.get_type()) {
            (Kind::Bool | Kind::Trigger, Type::BOOL) => Value::Bool(given.to()),
            (Kind::Int, Type::INT) => Value::Int(given.try_to().ok()?),
            (Kind::Float, Type::FLOAT | Type::INT) => {
                Value::Float(given.try_to_relaxed::<f64>().ok()? as f32)
            }
            (Kind::Id, Type::STRING | Type::STRING_NAME) => {
                let name: StringName = given.try_to_relaxed().ok()?;
                let id = Id::new(&name.to_string());
                self.names.insert(id, name);
                Value::Id(id)
            }
            (Kind::Vector, Type::VECTOR3) => Value::Vector(vec3(given.to())),
            (Kind::Target, Type::VECTOR3) => Value::Target(Target::at(vec3(given.to()))),
            (Kind::Target, Type::TRANSFORM3D) => Value::Target(at(given.to())),
            (Kind::Target, Type::OBJECT) if given.object_id_unchecked().is_none() => UNSET,
            (Kind::Target, Type::OBJECT) => Followed::of(given).map(|_| UNSET)?,
            (Kind::Target, Type::NIL | Type::NODE_PATH) => UNSET,
            _ => return None,
        })
    }

    pub fn get(&self, instance: &Instance, name: &str) -> Option<Variant> {
        match self.followed.iter().find(|(target, _)| target == name) {
            Some((_, Followed::Path(path))) => Some(path.to_variant()),
            Some((_, Followed::Node(id))) => Some(node_3d(*id).to_variant()),
            None => Some(self.variant(instance, instance.value(name)?)),
        }
    }

    pub fn variant(&self, instance: &Instance, value: Value) -> Variant {
        match value {
            Value::Bool(value) => value.to_variant(),
            Value::Int(value) => value.to_variant(),
            Value::Float(value) => value.to_variant(),
            Value::Id(id) => self
                .names
                .get(&id)
                .cloned()
                .unwrap_or_else(|| crate::events::name_of(instance, id))
                .to_variant(),
            Value::Vector(value) => vector3(value).to_variant(),
            Value::Target(Target::World(position, rotation)) => {
                let basis = Basis::from_quaternion(math::quaternion(rotation.normalize()));
                Transform3D::new(basis, vector3(position)).to_variant()
            }
            _ => NodePath::default().to_variant(),
        }
    }

    pub fn follows_nodes(&self) -> bool {
        !self.followed.is_empty()
    }

    /// Moves targets to their nodes. One whose node has gone is unset. Paths start at `owner`.
    pub fn follow(&self, instance: &mut Instance, owner: &Node) {
        for (name, followed) in &self.followed {
            let node = match followed {
                Followed::Path(path) => owner.try_get_node_as::<Node3D>(path),
                Followed::Node(id) => node_3d(*id),
            };
            let place = node.filter(|node| node.is_inside_tree()).map(|node| node.get_global_transform());
            // A reloaded graph may have lost the parameter.
            instance.set_value(name, place.map_or(UNSET, |place| Value::Target(at(place)))).ok();
        }
    }
}

const UNSET: Value = Value::Target(Target::Unset);
