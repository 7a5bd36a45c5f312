//! Blend shapes that follow the curves of their names.

use godot::classes::{ArrayMesh, MeshInstance3D};
use godot::prelude::*;
use limber_runtime::{Id, Instance};

pub struct BlendShapes {
    mesh: Gd<MeshInstance3D>,
    /// Each shape that has a curve, and that curve. The others are the game's to set.
    curves: Vec<(i32, Id)>,
}

impl BlendShapes {
    pub fn of(mesh: Gd<MeshInstance3D>, instance: &Instance) -> Option<Self> {
        let (shapes, part) = (mesh.get_mesh()?.try_cast::<ArrayMesh>().ok()?, mesh.get_name().to_string());
        let curve = |index: i32| {
            let name = shapes.get_blend_shape_name(index).to_string();
            // That is what Godot calls a shape without a name.
            let unnamed = || {
                (name == format!("morph_{index}")).then(|| instance.morph_curve(&part, "", index as usize))
            };
            Some((index, instance.morph_curve(&part, &name, index as usize).or_else(|| unnamed()?)?))
        };
        let curves: Vec<_> = (0..shapes.get_blend_shape_count()).filter_map(curve).collect();
        (!curves.is_empty()).then_some(Self { mesh, curves })
    }

    /// Returns whether the mesh is still there.
    pub fn apply(&mut self, instance: &Instance) -> bool {
        let count = self.mesh.is_instance_valid().then(|| self.mesh.get_blend_shape_count());
        let fits = count.is_some_and(|count| self.curves.last().is_some_and(|&(last, _)| last < count));
        for &(shape, curve) in self.curves.iter().filter(|_| fits) {
            self.mesh.set_blend_shape_value(shape, instance.curve(curve));
        }
        fits
    }
}
