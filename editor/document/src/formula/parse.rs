//! The grammar: from text to terms.

use std::ops::Range;

use limber_runtime::ParameterKind;

use super::cursor::Cursor;
use super::print::{DEEPEST, Printer};
use super::tokens::{Token, spelt};
use super::{Mistake, Term};
use crate::kinds::*;
use crate::reflect::{Input, PinType, Socket};
use crate::{Document, Key, Name, Scope};

/// The values that are a fixed phrase.
pub(super) fn sources() -> [(&'static str, Kind); 7] {
    [
        ("finished", Finished {}.into()),
        ("time in state", TimeInState {}.into()),
        ("time remaining", TimeRemaining {}.into()),
        ("fraction played", FractionPlayed {}.into()),
        ("fully in", FullyIn {}.into()),
        ("sync ID", SyncId {}.into()),
        ("clock", Clock {}.into()),
    ]
}

/// A term with its type and its place in the text.
struct Typed {
    term: Term,
    gives: Option<PinType>,
    span: Range<usize>,
}

type Parsed = Result<Typed, Mistake>;

pub(super) struct Parser<'a> {
    document: &'a Document,
    canvas: Scope,
    /// The nodes of the present condition that stand in braces.
    braced: Vec<(String, Key)>,
    pub cursor: Cursor<'a>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(document: &'a Document, socket: &Socket, text: &'a str) -> Result<Self, Mistake> {
        let gone = || Mistake::new(0..text.len(), "That no longer exists.");
        let (canvas, present) =
            document.canvas_of(socket).zip(document.condition_at(socket)).ok_or_else(gone)?;
        let mut printer = Printer::for_typing(document);
        printer.condition(&present);
        let braced = printer.braced;
        Ok(Self { document, canvas, braced, cursor: Cursor::new(text)?, depth: 0 })
    }

    /// An empty text never holds.
    pub fn condition(&mut self) -> Result<Term, Mistake> {
        let condition = self.either();
        match (condition, self.cursor.token(0)) {
            _ if self.cursor.text.trim().is_empty() => Ok(Term::Truth(false)),
            (Ok(_), Some(Token::Word(comma))) if comma == "," => Err(self
                .cursor
                .mistake("A number takes a point, as in `0.5`. Join conditions by `and` or `or`.")),
            (Ok(_), Some(_)) => {
                Err(self.cursor.mistake("This does not belong here. Join conditions by `and` or `or`."))
            }
            (condition, _) => self.expect(condition?, PinType::Bool),
        }
    }

    fn either(&mut self) -> Parsed {
        self.junction(["or", "||"], Self::both, |inputs| Or { inputs }.into())
    }

    fn both(&mut self) -> Parsed {
        self.junction(["and", "&&"], Self::denial, |inputs| And { inputs }.into())
    }

    fn junction(
        &mut self,
        [word, sign]: [&str; 2],
        part: fn(&mut Self) -> Parsed,
        make: fn(Vec<Input<bool>>) -> Kind,
    ) -> Parsed {
        let mut parts = vec![part(self)?];
        while (self.is(&parts[parts.len() - 1], PinType::Bool) && self.cursor.take(word))
            || self.cursor.skip(word)
            || self.cursor.skip(sign)
        {
            parts.push(part(self)?);
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let (start, kind) = (parts[0].span.start, make(vec![false.into(); parts.len()]));
        self.node(start, kind, parts, PinType::Bool)
    }

    fn denial(&mut self) -> Parsed {
        let start = self.cursor.place().start;
        if self.cursor.skip("not") || self.cursor.skip("!") {
            let denied = self.nested(Self::denial)?;
            return self.node(start, Not::default(), [denied], PinType::Bool);
        }
        let is_at_end = self.cursor.is_at_end();
        let test = self.test();
        self.cursor.wanted.extend(is_at_end.then(|| "not".to_owned()));
        test
    }

    fn test(&mut self) -> Parsed {
        let subject = self.sum()?;
        let (start, is_number) = (subject.span.start, self.is(&subject, PinType::Float));
        if subject.gives == Some(PinType::Id) {
            return self.id_test(subject);
        }
        for &is in Comparison::ALL {
            let label = is.label();
            if (is_number && self.cursor.take(label))
                || self.cursor.skip(label)
                || (is == Comparison::Equal && self.cursor.skip("=="))
            {
                let other = self.sum()?;
                return self.node(
                    start,
                    Compare { is, ..Compare::default() },
                    [subject, other],
                    PinType::Float,
                );
            }
        }
        match subject.gives {
            _ if is_number && self.cursor.take("is from") => {
                let min = self.sum()?;
                self.cursor.require("to")?;
                let max = self.sum()?;
                self.node(start, InRange::default(), [subject, min, max], PinType::Float)
            }
            Some(PinType::Target) if self.cursor.take("is set") => {
                self.node(start, TargetIsSet::default(), [subject], PinType::Target)
            }
            Some(PinType::Target) if self.cursor.take("is not set") => {
                let is_set = self.node(start, TargetIsSet::default(), [subject], PinType::Target)?;
                self.node(start, Not::default(), [is_set], PinType::Bool)
            }
            Some(PinType::Bool) if self.cursor.skip("is set") || self.cursor.skip("is true") => Ok(subject),
            Some(PinType::Bool) if self.cursor.skip("is not set") || self.cursor.skip("is false") => {
                self.node(start, Not::default(), [subject], PinType::Bool)
            }
            _ => Ok(subject),
        }
    }

    fn id_test(&mut self, subject: Typed) -> Parsed {
        let parameter = match &subject.term {
            Term::Node(kind, _) => Parameter::of(kind).and_then(|reader| reader.of.get()),
            _ => None,
        };
        let document = self.document;
        let known = || match parameter {
            Some(parameter) => document.names_for(parameter).into_iter().collect(),
            None => document.names().into_iter().cloned().collect(),
        };
        let mut is_denied = false;
        let one_of = if self.cursor.take("is") || self.cursor.skip("=") || self.cursor.skip("==") {
            self.cursor.offer(known);
            is_denied = self.cursor.take("not");
            if self.cursor.take("set") {
                is_denied = !is_denied;
                // Many graphs let an ID rest at `none`.
                let resting =
                    parameter.and_then(|key| document.get::<IdParameter>(key)).map(|it| &it.default);
                [Name::default()]
                    .into_iter()
                    .chain(resting.filter(|id| id.0.eq_ignore_ascii_case("none")).cloned())
                    .collect()
            } else {
                vec![self.name(known)?]
            }
        } else if self.cursor.skip("!=") {
            is_denied = true;
            vec![self.name(known)?]
        } else if self.cursor.take("in") {
            self.names(",", known)?
        } else if self.cursor.take("not in") {
            is_denied = true;
            self.names(",", known)?
        } else {
            return Ok(subject);
        };
        let start = subject.span.start;
        let test = self.node(start, IdIs { one_of, ..IdIs::default() }, [subject], PinType::Id)?;
        if is_denied { self.node(start, Not::default(), [test], PinType::Bool) } else { Ok(test) }
    }

    fn sum(&mut self) -> Parsed {
        self.chain(Self::product, &[("+", Add::default().into()), ("-", Subtract::default().into())])
    }

    fn product(&mut self) -> Parsed {
        let times = Kind::from(Multiply::default());
        self.chain(Self::atom, &[("*", times.clone()), ("×", times), ("/", Divide::default().into())])
    }

    fn chain(&mut self, part: fn(&mut Self) -> Parsed, signs: &[(&str, Kind)]) -> Parsed {
        let (mut chain, depth) = (part(self)?, self.depth);
        while let Some((_, kind)) = signs.iter().find(|(sign, _)| self.cursor.skip(sign)) {
            let next = self.nested(part)?;
            self.depth += 1;
            chain = self.node(chain.span.start, kind.clone(), [chain, next], PinType::Float)?;
        }
        self.depth = depth;
        Ok(chain)
    }

    fn atom(&mut self) -> Parsed {
        let (start, document) = (self.cursor.place().start, self.document);
        if self.cursor.is_at_end() {
            let names = document.children(&Scope::Parameters).filter_map(|(key, _)| document.name(key));
            self.cursor.wanted.extend(names.map(spelt));
        }
        if self.cursor.skip("(") {
            let inner = self.nested(Self::either)?;
            self.cursor.require(")")?;
            return Ok(Typed { span: self.cursor.since(start), ..inner });
        }
        if self.cursor.skip("-") {
            return match self.nested(Self::atom)? {
                Typed { term: Term::Number(number), .. } => Ok(self.typed(start, Term::Number(-number))),
                negated => {
                    let zero = self.typed(start, Term::Number(0.0));
                    self.node(start, Subtract::default(), [zero, negated], PinType::Float)
                }
            };
        }
        let functions: [(&str, Kind, usize); 3] = [
            ("abs (", Abs::default().into(), 1),
            ("min (", Min::default().into(), 2),
            ("max (", Max::default().into(), 2),
        ];
        if let Some((_, kind, count)) = functions.into_iter().find(|(name, ..)| self.cursor.skip(name)) {
            let mut arguments = Vec::new();
            for index in 1..=count {
                arguments.push(self.nested(Self::sum)?);
                self.cursor.require(if index < count { "," } else { ")" })?;
            }
            return self.node(start, kind, arguments, PinType::Float);
        }
        if let Some(source) = self.source()? {
            return self.node(start, source, [], PinType::Float);
        }
        let term = if self.cursor.take("always") || self.cursor.skip("true") {
            Term::Truth(true)
        } else if self.cursor.take("never") || self.cursor.skip("false") {
            Term::Truth(false)
        } else {
            self.named_value()?
        };
        Ok(self.typed(start, term))
    }

    /// A value that the state or its clips give.
    fn source(&mut self) -> Result<Option<Kind>, Mistake> {
        let document = self.document;
        let known = || document.names().into_iter().cloned().collect();
        if let Some((_, source)) = sources().into_iter().find(|(phrase, _)| self.cursor.take(phrase)) {
            Ok(Some(source))
        } else if self.cursor.take("event") {
            let all =
                self.cursor.peek("(") && matches!(self.cursor.token(2), Some(Token::Word(it)) if it == "and");
            let ids = if self.cursor.peek("(") {
                self.names(if all { "and" } else { "or" }, known)?
            } else {
                vec![self.name(known)?]
            };
            Ok(Some(EventPresent { ids, all, ..EventPresent::default() }.into()))
        } else if self.cursor.take("fraction of") {
            Ok(Some(EventFraction { id: self.name(known)?, ..EventFraction::default() }.into()))
        } else if self.cursor.take("curve") {
            Ok(Some(ClipCurve { id: self.name(Vec::new)?.0 }.into()))
        } else {
            Ok(None)
        }
    }

    /// A number, a parameter, or a node in braces.
    fn named_value(&mut self) -> Result<Term, Mistake> {
        let term = match self.cursor.token(0) {
            Some(&Token::Number(number)) => Term::Number(number),
            Some(Token::Node(label)) => {
                let found = self.braced.iter().find(|(known, _)| known == label);
                let message = "Braces hold a node of this condition as it stands. Change that in the nodes.";
                Term::Existing(found.ok_or_else(|| self.cursor.mistake(message))?.1.clone())
            }
            Some(Token::Quoted(name)) => self.parameter(name)?,
            Some(Token::Word(name))
                if name.starts_with(|first: char| first.is_alphanumeric() || first == '_') =>
            {
                self.parameter(name)?
            }
            _ => {
                return Err(self
                    .cursor
                    .mistake("A parameter, a number or a word such as `finished` is missing here."));
            }
        };
        self.cursor.advance();
        Ok(term)
    }

    /// What the parameter at the cursor could be, by the word that follows it.
    fn fitting_types(&self) -> &'static [ParameterKind] {
        use ParameterKind::{Bool, Float, Id, Int, Target, Trigger};
        match self.cursor.token(1) {
            Some(Token::Word(next)) if ["is", "in", "not"].contains(&next.as_str()) => {
                &[Id, Target, Float, Int]
            }
            Some(Token::Word(next)) if !["and", "or", ")"].contains(&next.as_str()) => &[Float, Int],
            _ => &[Bool, Trigger, Float, Int],
        }
    }

    fn parameter(&self, name: &str) -> Result<Term, Mistake> {
        let Some(parameter) = self.document.named(&Scope::Parameters, name) else {
            let names =
                self.document.children(&Scope::Parameters).filter_map(|(key, _)| self.document.name(key));
            let is_close = |known: &&str| limber_files::is_slip_for(name, known);
            let cure = match limber_files::nearest(name, names.chain(["finished", "always"]).filter(is_close))
            {
                Some(nearest) => format!("Perhaps `{nearest}` is meant."),
                None => "Add it, or correct the name.".into(),
            };
            let mistake = self.cursor.mistake(format!("There is no parameter `{name}`. {cure}"));
            return Err(Mistake {
                unknown_parameter: Some((name.to_owned(), self.fitting_types())),
                ..mistake
            });
        };
        Ok(Term::Node(Box::new(Parameter { of: parameter.clone().into() }.into()), Vec::new()))
    }

    fn name(&mut self, known: impl Fn() -> Vec<Name>) -> Result<Name, Mistake> {
        self.cursor.offer(known);
        if self.cursor.take("empty") {
            return Ok(Name::default());
        }
        let name = match self.cursor.token(0) {
            Some(Token::Quoted(name)) => name.clone(),
            Some(Token::Word(name)) if spelt(name) == *name => name.clone(),
            Some(Token::Number(_)) => self.cursor.text[self.cursor.place()].to_owned(),
            _ => {
                return Err(self
                    .cursor
                    .mistake("An ID is missing here. One that is spelt like a keyword takes quotes."));
            }
        };
        self.cursor.advance();
        Ok(Name(name))
    }

    fn names(&mut self, separator: &str, known: impl Fn() -> Vec<Name>) -> Result<Vec<Name>, Mistake> {
        self.cursor.require("(")?;
        let mut names = vec![self.name(&known)?];
        while self.cursor.take(separator) {
            names.push(self.name(&known)?);
        }
        self.cursor.require(")").map(|()| names)
    }

    /// A node whose pins all take one type.
    fn node(
        &self,
        start: usize,
        kind: impl Into<Kind>,
        inputs: impl IntoIterator<Item = Typed>,
        takes: PinType,
    ) -> Parsed {
        let kind = kind.into();
        if !kind.fits(self.document, &self.canvas) {
            let message =
                format!("{} needs a state, and there is none here. Use a parameter.", kind.info().name);
            return Err(Mistake::new(self.cursor.since(start), message));
        }
        let inputs = inputs.into_iter().map(|input| self.expect(input, takes)).collect::<Result<_, _>>()?;
        Ok(self.typed(start, Term::Node(Box::new(kind), inputs)))
    }

    fn typed(&self, start: usize, term: Term) -> Typed {
        let gives = match &term {
            Term::Truth(_) => Some(PinType::Bool),
            Term::Number(_) => Some(PinType::Float),
            Term::Node(kind, _) => self.document.output_of(kind),
            Term::Existing(key) => self.document.output(key),
        };
        Typed { term, gives, span: self.cursor.since(start) }
    }

    fn is(&self, typed: &Typed, wanted: PinType) -> bool {
        typed.gives.is_some_and(|gives| wanted.accepts(gives))
    }

    fn expect(&self, typed: Typed, wanted: PinType) -> Result<Term, Mistake> {
        // A node that is there already may be unfinished, which the checker says.
        if self.is(&typed, wanted) || (typed.gives.is_none() && matches!(typed.term, Term::Existing(_))) {
            return Ok(typed.term);
        }
        let (text, gives) =
            (&self.cursor.text[typed.span.clone()], typed.gives.map_or("nothing", PinType::name));
        let cure = match (wanted, typed.gives) {
            (PinType::Bool, Some(PinType::Float | PinType::Int)) => {
                format!("Compare it, as in `{text} > 0`.")
            }
            (PinType::Bool, Some(PinType::Id | PinType::Target)) => {
                format!("Test it, as in `{text} is set`.")
            }
            (_, Some(PinType::Bool)) => format!("Write `{text}` or `not {text}` by itself."),
            _ => format!("Write {} here.", wanted.name()),
        };
        Err(Mistake::new(typed.span, format!("`{text}` is {gives}. {cure}")))
    }

    fn nested(&mut self, part: fn(&mut Self) -> Parsed) -> Parsed {
        // Printing gives a node at most its brackets and one operator.
        if self.depth > 2 * DEEPEST {
            return Err(self
                .cursor
                .mistake("The condition is nested too deeply. Move a part into a virtual parameter."));
        }
        self.depth += 1;
        let parsed = part(self);
        self.depth -= 1;
        parsed
    }
}
