//! `NAME.graph.ron`: one item to a line, grouped by canvas, with the layout last.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;
use glam::Vec2;
use limber_files::text::{Entries, entry, in_rows, inline, parse, plain, section, spread};
use limber_files::tokens::{Class, code, place};
use limber_files::{FileError, Output, read_text, remarks};
use serde::Deserialize;

use crate::graph::too_many_items;
use crate::kinds::{Comment, Kind};
use crate::{Document, Item, Key, Part, Scope, Spot, kinds};

/// Every graph is written as this version. Raise it once in a release that adds a kind, a field or a choice.
const VERSION: u32 = 2;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct GraphFile {
    #[allow(dead_code, reason = "it is checked before parsing")]
    version: u32,
    model: String,
    pose: Option<Key>,
    parameters: Entries<Key, Kind>,
    slots: Entries<Key, Kind>,
    masks: Entries<Key, Kind>,
    ragdolls: Entries<Key, Kind>,
    datasets: Entries<Key, Kind>,
    presets: Entries<Key, Kind>,
    preview: Entries<Key, Kind>,
    accepted: Entries<Key, Kind>,
    conflicts: Entries<Key, Kind>,
    graphs: Entries<Scope, Entries<Key, Kind>>,
    layout: LayoutFile,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LayoutFile {
    comments: Entries<Scope, Entries<Key, Comment>>,
    positions: Entries<Spot, (f32, f32)>,
}

impl Document {
    /// Reads a graph file, without its model.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::from_text(path, &read_text(path, "a Limber graph")?)
    }

    /// Reads a graph file's text. `path` is for errors. A graph that is unfinished or wrong still reads.
    pub fn from_text(path: &Path, text: &str) -> Result<Self, FileError> {
        if let Some(at) = item_beyond(text, Self::MAX_ITEMS) {
            return Err(FileError::new(path, too_many_items()).at(Some(place(text, at))));
        }
        let file: GraphFile = parse(path, text, "a Limber graph", VERSION).map_err(|error| {
            if error.is_unknown_field && Output::of_text(text) == Some(Output::Markup) {
                FileError::new(path, "this is clip markup, not a graph. Choose a .graph.ron file.")
            } else {
                error
            }
        })?;
        let mut document = Self::empty("");
        let graph = kinds::Graph { model: file.model.replace('\\', "/"), pose: file.pose.into() };
        document.set_item(Key::root(), Some(Item::new(Scope::Top, 0, graph.into())));

        let lists = [
            (Scope::Parameters, file.parameters),
            (Scope::Slots, file.slots),
            (Scope::Masks, file.masks),
            (Scope::Ragdolls, file.ragdolls),
            (Scope::Preview, file.preview),
            (Scope::Datasets, file.datasets),
            (Scope::Presets, file.presets),
            (Scope::Accepted, file.accepted),
            (Scope::Conflicts, file.conflicts),
        ];
        let comments = file.layout.comments.0.into_iter().map(|(scope, comments)| {
            (scope, Entries(comments.0.into_iter().map(|(key, comment)| (key, comment.into())).collect()))
        });
        let count = lists.iter().chain(&file.graphs.0).map(|(_, entries)| entries.0.len()).sum();
        Arc::make_mut(&mut document.items).reserve(count, lists.len() + file.graphs.0.len());
        // An empty document has the default dataset already, which the file may give once.
        let mut has_read_default = false;
        for (scope, entries) in lists.into_iter().chain(file.graphs.0).chain(comments) {
            for (key, mut kind) in entries.0 {
                let mut rank = document.next_rank(&scope);
                let is_default = key == Key::default_dataset();
                if let (true, Kind::Dataset(dataset)) = (is_default, &mut kind) {
                    rank = 1;
                    dataset.name = Some(dataset.name.clone())
                        .filter(|name| !name.is_empty())
                        .unwrap_or("default".into());
                }
                if let Some(odd) = [&key].into_iter().chain(scope.owner()).find(|key| key.is_included()) {
                    let message = format!(
                        "the key \"{odd}\" has a `>`, which marks the items of subgraphs. Take it out."
                    );
                    return Err(FileError::new(path, message).at(line_of(text, &key)));
                }
                let reserved = is_default && !(scope == Scope::Datasets && matches!(kind, Kind::Dataset(_)));
                let is_taken = if is_default {
                    std::mem::replace(&mut has_read_default, true)
                } else {
                    document.item(&key).is_some()
                };
                if reserved || is_taken {
                    let message = format!("the key \"{key}\" is taken. Give each item a key of its own.");
                    return Err(FileError::new(path, message).at(line_of(text, &key)));
                }
                document.set_item(key, Some(Item::new(scope.clone(), rank, kind)));
            }
        }
        for (spot, (x, y)) in file.layout.positions.0 {
            document.set_position(spot, Some(Vec2::new(x, y)).filter(|at| at.is_finite()));
        }
        document.remarks = remarks::read(&plain(text)).into();
        Ok(document)
    }

    /// The graph file's text, with the comments that it was read with. An unchanged graph gives the same bytes.
    pub fn to_text(&self) -> String {
        self.own().own_text()
    }

    fn own_text(&self) -> String {
        let mut text = format!("(\n    version: {VERSION},\n    model: {},\n", inline(&self.model()));
        if let Some(pose) = self.get::<kinds::Graph>(&Key::root()).and_then(|graph| graph.pose.get()) {
            let _ = writeln!(text, "    pose: {},", inline(pose));
        }
        for scope in [
            Scope::Conflicts,
            Scope::Parameters,
            Scope::Slots,
            Scope::Masks,
            Scope::Ragdolls,
            Scope::Datasets,
            Scope::Presets,
            Scope::Preview,
            Scope::Accepted,
        ] {
            let line = |(key, item): (&Key, &Item)| match item.kind {
                Kind::Ragdoll(_) => entry(key, &in_rows(&item.kind, "        "), 2),
                Kind::Mask(_) | Kind::Dataset(_) | Kind::Preset(_) => {
                    entry(key, &spread(&item.kind, "        "), 2)
                }
                _ => entry(key, &inline(&item.kind), 2),
            };
            text +=
                &section(&scope.to_string(), "{}", &self.children(&scope).map(line).collect::<String>(), 1);
        }

        let canvases = self.canvases();
        let by_canvas = |depth: usize, write: &dyn Fn(&Kind) -> Option<String>| -> String {
            let canvas = |scope: &Scope| {
                let lines = self
                    .children(scope)
                    .filter_map(|(key, item)| Some(entry(key, &write(&item.kind)?, depth + 1)));
                section(&inline(&scope.to_string()), "{}", &lines.collect::<String>(), depth)
            };
            canvases.iter().map(canvas).collect()
        };
        text += &section(
            "graphs",
            "{}",
            &by_canvas(2, &|kind| match kind {
                Kind::Comment(_) => None,
                Kind::BehaviourMatrix(_) => Some(in_rows(kind, "            ")),
                _ => Some(inline(kind)),
            }),
            1,
        );

        let comments = by_canvas(3, &|kind| {
            if let Kind::Comment(comment) = kind { Some(inline(comment)) } else { None }
        });
        let mut positions: Vec<(String, Vec2)> =
            self.positions().map(|(spot, at)| (spot.to_string(), at)).collect();
        positions.sort_by(|a, b| a.0.cmp(&b.0));
        let positions: String =
            positions.iter().map(|(spot, at)| entry(spot, &format!("({}, {})", at.x, at.y), 3)).collect();
        let layout = section("comments", "{}", &comments, 2) + &section("positions", "{}", &positions, 2);
        remarks::woven(text + &section("layout", "()", &layout, 1) + ")\n", &self.remarks)
    }

    /// Every canvas that has items: in the order of a walk from the top, then any that no walk reaches.
    fn canvases(&self) -> Vec<Scope> {
        let tops = self.children(&Scope::Parameters).map(|(key, _)| key.clone());
        let mut waiting: Vec<Key> = tops.chain([Key::root()]).collect();
        waiting.sort_by(|a, b| (a.as_str() == "root", b).cmp(&(b.as_str() == "root", a)));
        let mut canvases = Vec::new();
        while let Some(owner) = waiting.pop() {
            let mut inside = Vec::new();
            for scope in Part::CANVASES.map(|part| owner.scope(part)) {
                let before = inside.len();
                inside.extend(self.children(&scope).map(|(key, _)| key.clone()));
                if inside.len() > before {
                    canvases.push(scope);
                }
            }
            inside.sort_by(|a, b| b.cmp(a));
            waiting.extend(inside);
        }
        let walked: HashSet<&Scope> = canvases.iter().collect();
        let mut strays: Vec<Scope> = self
            .scopes()
            .filter(|scope| scope.owner().is_some() && !walked.contains(scope))
            .cloned()
            .collect();
        strays.sort();
        [canvases, strays].concat()
    }
}

