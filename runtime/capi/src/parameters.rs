//! Parameters. Each kind has its own handle and functions, so that C's compiler refuses a wrong type.
//!
//! They are written out because the header's generator does not expand macros.

use std::ffi::c_char;

use limber_runtime::glam::Vec3;
use limber_runtime::{Id, InputError, Instance, Parameter, ParameterValue, Target, Trigger, Value};

use crate::graph::LimberGraph;
use crate::handle::borrow;
use crate::instance::{LimberInstance, playing, playing_mut};
use crate::math::LimberVec3;
use crate::names::LimberId;
use crate::pointers::{give, read, text};
use crate::status::{Failure, LIMBER_ERROR_NOT_FOUND, LimberStatus, Outcome};
use crate::target::LimberTarget;

/// A handle to a bool parameter. It serves any graph that has one of this name.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberBoolParameter {
    /// The ID of its name.
    pub id: LimberId,
}

/// A handle to a trigger parameter. It serves any graph that has one of this name.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberTriggerParameter {
    /// The ID of its name.
    pub id: LimberId,
}

/// A handle to an int parameter. It serves any graph that has one of this name.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberIntParameter {
    /// The ID of its name.
    pub id: LimberId,
}

/// A handle to a float parameter. It serves any graph that has one of this name.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberFloatParameter {
    /// The ID of its name.
    pub id: LimberId,
}

/// A handle to an ID parameter. It serves any graph that has one of this name.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberIdParameter {
    /// The ID of its name.
    pub id: LimberId,
}

/// A handle to a vector parameter. It serves any graph that has one of this name.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberVectorParameter {
    /// The ID of its name.
    pub id: LimberId,
}

/// A handle to a target parameter. It serves any graph that has one of this name.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct LimberTargetParameter {
    /// The ID of its name.
    pub id: LimberId,
}

fn find<T: ParameterValue>(graph: &LimberGraph, name: &str) -> Outcome<LimberId> {
    Ok(graph.graph.parameter::<T>(name)?.id().to_bits())
}

/// Tells a missing parameter from one of another type.
#[cold]
fn explain<T: ParameterValue>(instance: &Instance, id: LimberId, error: InputError) -> Failure {
    let graph = instance.graph();
    let Some(known) = graph.parameters().iter().find(|known| Id::new(&known.name).to_bits() == id) else {
        let message =
            format_args!("the graph has no parameter with the ID {id:#x}; it may have been renamed");
        return Failure::new(LIMBER_ERROR_NOT_FOUND, message);
    };
    graph.parameter::<T>(&known.name).err().map_or_else(|| error.into(), Failure::from)
}

fn set<T: ParameterValue>(instance: &mut Instance, id: LimberId, value: T) -> Outcome {
    instance.set(Parameter::new(Id::from_bits(id)), value).map_err(|error| explain::<T>(instance, id, error))
}

fn get<T: ParameterValue, Out>(
    instance: &Instance,
    id: LimberId,
    unwrap: fn(Value) -> Option<Out>,
) -> Outcome<Out> {
    let value = instance.get(Parameter::<T>::new(Id::from_bits(id))).and_then(unwrap);
    value.ok_or_else(|| explain::<T>(instance, id, InputError::NoSuchInput))
}

/// Reads a parameter of the type `$kind`, which is kept as `Value::$variant`.
macro_rules! get {
    ($instance:expr, $parameter:expr, $kind:ty, $variant:ident) => {
        get::<$kind, _>(playing($instance)?, $parameter.id, |value| match value {
            Value::$variant(value) => Some(value),
            _ => None,
        })?
    };
}

/// Finds a bool parameter by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_bool_parameter(
    graph: *const LimberGraph,
    name: *const c_char,
    out: *mut LimberBoolParameter,
) -> LimberStatus {
    call!(give(out, LimberBoolParameter { id: find::<bool>(borrow(graph)?, text(name, "name")?)? }))
}

/// Finds a trigger parameter by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_trigger_parameter(
    graph: *const LimberGraph,
    name: *const c_char,
    out: *mut LimberTriggerParameter,
) -> LimberStatus {
    call!(give(out, LimberTriggerParameter { id: find::<Trigger>(borrow(graph)?, text(name, "name")?)? }))
}

/// Finds an int parameter by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_int_parameter(
    graph: *const LimberGraph,
    name: *const c_char,
    out: *mut LimberIntParameter,
) -> LimberStatus {
    call!(give(out, LimberIntParameter { id: find::<i32>(borrow(graph)?, text(name, "name")?)? }))
}

/// Finds a float parameter by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_float_parameter(
    graph: *const LimberGraph,
    name: *const c_char,
    out: *mut LimberFloatParameter,
) -> LimberStatus {
    call!(give(out, LimberFloatParameter { id: find::<f32>(borrow(graph)?, text(name, "name")?)? }))
}

