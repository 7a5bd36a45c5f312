//! How two versions of one item's settings differ, in the inspector's words.

use std::collections::BTreeMap;

use crate::file::{Tree, inline};
use crate::kinds::{Argument, Given, Subgraph};
use crate::markup::ClipMarkup;
use crate::reflect::{Access, Record};
use crate::{Document, Key, Kind};

/// A setting for people.
#[derive(Clone, Debug)]
enum Setting {
    Value(String),
    /// Another item and its title. A new title is no change here.
    Link(Key, String),
    Fields(Vec<(String, Setting)>),
    Rows(Vec<Setting>),
    /// Entries by what identifies them, each with its name and value.
    Table(BTreeMap<String, (String, String)>),
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        differences("", self, other).is_empty()
    }
}

impl Setting {
    fn of(document: &Document, access: Access<'_>) -> Self {
        let link = |key: &Key| Self::Link(key.clone(), document.title(key));
        let or = |words: &str, setting: Option<Self>| setting.unwrap_or_else(|| Self::Value(words.into()));
        Self::Value(match access {
            Access::Bool(on) => if *on { "on" } else { "off" }.into(),
            Access::Int(number) => number.to_string(),
            Access::Float(number) => number.to_string(),
            Access::Vector(vector) => format!("({}, {}, {})", vector.x, vector.y, vector.z),
            Access::Text(text) | Access::Name(crate::Name(text)) => format!("{text:?}"),
            Access::Choice(choice) => choice.labels()[choice.chosen()].into(),
            Access::Ref(_, key) => return or("none", key.as_ref().map(link)),
            Access::Pin(pin) => {
                let source = pin.source().as_ref().map(link);
                return or("no wire", source.or_else(|| Some(Self::of(document, pin.constant()?))));
            }
            Access::Optional(setting) => return or("off", setting.get().map(|it| Self::of(document, it))),
            Access::List(list) => {
                return Self::Rows(list.rows().into_iter().map(|row| Self::of(document, row)).collect());
            }
            Access::Group(fields) => {
                let named = fields.into_iter().map(|it| (label(it.info), Self::of(document, it.access)));
                return Self::Fields(named.collect());
            }
            Access::Table => String::new(),
        })
    }

    /// A mask's entries are joints, and those of a dataset or a preset are items.
    fn table(document: &Document, kind: &Kind, field: &str) -> Self {
        let tree = Tree::of(kind);
        let entry = |(name, value): &(String, Tree)| {
            let text: String = Tree::Word(name.clone()).read().unwrap_or_else(|| name.clone());
            let item = text
                .parse()
                .ok()
                .filter(|key| !matches!(kind, Kind::Mask(_)) && document.item(key).is_some());
            (
                name.clone(),
                (item.map_or(text, |key| document.title(&key)), bare(&value.to_string()).to_owned()),
            )
        };
        Self::Table(tree.get(field).map_or(&[][..], Tree::entries).iter().map(entry).collect())
    }

    /// A subgraph node's pins differ between its versions, so they are compared as a table.
    fn arguments(document: &Document, node: &Subgraph) -> Self {
        let entry = |pin: &Argument| {
            let words = match pin.given()? {
                Given::Wire(source) => format!("{} ({source})", document.title(&source)),
                value => bare(&inline(&value)).to_owned(),
            };
            Some((pin.parameter.to_string(), (format!("input {}", pin.name), words)))
        };
        Self::Table(node.inputs.0.iter().filter_map(entry).collect())
    }

    fn words(&self) -> String {
        let list = |parts: Vec<String>| format!("({})", parts.join(", "));
        match self {
            Self::Value(words) | Self::Link(_, words) => words.clone(),
            Self::Fields(fields) => {
                list(fields.iter().map(|(name, it)| format!("{name} {}", it.words())).collect())
            }
            Self::Rows(rows) => list(rows.iter().map(Self::words).collect()),
            Self::Table(entries) => list(entries.values().map(|(name, it)| format!("{name} {it}")).collect()),
        }
    }
}

/// `"walk"` for `Clip("walk")`.
fn bare(value: &str) -> &str {
    value.split_once('(').and_then(|(_, inner)| inner.strip_suffix(')')).unwrap_or(value)
}

fn label(field: &crate::reflect::FieldInfo) -> String {
    field.label().to_lowercase()
}

/// One setting that differs.
pub(crate) struct Difference {
    /// Such as `length` or `inputs 2 at`.
    pub label: String,
    /// `None` for a row that only the other version has.
    pub values: [Option<String>; 2],
}

impl Difference {
    /// `length 0.2 → 0.1`.
    pub fn as_change(&self) -> String {
        let label = &self.label;
        match &self.values {
            [Some(was), Some(now)] => format!("{label} {was} → {now}"),
            [Some(row), None] => format!("{label}: removed {row}"),
            [None, row] => format!("{label}: added {}", row.as_deref().unwrap_or_default()),
        }
    }

