//! Reads the state machine's file.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::json::{self, Node, quoted};
use super::library::Library;
use super::machine::{Clip, Machine, Operator, STATE_PARAMETER, State, Time};
use super::{Result, references};

const MAX_STATES: usize = 200;
/// Stands for the input, or for the rest pose.
const IDENTITY: &str = "identity";
const OPERATORS: [(char, Operator); 10] = [
    ('+', Operator::Add),
    ('-', Operator::Subtract),
    ('*', Operator::Multiply),
    ('/', Operator::Divide),
    ('m', Operator::Min),
    ('M', Operator::Max),
    ('r', Operator::RoundDown),
    ('R', Operator::RoundUp),
    ('f', Operator::Remainder),
    ('F', Operator::Shortfall),
];

#[derive(Clone, Copy)]
enum Form {
    Apply,
    Trigger,
    Slerp,
}

pub(super) fn read(path: &Path, library: &mut Library) -> Result<Machine> {
    let value = json::read(path)?;
    let file = Node::root(path, &value);
    refuse_other_kinds(&file)?;
    let parameters = definitions(&file.required("parameters", "the named time values or {}")?)?;
    let clips = definitions(&file.required("clips", "a clip for each state")?)?;
    let states = file.required("states", "a list of the states' names")?;
    let transitions = file.required("transitions", "the states that each may switch to, or {}")?;
    let start = file.required("start_state", "the name of the first state")?;

    let mut reader = Reader { parameters: indices(&parameters), clips: indices(&clips), library };
    let mut machine = Machine { parameters: Vec::new(), clips: Vec::new(), states: Vec::new(), start: 0 };
    for (name, node) in &parameters {
        machine.parameters.push((name.to_string(), reader.time(node)?));
    }
    for (name, node) in &clips {
        machine.clips.push((name.to_string(), reader.clip(node)?));
    }
    machine.states = reader.states(&states)?;
    reader.allow(&mut machine.states, &transitions)?;
    let first = start.text()?;
    machine.start = find(&machine.states, first).ok_or_else(|| {
        start.fault(format!("{} is not in `states`. Add it there, or start in another state.", quoted(first)))
    })?;
    references::check(&machine, &parameters, &clips, &library.event_counts())?;
    Ok(machine)
}

/// A block has three JSON files, often of the same name, so the wrong one is easily picked.
fn refuse_other_kinds(file: &Node<'_>) -> Result<()> {
    let has = |key: &str| file.value.get(key).is_some();
    let kind = match () {
        () if has("states") || has("start_state") => return Ok(()),
        () if has("joints") => "an armature",
        () if has("elements") || has("parent") => "a block model",
        () => return Ok(()),
    };
    Err(file.fault(format!("this is {kind}. Choose its state machine, which is usually under `asms/block`.")))
}

fn definitions<'a>(object: &Node<'a>) -> Result<Vec<(&'a str, Node<'a>)>> {
    let entries = object.entries()?;
    if entries.len() > references::MAX_SIZE {
        return Err(
            object.fault(format!("there are more than {} names. Split the machine.", references::MAX_SIZE))
        );
    }
    match entries.iter().find(|(name, _)| name.trim().is_empty()) {
        Some((_, node)) => Err(node.fault("this has an empty name. Give it one.")),
        None => Ok(entries),
    }
}

fn indices<'a>(entries: &[(&'a str, Node<'_>)]) -> HashMap<&'a str, usize> {
    entries.iter().map(|entry| entry.0).zip(0..).collect()
}

fn find(states: &[State], name: &str) -> Option<usize> {
    states.iter().position(|state| state.name == name)
}

/// The arguments of a form, of which there must be as many as in `shape`.
fn arguments<'n, 'a, const N: usize>(
    form: &Node<'_>,
    given: &'n [Node<'a>],
    shape: &str,
) -> Result<&'n [Node<'a>; N]> {
    given
        .try_into()
        .map_err(|_| form.fault(format!("it takes {N} arguments, not {}. Write {shape}.", given.len())))
}

struct Reader<'a> {
    parameters: HashMap<&'a str, usize>,
    clips: HashMap<&'a str, usize>,
    library: &'a mut Library,
}

