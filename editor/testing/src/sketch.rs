//! A shorthand for a graph file and its model, one item to a line.
//!
//! | Line | Makes |
//! |---|---|
//! | `clip A 0 10 1 MARKUP` | A clip that moves every joint but the root from x = 0 to 10 in 1 s |
//! | `markup A MARKUP` | The markup of a clip given to [`Sketch::with_clips`] |
//! | `slot A` | A slot that no clip node uses |
//! | `Float speed FIELDS` | A parameter of that kind; also `Mask`, `Ragdoll` and `Dataset` |
//! | `result NODE` | The graph's pose; without this line, the machine `m` |
//! | `state m A FIELDS` | A state of the machine `m`. The first is the entry state |
//! | `way A B FIELDS` | A transition with the key `A-B`, in the conduit `A~B` |
//! | `block A B` | An empty conduit |
//! | `global m A FIELDS`, `entry m A FIELDS` | A global transition `to-A`, or an entry override |
//! | `item CANVAS KEY KIND` | Any other item |
//!
//! Fields are RON with single quotes. In place of a wire's key they can hold `<Kind(..)>` or
//! `<key=Kind(..)>` for a node, `$speed` for a parameter's node, `#m` for a machine, and `@A` or
//! `@A(FIELDS)` for a clip node. Its slot is `slot-A`, which is empty unless there is a clip `A`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use limber_document::edit::{Extent, Refusal, Transaction};
use limber_document::kinds::Ragdoll;
use limber_document::markup::ClipMarkup;
use limber_document::{Assets, Build, Document, compile};
use limber_import::{Binding, Mesh, Model, Morph, MorphOffset, SourceClip, Track};
use limber_runtime::{Graph, Skeleton, Transform};

use super::key;

pub struct Sketch {
    pub document: Document,
    pub assets: Assets,
}

impl Sketch {
    pub const ROOT: usize = 0;
    pub const BODY: usize = 1;
    /// A child of the body.
    pub const ARM: usize = 2;
    /// The only joint whose x is 1 at rest, and not 0.
    pub const LEG: usize = 3;

    pub fn skeleton() -> Skeleton {
        let at = |x| Transform { translation: Vec3::X * x, ..Transform::IDENTITY };
        let joints =
            [("root", None, 0.0), ("body", Some(0), 0.0), ("arm", Some(1), 0.0), ("leg", Some(0), 1.0)];
        Skeleton::new(joints.map(|(name, parent, x)| (name, parent, at(x)))).unwrap()
    }

    #[track_caller]
    pub fn new(script: &str) -> Self {
        Self::with_clips(script, [])
    }

    #[track_caller]
    pub fn with_clips<const N: usize>(script: &str, clips: [(&str, Vec<Track>); N]) -> Self {
        let clips = clips.map(|(name, tracks)| SourceClip::new(name, tracks).unwrap()).into();
        Self::write(script, clips, "root_joint: \"root\",", |clips| {
            let mut model = Model::new(Self::skeleton(), clips).unwrap();
            model.meshes.push(morphing_arm());
            model
        })
    }

    /// A graph for a whole character. `Ragdoll whole` and `Ragdoll upper` are generated from it.
    #[track_caller]
    pub fn on(model: &Model, script: &str) -> Self {
        let mut sketch = Self::write(script, model.clips.clone(), "", |_| model.clone());
        for (name, extent) in [("whole", Extent::WholeBody), ("upper", Extent::UpperBody)] {
            if sketch.document.get::<Ragdoll>(&key(name)).is_some() {
                sketch.edit(|edit| {
                    edit.set(&key(name), Ragdoll { name: name.into(), bodies: extent.bodies(model) })
                });
            }
        }
        sketch
    }

    /// `common` is markup for every clip.
    #[track_caller]
    fn write(
        script: &str,
        clips: Vec<SourceClip>,
        common: &str,
        model: impl FnOnce(Vec<SourceClip>) -> Model,
    ) -> Self {
        let mut writer = Writer { clips, ..Writer::default() };
        script.lines().for_each(|line| writer.line(&line.trim().replace('\'', "\"")));
        let text = writer.finish();
        let mut document =
            Document::from_text(Path::new("sketch"), &text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        for clip in &writer.clips {
            let fields = writer.markup.get(&clip.name).map_or("", String::as_str);
            let options =
                ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
            let markup: ClipMarkup = options.from_str(&format!("({common} {fields})")).unwrap();
            Transaction::apply(&mut document, |edit| {
                edit.set_markup(&clip.name, markup);
                Ok(())
            })
            .unwrap();
        }
        Self { document, assets: Assets::new(model(writer.clips)) }
    }

    #[track_caller]
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>) -> T {
        Transaction::apply(&mut self.document, edit).unwrap()
    }

