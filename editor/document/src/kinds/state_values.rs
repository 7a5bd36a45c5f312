//! A state's progress. The state is the enclosing one; in a conduit or a global transition, the current one.

use limber_runtime::parts::{StateQuery, StateValueDef, ValueOp};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::reflect::kind;

macro_rules! state_values {
    ($($(#[doc = $doc:literal])+ $kind:ident $title:literal -> $output:ident = $query:ident;)*) => {$(
        kind! {
            $(#[doc = $doc])+
            $kind($title, State, Time) -> $output {}
        }

        impl Describe for $kind {
            fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
                ValueOp::State(StateValueDef { state: compiler.required_state()?, query: StateQuery::$query }).into_compiled()
            }
        }
    )*};
}

state_values! {
    /// Whether the state has played to its end. It stays true until the state starts again. A loop never
    /// finishes: give the transition a window instead.
    Finished "Finished" -> Bool = Finished;
    /// The seconds since the state started.
    TimeInState "Time in state" -> Float = Elapsed;
    /// The seconds until the state's end, or the end of this loop, at its present speed.
    TimeRemaining "Time remaining" -> Float = Remaining;
    /// How much of the state, or of this loop, has played: from 0 to 1.
    FractionPlayed "Fraction played" -> Float = Fraction;
    /// Whether the state has finished blending in, and is not being left.
    FullyIn "Fully in" -> Bool = FullyIn;
    /// The ID of the sync marker that the state passed last, such as `left`.
    SyncId "Sync ID" -> Id = SyncId;
}
