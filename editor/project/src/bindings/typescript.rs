//! Bindings for the web package: a module of constants.

use limber_files::BINDINGS_MARK;

use super::{Bindings, identifier, utf16_literal};

pub(super) fn lines(bindings: &Bindings) -> Vec<String> {
    let mut lines = vec![
        format!("// {BINDINGS_MARK} from the graph {}. Do not edit it.", utf16_literal(&bindings.graph)),
        "\n/** The graph's parameters. */\nexport const parameters = {".to_owned(),
    ];
    for (identifier, parameter) in bindings.named_parameters() {
        lines.push(format!("    {identifier}: {},", utf16_literal(&parameter.name)));
    }
    lines.push("} as const;".to_owned());
    for (group, names) in &bindings.groups {
        let (word, summary) = group.describe();
        lines.push(format!("\n/** {summary} */\nexport const {word}s = {{"));
        for (identifier, name) in identifier::distinct(names.iter()).into_iter().zip(names) {
            lines.push(format!("    {identifier}: {},", utf16_literal(name)));
        }
        lines.push("} as const;".to_owned());
    }
    lines
}