impl Reader<'_> {
    fn time(&self, node: &Node<'_>) -> Result<Time> {
        const WANTED: &str = "a time value: a number, a \"#name\", or a list that starts with operators";
        match node.value {
            Value::Number(number) => {
                Ok(Time::Number((number.as_f64().unwrap_or_default() as f32).clamp(f32::MIN, f32::MAX)))
            }
            Value::String(_) => match node.text()?.strip_prefix('#').filter(|name| !name.trim().is_empty()) {
                Some(name) => self.named_time(node, name),
                None => Err(node.mismatch(WANTED)),
            },
            Value::Array(_) => match node.items()?.split_first() {
                Some((head, given)) if head.text()? == "compose" => {
                    let [outer, inner] = arguments(node, given, "[\"compose\", outer, inner]")?;
                    Ok(Time::Compose(self.time(outer)?.into(), self.time(inner)?.into()))
                }
                Some((head, operands)) => self.chain(head, operands),
                None => Err(node.mismatch(WANTED)),
            },
            _ => Err(node.mismatch(WANTED)),
        }
    }

    fn named_time(&self, node: &Node<'_>, name: &str) -> Result<Time> {
        match (name, self.parameters.get(name)) {
            (IDENTITY, _) => Ok(Time::Identity),
            (_, Some(&index)) => Ok(Time::Parameter(index)),
            (STATE_PARAMETER, None) => Err(node.fault(format!(
                "the game asks for a switch through the parameter `{name}`, so it cannot be a number too. Rename it."
            ))),
            (_, None) => Ok(Time::Host(name.to_owned())),
        }
    }

    fn chain(&self, head: &Node<'_>, operands: &[Node<'_>]) -> Result<Time> {
        let text = head.text()?;
        let operator = |sign: char| {
            OPERATORS.iter().find(|known| known.0 == sign).map(|known| known.1).ok_or_else(|| {
                let (text, sign) = (quoted(text), quoted(&sign.to_string()));
                head.fault(format!(
                    "{text} has the unknown operator {sign}. Use `compose`, or any of + - * / m M r R f F."
                ))
            })
        };
        let operators = text.chars().map(operator).collect::<Result<Vec<_>>>()?;
        if operands.len() < operators.len() {
            let (text, given) = (quoted(text), operands.len());
            let problem = format!(
                "{text} has too few operands: {given} for {}. Add one for each operator.",
                operators.len()
            );
            return Err(head.fault(problem));
        }
        let steps = operators
            .into_iter()
            .zip(operands)
            .map(|(operator, operand)| Ok((operator, self.time(operand)?)));
        steps.collect::<Result<_>>().map(Time::Chain)
    }

    fn clip(&mut self, node: &Node<'_>) -> Result<Clip> {
        const WANTED: &str = "a clip: a \"#name\", a \"mod:path@clip\", or a list that starts with its form";
        match node.value {
            Value::String(text) => match (node.text()?.strip_prefix('#'), text.rsplit_once('@')) {
                (Some(IDENTITY), _) => Ok(Clip::Rest),
                (Some(name), _) => self.clips.get(name).map(|&index| Clip::Named(index)).ok_or_else(|| {
                    node.fault(format!(
                        "there is no clip {}. Add it to `clips`, or correct the name.",
                        quoted(name)
                    ))
                }),
                (None, Some((location, clip))) => {
                    Ok(self.library.clip(node, location, clip)?.map_or(Clip::Rest, Clip::Armature))
                }
                (None, None) => Err(node.mismatch(WANTED)),
            },
            Value::Array(_) => match node.items()?.split_first() {
                Some((head, given)) => self.form(node, head, given),
                None => Err(node.mismatch(WANTED)),
            },
            _ => Err(node.mismatch(WANTED)),
        }
    }

    fn form(&mut self, node: &Node<'_>, head: &Node<'_>, given: &[Node<'_>]) -> Result<Clip> {
        let forms = [("apply", Form::Apply), ("trigger_positive", Form::Trigger), ("slerp", Form::Slerp)];
        match head.word("form of clip", &forms)? {
            Form::Apply => {
                let [clip, time] = arguments(node, given, "[\"apply\", clip, time]")?;
                Ok(Clip::Apply(self.clip(clip)?.into(), self.time(time)?))
            }
            Form::Trigger => {
                let [clip, time, text] =
                    arguments(node, given, "[\"trigger_positive\", clip, time, \"event\"]")?;
                let (clip, time) = (self.clip(clip)?, self.time(time)?);
                Ok(match self.library.warnings.event(text)? {
                    Some(name) => Clip::Trigger(clip.into(), time, name),
                    None => clip,
                })
            }
            Form::Slerp => {
                let [a, b, time, weight] = arguments(node, given, "[\"slerp\", clip, clip, time, weight]")?;
                let clips = Box::new([self.clip(a)?, self.clip(b)?]);
                Ok(Clip::Slerp { clips, time: self.time(time)?, weight: self.time(weight)? })
            }
        }
    }

    fn states(&self, list: &Node<'_>) -> Result<Vec<State>> {
        let mut states = Vec::new();
        for node in list.items()? {
            let name = node.text()?;
            let clip = *self.clips.get(name).ok_or_else(|| {
                node.fault(format!(
                    "the state {} has no clip. Add one of that name to `clips`.",
                    quoted(name)
                ))
            })?;
            if find(&states, name).is_none() {
                states.push(State { name: name.to_owned(), clip, allowed: Vec::new() });
            }
            if states.len() > MAX_STATES {
                return Err(
                    list.fault(format!("there are more than {MAX_STATES} states. Split the machine."))
                );
            }
        }
        Ok(states)
    }

    fn allow(&mut self, states: &mut [State], transitions: &Node<'_>) -> Result<()> {
        for (from, targets) in transitions.entries()? {
            let from = self.state(states, from, &targets);
            for target in if targets.value.is_array() { targets.items()? } else { vec![targets] } {
                if let (Some(from), Some(to)) = (from, self.state(states, target.text()?, &target))
                    && !states[from].allowed.contains(&to)
                {
                    states[from].allowed.push(to);
                }
            }
        }
        Ok(())
    }

    fn state(&mut self, states: &[State], name: &str, place: &Node<'_>) -> Option<usize> {
        find(states, name).or_else(|| {
            let problem = format!(
                "there is no state {}, so the transition is ignored. Add it to `states`.",
                quoted(name)
            );
            self.library.warnings.add(place.fault(problem));
            None
        })
    }
}
