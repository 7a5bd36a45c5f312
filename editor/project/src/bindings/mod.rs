//! Source code that names a graph's parameters and events, so that a game's compiler checks them.

mod c;
mod csharp;
mod gdscript;
mod identifier;
mod rust;
mod typescript;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use limber_document::{Build, Key, PackedClip, Scope};
use limber_files::text::plain;
use limber_files::{FileError, Output, read_text};
use limber_runtime::parts::{LogicDef, PoseOp, ValueOp};
use limber_runtime::{EventValue, Graph, Id, Instance, ParameterInfo, ParameterKind, Value};

use crate::Project;

/// A language that bindings can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// A module for `limber-runtime`.
    Rust,
    /// A header for `limber-capi`, in C99 and C++.
    C,
    /// A script for the Godot add-on.
    GdScript,
    /// A module for the web package.
    TypeScript,
    /// A class for the .NET library.
    CSharp,
}

impl Language {
    /// The ending of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Rust => "rs",
            Self::C => "h",
            Self::GdScript => "gd",
            Self::TypeScript => "ts",
            Self::CSharp => "cs",
        }
    }
}

/// The names by which a game reaches into a graph.
#[derive(Debug, Default)]
pub struct Bindings {
    graph: String,
    parameters: BTreeMap<String, ParameterInfo>,
    groups: BTreeMap<Group, BTreeSet<String>>,
}

/// Names other than those of parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Event,
    EventValue,
    Id,
    Curve,
    GraphSlot,
    PoseSlot,
    Socket,
}

impl Group {
    /// Its word in identifiers, and what it holds.
    fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Event => ("event", "The events that the graph can report."),
            Self::EventValue => ("event_value", "The IDs that events carry."),
            Self::Id => ("id", "The values that the graph compares IDs with."),
            Self::Curve => ("curve", "The curves that the graph plays or reads."),
            Self::GraphSlot => ("graph_slot", "The names of the places to plug other graphs into."),
            Self::PoseSlot => ("pose_slot", "The names of the places to supply poses to."),
            Self::Socket => ("socket", "The names of the places on joints, in any dataset."),
        }
    }

    /// What its identifiers start with in a language where all share one scope. None starts with another.
    fn prefix(self) -> String {
        if self == Self::EventValue { "VALUE".into() } else { self.describe().0.to_uppercase() }
    }

    /// A slot or a socket is looked up by its name. The others are IDs.
    fn is_text(self) -> bool {
        matches!(self, Self::GraphSlot | Self::PoseSlot | Self::Socket)
    }
}

impl Bindings {
    /// The names in all of a project's datasets, unless one of those has an error.
    pub fn of(project: &Project, build: &Build) -> Option<Self> {
        let graph = &build.loaded(&Key::default_dataset()).filter(|_| !build.has_errors())?;
        let program = graph.program();
        let name_of = |id| graph.name_of(id);
        let parameters =
            graph.parameters().iter().map(|parameter| (parameter.name.clone(), parameter.clone()));
        let mut bindings =
            Self { graph: project.name(), parameters: parameters.collect(), ..Self::default() };
        bindings.add(Group::Event, graph.event_names());
        bindings.add(Group::EventValue, carried_ids(graph).into_iter().filter_map(name_of));
        bindings.add(Group::Id, compared_ids(graph).into_iter().filter_map(name_of));
        bindings
            .add(Group::Curve, Instance::new(graph.clone()).curves().filter_map(|curve| name_of(curve.0)));
        let tags =
            program.poses.iter().filter_map(|pose| graph.match_index(pose.key)).flat_map(|index| &index.tags);
        bindings.add(Group::Id, tags.filter_map(|&tag| name_of(tag)));
        bindings.add(Group::GraphSlot, program.graph_slots.iter().map(String::as_str));
        bindings.add(Group::PoseSlot, program.pose_slots.iter().map(String::as_str));

        // The other datasets differ only in their clips and sockets.
        let mut seen = HashSet::new();
        for (dataset, _) in project.document().children(&Scope::Datasets) {
            let sockets = project.document().joint_sockets(dataset).into_iter();
            bindings.add(Group::Socket, sockets.map(|(_, socket)| socket.name.as_str()));
            for packed in build.clips(dataset)? {
                if seen.insert(&packed.clip.name) {
                    bindings.add_clip(packed);
                }
            }
        }
        Some(bindings)
    }

