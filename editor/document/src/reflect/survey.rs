//! What can be read off any item through its description: pins, links, names and faults.

use super::{Access, EventValue, Field, FieldInfo, PinType, Record, Target};
use crate::key::outer_space;
use crate::{Key, Name, Part};

/// Visits every field that holds one value, inside lists, groups and optional settings too.
///
/// `visit` also gets the row of the innermost list. A list's rows share the list's description.
pub fn walk(record: &mut dyn Record, visit: &mut dyn FnMut(&'static FieldInfo, Option<usize>, Access<'_>)) {
    fn descend(
        field: Field<'_>,
        row: Option<usize>,
        visit: &mut dyn FnMut(&'static FieldInfo, Option<usize>, Access<'_>),
    ) {
        let info = field.info;
        match field.access {
            Access::Group(fields) => fields.into_iter().for_each(|field| descend(field, row, visit)),
            Access::Optional(setting) => {
                setting.get().into_iter().for_each(|access| descend(Field { info, access }, row, visit));
            }
            Access::List(list) => {
                for (row, access) in list.rows().into_iter().enumerate() {
                    descend(Field { info, access }, Some(row), visit);
                }
            }
            access => visit(info, row, access),
        }
    }
    record.fields().into_iter().for_each(|field| descend(field, None, visit));
}

/// An input pin of an item. Pins are numbered in the order of [`walk`].
#[derive(Clone, Debug)]
pub struct PinInfo {
    /// The pin's field.
    pub field: &'static FieldInfo,
    /// Its row, if it is in a list.
    pub row: Option<usize>,
    /// What it takes.
    pub takes: PinType,
    /// The node that it is wired from.
    pub source: Option<Key>,
}

/// An input pin: an item, and the pin's number among its [`pins`](crate::reflect::Survey::pins).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Socket {
    /// The item that has the pin.
    pub key: Key,
    /// The pin's number.
    pub pin: usize,
}

/// A pointer from an item to another.
#[derive(Clone, Debug)]
pub struct Link {
    /// The field that holds it.
    pub field: &'static FieldInfo,
    /// The item pointed at, which may not exist.
    pub key: Key,
    /// A wire or a reference.
    pub role: Role,
}

/// What a link is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A wire into a pin of this type.
    Wire(PinType),
    /// A reference to this kind of item.
    Ref(Target),
}

/// The facts about an item that are needed often, read once when it changes.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// Its input pins.
    pub pins: Vec<PinInfo>,
    /// Its wires and references.
    pub links: Vec<Link>,
    /// The IDs that it mentions.
    pub names: Vec<Name>,
    /// What is wrong with its own settings, each with the cure.
    pub faults: Vec<String>,
    /// The same for settings that play, but probably not as meant.
    pub warnings: Vec<String>,
}

impl Survey {
    /// `any` is the type of the pins that take any type.
    pub(crate) fn of(record: &mut dyn Record, any: PinType, part: Option<Part>) -> Self {
        let mut survey = Self::default();
        walk(record, &mut |field, row, access| {
            if field.hint.only_in.is_none_or(|only| Some(only) == part) {
                survey.note(field, row, access, any);
            }
        });
        survey
    }

    fn note(&mut self, field: &'static FieldInfo, row: Option<usize>, access: Access<'_>, any: PinType) {
        let required = field.hint.required;
        match access {
            Access::Pin(pin) => {
                let (takes, source) = (pin.takes().unwrap_or(any), pin.source().clone());
                match (&source, pin.constant()) {
                    (Some(key), _) => {
                        self.links.push(Link { field, key: key.clone(), role: Role::Wire(takes) })
                    }
                    (None, Some(constant)) => self.note(field, row, constant, any),
                    (None, None) if required => {
                        self.fault(field, format!("is not connected. Wire {} to it", takes.name()))
                    }
                    (None, None) => {}
                }
                self.pins.push(PinInfo { field, row, takes, source });
            }
            Access::Ref(target, Some(key)) => {
                self.links.push(Link { field, key: key.clone(), role: Role::Ref(target) })
            }
            Access::Ref(target, None) if required => {
                self.fault(field, format!("is not set. Choose a {}", target.name()))
            }
            Access::Text(text) if required && field.hint.graph_file && text.is_empty() => {
                self.fault(field, "is not set. Choose a graph file".into());
            }
            Access::Text(text) | Access::Name(Name(text)) if required && text.trim().is_empty() => {
                self.fault(field, "is empty. Type a name".into());
            }
            Access::EventValue(EventValue::Joint(joint)) if joint.is_empty() => {
                self.fault(field, "has no joint. Choose one".into());
            }
            Access::EventValue(value) => {
                value.content().into_iter().for_each(|content| self.note(field, row, content, any));
            }
            Access::Name(name) => {
                self.spaces("ID", &name.0);
                self.names.push(name.clone());
            }
            // Joints, clips and files are spelt as their makers spelt them.
            Access::Text(text) if field.name == "name" => self.spaces("name", text),
            Access::Int(number) => self.number(field, *number as f32),
            Access::Float(number) => self.number(field, *number),
            Access::Vector(vector) => vector.to_array().into_iter().for_each(|part| self.number(field, part)),
            _ => {}
        }
    }

    fn spaces(&mut self, what: &str, name: &str) {
        self.warnings.extend(outer_space(name).map(|fault| format!("The {what} `{name}` {fault}.")));
    }

    fn number(&mut self, field: &FieldInfo, number: f32) {
        let [min, max] = field.hint.range;
        if !(min..=max).contains(&number) {
            let cure = match (min > f32::MIN, max < f32::MAX) {
                (true, true) => format!("Set it between {min} and {max}"),
                (true, false) => format!("Set it to {min} or more"),
                _ => "Set it to a finite number".into(),
            };
            self.fault(field, format!("is {number}. {cure}"));
        }
    }

    fn fault(&mut self, field: &FieldInfo, what: String) {
        self.faults.push(format!("{} {what}.", field.label()));
    }
}
