//! Bindings for the .NET library: a class of constants.

use limber_files::BINDINGS_MARK;

use super::{Bindings, identifier, utf16_literal};

pub(super) fn lines(bindings: &Bindings) -> Vec<String> {
    let mut lines = vec![
        format!("// {BINDINGS_MARK} from the graph {}. Do not edit it.", utf16_literal(&bindings.graph)),
        format!("public static class {}\n{{", identifier::prefix(&bindings.graph)),
    ];
    for (identifier, parameter) in bindings.named_parameters() {
        let name = utf16_literal(&parameter.name);
        lines.push(format!("    public const string PARAMETER_{identifier} = {name};"));
    }
    for (group, names) in &bindings.groups {
        lines.push(format!("\n    // {}", group.describe().1));
        for (identifier, name) in identifier::distinct(names.iter()).into_iter().zip(names) {
            let (prefix, name) = (group.prefix(), utf16_literal(name));
            lines.push(format!("    public const string {prefix}_{identifier} = {name};"));
        }
    }
    lines.push("}".to_owned());
    lines
}
