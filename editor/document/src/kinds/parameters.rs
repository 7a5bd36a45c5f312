//! Control and virtual parameters, and the nodes that bring values into a canvas.

use glam::Vec3;
use limber_runtime::parts::ValueOp;
use limber_runtime::{Id, ParameterInfo, ParameterKind, Target, Value};

use super::{Compiled, Compiler, Describe, IntoCompiled, Kind, Lookup};
use crate::reflect::{PinType, Ref, Wire, choice, kind, pin};
use crate::{Name, Part};

kind! {
    /// A number that the game sets, such as a speed.
    FloatParameter("Float", Parameter, Parameter) -> Float {
        /// The name by which the game finds it.
        name: String => [required()];
        /// The heading that it is listed under in the Parameters panel.
        group: String;
        /// Its value until the game sets it.
        default: f32;
        /// The slider's lowest value. The game is not held to it.
        min: f32;
        /// The slider's highest value. The game is not held to it.
        max: f32 = 1.0f32 => [upper_end()];
        /// Another float to share a 2D pad with in the Parameters panel: this one across, and that one upwards.
        pad_with: Ref<pin::ToParameter>;
    }
}

kind! {
    /// A switch that the game sets, such as crouching.
    BoolParameter("Bool", Parameter, Parameter) -> Bool {
        /// The name by which the game finds it.
        name: String => [required()];
        /// The heading that it is listed under in the Parameters panel.
        group: String;
        /// Its value until the game sets it.
        default: bool;
    }
}

kind! {
    /// A bool that the game fires, and that clears itself after one update, used or not.
    TriggerParameter("Trigger", Parameter, Parameter) -> Bool {
        /// The name by which the game finds it.
        name: String => [required()];
        /// The heading that it is listed under in the Parameters panel.
        group: String;
        /// Stay set for this long, or until a transition that reads it starts, so that an early press counts.
        buffer: f32 => [seconds()];
    }
}

kind! {
    /// A name that the game sets, such as which attack to play.
    IdParameter("ID", Parameter, Parameter) -> Id {
        /// The name by which the game finds it.
        name: String => [required()];
        /// The heading that it is listed under in the Parameters panel.
        group: String;
        /// Its value until the game sets it.
        default: Name;
    }
}

kind! {
    /// An ID that the game sets to ask once. It empties once a transition that reads it has started its target,
    /// whose entry overrides and selectors still see it, or else after one update or its buffer time. A transition of length 0 that
    /// reads it starts before the update, so all the events are the new state's.
    RequestParameter("Request", Parameter, Parameter) -> Id {
        /// The name by which the game finds it, as an ID parameter.
        name: String => [required()];
        /// The heading that it is listed under in the Parameters panel.
        group: String;
        /// Stay set for this long, or until something uses it, so that an early press counts.
        buffer: f32 => [seconds()];
    }
}

kind! {
    /// A whole number that the game sets, such as a count. It can be wired to any float pin.
    IntParameter("Int", Parameter, Parameter) -> Int {
        /// The name by which the game finds it.
        name: String => [required()];
        /// The heading that it is listed under in the Parameters panel.
        group: String;
        /// Its value until the game sets it.
        default: i32;
        /// The slider's lowest value. The game is not held to it.
        min: i32;
        /// The slider's highest value. The game is not held to it.
        max: i32 = 10 => [upper_end()];
    }
}

kind! {
    /// A direction or a position that the game sets.
    VectorParameter("Vector", Parameter, Parameter) -> Vector {
        /// The name by which the game finds it.
        name: String => [required()];
        /// The heading that it is listed under in the Parameters panel.
        group: String;
        /// Its value until the game sets it.
        default: Vec3;
    }
}

kind! {
    /// A place that the game sets: in the world, relative to the character, or on a joint. It starts unset.
    TargetParameter("Target", Parameter, Parameter) -> Target {
        /// The name by which the game finds it.
        name: String => [required()];
        /// The heading that it is listed under in the Parameters panel.
        group: String;
        /// Where its handle starts in the preview. It is not exported.
        preview: Option<Vec3>;
    }
}

named!(
    FloatParameter,
    BoolParameter,
    TriggerParameter,
    IdParameter,
    RequestParameter,
    IntParameter,
    VectorParameter,
    TargetParameter
);

