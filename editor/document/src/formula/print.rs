//! From nodes to text.

use super::tokens::{enclosed, spelt};
use crate::kinds::{EventFraction, EventPresent, IdIs, Kind, Within};
use crate::reflect::Input;
use crate::{Document, Key, Name, Scope};

/// These bound the text of a huge or cyclic graph.
const MOST_NODES: usize = 200;
pub(super) const DEEPEST: usize = 24;

/// How tightly a phrase holds together. It takes brackets where a tighter one is needed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Or,
    And,
    Not,
    Test,
    Sum,
    Product,
    Atom,
}

type Phrase = (String, Binding);

pub(super) struct Printer<'a> {
    document: &'a Document,
    is_for_typing: bool,
    nodes: usize,
    depth: usize,
    /// The nodes that stand in braces, each with what stands there.
    pub braced: Vec<(String, Key)>,
}

fn listed(names: &[Name], separator: &str) -> String {
    let spelt = |name: &Name| if name.0.is_empty() { "empty".to_owned() } else { spelt(&name.0) };
    names.iter().map(spelt).collect::<Vec<_>>().join(separator)
}

impl<'a> Printer<'a> {
    pub fn for_reading(document: &'a Document) -> Self {
        Self { document, is_for_typing: false, nodes: 0, depth: 0, braced: Vec::new() }
    }

    pub fn for_typing(document: &'a Document) -> Self {
        Self { is_for_typing: true, ..Self::for_reading(document) }
    }

    pub fn condition(&mut self, condition: &Input<bool>) -> String {
        match &condition.source {
            Some(source) => self.node(source, Binding::Or),
            None => if condition.constant { "always" } else { "never" }.to_owned(),
        }
    }

    fn input<T: ToString>(&mut self, input: &Input<T>, needed: Binding) -> String {
        input.source.as_ref().map_or_else(|| input.constant.to_string(), |source| self.node(source, needed))
    }

    fn node(&mut self, key: &Key, needed: Binding) -> String {
        let Some(item) = self.document.item(key) else { return "?".into() };
        self.nodes += 1;
        self.depth += 1;
        let is_beyond = self.nodes > MOST_NODES || self.depth > DEEPEST;
        let (text, binding) = match if is_beyond { None } else { self.phrase(&item.kind) } {
            Some(phrase) => phrase,
            None if self.is_for_typing => (self.brace(key), Binding::Atom),
            None if is_beyond => ("…".into(), Binding::Atom),
            None => self.description(key, &item.kind),
        };
        self.depth -= 1;
        if binding < needed { format!("({text})") } else { text }
    }

    fn brace(&mut self, key: &Key) -> String {
        if !self.braced.iter().any(|(_, known)| known == key) {
            let reading = Self::for_reading(self.document).node(key, Binding::Or);
            let label = crate::free_name(&reading, ' ', |label| self.braced.iter().all(|it| it.0 != label));
            self.braced.push((label, key.clone()));
        }
        let (label, _) = self.braced.iter().find(|(_, known)| known == key).expect("it has just been added");
        enclosed(label, ['{', '}'])
    }