    /// `length is 0.2 in ours, and 0.1 in theirs`.
    pub fn as_clash(&self) -> String {
        let label = &self.label;
        match &self.values {
            [Some(here), Some(there)] => format!("{label} is {here} in ours, and {there} in theirs"),
            [Some(row), None] => format!("only ours has {label} {row}"),
            [None, row] => format!("only theirs has {label} {}", row.as_deref().unwrap_or_default()),
        }
    }
}

fn differences(label: &str, old: &Setting, new: &Setting) -> Vec<Difference> {
    let inside = |name: &str| format!("{label} {name}");
    match (old, new) {
        (Setting::Value(old), Setting::Value(new)) if old == new => Vec::new(),
        (Setting::Link(old, _), Setting::Link(new, _)) if old == new => Vec::new(),
        (Setting::Link(_, old), Setting::Link(_, new)) if old == new => {
            vec![Difference {
                label: label.into(),
                values: [Some(old.clone()), Some(format!("another {new}"))],
            }]
        }
        (Setting::Fields(old), Setting::Fields(new)) => {
            old.iter().zip(new).flat_map(|(old, new)| differences(&inside(&old.0), &old.1, &new.1)).collect()
        }
        (Setting::Rows(old), Setting::Rows(new)) if old.len() == new.len() => {
            let rows = old.iter().zip(new).zip(1..);
            rows.flat_map(|((old, new), row)| differences(&inside(&row.to_string()), old, new)).collect()
        }
        (Setting::Rows(old), Setting::Rows(new)) => {
            let (from, [old_end, new_end]) = super::changed_stretch(old, new);
            let lost = old[from..old_end].iter().map(|row| [Some(row.words()), None]);
            let gained = new[from..new_end].iter().map(|row| [None, Some(row.words())]);
            lost.chain(gained).map(|values| Difference { label: label.into(), values }).collect()
        }
        (Setting::Table(old), Setting::Table(new)) => {
            let all: BTreeMap<_, _> = old.iter().chain(new).collect();
            let entry = |(id, (name, _)): (&String, &(String, String))| {
                let values =
                    [old, new].map(|table| Some(table.get(id).map_or("not set", |it| &it.1).to_owned()));
                (values[0] != values[1]).then(|| Difference { label: name.clone(), values })
            };
            all.into_iter().filter_map(entry).collect()
        }
        _ => vec![Difference { label: label.into(), values: [Some(old.words()), Some(new.words())] }],
    }
}

/// The differences between two items of one kind, each with the name of its field in a file.
pub(crate) fn between(versions: [(&Document, &Kind); 2]) -> Vec<(&'static str, Difference)> {
    let [old, new] = versions.map(|(document, kind)| {
        let mut copy = kind.clone();
        let settings = copy.fields().into_iter().map(|field| match field.access {
            Access::Group(_) if let Kind::Subgraph(node) = kind => {
                (field.info, Setting::arguments(document, node))
            }
            Access::Table => (field.info, Setting::table(document, kind, field.info.name)),
            access => (field.info, Setting::of(document, access)),
        });
        settings.collect::<Vec<_>>()
    });
    let fields = old.into_iter().zip(new).flat_map(|((field, old), (_, new))| {
        differences(&label(field), &old, &new).into_iter().map(move |difference| (field.name, difference))
    });
    fields.collect()
}

/// The differences between two markups of a clip.
pub(crate) fn between_markups(versions: [&ClipMarkup; 2]) -> Vec<Difference> {
    let nothing = Document::empty("");
    let [old, new] = versions.map(|markup| Setting::of(&nothing, Access::Group(markup.clone().fields())));
    let trimmed = |it: Difference| Difference { label: it.label.trim_start().to_owned(), ..it };
    differences("", &old, &new).into_iter().map(trimmed).collect()
}

/// The differences between two values that describe no fields, in the words of their file.
pub(crate) fn between_values<T: serde::Serialize>(versions: [&T; 2]) -> Vec<Difference> {
    fn flatten(label: &str, tree: &Tree, table: &mut BTreeMap<String, (String, String)>) {
        match tree {
            Tree::Fields { entries, .. } => {
                entries
                    .iter()
                    .for_each(|(name, value)| flatten(format!("{label} {name}").trim_start(), value, table));
            }
            value => drop(table.insert(label.to_owned(), (label.to_owned(), value.to_string()))),
        }
    }
    let [old, new] = versions.map(|value| {
        let mut table = BTreeMap::new();
        flatten("", &Tree::of(value), &mut table);
        Setting::Table(table)
    });
    differences("", &old, &new)
}
