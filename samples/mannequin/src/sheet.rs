//! Contact sheets: a clip's poses side by side, drawn by a small software rasteriser.

use glam::{Quat, Vec3, Vec3Swizzles, vec3};
use image::{Rgb, RgbImage};

use crate::body::Tone;
use crate::clip::Clip;
use crate::skeleton::{LocalPose, ROOT};

const COLUMNS: u32 = 10;
const CELL: [u32; 2] = [190, 290];
const PIXELS_PER_METRE: f32 = 115.0;
/// The row of a cell's pixels that the ground passes through.
const GROUND: u32 = CELL[1] - 16;
/// Each row's camera, as turns about Y and X in degrees: from the right, and from the front.
const VIEWS: [[f32; 2]; 2] = [[90.0, 0.0], [25.0, 8.0]];

/// Evenly spaced poses of a clip.
pub fn frames(clip: &Clip) -> Vec<LocalPose> {
    // A loop's last pose would repeat its first.
    let intervals = if clip.looping { COLUMNS } else { COLUMNS - 1 };
    (0..COLUMNS).map(|column| clip.pose_at(clip.duration * column as f32 / intervals as f32)).collect()
}

/// The poses side by side, with one row for each view.
pub fn draw(body: &[Tone], poses: Vec<LocalPose>) -> RgbImage {
    let mut sheet = RgbImage::new(poses.len() as u32 * CELL[0], VIEWS.len() as u32 * CELL[1]);
    for (column, mut pose) in (0..).zip(poses) {
        pose.translations[ROOT] = Vec3::ZERO;
        for (row, [turn, tilt]) in (0..).zip(VIEWS) {
            let view = Quat::from_rotation_x(tilt.to_radians()) * Quat::from_rotation_y(turn.to_radians());
            let corner = [column * CELL[0], row * CELL[1]].map(i64::from);
            image::imageops::replace(&mut sheet, &cell(body, &pose, view), corner[0], corner[1]);
        }
    }
    sheet
}

fn cell(body: &[Tone], pose: &LocalPose, view: Quat) -> RgbImage {
    let [width, height] = CELL;
    let mut image = RgbImage::from_fn(width, height, |x, y| {
        Rgb(if x == 0 || y >= GROUND { [70, 72, 78] } else { [104, 108, 116] })
    });
    let mut nearest = vec![f32::MIN; (width * height) as usize];
    let skinning = pose.skinning();
    let light = vec3(-0.4, 0.6, 0.7).normalize();
    let origin = vec3(width as f32 / 2.0, GROUND as f32, 0.0);
    for tone in body {
        let project = |vertex: &crate::loft::Vertex| {
            let vertex = vertex.skinned(&skinning);
            let point = origin + view * vertex.position * vec3(1.0, -1.0, 1.0) * PIXELS_PER_METRE;
            (point, 0.15 + (view * vertex.normal).dot(light).max(0.0))
        };
        let projected: Vec<(Vec3, f32)> = tone.surface.vertices.iter().map(project).collect();
        for triangle in &tone.surface.triangles {
            let points = triangle.map(|index| projected[index].0);
            let brightness = Vec3::from(triangle.map(|index| projected[index].1));
            fill(points, |x, y, shares| {
                let depth = shares.dot(points.map(|point| point.z).into());
                let nearest = &mut nearest[(y * width + x) as usize];
                if depth > *nearest {
                    *nearest = depth;
                    let color = (tone.color * shares.dot(brightness)).powf(1.0 / 2.2) * 255.0;
                    image.put_pixel(x, y, Rgb(color.to_array().map(|channel| channel as u8)));
                }
            });
        }
    }
    image
}

/// Calls `plot` with each pixel of a cell that a front-facing triangle covers, and its corners' shares.
fn fill(points: [Vec3; 3], mut plot: impl FnMut(u32, u32, Vec3)) {
    let [a, b, c] = points.map(Vec3::xy);
    let area = (b - a).perp_dot(c - a);
    if area >= 0.0 {
        return;
    }
    let (low, high) = (a.min(b).min(c), a.max(b).max(c).ceil());
    for y in low.y as u32..(high.y as u32).min(CELL[1]) {
        for x in low.x as u32..(high.x as u32).min(CELL[0]) {
            let [a, b, c] = [a, b, c].map(|corner| corner - glam::vec2(x as f32 + 0.5, y as f32 + 0.5));
            let shares = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
            if shares.min_element() >= 0.0 {
                plot(x, y, shares);
            }
        }
    }
}
