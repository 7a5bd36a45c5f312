//! Reads the curves of the clips that are playing.

use limber_runtime::parts::{CurveDef, ValueOp};

use super::{Compiled, Compiler, Describe, IntoCompiled, Lookup};
use crate::Name;
use crate::reflect::kind;

kind! {
    /// The value of a curve of the clips that are playing, blended as the whole character's pose is. It is that
    /// of the last update, and 0 while no clip has the curve.
    ClipCurve("Clip curve", Input, Curve) -> Float {
        /// The curve's name.
        id: String => [required(), on_node(), curve()];
    }
}

impl Describe for ClipCurve {
    fn title(&self, _: &dyn Lookup) -> Option<String> {
        Some(format!("Curve {}", self.id)).filter(|_| !self.id.is_empty())
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        ValueOp::Curve(CurveDef(compiler.id(&Name(self.id.clone())))).into_compiled()
    }
}
