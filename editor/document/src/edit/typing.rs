//! Giving a pin the condition that has been typed for it. The nodes that stay the same keep their keys and places.

use std::collections::BTreeSet;

use super::{Refusal, Socket, Transaction};
use crate::formula::{Term, pin_terms};
use crate::reflect::{Access, walk};
use crate::{Document, Key, Kind, Scope};

/// Gives the pins of `kind`, from the pin `first` on, these sources and values.
fn set_pins(kind: &mut Kind, first: usize, terms: Vec<Term>) {
    let mut terms = std::iter::repeat_n(None, first).chain(terms.into_iter().map(Some));
    walk(kind, &mut |_, _, access| {
        let Access::Pin(pin) = access else { return };
        let Some(term) = terms.next().flatten() else { return };
        *pin.source() = if let Term::Existing(source) = &term { Some(source.clone()) } else { None };
        match (pin.constant(), term) {
            (Some(Access::Bool(constant)), Term::Truth(holds)) => *constant = holds,
            (Some(Access::Float(constant)), Term::Number(number)) => *constant = number,
            _ => {}
        }
    });
}

impl Document {
    /// These nodes and all that feed them.
    pub(super) fn with_sources<'a>(&'a self, nodes: impl IntoIterator<Item = &'a Key>) -> BTreeSet<Key> {
        let (mut found, mut waiting) = (BTreeSet::new(), Vec::from_iter(nodes));
        while let Some(key) = waiting.pop() {
            if let Some(item) = self.item(key).filter(|_| found.insert(key.clone())) {
                waiting.extend(item.survey.pins.iter().filter_map(|pin| pin.source.as_ref()));
            }
        }
        found
    }

    /// Those of `nodes` that feed nothing on their canvas but each other, and the pins that `is_cut`.
    pub(super) fn feeding_only(
        &self,
        canvas: &Scope,
        nodes: &BTreeSet<Key>,
        is_cut: impl Fn(&Socket) -> bool,
    ) -> BTreeSet<Key> {
        let outside =
            self.sockets(canvas).filter(|(socket, _)| !nodes.contains(&socket.key) && !is_cut(socket));
        nodes - &self.with_sources(outside.filter_map(|(_, pin)| pin.source.as_ref()))
    }

    /// Whether what a pin has is what a term says.
    fn says(&self, present: &Term, term: &Term) -> bool {
        match (present, term) {
            (Term::Truth(a), Term::Truth(b)) => a == b,
            (Term::Number(a), Term::Number(b)) => a == b,
            (Term::Existing(a), Term::Existing(b)) => a == b,
            (Term::Existing(key), Term::Node(kind, inputs)) => self.item(key).is_some_and(|item| {
                let Some(pins) = pin_terms(&mut item.kind.clone()).into_iter().collect::<Option<Vec<_>>>()
                else {
                    return false;
                };
                let mut wired = Kind::clone(kind);
                set_pins(&mut wired, 0, pins.clone());
                wired == item.kind && pins.iter().zip(inputs).all(|(pin, input)| self.says(pin, input))
            }),
            _ => false,
        }
    }

    /// Puts nodes of `spare` in the place of the parts that they already are, and takes them out of it.
    fn reuse(&self, term: &mut Term, spare: &mut BTreeSet<Key>, kept: &mut Vec<Key>) {
        let is_same = |key: &&Key| self.says(&Term::Existing((*key).clone()), term);
        match (spare.iter().find(is_same).cloned(), &mut *term) {
            (Some(key), _) => {
                *spare = &*spare - &self.with_sources([&key]);
                kept.push(key.clone());
                *term = Term::Existing(key);
            }
            (None, Term::Existing(key)) => kept.push(key.clone()),
            (None, Term::Node(_, inputs)) => {
                inputs.iter_mut().for_each(|input| self.reuse(input, spare, kept))
            }
            (None, _) => {}
        }
    }
}

impl Transaction<'_> {
    /// Replaces the condition on a bool pin by a [typed one](Document::formula). A mistake changes nothing.
    pub fn type_condition(&mut self, socket: &Socket, text: &str) -> Result<(), Refusal> {
        let mut term = self.parse_formula(socket, text).map_err(|mistake| Refusal(mistake.message))?;
        let canvas = self.canvas_of(socket).ok_or_else(Refusal::gone)?;
        let old = self.with_sources(self.pin(socket).and_then(|pin| pin.source.as_ref()));
        let mut kept = Vec::new();
        self.reuse(&mut term, &mut old.clone(), &mut kept);
        let mut free = &self.feeding_only(&canvas, &old, |other| other == socket) - &self.with_sources(&kept);

        let term = self.build(&canvas, term, &mut free)?;
        let mut kind = self.item(&socket.key).ok_or_else(Refusal::gone)?.kind.clone();
        set_pins(&mut kind, socket.pin, vec![term]);
        self.set(&socket.key, kind)?;
        self.remove(&Vec::from_iter(free))
    }

    /// Makes a term's nodes, out of those in `free` where they are of the same kind.
    fn build(&mut self, canvas: &Scope, term: Term, free: &mut BTreeSet<Key>) -> Result<Term, Refusal> {
        let Term::Node(mut kind, inputs) = term else { return Ok(term) };
        let inputs =
            inputs.into_iter().map(|input| self.build(canvas, input, free)).collect::<Result<_, _>>()?;
        set_pins(&mut kind, 0, inputs);
        // A parameter's node has its name for a key, and so serves no other.
        let is_like = |key: &Key| {
            !matches!(*kind, Kind::Parameter(_))
                && self.item(key).is_some_and(|item| item.kind.tag() == kind.tag())
        };
        let like = free.extract_if(.., is_like).next();
        let key = match like {
            Some(key) => self.set(&key, *kind).map(|()| key)?,
            None => self.add(canvas, *kind),
        };
        self.reach_threshold(&key).map(|()| Term::Existing(key))
    }

    /// Deletes an item with the nodes that only it uses.
    pub fn remove_with_sources(&mut self, key: &Key) -> Result<(), Refusal> {
        let canvas = self.item(key).ok_or_else(Refusal::gone)?.scope.clone();
        let mut doomed = self.feeding_only(&canvas, &self.with_sources([key]), |_| false);
        doomed.insert(key.clone());
        self.remove(&Vec::from_iter(doomed))
    }
}