    pub fn build(&self) -> Build {
        compile(&self.document, Ok(&self.assets))
    }

    #[track_caller]
    pub fn export(&self, dataset: &str) -> Vec<u8> {
        let build = self.build();
        build.export(&key(dataset)).unwrap_or_else(|| panic!("{:#?}", build.problems))
    }

    #[track_caller]
    pub fn graph(&self, dataset: &str) -> Arc<Graph> {
        Arc::new(Graph::from_bytes(&self.export(dataset)).unwrap())
    }
}

/// One vertex on the arm, which ties the curve `arm` to that joint.
fn morphing_arm() -> Mesh {
    let offsets = vec![MorphOffset { vertex: 0, position: Vec3::X, normal: Vec3::ZERO }];
    Mesh {
        positions: vec![Vec3::ZERO],
        joints: vec![[0; 4]],
        weights: vec![[1.0, 0.0, 0.0, 0.0]],
        bindings: vec![Binding { joint: Sketch::ARM, inverse_bind: Default::default() }],
        morphs: vec![Morph { name: "arm".into(), weight: 0.0, offsets, index_for_engines: None }],
        ..Mesh::default()
    }
}

#[derive(Default)]
struct Writer {
    clips: Vec<SourceClip>,
    markup: BTreeMap<String, String>,
    /// The lines of each list and canvas.
    sections: BTreeMap<String, String>,
    keys: BTreeSet<String>,
    slots: BTreeSet<String>,
    /// Each machine's canvas and entry state, and each state's machine.
    canvas_of: BTreeMap<String, String>,
    entry_of: BTreeMap<String, String>,
    machine_of: BTreeMap<String, String>,
    result: Option<String>,
}

/// The first `N` words of a line, and the rest of it.
fn words<const N: usize>(mut line: &str) -> ([&str; N], &str) {
    let words = [(); N].map(|()| {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        line = rest.trim_start();
        word
    });
    (words, line)
}

/// What lies between the bracket that `text` starts with and its partner, and what follows that.
fn bracketed(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.find(|letter| {
        depth += i32::from(matches!(letter, '<' | '(')) - i32::from(matches!(letter, '>' | ')'));
        depth == 0
    });
    end.map(|end| (&text[1..end], &text[end + 1..])).expect("a bracket is not closed")
}

impl Writer {
    fn line(&mut self, line: &str) {
        let ([command, name], fields) = words(line);
        let ([second], rest) = words(fields);
        match command {
            "" => {}
            "clip" => {
                let (numbers, markup) = words(fields);
                let [from, to, length] = numbers.map(|number| number.parse::<f32>().unwrap());
                let keys = [(0.0, Vec3::X * from), (length, Vec3::X * to)];
                let keys = &keys[..if length > 0.0 { 2 } else { 1 }];
                let tracks = (1..4).map(|joint| Track::translation(joint, keys)).collect();
                self.clips.push(SourceClip::new(name, tracks).unwrap());
                self.markup.insert(name.into(), markup.into());
            }
            "slot" => drop(self.slots.insert(name.into())),
            "markup" => drop(self.markup.insert(name.into(), fields.into())),
            "result" => self.result = Some(self.expand("root/pose", "", "", &format!("{name} {fields}"))),
            "state" => {
                self.entry_of.entry(name.into()).or_insert(second.into());
                self.machine_of.insert(second.into(), name.into());
                self.item(&format!("{name}/states"), second, &format!("State(name: {second:?}, {rest})"));
            }
            "way" | "block" => {
                let conduit = format!("{name}~{second}");
                if !self.keys.contains(&conduit) {
                    let canvas = format!("{}/states", self.machine_of[name]);
                    self.item(&canvas, &conduit, &format!("Conduit(from: {name:?}, to: {second:?})"));
                }
                if command == "way" {
                    self.item(
                        &format!("{conduit}/logic"),
                        &format!("{name}-{second}"),
                        &format!("Transition({rest})"),
                    );
                }
            }
            "global" => {
                self.item(
                    &format!("{name}/global"),
                    &format!("to-{second}"),
                    &format!("Transition(to: {second:?}, {rest})"),
                );
            }
            "entry" => {
                self.item(
                    &format!("{name}/entry"),
                    "entry",
                    &format!("EntryOverride(state: {second:?}, {rest})"),
                );
            }
            "item" => drop(self.item(name, second, rest)),
            kind => {
                let list = match kind {
                    "Mask" => "masks",
                    "Ragdoll" => "ragdolls",
                    "Dataset" => "datasets",
                    _ => "parameters",
                };
                self.item(list, name, &format!("{kind}(name: {name:?}, {fields})"));
            }
        }
    }

