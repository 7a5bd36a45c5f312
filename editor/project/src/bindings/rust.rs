//! Bindings for `limber-runtime`. They have no inner attribute, so `mod` and `include!` both take them.
//!
//! Names appear only in string literals, written by `Debug`, which escapes what the compiler would refuse.

use limber_files::BINDINGS_MARK;

use super::{Bindings, identifier, types};

pub(super) fn lines(bindings: &Bindings) -> Vec<String> {
    let mut lines = vec![format!("// {BINDINGS_MARK} from the graph {:?}. Do not edit it.", bindings.graph)];
    let parameters = bindings.named_parameters().map(|(identifier, parameter)| {
        let (name, (value, _)) = (&parameter.name, types(parameter.kind));
        format!(
            "{identifier}: limber::Parameter<{value}> = limber::Parameter::new(limber::Id::new({name:?}))"
        )
    });
    lines.extend(module("parameters", "The handles of the graph's parameters.", parameters));
    for (group, names) in &bindings.groups {
        let constant = |(identifier, name): (String, &String)| match group.is_text() {
            true => format!("{identifier}: &str = {name:?}"),
            false => format!("{identifier}: limber::Id = limber::Id::new({name:?})"),
        };
        let (word, summary) = group.describe();
        let constants = identifier::distinct(names.iter()).into_iter().zip(names).map(constant);
        lines.extend(module(&format!("{word}s"), summary, constants));
    }
    lines
}

fn module(name: &str, summary: &str, constants: impl Iterator<Item = String>) -> Vec<String> {
    let opening = format!(
        "\n/// {summary}\n\
         #[allow(dead_code, missing_docs, non_upper_case_globals, unreachable_pub, unused_imports)]\n\
         #[rustfmt::skip]\n\
         pub mod {name} {{\n    \
         use ::limber_runtime as limber;\n"
    );
    let constants = constants.map(|constant| format!("    pub const {constant};"));
    [opening].into_iter().chain(constants).chain(["}".to_owned()]).collect()
}
