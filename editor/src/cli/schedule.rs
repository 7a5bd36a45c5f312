//! `--set NAME=VALUE[@FRAME]`: parameter values, and the frames at which they are set.

use std::path::Path;
use std::str::FromStr;

use limber_debug::test::Setting;
use limber_runtime::{Graph, Id, Instance, ParameterKind, Value};

use super::{Error, output};

/// One `--set`, as typed. What its value means depends on the parameter's type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    name: String,
    value: String,
    frame: u64,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, rest) = text
            .split_once('=')
            .filter(|(name, _)| !name.is_empty())
            .ok_or("write NAME=VALUE or NAME=VALUE@FRAME, such as speed=3 or jump=true@30")?;
        // An `@` can be part of an ID, as in the clip name `knight@walk`.
        let timed = rest.rsplit_once('@').filter(|(_, frame)| frame.parse::<f64>().is_ok_and(f64::is_finite));
        let (value, frame) = timed.unwrap_or((rest, "0"));
        let frame = frame.parse().map_err(|_| "the frame after `@` must be a whole number, from 0")?;
        Ok(Self { name: name.to_owned(), value: value.to_owned(), frame })
    }
}

impl Assignment {
    /// The frame that it is set for.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    fn value_for(&self, graph: &Graph) -> Result<Value, String> {
        let Self { name, value: text, .. } = self;
        let Some(parameter) = graph.parameters().iter().find(|parameter| parameter.name == *name) else {
            let choices = output::choices(graph.parameters().iter().map(|parameter| parameter.name.as_str()));
            return Err(format!("the graph has no parameter `{name}`. {choices}"));
        };
        let value = Setting::parse(text, parameter.kind).value(parameter.kind).map_err(|_| {
            let form = typed_form(parameter.kind);
            format!("the {} parameter `{name}` cannot be `{text}`. Give {form}.", parameter.kind)
        })?;
        if matches!(value, Value::Id(id) if id != Id::NONE && graph.name_of(id).is_none())
            && value != parameter.default
        {
            output::warn(format_args!(
                "nothing in the graph mentions `{text}`. Check its spelling and letter case."
            ));
        }
        Ok(value)
    }
}

/// Warns if so many frames do not reach every assignment.
pub fn warn_of_late_inputs(assignments: &[Assignment], frames: u64) {
    if let Some(late) = assignments.iter().map(Assignment::frame).max().filter(|&frame| frame >= frames) {
        output::warn(format_args!("the run ends before frame {late} of a --set. Raise --frames."));
    }
}

fn typed_form(kind: ParameterKind) -> &'static str {
    match kind {
        ParameterKind::Bool | ParameterKind::Trigger => "true or false",
        ParameterKind::Int => "a whole number, such as 3",
        ParameterKind::Float => "a finite number, such as 1.5",
        ParameterKind::Id => "a name",
        ParameterKind::Vector => "x,y,z",
        _ => "x,y,z, or x,y,z,yaw in degrees, or none",
    }
}

/// Assignments that have been checked against a graph.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// The frame, the parameter and its value, by frame and then in the order typed.
    steps: Vec<(u64, String, Value)>,
}

impl Schedule {
    /// Reads each value as its parameter's type. `file` is where the graph came from, for the error.
    pub fn new(assignments: &[Assignment], graph: &Graph, file: &Path) -> Result<Self, Error> {
        let step = |assignment: &Assignment| {
            let value = assignment.value_for(graph).map_err(|why| Error::in_file(file, why))?;
            Ok((assignment.frame, assignment.name.clone(), value))
        };
        let mut steps = assignments.iter().map(step).collect::<Result<Vec<_>, Error>>()?;
        steps.sort_by_key(|&(frame, ..)| frame);
        Ok(Self { steps })
    }

    /// The names and values to set before the update of `frame`.
    pub fn at(&self, frame: u64) -> impl Iterator<Item = (&str, Value)> {
        let from = self.steps.partition_point(|step| step.0 < frame);
        let due = self.steps[from..].iter().take_while(move |step| step.0 == frame);
        due.map(|(_, name, value)| (name.as_str(), *value))
    }

    /// Sets the values of `frame`, before its update.
    pub fn apply(&self, frame: u64, instance: &mut Instance) -> Result<(), Error> {
        self.at(frame).try_for_each(|(name, value)| {
            instance.set_value(name, value).map_err(|error| Error::Input(format!("--set {name}: {error}.")))
        })
    }
}