    /// Writes an item and returns its key, which gets a number if it is taken.
    fn item(&mut self, canvas: &str, wanted: &str, kind: &str) -> String {
        let key =
            if self.keys.contains(wanted) { format!("{wanted}.{}", self.keys.len()) } else { wanted.into() };
        self.keys.insert(key.clone());
        let kind = self.expand(canvas, &key, kind.split('(').next().unwrap(), kind);
        *self.sections.entry(canvas.into()).or_default() += &format!("{key:?}: {kind},\n");
        key
    }

    /// Replaces the shorthand for nodes in the fields of the item `owner` by their keys.
    fn expand(&mut self, canvas: &str, owner: &str, kind: &str, mut text: &str) -> String {
        let mut done = String::new();
        while let Some(at) = text.find(['<', '$', '#', '@']) {
            done += &text[..at];
            let field = done.trim_end_matches([':', ' ']).rsplit([' ', '(']).next().unwrap();
            let canvas = match (kind, field) {
                ("State", "pose") => format!("{owner}/pose"),
                ("State", _) => format!("{owner}/layer"),
                ("Virtual", _) | ("Selector", "condition") => format!("{owner}/logic"),
                _ => canvas.to_owned(),
            };
            let (key, rest) = self.node(&canvas, &text[at..]);
            done += &format!("{key:?}");
            text = rest;
        }
        done + text
    }

    fn node<'t>(&mut self, canvas: &str, text: &'t str) -> (String, &'t str) {
        let end = text[1..].find(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let (name, rest) = text[1..].split_at(end.unwrap_or(text.len() - 1));
        match &text[..1] {
            "$" => (self.item(canvas, &format!("get-{name}"), &format!("Parameter(of: {name:?})")), rest),
            "#" => {
                self.canvas_of.insert(name.into(), canvas.into());
                (name.into(), rest)
            }
            "@" => {
                let (fields, rest) = if rest.starts_with('(') { bracketed(rest) } else { ("", rest) };
                self.slots.insert(name.into());
                (
                    self.item(
                        canvas,
                        &format!("clip-{name}"),
                        &format!("Clip(slot: \"slot-{name}\", {fields})"),
                    ),
                    rest,
                )
            }
            _ => {
                let (node, rest) = bracketed(text);
                let kind = node[name.len()..].strip_prefix('=').unwrap_or(node);
                (self.item(canvas, name, kind), rest)
            }
        }
    }

    fn finish(&mut self) -> String {
        let result = self.result.take().unwrap_or_else(|| self.expand("root/pose", "", "", "#m"));
        for (machine, canvas) in std::mem::take(&mut self.canvas_of) {
            let entry = self.entry_of.get(&machine).map_or("None".into(), |state| format!("{state:?}"));
            self.item(&canvas, &machine, &format!("StateMachine(entry: {entry})"));
        }
        let mut fills = String::new();
        for slot in std::mem::take(&mut self.slots) {
            self.item("slots", &format!("slot-{slot}"), &format!("Slot(name: {slot:?})"));
            if self.clips.iter().any(|clip| clip.name == slot) {
                fills += &format!("\"slot-{slot}\": Clip({slot:?}), ");
            }
        }
        self.item("datasets", "default", &format!("Dataset(slots: {{{fills}}})"));
        let (mut lists, mut canvases) = (String::new(), String::new());
        for (name, lines) in &self.sections {
            match name.contains('/') {
                true => canvases += &format!("{name:?}: {{\n{lines}}},\n"),
                false => lists += &format!("{name}: {{\n{lines}}},\n"),
            }
        }
        format!("(version: 1, model: \"model.glb\", pose: {result},\n{lists}graphs: {{\n{canvases}}},\n)")
    }
}
