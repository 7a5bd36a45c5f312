//! Items and problems in words, for which the rest of the graph has to be at hand.

use super::Document;
use crate::kinds::{Conflict, Kind, Lookup, Transition};
use crate::reflect::PinType;
use crate::{Code, Key, Part, Problem};

impl Lookup for Document {
    fn kind(&self, key: &Key) -> Option<&Kind> {
        self.item(key).map(|item| &item.kind)
    }

    fn name(&self, key: &Key) -> Option<&str> {
        self.name(key)
    }

    fn title(&self, key: &Key) -> String {
        self.title(key)
    }

    fn parameter_type(&self, key: &Key) -> Option<PinType> {
        self.output_of(&self.item(key).filter(|item| self.is_parameter_item(item))?.kind)
    }
}

impl Document {
    /// Where an item is, as a list of changes says it: `Combat: C to E`. A conduit stands for its one transition.
    pub fn place_of(&self, key: &Key) -> String {
        let Some(item) = self.item(key) else { return self.title(key) };
        let is_alone =
            item.scope.part() == Some(Part::Logic) && self.all::<Transition>(&item.scope).count() == 1;
        let key = item
            .scope
            .owner()
            .filter(|_| is_alone && matches!(item.kind, Kind::Transition(_)))
            .unwrap_or(key);
        let (path, title) = (self.path(key), self.title(key));
        let around = path.strip_suffix(&title).unwrap_or_default().trim_end_matches('/');
        let machine = || self.name(self.item(key)?.scope.owner()?);
        match Some(around).filter(|around| !around.is_empty()).or_else(machine) {
            Some(around) => format!("{around}: {title}"),
            None => title,
        }
    }
}

impl Conflict {
    /// The error that it is, at the item that it concerns.
    pub fn problem(&self, document: &Document) -> Problem {
        let item = self.item();
        let message = format!("Merge conflict: {}. Choose a side in the Problems panel.", self.what);
        Problem::error(
            Code::MergeConflict,
            item.filter(|item| document.item(item).is_some()).unwrap_or(&Key::root()),
            message,
        )
    }
}

impl Problem {
    /// The message, led by the datasets that it arises in.
    pub fn text(&self, document: &Document) -> String {
        let names: Vec<String> = self.datasets.iter().map(|dataset| document.title(dataset)).collect();
        match names.len() {
            0 => self.message.clone(),
            1 => format!("In the dataset {}: {}", names[0], self.message),
            _ => format!("In the datasets {}: {}", names.join(", "), self.message),
        }
    }
}