    /// `None` for a node that cannot be typed.
    fn phrase(&mut self, kind: &'a Kind) -> Option<Phrase> {
        use Binding::*;
        let atom = |text: &str| Some((text.to_owned(), Atom));
        match kind {
            Kind::Or(or) if or.inputs.len() > 1 => Some((self.junction(&or.inputs, " or ", And), Or)),
            Kind::And(and) if and.inputs.len() > 1 => Some((self.junction(&and.inputs, " and ", Not), And)),
            Kind::Not(not) => {
                let test = not.input.source.as_ref().and_then(|source| self.document.get::<IdIs>(source));
                let denied = test.and_then(|test| self.id_test(test, true));
                denied.or_else(|| Some((format!("not {}", self.input(&not.input, Atom)), Not)))
            }
            Kind::IdIs(test) => self.id_test(test, false),
            Kind::Compare(it) => Some((self.infix(&it.a, it.is.label(), &it.b, [Sum, Sum]), Test)),
            Kind::InRange(it) => {
                let [value, min, max] = [&it.value, &it.min, &it.max].map(|input| self.input(input, Sum));
                Some((format!("{value} is from {min} to {max}"), Test))
            }
            Kind::TargetIsSet(it) => Some((format!("{} is set", self.node(it.target.get()?, Atom)), Test)),
            Kind::Add(it) => Some((self.infix(&it.a, "+", &it.b, [Sum, Product]), Sum)),
            Kind::Subtract(it) => Some((self.infix(&it.a, "-", &it.b, [Sum, Product]), Sum)),
            Kind::Multiply(it) => Some((self.infix(&it.a, "*", &it.b, [Product, Atom]), Product)),
            Kind::Divide(it) if !(it.unbounded && self.is_for_typing) => {
                Some((self.infix(&it.a, "/", &it.b, [Product, Atom]), Product))
            }
            Kind::Min(it) => atom(&format!("min({}, {})", self.input(&it.a, Sum), self.input(&it.b, Sum))),
            Kind::Max(it) => atom(&format!("max({}, {})", self.input(&it.a, Sum), self.input(&it.b, Sum))),
            Kind::Abs(it) => atom(&format!("abs({})", self.input(&it.value, Sum))),
            Kind::Number(number) if !self.is_for_typing => atom(&number.value.to_string()),
            Kind::Parameter(reader) => {
                let (parameter, name) = (reader.of.get()?, self.document.name(reader.of.get()?)?);
                let is_found = || self.document.named(&Scope::Parameters, name) == Some(parameter);
                (!self.is_for_typing || is_found()).then(|| (spelt(name), Atom))
            }
            Kind::EventPresent(EventPresent { ids, all, within, outgoing })
                if !ids.is_empty() && self.can_say(*within, *outgoing) =>
            {
                let names = listed(ids, if *all { " and " } else { " or " });
                atom(&if ids.len() == 1 { format!("event {names}") } else { format!("event ({names})") })
            }
            Kind::EventFraction(EventFraction { id, within, outgoing })
                if self.can_say(*within, *outgoing) =>
            {
                atom(&format!("fraction of {}", listed(std::slice::from_ref(id), "")))
            }
            Kind::ClipCurve(curve) => atom(&format!("curve {}", spelt(&curve.id.to_string()))),
            kind => super::parse::sources()
                .into_iter()
                .find(|(_, source)| source == kind)
                .and_then(|it| atom(it.0)),
        }
    }

    fn can_say(&self, within: Within, outgoing: bool) -> bool {
        !self.is_for_typing || (within == Within::State && !outgoing)
    }

    fn junction(&mut self, inputs: &[Input<bool>], word: &str, needed: Binding) -> String {
        inputs.iter().map(|input| self.input(input, needed)).collect::<Vec<_>>().join(word)
    }

    fn infix(&mut self, a: &Input<f32>, sign: &str, b: &Input<f32>, needed: [Binding; 2]) -> String {
        format!("{} {sign} {}", self.input(a, needed[0]), self.input(b, needed[1]))
    }

    fn id_test(&mut self, test: &IdIs, is_denied: bool) -> Option<Phrase> {
        let not = if is_denied { "not " } else { "" };
        let words = match &test.one_of[..] {
            [] => return None,
            [only] if only.0.is_empty() && is_denied => "is set".to_owned(),
            [_] => format!("is {not}{}", listed(&test.one_of, "")),
            _ => format!("{not}in ({})", listed(&test.one_of, ", ")),
        };
        Some((format!("{} {words}", self.node(test.id.get()?, Binding::Atom)), Binding::Test))
    }

    /// Words for a node that cannot be typed.
    fn description(&mut self, key: &Key, kind: &Kind) -> Phrase {
        match kind {
            Kind::Name(constant) => (constant.id.to_string(), Binding::Atom),
            Kind::Crossing(it) => {
                (self.infix(&it.value, "rises to", &it.level, [Binding::Sum; 2]), Binding::Test)
            }
            Kind::IsFilled(it) if let Some(slot) = it.slot.get() => {
                (format!("{} is filled", self.document.title(slot)), Binding::Test)
            }
            _ => {
                let document = self.document;
                let pins = document.item(key).into_iter().flat_map(|item| &item.survey.pins);
                let sources = pins.filter_map(|pin| pin.source.as_ref());
                let inputs: Vec<String> = sources.map(|source| self.node(source, Binding::Or)).collect();
                (format!("{}({})", document.title(key).to_lowercase(), inputs.join(", ")), Binding::Atom)
            }
        }
    }
}
