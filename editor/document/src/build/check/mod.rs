//! The checks that the compiler does not make on its way.

mod dataset;
mod empty_ids;
mod endings;
mod exits;
mod flow;
mod footwork;
mod markup;
mod misspelt_ids;
mod procedural;
mod sockets;
mod structure;
mod subgraphs;
mod travel;
mod upstream;
mod usage;

pub(crate) use self::dataset::dataset;
pub(crate) use self::empty_ids::empty_ids;
pub(crate) use self::endings::Endings;
pub(crate) use self::flow::flow;
pub(crate) use self::footwork::footwork;
pub(crate) use self::markup::markup;
pub(crate) use self::misspelt_ids::misspelt_ids;
pub(crate) use self::procedural::procedural;
pub(crate) use self::sockets::{model_files, sockets};
pub(crate) use self::structure::structure;
pub(crate) use self::travel::lost_travel;
pub(crate) use self::usage::across_datasets;
