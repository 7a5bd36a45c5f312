//! Loading an export, and what it says of itself.

use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;

use limber_runtime::{Graph, ParameterKind};

use crate::handle::{self, Object, borrow, create};
use crate::pointers::{give, slice, text};
use crate::status::{Failure, LIMBER_ERROR_NOT_FOUND, LimberStatus, Outcome};

/// A loaded export: the logic, the skeleton and one dataset's clips. It never changes, and characters share it.
pub struct LimberGraph {
    pub(crate) graph: Arc<Graph>,
    dataset: CString,
    joints: Vec<CString>,
    parameters: Vec<CString>,
    pub(crate) sockets: Vec<CString>,
}

impl Object for LimberGraph {
    const TAG: [u8; 8] = *b"Lm:graph";
    const NAME: &'static str = "graph";
}

impl LimberGraph {
    fn new(graph: Graph) -> Self {
        let for_c = |name: &str| CString::new(name.replace('\0', "\u{fffd}")).unwrap_or_default();
        Self {
            dataset: for_c(graph.dataset()),
            joints: graph.skeleton().names().iter().map(|name| for_c(name)).collect(),
            parameters: graph.parameters().iter().map(|parameter| for_c(&parameter.name)).collect(),
            sockets: graph.sockets().iter().map(|socket| for_c(socket.name())).collect(),
            graph: Arc::new(graph),
        }
    }
}

pub(crate) fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Outcome<&'a T> {
    items.get(index).ok_or_else(|| Failure::beyond(index, items.len(), what))
}

/// Loads an export file. On failure `*out` is null, as it is for every call that makes an object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_open(path: *const c_char, out: *mut *mut LimberGraph) -> LimberStatus {
    call!(create(out, || Ok(LimberGraph::new(Graph::open(text(path, "path")?)?))))
}

/// Loads an export from memory, which can be freed afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_load(
    bytes: *const c_void,
    length: usize,
    out: *mut *mut LimberGraph,
) -> LimberStatus {
    call!(create(out, || Ok(LimberGraph::new(Graph::from_bytes(slice(bytes.cast(), length, "bytes")?)?))))
}

/// Frees the handle and the names that it gave out. Instances play on. Null is allowed, as in every `_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_free(graph: *mut LimberGraph) -> LimberStatus {
    call!(handle::free(graph))
}

/// The name of the dataset that was exported. It lasts until `graph` is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_dataset(
    graph: *const LimberGraph,
    out: *mut *const c_char,
) -> LimberStatus {
    call!(give(out, borrow(graph)?.dataset.as_ptr()))
}

/// The number of joints. Parents come before their children, and there may be several roots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_joint_count(
    graph: *const LimberGraph,
    out: *mut usize,
) -> LimberStatus {
    call!(give(out, borrow(graph)?.joints.len()))
}

/// A joint's name. It lasts until `graph` is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_joint_name(
    graph: *const LimberGraph,
    joint: usize,
    out: *mut *const c_char,
) -> LimberStatus {
    call!(give(out, item(&borrow(graph)?.joints, joint, "joint")?.as_ptr()))
}

/// A joint's parent, or -1 for a root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_joint_parent(
    graph: *const LimberGraph,
    joint: usize,
    out: *mut i32,
) -> LimberStatus {
    call!({
        let skeleton = borrow(graph)?.graph.skeleton();
        item(skeleton.names(), joint, "joint")?;
        give(out, skeleton.parent(joint).map_or(-1, |parent| parent as i32))
    })
}

/// The joint with exactly this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_find_joint(
    graph: *const LimberGraph,
    name: *const c_char,
    out: *mut usize,
) -> LimberStatus {
    call!({
        let (skeleton, name) = (borrow(graph)?.graph.skeleton(), text(name, "name")?);
        let unknown =
            || Failure::new(LIMBER_ERROR_NOT_FOUND, format_args!("the skeleton has no joint `{name}`"));
        give(out, skeleton.find(name).ok_or_else(unknown)?)
    })
}

/// One of the `LIMBER_PARAMETER_` constants.
pub type LimberParameterKind = u32;

/// The kind of a `LimberBoolParameter`.
pub const LIMBER_PARAMETER_BOOL: LimberParameterKind = 0;
/// The kind of a `LimberTriggerParameter`.
pub const LIMBER_PARAMETER_TRIGGER: LimberParameterKind = 1;
/// The kind of a `LimberIntParameter`.
pub const LIMBER_PARAMETER_INT: LimberParameterKind = 2;
/// The kind of a `LimberFloatParameter`.
pub const LIMBER_PARAMETER_FLOAT: LimberParameterKind = 3;
/// The kind of a `LimberIdParameter`.
pub const LIMBER_PARAMETER_ID: LimberParameterKind = 4;
/// The kind of a `LimberVectorParameter`.
pub const LIMBER_PARAMETER_VECTOR: LimberParameterKind = 5;
/// The kind of a `LimberTargetParameter`.
pub const LIMBER_PARAMETER_TARGET: LimberParameterKind = 6;

/// The number of parameters, for tools that do not know them beforehand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_parameter_count(
    graph: *const LimberGraph,
    out: *mut usize,
) -> LimberStatus {
    call!(give(out, borrow(graph)?.parameters.len()))
}

/// A parameter's name, in the editor's order. It lasts until `graph` is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_parameter_name(
    graph: *const LimberGraph,
    index: usize,
    out: *mut *const c_char,
) -> LimberStatus {
    call!(give(out, item(&borrow(graph)?.parameters, index, "parameter")?.as_ptr()))
}

/// A parameter's kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn limber_graph_parameter_kind(
    graph: *const LimberGraph,
    index: usize,
    out: *mut LimberParameterKind,
) -> LimberStatus {
    call!({
        let kind = match item(borrow(graph)?.graph.parameters(), index, "parameter")?.kind {
            ParameterKind::Bool => LIMBER_PARAMETER_BOOL,
            ParameterKind::Trigger => LIMBER_PARAMETER_TRIGGER,
            ParameterKind::Int => LIMBER_PARAMETER_INT,
            ParameterKind::Float => LIMBER_PARAMETER_FLOAT,
            ParameterKind::Id => LIMBER_PARAMETER_ID,
            ParameterKind::Vector => LIMBER_PARAMETER_VECTOR,
            ParameterKind::Target => LIMBER_PARAMETER_TARGET,
            other => unreachable!("the C API has no constant for the parameter kind {other}"),
        };
        give(out, kind)
    })
}
