//! The app icon and the node icons, rasterised from the SVG files in `icons/`.

use eframe::egui::{self, Color32, ColorImage, Painter, Rect, TextureHandle, TextureOptions, Vec2};
use limber_document::Icon;
use resvg::{tiny_skia, usvg};

/// The sizes that icons are rasterised at, in pixels. Having few keeps a zoom from filling the cache.
const SIZES: [u32; 12] = [10, 12, 14, 16, 18, 20, 24, 28, 32, 48, 64, 128];

const APP_ICON_SIZE: u32 = 256;

/// Paints `icon` in the colour `tint`, as the largest square that is centred in `rect`.
pub fn paint(painter: &Painter, icon: Icon, rect: Rect, tint: Color32) {
    let scale = painter.pixels_per_point();
    let pixels = (rect.size().min_elem() * scale).round();
    if pixels < 1.0 || !painter.clip_rect().intersects(rect) {
        return;
    }
    let size = SIZES.into_iter().find(|&size| size as f32 >= pixels).unwrap_or(SIZES[SIZES.len() - 1]);
    // Thin strokes blur unless the square starts on a whole pixel.
    let corner = (rect.center() * scale - Vec2::splat(pixels / 2.0)).round();
    let square = Rect::from_min_size(corner, Vec2::splat(pixels)) / scale;
    let whole_texture = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
    painter.image(texture(painter.ctx(), icon, size).id(), square, whole_texture, tint);
}

/// The icon of the window and the task bar.
pub fn app_icon() -> egui::IconData {
    let pixmap = rasterise(include_bytes!("../../icons/limber.svg"), APP_ICON_SIZE);
    let straight = pixmap.pixels().iter().map(|pixel| pixel.demultiply());
    let rgba = straight.flat_map(|color| [color.red(), color.green(), color.blue(), color.alpha()]).collect();
    egui::IconData { rgba, width: APP_ICON_SIZE, height: APP_ICON_SIZE }
}

fn texture(context: &egui::Context, icon: Icon, size: u32) -> TextureHandle {
    let id = egui::Id::new(("icon", icon, size));
    context.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let image =
            ColorImage::from_rgba_premultiplied([size as usize; 2], rasterise(svg(icon), size).data());
        let texture = context.load_texture(format!("{icon:?} {size}"), image, TextureOptions::LINEAR);
        context.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    })
}

fn rasterise(svg: &[u8], size: u32) -> tiny_skia::Pixmap {
    let tree = usvg::Tree::from_data(svg, &usvg::Options::default()).expect("built-in icons are valid SVG");
    let mut pixmap = tiny_skia::Pixmap::new(size, size).expect("icon sizes are above zero");
    let scale = size as f32 / tree.size().width();
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap
}

