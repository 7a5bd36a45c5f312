//! Conditions on events.

use limber_runtime::parts::{EventDef, EventQuery, ValueOp};

use super::Describe;
use crate::Name;
use crate::compile::{Compiled, Compiler, IntoCompiled};
use crate::query::Phraser;
use crate::reflect::{choice, kind};

kind! {
    /// Whether a clip event, a state event or a tag has been reported in this update.
    EventPresent("Event", Event, Event) -> Bool {
        /// The events to look for.
        ids: Vec<Name> = vec![Name::default()] => [required(), on_node()];
        /// Require all of them, and not just one.
        all: bool;
        /// Where to look. In an entry override, this state's events include those of the state just left.
        within: Within;
        /// Also count the events of states that are being left.
        outgoing: bool;
    }
}

choice! {
    /// Where an event condition looks.
    Within { State = "This state", Anywhere = "Anywhere so far", }
}

fn compiled(
    compiler: &mut Compiler<'_>,
    ids: &[Name],
    query: EventQuery,
    within: Within,
    outgoing: bool,
) -> Option<Compiled> {
    let ids = ids.iter().map(|name| compiler.id(name)).collect();
    let within = compiler.state().filter(|_| within == Within::State);
    ValueOp::Event(EventDef { ids, query, within, outgoing }).into_compiled()
}

impl Describe for EventPresent {
    fn phrase(&self, _: Phraser<'_>) -> Option<String> {
        let names: Vec<&str> = self.ids.iter().map(|name| name.0.as_str()).collect();
        Some(format!("event {}", names.join(if self.all { " and " } else { " or " })))
    }

    fn compile(&self, compiler: &mut Compiler<'_>) -> Option<Compiled> {
        let query = if self.all { EventQuery::All } else { EventQuery::Any };
        compiled(compiler, &self.ids, query, self.within, self.outgoing)
    }
}

kind! {
    /// How far through a ranged event the clip is, from 0 to 1. Outside the event it is 0.
    EventFraction("Event fraction", Event, Event) -> Float {
        /// The ranged event.
        id: Name => [required(), on_node()];
        /// Where to look.
        within: Within;
        /// Also count the events of states that are being left.
        outgoing: bool;
    }
}

impl Describe for EventFraction {
    fn phrase(&self, _: Phraser<'_>) -> Option<String> {
        Some(format!("fraction of {}", self.id))
    }

    fn compile(&self, compiler: &mut Compiler<'_>) -> Option<Compiled> {
        compiled(compiler, std::slice::from_ref(&self.id), EventQuery::Fraction, self.within, self.outgoing)
    }
}
