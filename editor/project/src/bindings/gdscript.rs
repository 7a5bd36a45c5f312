//! Bindings for the Godot add-on: a script of constants. It has no `class_name`, which could clash with a game's.

use limber_files::BINDINGS_MARK;

use super::{Bindings, identifier, utf16_literal};

pub(super) fn lines(bindings: &Bindings) -> Vec<String> {
    let mut lines = vec![
        format!("# {BINDINGS_MARK} from the graph {}. Do not edit it.", utf16_literal(&bindings.graph)),
        "extends RefCounted\n\n# The graph's parameters.".to_owned(),
    ];
    for (identifier, parameter) in bindings.named_parameters() {
        let (name, kind) = (utf16_literal(&parameter.name), parameter.kind);
        lines.push(format!("const PARAMETER_{identifier} := &{name}  ## Of the type {kind}."));
    }
    for (group, names) in &bindings.groups {
        lines.push(format!("\n# {}", group.describe().1));
        for (identifier, name) in identifier::distinct(names.iter()).into_iter().zip(names) {
            lines.push(format!("const {}_{identifier} := &{}", group.prefix(), utf16_literal(name)));
        }
    }
    lines
}