macro_rules! groups {
    ($($variant:ident),*) => {
        impl Kind {
            /// The heading that a parameter is listed under, which may be empty.
            pub fn group(&self) -> &str {
                match self {
                    $(Self::$variant(parameter) => &parameter.group,)*
                    _ => "",
                }
            }

            pub(crate) fn set_group(&mut self, group: &str) {
                match self {
                    $(Self::$variant(parameter) => group.clone_into(&mut parameter.group),)*
                    _ => {}
                }
            }
        }
    };
}

groups!(Float, Bool, Trigger, Id, Request, Int, Vector, Target, Virtual);

impl Kind {
    /// How the runtime declares this item, if it is a control parameter.
    pub fn control_parameter(&self) -> Option<ParameterInfo> {
        let (kind, default) = match self {
            Self::Float(float) => (ParameterKind::Float, Value::Float(float.default)),
            Self::Bool(bool) => (ParameterKind::Bool, Value::Bool(bool.default)),
            Self::Trigger(_) => (ParameterKind::Trigger, Value::Bool(false)),
            Self::Id(id) => (ParameterKind::Id, Value::Id(Id::new(&id.default.0))),
            Self::Request(_) => (ParameterKind::Id, Value::Id(Id::NONE)),
            Self::Int(int) => (ParameterKind::Int, Value::Int(int.default)),
            Self::Vector(vector) => (ParameterKind::Vector, Value::Vector(vector.default)),
            Self::Target(_) => (ParameterKind::Target, Value::Target(Target::Unset)),
            _ => return None,
        };
        let buffer = match self {
            Self::Trigger(trigger) => trigger.buffer,
            Self::Request(request) => request.buffer.max(f32::EPSILON),
            _ => 0.0,
        };
        Some(ParameterInfo::new(self.name()?.to_owned(), kind, default, buffer))
    }
}

kind! {
    /// A value that the graph works out from other parameters, once, for use anywhere: `is running`.
    /// Select it to edit its value graph.
    VirtualParameter("Virtual", Parameter, Virtual) {
        /// The name that its nodes show.
        name: String => [required()];
        /// The heading that it is listed under in the Parameters panel.
        group: String;
        /// The type of its value.
        gives: ValueKind;
        /// Its value.
        value: Wire<pin::Any> => [inside(Part::Logic), required()];
    }
}

choice! {
    /// The type of a value.
    ValueKind { Bool = "Bool", Float = "Float", Int = "Int", Id = "ID", Vector = "Vector", Target = "Target", Mask = "Mask", }
}

impl From<ValueKind> for PinType {
    fn from(kind: ValueKind) -> Self {
        match kind {
            ValueKind::Bool => Self::Bool,
            ValueKind::Float => Self::Float,
            ValueKind::Int => Self::Int,
            ValueKind::Id => Self::Id,
            ValueKind::Vector => Self::Vector,
            ValueKind::Target => Self::Target,
            ValueKind::Mask => Self::Mask,
        }
    }
}

impl Describe for VirtualParameter {
    fn name(&self) -> Option<&str> {
        Some(&self.name)
    }

    fn output(&self, _: &dyn Lookup) -> Option<PinType> {
        Some(self.gives.into())
    }

    fn any_pin(&self) -> PinType {
        self.gives.into()
    }

    fn parts(&self) -> &'static [Part] {
        &[Part::Logic]
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        compiler.virtual_value(&self.value, self.any_pin()).map(Compiled::Same)
    }
}

kind! {
    /// The value of a control or virtual parameter.
    Parameter("Parameter", Input, Parameter) {
        /// The parameter to read.
        of: Ref<pin::ToParameter> => [required()];
    }
}

impl Describe for Parameter {
    fn title(&self, document: &dyn Lookup) -> Option<String> {
        document.name(self.of.get()?).map(str::to_owned)
    }

    fn output(&self, document: &dyn Lookup) -> Option<PinType> {
        document.parameter_type(self.of.get()?)
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        compiler.parameter(self.of.get()?).map(Compiled::Same)
    }
}

kind! {
    /// A fixed number, to share between several pins.
    Number("Number", Input, Math) -> Float {
        /// The number.
        value: f32 => [on_node()];
    }
}

impl Describe for Number {
    fn compile(&self, _: &mut dyn Compiler<'_>) -> Option<Compiled> {
        ValueOp::Constant(Value::Float(self.value)).into_compiled()
    }
}

kind! {
    /// A fixed ID.
    IdConstant("Fixed ID", Input, Id) -> Id {
        /// The ID.
        id: Name => [on_node()];
    }
}

impl Describe for IdConstant {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        ValueOp::Constant(Value::Id(compiler.id(&self.id))).into_compiled()
    }
}
