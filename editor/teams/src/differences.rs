//! How two versions of some settings differ, in the inspector's words.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use limber_document::markup::EventRole;
use limber_document::reflect::{Entry, EventValue, FieldInfo, Reflect, Value};
use limber_document::{Document, Key, Kind};

use super::changed_stretch;
use super::rows::{List, Origin, ids, is_blank};

/// One setting that differs.
pub(super) struct Difference {
    /// Such as `length` or `events "hit" time`.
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
    fn as_clash(&self) -> String {
        let label = &self.label;
        match &self.values {
            [Some(here), Some(there)] => format!("{label} is {here} in ours, and {there} in theirs"),
            [Some(row), None] => format!("only ours has {label} {row}"),
            [None, row] => format!("only theirs has {label} {}", row.as_deref().unwrap_or_default()),
        }
    }
}

/// The words for a conflict between two versions with these differences.
pub(super) fn clash(differences: &[Difference]) -> String {
    differences.iter().map(Difference::as_clash).collect::<Vec<_>>().join("; ")
}

/// The differences between two versions of an item of one kind, for each field that has any.
pub(super) fn of_item(
    key: &Key,
    versions: [(&Document, &Kind); 2],
) -> Vec<(&'static FieldInfo, Vec<Difference>)> {
    let [old, new] = versions.map(|(_, kind)| match kind.to_value() {
        Value::Variant { mut content, .. } => content.pop().unwrap_or(Value::Unset),
        settings => settings,
    });
    let fields = old.members().iter().zip(new.members()).filter(|(old, new)| old != new);
    let fields = fields.map(|(old, new)| {
        let item = Some((key, versions.map(|(document, _)| document)));
        let mut comparison = Comparison { item, found: Vec::new() };
        comparison.compare(&label(old.info), [&old.value, &new.value]);
        (old.info, comparison.found)
    });
    fields.collect()
}

/// The differences between two versions of an entry of the markup.
pub(super) fn of_entry<T: Reflect>([old, new]: [&T; 2]) -> Vec<Difference> {
    let mut comparison = Comparison { item: None, found: Vec::new() };
    comparison.compare("", [&old.to_value(), &new.to_value()]);
    comparison.found
}

fn label(field: &FieldInfo) -> String {
    field.label().to_lowercase()
}

fn joined(outer: &str, inner: &str) -> String {
    if outer.is_empty() { inner.to_owned() } else { format!("{outer} {inner}") }
}

const OLD: usize = 0;
const NEW: usize = 1;

struct Comparison<'a> {
    /// The item that has the settings, and the two graphs, which have the titles of what it points at.
    item: Option<(&'a Key, [&'a Document; 2])>,
    found: Vec<Difference>,
}

