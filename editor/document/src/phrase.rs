//! Value nodes in words.

use std::fmt::Display;

use crate::reflect::Input;
use crate::{Document, Key, Kind};

impl Document {
    /// A condition in words: `speed > 0.1 and not crouch`.
    pub fn condition_text(&self, condition: &Input<bool>) -> String {
        match &condition.source {
            Some(source) => {
                Phraser { document: self, budget: &std::cell::Cell::new(Phraser::NODES) }.source(Some(source))
            }
            None => if condition.constant { "always" } else { "never" }.to_owned(),
        }
    }
}

/// Puts value nodes into words.
#[derive(Clone, Copy)]
pub(crate) struct Phraser<'a> {
    pub document: &'a Document,
    /// How many more nodes to spell out, which bounds the text of a huge or cyclic graph.
    budget: &'a std::cell::Cell<usize>,
}

impl Phraser<'_> {
    const NODES: usize = 40;

    pub fn source(self, source: Option<&Key>) -> String {
        let Some((key, item)) = source.and_then(|key| Some((key, self.document.item(key)?))) else {
            return "?".into();
        };
        if self.budget.replace(self.budget.get().saturating_sub(1)) == 0 {
            return "…".into();
        }
        item.kind.describe().phrase(self).unwrap_or_else(|| {
            let wired = item.survey.pins.iter().filter(|pin| pin.source.is_some());
            let inputs: Vec<String> = wired.map(|pin| self.source(pin.source.as_ref())).collect();
            format!("{}({})", self.document.title(key).to_lowercase(), inputs.join(", "))
        })
    }

    /// An input as part of a longer phrase, in brackets where it needs them.
    pub fn operand<T: Display>(self, input: &Input<T>) -> String {
        let Some(source) = &input.source else { return input.constant.to_string() };
        let kind = self.document.item(source).map(|item| &item.kind);
        let text = self.source(Some(source));
        let loose = matches!(kind, Some(Kind::And(_) | Kind::Or(_) | Kind::Add(_) | Kind::Subtract(_)));
        if loose { format!("({text})") } else { text }
    }
}
