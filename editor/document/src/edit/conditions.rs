//! The common conditions, each added in one step.

use super::{Refusal, Socket, Transaction};
use crate::kinds::{And, Compare, Comparison, EventPresent, Finished, IdIs, Not, Parameter, TimeRemaining};
use crate::reflect::Input;
use crate::{Key, Name, Scope};

/// A condition that needs no wiring by hand. The keys are parameters'.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// `speed > 0.1`
    Compare(Key, Comparison, f32),
    /// `attack is B`
    Is(Key, Name),
    /// A bool or a trigger is set, or is not.
    Flag(Key, bool),
    /// The state has played to its end.
    Finished,
    /// At most this many seconds of the state remain.
    Remaining(f32),
    /// An event is present, or is not.
    Event(Name, bool),
}

impl Transaction<'_> {
    /// Wires a condition to a bool pin. If the pin has one already, both must hold.
    pub fn add_condition(&mut self, socket: &Socket, condition: Condition) -> Result<Key, Refusal> {
        let scope = &self.canvas_of(socket).ok_or_else(Refusal::gone)?;
        let negated = |edit: &mut Self, node: Key, wanted: bool| {
            if wanted { node } else { edit.add(scope, Not { input: Input::wired(node) }) }
        };
        let node = match condition {
            Condition::Compare(parameter, is, number) => {
                let a = Input::wired(self.parameter_node(scope, parameter));
                self.add(scope, Compare { a, is, b: number.into() })
            }
            Condition::Is(parameter, name) => {
                let id = self.parameter_node(scope, parameter).into();
                self.add(scope, IdIs { id, one_of: vec![name] })
            }
            Condition::Flag(parameter, wanted) => {
                let flag = self.parameter_node(scope, parameter);
                negated(self, flag, wanted)
            }
            Condition::Finished => self.add(scope, Finished {}),
            Condition::Remaining(seconds) => {
                let a = Input::wired(self.add(scope, TimeRemaining {}));
                self.add(scope, Compare { a, is: Comparison::AtMost, b: seconds.into() })
            }
            Condition::Event(name, wanted) => {
                let event = self.add(scope, EventPresent { ids: vec![name], ..EventPresent::default() });
                negated(self, event, wanted)
            }
        };
        match self.pin(socket).and_then(|pin| pin.source.clone()) {
            None => self.connect(&node, socket)?,
            Some(and) if self.get::<And>(&and).is_some() && self.users(&and).len() == 1 => {
                self.update(&and, |and: &mut And| and.inputs.push(Input::wired(node.clone())))?;
            }
            Some(other) => {
                let both =
                    self.add(scope, And { inputs: vec![Input::wired(other), Input::wired(node.clone())] });
                self.connect(&both, socket)?;
            }
        }
        Ok(node)
    }

    /// Each condition gets a node of its own, which keeps the wires short.
    fn parameter_node(&mut self, scope: &Scope, parameter: Key) -> Key {
        self.add(scope, Parameter { of: parameter.into() })
    }
}