/// The offset of the first item after `limit` others. It is looked for before parsing, since an item takes a
/// hundred times the memory of its shortest text.
fn item_beyond(text: &str, limit: usize) -> Option<usize> {
    if text.len() <= limit * r#""":()"#.len() {
        return None;
    }
    // An item's brackets open just inside the file's own, and a comment box's inside those of the layout.
    let (mut depth, mut word) = (0usize, "");
    let mut items = code(text).filter(|token| {
        match token.text {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            "comments" | "positions" => word = token.text,
            _ if depth == 1 && token.class == Class::Word => word = token.text,
            _ => {}
        }
        token.text == "(" && if depth == 2 { word != "layout" } else { depth == 3 && word == "comments" }
    });
    items.nth(limit).map(|bracket| bracket.at)
}

/// Where the last item with this key starts.
fn line_of(text: &str, key: &Key) -> Option<(usize, usize)> {
    let quoted = format!("{}:", inline(key));
    let mut found = text
        .lines()
        .enumerate()
        .filter(|(_, line)| line.contains(&quoted) && !line.contains(&format!("{quoted} (")));
    found.next().map(|first| found.last().unwrap_or(first)).map(|(line, _)| (line + 1, 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_counted_without_parsing() {
        let text = r#"(version: 1, // Not(an item)
            datasets: {"default": Dataset(name: "A(", slots: {"s": Clip("c")})},
            graphs: {"root/pose": {"a": Or(), /* "b": Or(), */ "c": RangeBlend(inputs: [(at: 1)])}},
            layout: (positions: {"a": (0, 0)}, comments: {"root/pose": {"note": (text: "")}}))"#;
        let line = |limit| item_beyond(text, limit).map(|at| place(text, at).0);
        assert_eq!([0, 1, 2, 3, 4].map(line), [Some(2), Some(3), Some(3), Some(4), None]);
    }
}
