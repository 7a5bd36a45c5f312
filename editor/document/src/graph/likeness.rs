//! What can be told about two conditions without running them.

use crate::kinds::{And, Compare, Comparison, IdIs, Not, Parameter};
use crate::reflect::{Access, Input, walk};
use crate::{Document, Key, Kind, Name};

/// How many nodes a question looks at, which bounds the work on a huge or cyclic graph.
const BUDGET: usize = 2000;

impl Document {
    /// Whether two items have the same settings, and are fed by nodes that have too.
    pub(crate) fn same_logic(&self, a: &Key, b: &Key) -> bool {
        let mut waiting = vec![(a, b)];
        for _ in 0..BUDGET {
            let Some((a, b)) = waiting.pop() else { return true };
            if a == b {
                continue;
            }
            let Some((a, b)) = self.item(a).zip(self.item(b)) else { return false };
            if unwired(&a.kind) != unwired(&b.kind) {
                return false;
            }
            for (a, b) in a.survey.pins.iter().zip(&b.survey.pins) {
                match (&a.source, &b.source) {
                    (Some(a), Some(b)) => waiting.push((a, b)),
                    (None, None) => {}
                    _ => return false,
                }
            }
        }
        false
    }

    /// The nodes that must all be true for a condition to hold, or `None` if it never does.
    pub(crate) fn conjuncts(&self, condition: &Input<bool>) -> Option<Vec<Key>> {
        let (mut found, mut waiting, mut opened) = (Vec::new(), vec![condition], 0);
        while let Some(input) = waiting.pop() {
            match input.source.as_ref().map(|key| (key, self.get::<And>(key))) {
                Some((_, Some(and))) if opened < BUDGET => waiting.extend(and.inputs.iter().rev()),
                Some((key, _)) => found.push(key.clone()),
                None if input.constant => {}
                None => return None,
            }
            opened += 1;
        }
        Some(found)
    }

    /// Whether two conditions can hold in one update. It says yes unless a parameter rules that out.
    pub(crate) fn can_coincide(&self, a: &Input<bool>, b: &Input<bool>) -> bool {
        let Some((a, b)) = self.conjuncts(a).zip(self.conjuncts(b)) else { return false };
        !a.iter().any(|a| b.iter().any(|b| self.denies(a, b) || self.denies(b, a)))
    }

    /// Whether a node's value depends on more than the parameters and events of this update.
    pub(crate) fn depends_on_state(&self, node: &Key) -> bool {
        self.is_fed_by(node, |kind| {
            matches!(kind, Kind::Hold(_) | Kind::Ease(_) | Kind::FloatSpring(_))
                || kind.info().category == crate::Category::State
        })
    }

    fn is_fed_by(&self, node: &Key, wanted: impl Fn(&Kind) -> bool) -> bool {
        let (mut seen, mut waiting) = (std::collections::HashSet::new(), vec![node]);
        while let Some(key) = waiting.pop() {
            let Some(item) = self.item(key).filter(|_| seen.insert(key)) else { continue };
            if wanted(&item.kind) {
                return true;
            }
            waiting.extend(item.survey.pins.iter().filter_map(|pin| pin.source.as_ref()));
        }
        false
    }

    /// The parameter that a node tests, and the IDs of which that must have one.
    pub(crate) fn required_ids(&self, node: &Key) -> Option<(&Key, &[Name])> {
        let IdIs { id, one_of } = self.get(node)?;
        Some((self.get::<Parameter>(id.get()?)?.of.get()?, one_of))
    }

    fn denies(&self, a: &Key, b: &Key) -> bool {
        let parameter = |node: Option<&Key>| self.get::<Parameter>(node?)?.of.get();
        let same_parameter = |a, b| parameter(a).is_some() && parameter(a) == parameter(b);
        if let Some(denied) = self.get::<Not>(a).and_then(|not| not.input.source.as_ref()) {
            let is_local =
                |kind: &Kind| kind.needs_state() || matches!(kind, Kind::Ease(_) | Kind::FloatSpring(_));
            return self.same_logic(denied, b) && !self.is_fed_by(b, is_local);
        }
        if let Some(((a, ours), (b, theirs))) = self.required_ids(a).zip(self.required_ids(b)) {
            return a == b && !ours.iter().any(|id| theirs.contains(id));
        }
        self.get::<Compare>(a).zip(self.get::<Compare>(b)).is_some_and(|(a, b)| {
            let is_under = matches!(a.is, Comparison::Below | Comparison::AtMost | Comparison::Equal);
            let is_over = matches!(b.is, Comparison::Above | Comparison::AtLeast | Comparison::Equal);
            let is_strict = a.is == Comparison::Below || b.is == Comparison::Above;
            let gap = b.b.constant - a.b.constant;
            same_parameter(a.a.source.as_ref(), b.a.source.as_ref())
                && (a.b.source.is_none() && b.b.source.is_none())
                && (is_under && is_over)
                && (gap > 1e-4 || (gap >= 0.0 && is_strict))
        })
    }
}

/// The settings with every wire led to one place, so that only the sources' keys are ignored.
pub(crate) fn unwired(kind: &Kind) -> Kind {
    let mut kind = kind.clone();
    walk(&mut kind, &mut |_, _, access| {
        if let Access::Pin(pin) = access
            && let Some(source) = pin.source()
        {
            *source = Key::root();
        }
    });
    kind
}
