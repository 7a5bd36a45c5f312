//! The node that uses another graph file, and what it gives that file's parameters.

use std::collections::BTreeMap;

use glam::Vec3;
use limber_files::paths::{file_name, graph_name};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Compiled, Compiler, Describe, Kind, Lookup};
use crate::reflect::{
    Access, Entry, Field, FieldInfo, Hint, Pin, PinType, Reflect, Setting, Value, kind, reflect_enum,
};
use crate::{Key, Name};

kind! {
    /// Plays another graph file as part of this one. That graph's parameters are the node's pins, and its slots
    /// are listed in this graph's datasets. Double-click the node to look inside.
    Subgraph("Subgraph", Pose, Subgraph) -> Pose {
        /// What its slots are listed under. Without one, it goes by its file.
        name: String;
        /// The graph file, relative to this one. Its own model is not used.
        file: String => [graph_file(), required(), on_node()];
        /// A pin for each of that graph's parameters. One with no wire or value has its default.
        inputs: Arguments => [own_view()];
    }
}

impl Subgraph {
    /// Its name, or else its file's without the ending.
    pub fn label(&self) -> &str {
        if self.name.is_empty() { graph_name(file_name(&self.file)) } else { &self.name }
    }
}

impl Describe for Subgraph {
    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn title(&self, _: &dyn Lookup) -> Option<String> {
        Some(self.label().to_owned()).filter(|label| !label.is_empty())
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        compiler.subgraph(&self.inputs).map(Compiled::SamePose)
    }
}

/// What a subgraph's parameter is given, as the file has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the rest are named after their types")]
pub enum Given {
    /// The output of this node.
    Wire(Key),
    Bool(bool),
    Int(i32),
    Float(f32),
    Id(Name),
    Vector(Vec3),
}

reflect_enum!(Given { Wire(source), Bool(on), Int(number), Float(number), Id(id), Vector(vector) });

impl Given {
    /// A parameter's default, if a value can be typed in for it.
    fn default_of(parameter: &Kind) -> Option<Self> {
        Some(match parameter {
            Kind::Bool(it) => Self::Bool(it.default),
            Kind::Int(it) => Self::Int(it.default),
            Kind::Float(it) => Self::Float(it.default),
            Kind::Id(it) => Self::Id(it.default.clone()),
            Kind::Vector(it) => Self::Vector(it.default),
            _ => return None,
        })
    }
}

/// One pin of a subgraph node.
#[derive(Clone, Debug)]
pub struct Argument {
    /// The parameter's key in the other file, so that renaming it there breaks no wire here.
    pub(crate) parameter: Key,
    pub(crate) name: String,
    /// `None` until the file has been read, and if it has no such parameter.
    pub(crate) takes: Option<PinType>,
    pub(crate) source: Option<Key>,
    /// The value without a wire.
    pub(crate) value: Option<Given>,
    default: Option<Given>,
    /// The value that was stored. It stays in the file even if it equals the default, or no longer fits.
    stored: Option<Given>,
}

impl Argument {
    fn new(key: Key, parameter: Option<&Kind>, given: Option<Given>) -> Self {
        let (source, stored) = match given {
            Some(Given::Wire(source)) => (Some(source), None),
            given => (None, given),
        };
        let default = parameter.and_then(Given::default_of);
        let fits = |value: &Given| {
            default.as_ref().map(std::mem::discriminant) == Some(std::mem::discriminant(value))
        };
        Self {
            name: parameter.and_then(Kind::name).unwrap_or(key.as_str()).to_owned(),
            parameter: key,
            takes: parameter.and_then(|parameter| parameter.info().output),
            source,
            value: stored.clone().filter(fits).or_else(|| default.clone()),
            default,
            stored,
        }
    }