    fn add_clip(&mut self, PackedClip { clip, names, .. }: &PackedClip) {
        let names: HashMap<Id, &str> = names.iter().map(|name| (Id::new(name), name.as_str())).collect();
        self.add(Group::Event, clip.events.iter().filter_map(|event| names.get(&event.id).copied()));
        self.add(
            Group::EventValue,
            clip.events.iter().filter_map(|event| names.get(&event.value?.id()?).copied()),
        );
        self.add(Group::Curve, clip.curves.iter().filter_map(|curve| names.get(&curve.id).copied()));
    }

    fn add<'a>(&mut self, group: Group, names: impl Iterator<Item = &'a str>) {
        for name in names.filter(|name| !name.is_empty()) {
            self.groups.entry(group).or_default().insert(name.to_owned());
        }
    }

    /// The source code. It depends on nothing but the names and the parameters' types.
    pub fn code(&self, language: Language) -> String {
        let lines = match language {
            Language::Rust => rust::lines(self),
            Language::C => c::lines(self),
            Language::GdScript => gdscript::lines(self),
            Language::TypeScript => typescript::lines(self),
            Language::CSharp => csharp::lines(self),
        };
        lines.join("\n") + "\n"
    }

    /// Writes the code, unless the file has it already, which would only start a rebuild. It refuses to replace
    /// anything but earlier bindings.
    pub fn save(&self, language: Language, path: &Path) -> Result<(), FileError> {
        let code = self.code(language);
        // Git on Windows may have given it other line ends.
        if Output::Bindings.is_kind_of(path)
            && read_text(path, "").is_ok_and(|earlier| plain(&earlier) == code)
        {
            return Ok(());
        }
        Output::Bindings.write(path, code.as_bytes())
    }

    /// Each parameter with its identifier.
    fn named_parameters(&self) -> impl Iterator<Item = (String, &ParameterInfo)> {
        identifier::distinct(self.parameters.keys()).into_iter().zip(self.parameters.values())
    }
}

/// The IDs that the events of states and nodes carry.
fn carried_ids(graph: &Graph) -> Vec<Id> {
    let program = graph.program();
    let of_states = program.states.iter().flat_map(|state| &state.event_values);
    let mut ids: Vec<Id> = of_states.filter_map(|&value| value?.id()).collect();
    for pose in &program.poses {
        match &pose.op {
            PoseOp::Emit(def) => ids.extend(def.value.and_then(EventValue::id)),
            PoseOp::OneShot(def) => ids.extend(def.shots.iter().map(|shot| shot.name)),
            _ => {}
        }
    }
    ids
}

/// The defaults of ID parameters, the names of shots, and the IDs that value nodes hold.
fn compared_ids(graph: &Graph) -> Vec<Id> {
    let id = |value: Value| if let Value::Id(id) = value { Some(id) } else { None };
    let mut ids: Vec<Id> = graph.parameters().iter().filter_map(|parameter| id(parameter.default)).collect();
    for pose in &graph.program().poses {
        if let PoseOp::OneShot(def) = &pose.op {
            ids.extend(def.shots.iter().map(|shot| shot.name));
        }
    }
    for node in &graph.program().values {
        match &node.op {
            ValueOp::Constant(value) => ids.extend(id(*value)),
            ValueOp::Logic(LogicDef::IdIs(_, any)) => ids.extend(any),
            ValueOp::Logic(LogicDef::IdToFloat { table, .. }) => ids.extend(table.iter().map(|row| row.0)),
            _ => {}
        }
    }
    ids
}

/// A parameter's type in Rust, and its word in the name of the C handle.
fn types(kind: ParameterKind) -> (&'static str, &'static str) {
    match kind {
        ParameterKind::Bool => ("bool", "Bool"),
        ParameterKind::Trigger => ("limber::Trigger", "Trigger"),
        ParameterKind::Int => ("i32", "Int"),
        ParameterKind::Float => ("f32", "Float"),
        ParameterKind::Id => ("limber::Id", "Id"),
        ParameterKind::Vector => ("limber::glam::Vec3", "Vector"),
        ParameterKind::Target => ("limber::Target", "Target"),
        _ => unreachable!("the runtime has a kind of parameter, {kind}, that needs its types here"),
    }
}

/// A name as a string in GDScript, TypeScript or C#. It is all ASCII, so it can stand in a line comment too.
fn utf16_literal(name: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", name.encode_utf16().map(escape).collect::<String>())
}