fn svg(icon: Icon) -> &'static [u8] {
    match icon {
        Icon::LookAt => include_bytes!("../../icons/nodes/look-at.svg"),
        Icon::TwoBone => include_bytes!("../../icons/nodes/two-bone.svg"),
        Icon::Offset => include_bytes!("../../icons/nodes/offset.svg"),
        Icon::FootLock => include_bytes!("../../icons/nodes/foot-lock.svg"),
        Icon::OneShot => include_bytes!("../../icons/nodes/one-shot.svg"),
        Icon::Stride => include_bytes!("../../icons/nodes/stride.svg"),
        Icon::Feet => include_bytes!("../../icons/nodes/feet.svg"),
        Icon::Turn => include_bytes!("../../icons/nodes/turn.svg"),
        Icon::Warp => include_bytes!("../../icons/nodes/warp.svg"),
        Icon::Ragdoll => include_bytes!("../../icons/nodes/ragdoll.svg"),
        Icon::Spring => include_bytes!("../../icons/nodes/spring.svg"),
        Icon::Dice => include_bytes!("../../icons/nodes/dice.svg"),
        Icon::Matrix => include_bytes!("../../icons/nodes/matrix.svg"),
        Icon::Clip => include_bytes!("../../icons/nodes/clip.svg"),
        Icon::Pose => include_bytes!("../../icons/nodes/pose.svg"),
        Icon::Blend => include_bytes!("../../icons/nodes/blend.svg"),
        Icon::Matching => include_bytes!("../../icons/nodes/matching.svg"),
        Icon::BlendSpace => include_bytes!("../../icons/nodes/blend-space.svg"),
        Icon::Velocity => include_bytes!("../../icons/nodes/velocity.svg"),
        Icon::Selector => include_bytes!("../../icons/nodes/selector.svg"),
        Icon::Speed => include_bytes!("../../icons/nodes/speed.svg"),
        Icon::RootMotion => include_bytes!("../../icons/nodes/root-motion.svg"),
        Icon::Machine => include_bytes!("../../icons/nodes/machine.svg"),
        Icon::State => include_bytes!("../../icons/nodes/state.svg"),
        Icon::Off => include_bytes!("../../icons/nodes/off.svg"),
        Icon::Layers => include_bytes!("../../icons/nodes/layers.svg"),
        Icon::Layer => include_bytes!("../../icons/nodes/layer.svg"),
        Icon::Subgraph => include_bytes!("../../icons/nodes/subgraph.svg"),
        Icon::GraphSlot => include_bytes!("../../icons/nodes/graph-slot.svg"),
        Icon::PoseSlot => include_bytes!("../../icons/nodes/pose-slot.svg"),
        Icon::Transition => include_bytes!("../../icons/nodes/transition.svg"),
        Icon::Conduit => include_bytes!("../../icons/nodes/conduit.svg"),
        Icon::Global => include_bytes!("../../icons/nodes/global.svg"),
        Icon::Entry => include_bytes!("../../icons/nodes/entry.svg"),
        Icon::Output => include_bytes!("../../icons/nodes/output.svg"),
        Icon::Parameter => include_bytes!("../../icons/nodes/parameter.svg"),
        Icon::Virtual => include_bytes!("../../icons/nodes/virtual.svg"),
        Icon::Logic => include_bytes!("../../icons/nodes/logic.svg"),
        Icon::Compare => include_bytes!("../../icons/nodes/compare.svg"),
        Icon::Math => include_bytes!("../../icons/nodes/math.svg"),
        Icon::Curve => include_bytes!("../../icons/nodes/curve.svg"),
        Icon::Hold => include_bytes!("../../icons/nodes/hold.svg"),
        Icon::Vector => include_bytes!("../../icons/nodes/vector.svg"),
        Icon::Target => include_bytes!("../../icons/nodes/target.svg"),
        Icon::Mask => include_bytes!("../../icons/nodes/mask.svg"),
        Icon::Time => include_bytes!("../../icons/nodes/time.svg"),
        Icon::Event => include_bytes!("../../icons/nodes/event.svg"),
        Icon::Id => include_bytes!("../../icons/nodes/id.svg"),
        Icon::Dataset => include_bytes!("../../icons/nodes/dataset.svg"),
        Icon::Slot => include_bytes!("../../icons/nodes/slot.svg"),
        Icon::Comment => include_bytes!("../../icons/nodes/comment.svg"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn node_icons_are_white_so_that_they_take_a_tint() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../icons/nodes");
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let pixmap = rasterise(&std::fs::read(&path).unwrap(), 24);
            assert!(pixmap.pixels().iter().any(|pixel| pixel.alpha() == 255), "{path:?} is blank");
            let is_white = |pixel: &[u8]| pixel.iter().all(|&channel| channel == pixel[3]);
            assert!(pixmap.data().chunks(4).all(is_white), "{path:?} has a colour");
        }
    }

    #[test]
    fn an_icon_is_rasterised_once_for_each_size() {
        let context = egui::Context::default();
        let first = texture(&context, Icon::Clip, 16).id();
        assert_eq!(texture(&context, Icon::Clip, 16).id(), first);
        assert_eq!(texture(&context, Icon::Clip, 32).size(), [32, 32]);
    }
}
