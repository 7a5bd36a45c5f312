//! The common conditions, each added in one step.

use super::{Refusal, Socket, Transaction};
use crate::kinds::{
    And, Compare, Comparison, EventPresent, Finished, FloatParameter, IdIs, Not, Parameter, TimeInState,
    TimeRemaining,
};
use crate::reflect::Input;
use crate::{Key, Kind, Name, Scope};

/// A condition that needs no wiring by hand. The keys are parameters'.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// `speed > 0.1`
    Compare(Key, Comparison, f32),
    /// `attack is B`
    Is(Key, Name),
    /// `attack is not none`
    IsNot(Key, Name),
    /// A bool or a trigger is set, or is not.
    Flag(Key, bool),
    /// The state has played to its end.
    Finished,
    /// At most this many seconds of the state remain.
    Remaining(f32),
    /// At least this many seconds of the state have passed.
    Elapsed(f32),
    /// An event is present, or is not.
    Event(Name, bool),
}

impl Transaction<'_> {
    /// Wires a condition to a bool pin. If the pin has one already, both must hold.
    pub fn add_condition(&mut self, socket: &Socket, condition: Condition) -> Result<Key, Refusal> {
        let scope = &self.canvas_of(socket).ok_or_else(Refusal::gone)?;
        let node = match condition {
            Condition::Compare(parameter, is, number) => self.add_fed(
                scope,
                Parameter { of: parameter.into() },
                Compare { is, b: number.into(), ..Compare::default() },
            )?,
            Condition::Is(parameter, name) => self.add_fed(
                scope,
                Parameter { of: parameter.into() },
                IdIs { one_of: vec![name], ..IdIs::default() },
            )?,
            Condition::IsNot(parameter, name) => {
                let is = IdIs { one_of: vec![name], ..IdIs::default() };
                let input = Input::wired(self.add_fed(scope, Parameter { of: parameter.into() }, is)?);
                self.add(scope, Not { input })
            }
            Condition::Flag(parameter, wanted) => {
                self.add_flag(scope, Parameter { of: parameter.into() }, wanted)?
            }
            Condition::Finished => self.add_fitting(scope, Finished {})?,
            Condition::Remaining(seconds) => {
                let compare = Compare { is: Comparison::AtMost, b: seconds.into(), ..Compare::default() };
                self.add_fed(scope, TimeRemaining {}, compare)?
            }
            Condition::Elapsed(seconds) => {
                let compare = Compare { is: Comparison::AtLeast, b: seconds.into(), ..Compare::default() };
                self.add_fed(scope, TimeInState {}, compare)?
            }
            Condition::Event(name, wanted) => {
                self.add_flag(scope, EventPresent { ids: vec![name], ..EventPresent::default() }, wanted)?
            }
        };
        self.can_connect(&node, socket)?;
        self.reach_threshold(&node)?;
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

    /// If `node` compares a float parameter with a number beyond its slider, lets that pass the number.
    pub(super) fn reach_threshold(&mut self, node: &Key) -> Result<(), Refusal> {
        let beyond = || {
            let Compare { a, b, .. } = self.get(node)?;
            let of = self.get::<Parameter>(a.source.as_ref()?)?.of.get()?;
            let &FloatParameter { min, max, .. } = self.get(of)?;
            (b.source.is_none() && !(min..=max).contains(&b.constant)).then(|| (of.clone(), b.constant))
        };
        beyond().map_or(Ok(()), |(of, number)| self.widen_slider(&of, [number, 2.0 * number]))
    }

    /// Makes a float parameter's slider take in these values. Any other parameter is left alone.
    pub(super) fn widen_slider(&mut self, parameter: &Key, values: [f32; 2]) -> Result<(), Refusal> {
        if self.get::<FloatParameter>(parameter).is_none() {
            return Ok(());
        }
        self.update(parameter, |float: &mut FloatParameter| {
            for value in values.into_iter().filter(|value| value.is_finite()) {
                (float.min, float.max) = (float.min.min(value), float.max.max(value));
            }
        })
    }

    /// Adds `source` wired to the first pin of `node`. Each condition gets a source of its own, which keeps
    /// the wires short.
    fn add_fed(
        &mut self,
        scope: &Scope,
        source: impl Into<Kind>,
        node: impl Into<Kind>,
    ) -> Result<Key, Refusal> {
        let (source, key) = (self.add_fitting(scope, source)?, self.add(scope, node));
        self.connect(&source, &Socket { key: key.clone(), pin: 0 }).map(|()| key)
    }

    fn add_flag(&mut self, scope: &Scope, flag: impl Into<Kind>, wanted: bool) -> Result<Key, Refusal> {
        if wanted { self.add_fitting(scope, flag) } else { self.add_fed(scope, flag, Not::default()) }
    }
}
