//! The manual's node reference, written from the kinds' own descriptions.

use std::collections::BTreeMap;

use crate::reflect::{Access, Category, Field, FieldInfo, Hint, PinType, Record};
use crate::{Kind, Part};

const INTRODUCTION: &str = "\
<!-- Generated from editor/document/src/kinds by `cargo run -p limber-document --example reference`. -->

# Node reference

Every kind of node and item, with its pins and settings. [Concepts](concepts.md) explains how they work
together. Names in `code` are the spellings in a [graph file](files.md).

A pin takes a wire. A pin that has a default also takes a typed value.
";

/// The text of `docs/nodes.md`.
pub fn markdown() -> String {
    let mut categories: BTreeMap<Category, Vec<Kind>> = BTreeMap::new();
    for kind in Kind::all() {
        categories.entry(kind.info().category).or_default().push(kind);
    }
    let mut contents = String::from("| Family | Kinds |\n|---|---|\n");
    let mut sections = String::new();
    for (category, kinds) in categories {
        let title = category.title();
        let anchor = title.to_lowercase().replace(',', "").replace(' ', "-");
        let names: Vec<&str> = kinds.iter().map(|kind| kind.info().name).collect();
        contents += &format!("| [{title}](#{anchor}) | {} |\n", names.join(", "));
        sections += &format!("\n## {title}\n");
        sections.extend(kinds.into_iter().map(section));
    }
    format!("{INTRODUCTION}\n{contents}{sections}")
}

fn section(mut kind: Kind) -> String {
    let info = kind.info();
    let output = info.output.map(|output| format!(" Gives {}.", output.name())).unwrap_or_default();
    let mut text = format!("\n### {} (`{}`)\n\n{}{output}\n", info.name, kind.tag(), info.help());
    let mut rows = String::new();
    kind.fields().into_iter().for_each(|field| add_rows(field, "", &mut rows));
    if !rows.is_empty() {
        text += &format!("\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n{rows}");
    }
    text
}

/// Adds a field's row, and then those of the fields inside it.
fn add_rows(Field { info, access }: Field<'_>, outer: &str, rows: &mut String) {
    let name = format!("{outer}{}", info.name);
    let mut inner = String::new();
    // Of a list, it is each row that must be filled in.
    let required = info.hint.required && !matches!(access, Access::List(_) | Access::EventValue(_));
    let (type_name, default) = describe(access, &info.hint, &mut |field| {
        add_rows(field, &format!("{name}."), &mut inner);
    });
    let default = if required { "required" } else { &default };
    *rows += &format!("| `{name}` | {type_name} | {default} | {} |\n{inner}", meaning(info));
}

/// A value's type in words, and the value. `inner` is given the fields of a group.
fn describe(access: Access<'_>, hint: &Hint, inner: &mut dyn FnMut(Field<'_>)) -> (String, String) {
    let plain = |type_name: &str| (type_name.to_owned(), String::new());
    match access {
        Access::Bool(value) => ("bool".into(), value.to_string()),
        Access::Int(value) => (format!("int{}", limits(hint)), value.to_string()),
        Access::Float(value) => (format!("float{}", limits(hint)), value.to_string()),
        Access::Vector(value) => ("vector".into(), format!("({}, {}, {})", value.x, value.y, value.z)),
        Access::Text(_) => plain("text"),
        Access::Name(_) => plain("ID"),
        Access::EventValue(_) => ("`Number(…)`, `Id(…)` or `Joint(…)`".into(), "`Nothing`".into()),
        Access::Table => plain("table"),
        Access::Ref(target, _) => plain(target.name()),
        Access::Choice(choice) => {
            let option = |(label, tag): (&&str, &&str)| format!("`{tag}` ({label})");
            let same = |label: &str, tag: &str| label.replace(' ', "").eq_ignore_ascii_case(tag);
            let options = choice.labels().iter().zip(choice.tags());
            let options = options.map(|it| if same(it.0, it.1) { format!("`{}`", it.1) } else { option(it) });
            (options.collect::<Vec<_>>().join(", "), format!("`{}`", choice.tags()[choice.chosen()]))
        }
        Access::Pin(pin) => {
            let takes = pin.takes().map_or("the chosen type", PinType::name);
            let default = pin.constant().map(|constant| describe(constant, hint, inner).1);
            (format!("pin for {takes}{}", limits(hint)), default.unwrap_or_default())
        }
        Access::Optional(setting) => {
            setting.switch(true);
            let type_name = setting.get().map(|access| describe(access, hint, inner).0);
            (format!("optional {}", type_name.unwrap_or_default()), "off".into())
        }
        Access::List(list) => {
            list.add_row();
            let row = list.rows().pop().map(|access| describe(access, hint, inner).0);
            (format!("list: {}", row.unwrap_or_default()), String::new())
        }
        Access::Group(fields) if fields.is_empty() => plain("table"),
        Access::Group(fields) => {
            fields.into_iter().for_each(inner);
            plain("group")
        }
    }
}

/// A number's unit and range, in brackets.
fn limits(hint: &Hint) -> String {
    let [min, max] = hint.range;
    let range = match (min > f32::MIN, max < f32::MAX) {
        (true, true) => format!("{min} to {max}"),
        (true, false) => format!("from {min}"),
        (false, true) => format!("up to {max}"),
        (false, false) => String::new(),
    };
    let parts: Vec<&str> = [hint.unit.trim(), &range].into_iter().filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

fn meaning(field: &FieldInfo) -> String {
    let only = if field.hint.only_in == Some(Part::Global) { " Global transitions only." } else { "" };
    format!("{}{only}", field.help().replace('|', "\\|"))
}
