//! The way that the latest warp takes the character, kept in sight after it has ended.

use glam::{Affine3A, Vec3};
use limber_runtime::{Id, Instance};

#[derive(Default)]
pub struct WarpPath {
    /// Both are in the world.
    pub warped: Vec<Vec3>,
    pub unwarped: Vec<Vec3>,
    /// The warp that was running in the last frame.
    running: Option<Id>,
    /// How many points of `warped` the character has passed.
    behind: usize,
}

impl WarpPath {
    pub fn follow(&mut self, instance: &Instance, world: Affine3A) {
        let paths = instance.warp_paths().pop();
        let was = std::mem::replace(&mut self.running, paths.as_ref().map(|paths| paths.key));
        let Some(paths) = paths else { return };
        let placed = |points: Vec<Vec3>| points.into_iter().map(|point| world.transform_point3(point));
        // A clip that starts again has more of its way left than it had.
        let left = |points: &[Vec3]| points.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>();
        let had_ended = left(self.warped.get(self.behind..).unwrap_or_default()) == 0.0;
        if was != self.running || (had_ended && left(&paths.warped) > 0.0) {
            (self.unwarped, self.behind) = (placed(paths.unwarped).collect(), 0);
        }
        self.warped.truncate(self.behind);
        let moved = self.warped.last().is_none_or(|last| last.distance(world.translation.into()) > 0.02);
        self.behind += usize::from(moved);
        self.warped.extend(placed(paths.warped));
    }
}
