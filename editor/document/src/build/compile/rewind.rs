//! Compiles a second copy of some arithmetic, which reads the clock as it stood in the last update.

use limber_runtime::Id;
use limber_runtime::parts::{ClockDef, MAX_VALUE_DEPTH, ValueIx, ValueOp, ValueType};

use super::Compiler;

impl Compiler<'_> {
    /// What a float would be with the clock one update back, and everything else as it is now.
    pub fn rewound(&mut self, value: ValueIx) -> ValueIx {
        self.rewind(value, 0)
    }

    fn rewind(&mut self, value: ValueIx, depth: usize) -> ValueIx {
        if let Some(&copy) = self.rewound.get(&value.0) {
            return copy;
        }
        let op = match self.logic.program.values[value.0 as usize].op.clone() {
            ValueOp::Clock(_) => Some(ValueOp::Clock(ClockDef::Before)),
            // A longer chain has its own error.
            ValueOp::Float(mut def) if depth < MAX_VALUE_DEPTH => {
                let mut reads_clock = false;
                for input in def.inputs_mut() {
                    let copy = self.rewind(*input, depth + 1);
                    reads_clock |= std::mem::replace(input, copy) != copy;
                }
                reads_clock.then_some(ValueOp::Float(def))
            }
            _ => None,
        };
        let copy = op.map_or(value, |op| self.push_value(Id::NONE, self.key().clone(), ValueType::Float, op));
        self.rewound.insert(value.0, copy);
        copy
    }
}
