//! Finds the way for an arrow from one box to another, around the boxes between them.

use eframe::egui::{Pos2, Rect, Vec2, vec2};

use super::boxes::Boxes;

/// How far a route stays from a box that it passes.
const CLEARANCE: f32 = 14.0;
/// How far each of two opposite arrows lies from the line between them.
const LANE: f32 = 7.0;
/// A route gives up avoiding more boxes than this, which bounds its cost. Among many more boxes than `FEW_BOXES` it
/// gives up sooner, since there are then as many routes to find.
const MAX_AVOIDED: f32 = 24.0;
const FEW_BOXES: f32 = 60.0;

/// The stretch of the segment from `a` to `b` that lies inside `area`, as fractions.
fn crossing(a: Pos2, b: Pos2, area: Rect) -> Option<(f32, f32)> {
    let (mut enter, mut leave) = (0.0f32, 1.0f32);
    for axis in 0..2 {
        let along = b[axis] - a[axis];
        if along.abs() < 1e-4 {
            if a[axis] <= area.min[axis] || a[axis] >= area.max[axis] {
                return None;
            }
            continue;
        }
        let (near, far) = ((area.min[axis] - a[axis]) / along, (area.max[axis] - a[axis]) / along);
        (enter, leave) = (enter.max(near.min(far)), leave.min(near.max(far)));
    }
    (enter < leave).then_some((enter, leave))
}

/// The shortest way by the corners of `avoided`, or `None` if they wall it in.
fn shortest(from: Pos2, to: Pos2, avoided: &[Rect], clearance: f32) -> Option<Vec<Pos2>> {
    let corners = avoided.iter().map(|area| area.expand(clearance));
    let corners =
        corners.flat_map(|area| [area.left_top(), area.right_top(), area.right_bottom(), area.left_bottom()]);
    let points: Vec<Pos2> = [from, to].into_iter().chain(corners).collect();
    let free =
        |a: Pos2, b: Pos2| avoided.iter().all(|area| crossing(a, b, area.expand(clearance * 0.75)).is_none());
    let (mut cost, mut before, mut done) =
        (vec![f32::INFINITY; points.len()], vec![0; points.len()], vec![false; points.len()]);
    cost[0] = 0.0;
    let left: Vec<f32> = points.iter().map(|point| point.distance(to)).collect();
    while let Some(at) = (0..points.len())
        .filter(|&at| !done[at] && cost[at].is_finite())
        .min_by(|&a, &b| (cost[a] + left[a]).total_cmp(&(cost[b] + left[b])))
    {
        if at == 1 {
            let mut way: Vec<Pos2> = std::iter::successors(Some(1), |&at| (at != 0).then(|| before[at]))
                .map(|at| points[at])
                .collect();
            way.reverse();
            return Some(way);
        }
        done[at] = true;
        for next in 0..points.len() {
            let through = cost[at] + points[at].distance(points[next]) + 1.0;
            if !done[next] && through < cost[next] && free(points[at], points[next]) {
                (cost[next], before[next]) = (through, at);
            }
        }
    }
    None
}

/// A line from the edge of `from` to the edge of `to` that crosses none of `boxes`, where there is room.
/// With `keep_right`, it leaves room for the opposite arrow beside it.
pub fn route(from: Rect, to: Rect, boxes: &Boxes, keep_right: bool) -> Vec<Pos2> {
    if from == to {
        let corner = from.left_top() + Vec2::X * 44.0;
        return [vec2(-22.0, 0.0), vec2(-22.0, -24.0), vec2(22.0, -24.0), vec2(22.0, -2.0)]
            .map(|offset| corner + offset)
            .into();
    }
    // Opposite arrows must go round a box on the same side, so both are found in the same direction.
    let flipped = (from.center().x, from.center().y) > (to.center().x, to.center().y);
    let (start, end) = if flipped { (to.center(), from.center()) } else { (from.center(), to.center()) };
    let clearance = CLEARANCE + if keep_right { LANE } else { 0.0 };
    let (mut way, mut avoided) = (vec![start, end], Vec::new());
    let avoidable = |area: &Rect| ![start, end].iter().any(|&point| area.expand(clearance).contains(point));
    let most = MAX_AVOIDED * (FEW_BOXES / boxes.count() as f32).min(1.0).sqrt();
    while (avoided.len() as f32) < most {
        let crossed = |&[a, b]: &[Pos2; 2]| {
            let near = boxes.touching(Rect::from_two_pos(a, b).expand(clearance));
            near.filter(avoidable).find(|area| crossing(a, b, area.expand(clearance * 0.7)).is_some())
        };
        let Some(area) = way.array_windows().find_map(crossed) else { break };
        avoided.push(area);
        let Some(around) = shortest(start, end, &avoided, clearance) else { break };
        way = around;
    }
    if flipped {
        way.reverse();
    }
    if keep_right {
        let right =
            |at: usize| -(way[(at + 1).min(way.len() - 1)] - way[at.saturating_sub(1)]).normalized().rot90();
        way = (0..way.len()).map(|at| way[at] + right(at) * LANE).collect();
    }
    trim(&mut way, from.expand(1.0));
    way.reverse();
    trim(&mut way, to.expand(2.0));
    way.reverse();
    way
}

/// Cuts off the start of a line that lies inside `area`.
fn trim(way: &mut Vec<Pos2>, area: Rect) {
    while way.len() > 2 && area.contains(way[1]) {
        way.remove(0);
    }
    if let Some((_, leave)) = crossing(way[0], way[1], area).filter(|&(_, leave)| leave < 1.0) {
        way[0] = way[0].lerp(way[1], leave);
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::pos2;

    use super::*;

    fn state(x: f32, y: f32) -> Rect {
        Rect::from_min_size(pos2(x, y), vec2(130.0, 50.0))
    }

    #[test]
    fn no_arrow_in_a_grid_of_states_runs_through_one() {
        let boxes: Vec<Rect> =
            (0..20).map(|at| state((at % 5) as f32 * 210.0, (at / 5) as f32 * 96.0)).collect();
        for (from, to) in boxes.iter().flat_map(|from| boxes.iter().map(move |to| (from, to))) {
            for keep_right in [false, true] {
                let way = route(*from, *to, &boxes.iter().copied().collect(), keep_right);
                let through = boxes.iter().find(|area| {
                    way.windows(2).any(|leg| crossing(leg[0], leg[1], area.shrink(0.5)).is_some())
                });
                assert_eq!(through, None, "{from:?} to {to:?} goes {way:?}");
                assert!(from.distance_to_pos(way[0]) < 4.0 && to.distance_to_pos(way[way.len() - 1]) < 4.0);
            }
        }
    }

    #[test]
    fn opposite_arrows_lie_side_by_side() {
        let (a, b) = (state(0.0, 0.0), state(300.0, 0.0));
        let boxes = Boxes::from_iter([a, b]);
        let (there, back) = (route(a, b, &boxes, true), route(b, a, &boxes, true));
        assert_eq!((there[0].y, back[0].y), (25.0 + LANE, 25.0 - LANE));
    }
}
