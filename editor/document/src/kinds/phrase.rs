//! Value nodes in words.

use std::fmt::Display;

use super::Lookup;
use crate::reflect::Input;
use crate::{Key, Kind};

/// Puts value nodes into words.
#[derive(Clone, Copy)]
pub(crate) struct Phraser<'a> {
    pub document: &'a dyn Lookup,
    /// How many more nodes to spell out, which bounds the text of a huge or cyclic graph.
    budget: &'a std::cell::Cell<usize>,
}

impl Phraser<'_> {
    const NODES: usize = 40;

    pub fn condition(document: &dyn Lookup, condition: &Input<bool>) -> String {
        match &condition.source {
            Some(source) => {
                Phraser { document, budget: &std::cell::Cell::new(Self::NODES) }.source(Some(source))
            }
            None => if condition.constant { "always" } else { "never" }.to_owned(),
        }
    }

    pub fn source(self, source: Option<&Key>) -> String {
        let Some((key, kind)) = source.and_then(|key| Some((key, self.document.kind(key)?))) else {
            return "?".into();
        };
        if self.budget.replace(self.budget.get().saturating_sub(1)) == 0 {
            return "…".into();
        }
        kind.describe().phrase(self).unwrap_or_else(|| {
            let inputs: Vec<String> =
                self.document.sources(key).into_iter().map(|it| self.source(Some(it))).collect();
            format!("{}({})", self.document.title(key).to_lowercase(), inputs.join(", "))
        })
    }

    /// An input as part of a longer phrase, in brackets where it needs them.
    pub fn operand<T: Display>(self, input: &Input<T>) -> String {
        let Some(source) = &input.source else { return input.constant.to_string() };
        let kind = self.document.kind(source);
        let text = self.source(Some(source));
        let loose = matches!(kind, Some(Kind::And(_) | Kind::Or(_) | Kind::Add(_) | Kind::Subtract(_)));
        if loose { format!("({text})") } else { text }
    }
}
