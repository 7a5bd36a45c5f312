//! Bindings for `limber-capi`: a header for C99 and C++, all in ASCII but for its comments.

use limber_files::BINDINGS_MARK;
use limber_runtime::Id;

use super::{Bindings, identifier, types};

pub(super) fn lines(bindings: &Bindings) -> Vec<String> {
    let (prefix, graph) = (identifier::prefix(&bindings.graph), &bindings.graph);
    // With the hash, a second graph that has the same prefix is not passed over in silence.
    let guard = format!("{prefix}_BINDINGS_{:08X}", Id::new(graph).to_bits() as u32);
    let mut lines = vec![
        format!("/* {BINDINGS_MARK} from the graph {}. Do not edit it. */", quoted(graph)),
        format!("#ifndef {guard}\n#define {guard}\n\n#include \"limber.h\""),
        "\n/* The handles of the graph's parameters. */".to_owned(),
    ];
    for (identifier, parameter) in bindings.named_parameters() {
        let (name, (_, kind)) = (&parameter.name, types(parameter.kind));
        let declaration = format!("static const Limber{kind}Parameter {prefix}_PARAMETER_{identifier}");
        lines.push(format!("{declaration} = {{{}}}; /* {} */", id(name), quoted(name)));
    }
    for (group, names) in &bindings.groups {
        let (_, summary) = group.describe();
        lines.push(format!("\n/* {summary} */"));
        for (identifier, name) in identifier::distinct(names.iter()).into_iter().zip(names) {
            let value = if group.is_text() { literal(name) } else { id(name) };
            lines.push(format!(
                "#define {prefix}_{}_{identifier} {value} /* {} */",
                group.prefix(),
                quoted(name)
            ));
        }
    }
    lines.push("\n#endif".to_owned());
    lines
}

fn id(name: &str) -> String {
    format!("UINT64_C({:#018x})", Id::new(name).to_bits())
}

/// A name for a comment. It cannot end that or open another, and has no trigraph or line break.
fn quoted(name: &str) -> String {
    format!("{name:?}").replace('*', "\\u{2a}").replace("??", "?\\u{3f}")
}

/// A name as a string of its UTF-8 bytes, whatever the compiler's character sets are.
fn literal(name: &str) -> String {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b" _-.".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", name.bytes().map(escape).collect::<String>())
}