/// Finds an ID parameter by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_id_parameter(
    graph: *const LimberGraph,
    name: *const c_char,
    out: *mut LimberIdParameter,
) -> LimberStatus {
    call!(give(out, LimberIdParameter { id: find::<Id>(borrow(graph)?, text(name, "name")?)? }))
}

/// Finds a vector parameter by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_vector_parameter(
    graph: *const LimberGraph,
    name: *const c_char,
    out: *mut LimberVectorParameter,
) -> LimberStatus {
    call!(give(out, LimberVectorParameter { id: find::<Vec3>(borrow(graph)?, text(name, "name")?)? }))
}

/// Finds a target parameter by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_target_parameter(
    graph: *const LimberGraph,
    name: *const c_char,
    out: *mut LimberTargetParameter,
) -> LimberStatus {
    call!(give(out, LimberTargetParameter { id: find::<Target>(borrow(graph)?, text(name, "name")?)? }))
}

/// Sets a bool. Like every parameter, it keeps its value until it is set again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_set_bool(
    instance: *mut LimberInstance,
    parameter: LimberBoolParameter,
    value: bool,
) -> LimberStatus {
    call!(set(playing_mut(instance)?, parameter.id, value))
}

/// Sets a trigger. It clears itself after the next update, or after its buffer time if no transition uses it sooner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_fire(
    instance: *mut LimberInstance,
    parameter: LimberTriggerParameter,
) -> LimberStatus {
    call!(set(playing_mut(instance)?, parameter.id, Trigger))
}

/// Sets an int.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_set_int(
    instance: *mut LimberInstance,
    parameter: LimberIntParameter,
    value: i32,
) -> LimberStatus {
    call!(set(playing_mut(instance)?, parameter.id, value))
}

/// Sets a float, which must be finite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_set_float(
    instance: *mut LimberInstance,
    parameter: LimberFloatParameter,
    value: f32,
) -> LimberStatus {
    call!(set(playing_mut(instance)?, parameter.id, value))
}

/// Sets an ID. One that is a request goes back to its default when a transition uses it, or after one update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_set_id(
    instance: *mut LimberInstance,
    parameter: LimberIdParameter,
    value: LimberId,
) -> LimberStatus {
    call!(set(playing_mut(instance)?, parameter.id, Id::from_bits(value)))
}

/// Sets a vector, which must be finite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_set_vector(
    instance: *mut LimberInstance,
    parameter: LimberVectorParameter,
    value: LimberVec3,
) -> LimberStatus {
    call!(set(playing_mut(instance)?, parameter.id, Vec3::from(value)))
}

/// Sets a target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_set_target(
    instance: *mut LimberInstance,
    parameter: LimberTargetParameter,
    value: *const LimberTarget,
) -> LimberStatus {
    call!(set(playing_mut(instance)?, parameter.id, read(value, "value")?.checked()?))
}

/// The present value of a bool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_get_bool(
    instance: *const LimberInstance,
    parameter: LimberBoolParameter,
    out: *mut bool,
) -> LimberStatus {
    call!(give(out, get!(instance, parameter, bool, Bool)))
}

/// Whether a trigger is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_get_trigger(
    instance: *const LimberInstance,
    parameter: LimberTriggerParameter,
    out: *mut bool,
) -> LimberStatus {
    call!(give(out, get!(instance, parameter, Trigger, Bool)))
}

/// The present value of an int.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_get_int(
    instance: *const LimberInstance,
    parameter: LimberIntParameter,
    out: *mut i32,
) -> LimberStatus {
    call!(give(out, get!(instance, parameter, i32, Int)))
}

/// The present value of a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_get_float(
    instance: *const LimberInstance,
    parameter: LimberFloatParameter,
    out: *mut f32,
) -> LimberStatus {
    call!(give(out, get!(instance, parameter, f32, Float)))
}

/// The present value of an ID.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_get_id(
    instance: *const LimberInstance,
    parameter: LimberIdParameter,
    out: *mut LimberId,
) -> LimberStatus {
    call!(give(out, get!(instance, parameter, Id, Id).to_bits()))
}

/// The present value of a vector.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_get_vector(
    instance: *const LimberInstance,
    parameter: LimberVectorParameter,
    out: *mut LimberVec3,
) -> LimberStatus {
    call!(give(out, get!(instance, parameter, Vec3, Vector).into()))
}

/// The present value of a target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_get_target(
    instance: *const LimberInstance,
    parameter: LimberTargetParameter,
    out: *mut LimberTarget,
) -> LimberStatus {
    call!(give(out, get!(instance, parameter, Target, Target).into()))
}