impl Comparison<'_> {
    fn title(&self, version: usize, key: &Key) -> String {
        self.item.map_or_else(|| key.to_string(), |(_, documents)| documents[version].title(key))
    }

    fn words(&self, version: usize, value: &Value) -> String {
        let list = |parts: Vec<String>| format!("({})", parts.join(", "));
        match value {
            Value::Unset | Value::Bool(false) => "off".into(),
            Value::Bool(true) => "on".into(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => number.0.to_string(),
            Value::Vector(numbers) => list(numbers.iter().map(|it| it.0.to_string()).collect()),
            Value::Columns { cells, .. } => list(cells.iter().map(|it| it.0.to_string()).collect()),
            Value::Text(text) | Value::Id(limber_document::Name(text)) => format!("{text:?}"),
            Value::Link(None) => "none".into(),
            Value::Link(Some(key)) => self.title(version, key),
            Value::Variant { label, content } if content.is_empty() => (*label).into(),
            Value::Variant { content, .. } if content.len() == 1 => self.words(version, &content[0]),
            Value::Variant { content: values, .. } | Value::Rows(values) => {
                list(values.iter().map(|value| self.words(version, value)).collect())
            }
            Value::Record(members) => {
                // Most events are plain ones that carry nothing, which is not worth saying.
                let plain = [EventValue::Nothing.to_value(), EventRole::Event.to_value()];
                let said = members.iter().filter(|it| !plain.contains(&it.value));
                list(said.map(|it| joined(&label(it.info), &self.words(version, &it.value))).collect())
            }
            Value::Table(entries) => list(
                entries
                    .iter()
                    .map(|(of, it)| joined(&self.entry("", of), &self.words(version, it)))
                    .collect(),
            ),
        }
    }

    /// The label of an entry of the table with this label.
    fn entry(&self, table: &str, entry: &Entry) -> String {
        let name = |key: &Key| self.item?.1.into_iter().rev().find_map(|document| document.name(key));
        match entry {
            Entry::Item(key) => name(key).unwrap_or(key.as_str()).to_owned(),
            Entry::Input(key) => {
                let included = self.item.and_then(|(node, _)| name(&key.within(node)));
                format!("input {}", included.unwrap_or(key.as_str()))
            }
            Entry::Name(name) => joined(table, name),
        }
    }

    fn report(&mut self, label: &str, [old, new]: [String; 2]) {
        // Two items can have one title.
        let new = if old == new { format!("another {new}") } else { new };
        self.found.push(Difference { label: label.to_owned(), values: [Some(old), Some(new)] });
    }

    /// Reports two values that have no parts to compare. `unset` is the word for one that is not there.
    fn report_whole(&mut self, label: &str, values: [&Value; 2], unset: &str) {
        let words = [OLD, NEW].map(|version| match values[version] {
            Value::Unset => unset.to_owned(),
            value => self.words(version, value),
        });
        self.report(label, words);
    }

    fn compare(&mut self, outer: &str, values: [&Value; 2]) {
        match values {
            [old, new] if old == new => {}
            [Value::Record(old), Value::Record(new)] => {
                for (old, new) in old.iter().zip(new) {
                    self.compare(&joined(outer, &label(old.info)), [&old.value, &new.value]);
                }
            }
            [Value::Table(old), Value::Table(new)] => {
                for entry in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                    let values = [old, new].map(|table| table.get(entry).unwrap_or(&Value::Unset));
                    if values[OLD] != values[NEW] {
                        self.report_whole(&self.entry(outer, entry), values, "not set");
                    }
                }
            }
            [Value::Rows(old), Value::Rows(new)] => {
                let known = self.found.len();
                self.compare_rows(outer, [old, new]);
                // A typed row can have more or fewer weights than there are states.
                if self.found.len() == known {
                    self.report_whole(outer, values, "");
                }
            }
            // `off` would read as one of the options.
            [Value::Bool(_) | Value::Variant { .. }, _] | [_, Value::Bool(_) | Value::Variant { .. }] => {
                self.report_whole(outer, values, "not set")
            }
            _ => self.report_whole(outer, values, "off"),
        }
    }

    fn compare_rows(&mut self, outer: &str, rows: [&[Value]; 2]) {
        let [old, new] = rows.map(List::new);
        let names = [OLD, NEW].map(|version| self.row_names(version, rows[version]));
        let mut origins = new.origins(&old);
        for (row, origin) in new.rows.iter().zip(&mut origins) {
            origin.take_if(|it| matches!(it, Origin::Replaces(_)) && are_strangers(&old.rows[it.row()], row));
        }

        let kept: Vec<usize> = origins.iter().flatten().map(|origin| origin.row()).collect();
        let is_kept: HashSet<&usize> = kept.iter().collect();
        for row in (0..old.rows.len()).filter(|row| !is_kept.contains(row)) {
            let values = [Some(self.words(OLD, &rows[OLD][row])), None];
            self.found.push(Difference { label: outer.to_owned(), values });
        }
        for (row, origin) in origins.iter().enumerate() {
            let Some(was) = origin.map(Origin::row) else {
                let values = [None, Some(self.words(NEW, &rows[NEW][row]))];
                self.found.push(Difference { label: outer.to_owned(), values });
                continue;
            };
            let has_fields = matches!(old.rows[was], Value::Record(_));
            let label = if has_fields { joined(outer, &names[OLD][was]) } else { outer.to_owned() };
            self.compare(&label, [&old.rows[was], &new.rows[row]]);
        }
        for [from, to] in new.changed_cells(&old, &origins) {
            let cells = [old.cell(from.0, to.0), new.cell(from.1, to.1)];
            let label = format!("weight from {} to {}", names[NEW][from.1], names[NEW][to.1]);
            self.report(&label, cells.map(|cell| cell.map_or(0.0, |cell| cell.0).to_string()));
        }

        let mut sorted = kept.clone();
        sorted.sort_unstable();
        let moved = changed_stretch(&sorted, &kept);
        if !moved.is_empty() {
            let order = |rows: &[usize]| Vec::from_iter(rows.iter().map(|&row| &*names[OLD][row])).join(", ");
            self.report(&joined(outer, "order"), [order(&sorted[moved.clone()]), order(&kept[moved])]);
        }
    }

    /// Each row by its ID, with a number if several share that, or else by its place.
    fn row_names(&self, version: usize, rows: &[Value]) -> Vec<String> {
        let id = |row| ids(row).find(|id| !is_blank(id)).map(|id| self.words(version, id));
        let ids: Vec<Option<String>> = rows.iter().map(id).collect();
        let (mut totals, mut seen) = (HashMap::<&String, usize>::default(), HashMap::default());
        ids.iter().flatten().for_each(|id| *totals.entry(id).or_default() += 1);
        let names = ids.iter().zip(1usize..).map(|(id, place)| match id {
            None => place.to_string(),
            Some(id) if totals[id] == 1 => id.clone(),
            Some(id) => format!("{id} {}", seen.entry(id).and_modify(|count| *count += 1).or_insert(1)),
        });
        names.collect()
    }
}

/// Whether a row that has taken another's place differs from it in its ID and in more.
fn are_strangers(old: &Value, new: &Value) -> bool {
    let differing = || old.members().iter().zip(new.members()).filter(|(old, new)| old != new);
    differing().any(|(it, _)| it.info.hint.row_id) && differing().count() > 1
}
