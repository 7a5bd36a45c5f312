//! Bindings for `limber-web`: one interface, which a `Graph` takes as its type argument.
//!
//! The package takes names as strings, so each is a literal type here and needs no identifier.

use limber_files::BINDINGS_MARK;

use super::{Bindings, Group, utf16_literal};

/// The members of the package's `Names`, which needs them all.
const MEMBERS: [(&str, Group); 7] = [
    ("events", Group::Event),
    ("eventValues", Group::EventValue),
    ("ids", Group::Id),
    ("curves", Group::Curve),
    ("graphSlots", Group::GraphSlot),
    ("poseSlots", Group::PoseSlot),
    ("sockets", Group::Socket),
];

pub(super) fn lines(bindings: &Bindings) -> Vec<String> {
    let mut lines = vec![
        format!("// {BINDINGS_MARK} from the graph {}. Do not edit it.", utf16_literal(&bindings.graph)),
        "\n/** The graph's names, for `Graph.load<GraphNames>` and `GraphLoader<GraphNames>`. */".to_owned(),
        "export default interface GraphNames {".to_owned(),
        "  /** The type of each parameter. */\n  parameters: {".to_owned(),
    ];
    for (name, parameter) in &bindings.parameters {
        lines.push(format!("    {}: \"{}\";", utf16_literal(name), parameter.kind));
    }
    lines.push("  };".to_owned());
    for (member, group) in MEMBERS {
        let (_, summary) = group.describe();
        let union = match bindings.groups.get(&group) {
            Some(names) => names.iter().map(|name| format!("\n    | {}", utf16_literal(name))).collect(),
            None => " never".to_owned(),
        };
        lines.push(format!("  /** {summary} */\n  {member}:{union};"));
    }
    lines.push("}".to_owned());
    lines
}
