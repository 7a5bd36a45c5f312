//! Bools, comparisons and choices.

use limber_runtime::parts;
use limber_runtime::parts::LogicDef;

use super::{Compiled, Compiler, Describe, IntoCompiled, Lookup, ValueKind};
use crate::Name;
use crate::reflect::{Input, PinType, Wire, choice, kind, pin, record};

kind! {
    /// Compares two floats or ints. Numbers within 0.00001 of each other count as equal.
    Compare("Compare", Logic, Compare) -> Bool {
        /// The number on the left.
        a: Input<f32>;
        /// The comparison.
        is: Comparison => [on_node()];
        /// The number on the right.
        b: Input<f32>;
    }
}

choice! {
    /// How two numbers are compared.
    Comparison { Above = ">", AtLeast = ">=", Below = "<", AtMost = "<=", Equal = "=", NotEqual = "!=", }
}

impl Describe for Compare {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let comparison = match self.is {
            Comparison::Above => parts::Comparison::Greater,
            Comparison::AtLeast => parts::Comparison::AtLeast,
            Comparison::Below => parts::Comparison::Less,
            Comparison::AtMost => parts::Comparison::AtMost,
            Comparison::Equal => parts::Comparison::Equal,
            Comparison::NotEqual => parts::Comparison::NotEqual,
        };
        LogicDef::Compare(compiler.input(&self.a), comparison, compiler.input(&self.b)).into_compiled()
    }
}

kind! {
    /// True when all its inputs are.
    And("And", Logic, Logic) -> Bool {
        /// The conditions. They are read in order, up to the first that is false.
        inputs: Vec<Input<bool>> = vec![Input::from(true); 2];
    }
}

kind! {
    /// True when any of its inputs is.
    Or("Or", Logic, Logic) -> Bool {
        /// The conditions. They are read in order, up to the first that is true.
        inputs: Vec<Input<bool>> = vec![Input::from(false); 2];
    }
}

macro_rules! junctions {
    ($($kind:ident),*) => {$(
        impl Describe for $kind {
            fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
                LogicDef::$kind(self.inputs.iter().map(|input| compiler.input(input)).collect()).into_compiled()
            }
        }
    )*};
}

junctions!(And, Or);

kind! {
    /// True when its input is false.
    Not("Not", Logic, Logic) -> Bool {
        /// The condition.
        input: Input<bool>;
    }
}

impl Describe for Not {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        LogicDef::Not(compiler.input(&self.input)).into_compiled()
    }
}

kind! {
    /// Whether a number lies between two others, or on one of them.
    InRange("In range", Logic, Compare) -> Bool {
        /// The number.
        value: Input<f32>;
        /// The lower end.
        min: Input<f32>;
        /// The upper end.
        max: Input<f32> = 1.0f32 => [upper_end()];
    }
}

impl Describe for InRange {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let [value, min, max] = [&self.value, &self.min, &self.max].map(|input| compiler.input(input));
        LogicDef::InRange { value, min, max }.into_compiled()
    }
}

kind! {
    /// Whether an ID is one of a list.
    IdIs("ID is", Logic, Id) -> Bool {
        /// The ID, usually a parameter.
        id: Wire<pin::Id> => [required()];
        /// The IDs that make it true.
        one_of: Vec<Name> = vec![Name::default()] => [on_node(), unordered()];
    }
}

impl Describe for IdIs {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let ids = self.one_of.iter().map(|name| compiler.id(name)).collect();
        LogicDef::IdIs(compiler.wire(&self.id)?, ids).into_compiled()
    }
}

kind! {
    /// Looks an ID up in a table of numbers.
    IdToFloat("ID to float", Logic, Id) -> Float {
        /// The ID to look up.
        id: Wire<pin::Id> => [required()];
        /// The number for each ID.
        table: Vec<IdNumber>;
        /// The number for any other ID.
        otherwise: Input<f32>;
    }
}

record! {
    /// A row of an ID to float node.
    IdNumber {
        /// The ID.
        id: Name => [on_node(), row_id()];
        /// Its number.
        value: f32 => [on_node()];
    }
}

impl Describe for IdToFloat {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let table = self.table.iter().map(|row| (compiler.id(&row.id), row.value)).collect();
        let otherwise = compiler.input(&self.otherwise);
        LogicDef::IdToFloat { id: compiler.wire(&self.id)?, table, otherwise }.into_compiled()
    }
}

kind! {
    /// One of two floats, by a condition.
    SelectFloat("Select float", Logic, Selector) -> Float {
        /// Which to take.
        condition: Input<bool> => [condition()];
        /// The result when the condition holds.
        if_true: Input<f32> = 1.0f32;
        /// The result when it does not.
        if_false: Input<f32>;
    }
}

impl Describe for SelectFloat {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let condition = compiler.input(&self.condition);
        let [when_true, when_false] = [&self.if_true, &self.if_false].map(|input| compiler.input(input));
        LogicDef::Select { condition, when_true, when_false }.into_compiled()
    }
}

kind! {
    /// One of two values of any type, by a condition.
    Select("Select", Logic, Selector) {
        /// The type of the two values.
        gives: ValueKind = ValueKind::Id => [on_node()];
        /// Which to take.
        condition: Input<bool> => [condition()];
        /// The result when the condition holds.
        if_true: Wire<pin::Any> => [required()];
        /// The result when it does not.
        if_false: Wire<pin::Any> => [required()];
    }
}

impl Describe for Select {
    fn output(&self, _: &dyn Lookup) -> Option<PinType> {
        Some(self.gives.into())
    }

    fn any_pin(&self) -> PinType {
        self.gives.into()
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let condition = compiler.input(&self.condition);
        let [when_true, when_false] =
            [&self.if_true, &self.if_false].map(|side| compiler.any(side, self.any_pin()));
        LogicDef::Select { condition, when_true: when_true?, when_false: when_false? }.into_compiled()
    }
}