    /// What the file holds for it.
    pub(crate) fn given(&self) -> Option<Given> {
        match &self.source {
            Some(source) => Some(Given::Wire(source.clone())),
            None if self.value != self.default => self.value.clone(),
            None => {
                self.stored.clone().filter(|stored| self.value.as_ref() == Some(stored) || self.is_misfit())
            }
        }
    }

    fn is_misfit(&self) -> bool {
        let kinds = [&self.stored, &self.default].map(|value| value.as_ref().map(std::mem::discriminant));
        kinds[0].is_some() && kinds[0] != kinds[1]
    }

    pub(crate) fn forget_leftover(&mut self) {
        if self.is_left_over() {
            (self.source, self.stored) = (None, None);
        }
    }

    /// Whether it holds something that the other file has no use for.
    pub(crate) fn is_left_over(&self) -> bool {
        match self.given() {
            None => false,
            Some(_) if self.takes.is_none() => true,
            given => self.is_misfit() && given == self.stored,
        }
    }
}

impl Pin for Argument {
    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn takes(&self) -> Option<PinType> {
        self.takes
    }

    fn source(&mut self) -> &mut Option<Key> {
        &mut self.source
    }

    fn constant(&mut self) -> Option<Access<'_>> {
        Some(match self.value.as_mut()? {
            Given::Wire(_) => return None,
            Given::Bool(value) => value.access(),
            Given::Int(value) => value.access(),
            Given::Float(value) => value.access(),
            Given::Id(value) => value.access(),
            Given::Vector(value) => value.access(),
        })
    }
}

/// A subgraph node's pins. A file lists only those with a wire or a value, and only those count in comparisons.
#[derive(Clone, Debug, Default)]
pub struct Arguments(pub(crate) Vec<Argument>);

impl Arguments {
    pub(crate) fn given(&self) -> BTreeMap<Key, Given> {
        self.0.iter().filter_map(|pin| Some((pin.parameter.clone(), pin.given()?))).collect()
    }

    /// A pin for each of these parameters, and then for whatever else is given.
    pub(crate) fn for_parameters<'a>(
        parameters: impl Iterator<Item = (&'a Key, &'a Kind)>,
        mut given: BTreeMap<Key, Given>,
    ) -> Self {
        let known = parameters.map(|(key, kind)| Argument::new(key.clone(), Some(kind), given.remove(key)));
        let mut pins: Vec<Argument> = known.collect();
        pins.extend(given.into_iter().map(|(key, given)| Argument::new(key, None, Some(given))));
        Self(pins)
    }

    /// Whether the two also look the same on a node.
    pub(crate) fn has_pins_of(&self, other: &Self) -> bool {
        let look = |pin: &Argument| (pin.parameter.clone(), pin.name.clone(), pin.takes, pin.default.clone());
        self.0.iter().map(look).eq(other.0.iter().map(look))
    }
}

impl From<BTreeMap<Key, Given>> for Arguments {
    fn from(given: BTreeMap<Key, Given>) -> Self {
        Self::for_parameters(std::iter::empty(), given)
    }
}

impl PartialEq for Arguments {
    fn eq(&self, other: &Self) -> bool {
        self.given() == other.given()
    }
}

impl Serialize for Arguments {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.given().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Arguments {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        limber_files::text::unique_map(deserializer).map(|given: BTreeMap<Key, Given>| given.into())
    }
}

impl Reflect for Arguments {
    fn to_value(&self) -> Value {
        Value::table(&self.given(), Entry::Input)
    }

    fn from_value(value: Value) -> Option<Self> {
        let given = value.into_map(|entry| if let Entry::Input(key) = entry { Some(key) } else { None });
        given.map(Self::from)
    }
}

impl Setting for Arguments {
    fn access(&mut self) -> Access<'_> {
        static INPUT: FieldInfo = FieldInfo {
            name: "input",
            doc: "The value of this parameter in the subgraph.",
            hint: Hint::NONE,
        };
        Access::Group(self.0.iter_mut().map(|pin| Field { info: &INPUT, access: Access::Pin(pin) }).collect())
    }
}
