//! Which samples of a blend space play at a point, and at what weights.
//!
//! The samples are triangulated, on a plane or, by direction and speed, on a cylinder. A line through the point along
//! the second axis crosses some edges. The point is a mix of the nearest crossing on either side, and each of those a
//! mix of its edge's ends.

use glam::DVec2;

use super::gaps::wrapped;

/// On a cylinder, samples further apart than this many degrees are joined only across a gap. A walk ahead and one
/// backwards would mix to a shuffle.
const WIDEST: f64 = 135.0;
/// Nor does an edge there pass close by a sample: where its ends are seen at an angle with this cosine, 135 degrees. The
/// clips of one gait differ a little in speed, and each must still blend with its neighbours only.
const IN_LINE: f64 = 0.707;
/// A sample with less than this share of the highest speed stands still, and so lies in every direction.
const STILL: f64 = 0.01;

#[derive(Debug)]
pub(crate) struct Layout {
    /// `None` for a sample that is left out.
    pub places: Vec<Option<DVec2>>,
    pub edges: Vec<Edge>,
    pub is_polar: bool,
    /// Makes distances along the two axes comparable.
    scale: DVec2,
    still: Option<u16>,
}

/// It leads along the first axis, on a cylinder perhaps past 180 degrees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub samples: [u16; 2],
    pub ends: [DVec2; 2],
}

/// A point on an edge.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub edge: Edge,
    pub along: f64,
}

impl Crossing {
    fn on(sample: u16, place: DVec2) -> Self {
        Self { edge: Edge { samples: [sample; 2], ends: [place; 2] }, along: 0.0 }
    }

    fn place(&self) -> DVec2 {
        self.edge.ends[0].lerp(self.edge.ends[1], self.along)
    }
}

/// Whether two segments share more than an end, where the first is no shorter.
fn crosses([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let side = |from: DVec2, to: DVec2, point: DVec2| {
        let area = (to - from).perp_dot(point - from);
        if area.abs() < 1e-9 { 0.0 } else { area.signum() }
    };
    let is_inside = |point: DVec2| side(a, b, point) == 0.0 && (point - a).dot(b - point) > 1e-12;
    is_inside(c)
        || is_inside(d)
        || (side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0)
}

impl Layout {
    /// Of samples on one spot, the first counts.
    pub fn new(mut places: Vec<Option<DVec2>>, is_polar: bool) -> Self {
        let (low, high) = places
            .iter()
            .flatten()
            .fold((DVec2::MAX, DVec2::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let size = if is_polar { DVec2::new(90.0, high.y) } else { high - low };
        let scale = DVec2::select(size.cmpgt(DVec2::ZERO), size.recip(), DVec2::ONE);
        for index in 0..places.len() {
            let place = places[index].map(|place| match is_polar {
                true if place.y <= STILL * high.y.max(0.0) => DVec2::ZERO,
                true => place.with_x(wrapped(place.x)),
                false => place,
            });
            places[index] = place.filter(|&place| !places[..index].contains(&Some(place)));
        }
        let still = places.iter().position(|&it| is_polar && it == Some(DVec2::ZERO)).map(|it| it as u16);
        let mut layout = Self { places, edges: Vec::new(), is_polar, scale, still };
        layout.triangulate();
        layout
    }

    /// The directions of those places on a cylinder that do not stand still.
    pub(super) fn directions(places: &[Option<DVec2>]) -> impl Iterator<Item = f64> {
        let fastest = places.iter().flatten().fold(0.0, |most, it| it.y.max(most));
        places.iter().flatten().filter(move |it| it.y > STILL * fastest).map(|it| it.x)
    }

    fn moving(&self) -> impl Iterator<Item = (u16, DVec2)> {
        (0..)
            .zip(&self.places)
            .filter(|&(sample, _)| Some(sample) != self.still)
            .filter_map(|(sample, &place)| Some((sample, place?)))
    }

    fn edge(&self, (a, from): (u16, DVec2), (b, mut to): (u16, DVec2)) -> Option<Edge> {
        if self.is_polar {
            let ahead = |place: DVec2| (place.x - from.x).rem_euclid(360.0);
            let span = if a == b { 360.0 } else { ahead(to) };
            to.x = from.x + span;
            let between = self.moving().filter(|it| ahead(it.1) > 0.0 && ahead(it.1) < span);
            for other in between.map(|(_, other)| other.with_x(from.x + ahead(other))) {
                let [back, on] = [from, to].map(|end| ((end - other) * self.scale).normalize_or_zero());
                if span > WIDEST || back.dot(on) < -IN_LINE {
                    return None;
                }
            }
        }
        (from.x < to.x || (from.x == to.x && from.y < to.y))
            .then_some(Edge { samples: [a, b], ends: [from, to] })
    }

    /// Takes the shortest edges that cross none. Between equals, a grid gets the diagonals that lead from its middle.
    fn triangulate(&mut self) {
        let pairs = self.moving().flat_map(|a| self.moving().map(move |b| (a, b)));
        let mut candidates: Vec<Edge> = pairs.filter_map(|(a, b)| self.edge(a, b)).collect();
        let scaled =
            |edge: &Edge, turns: f64| edge.ends.map(|end| (end + DVec2::X * 360.0 * turns) * self.scale);
        candidates.sort_by_cached_key(|edge| {
            let [from, to] = scaled(edge, 0.0);
            [from.distance(to), from.perp_dot(to).abs()].map(|it| (it * 1e6) as u64)
        });
        let turns: &[f64] = if self.is_polar { &[-1.0, 0.0, 1.0] } else { &[0.0] };
        let mut edges: Vec<Edge> = Vec::new();
        for edge in candidates {
            let is_blocked =
                |other: &Edge| turns.iter().any(|&turns| crosses(scaled(&edge, 0.0), scaled(other, turns)));
            if !edges.iter().any(is_blocked) {
                edges.push(edge);
            }
        }
        self.edges = edges;
    }

    /// The crossings on either side of a point, and the share of the second. Outside the samples, both are one.
    pub(super) fn around(&self, point: DVec2) -> Option<([Crossing; 2], f64)> {
        let mut nearest: [Option<(f64, Crossing)>; 2] = [None; 2];
        let mut consider = |crossing: Crossing| {
            let gap = crossing.place().y - point.y;
            let side = &mut nearest[usize::from(gap > 0.0)];
            if side.is_none_or(|known| gap.abs() < known.0) {
                *side = Some((gap.abs(), crossing));
            }
        };
        for &edge in &self.edges {
            let (mut ahead, span) = (point.x - edge.ends[0].x, edge.ends[1].x - edge.ends[0].x);
            if self.is_polar && ahead < 0.0 {
                ahead += 360.0;
            }
            if span > 0.0 && (0.0..=span).contains(&ahead) {
                consider(Crossing { edge, along: ahead / span });
            }
        }
        if let Some(still) = self.still {
            consider(Crossing::on(still, DVec2::ZERO));
        }
        match nearest {
            [Some(below), Some(above)] => Some(([below.1, above.1], below.0 / (below.0 + above.0))),
            [below, above] if self.is_polar => below.or(above).map(|only| ([only.1; 2], 0.0)),
            _ => self.nearest_on_the_rim(point).map(|only| ([only; 2], 0.0)),
        }
    }

    fn nearest_on_the_rim(&self, point: DVec2) -> Option<Crossing> {
        let project = |&edge: &Edge| {
            let [way, to_point] = [edge.ends[1], point].map(|it| (it - edge.ends[0]) * self.scale);
            Crossing { edge, along: (to_point.dot(way) / way.length_squared()).clamp(0.0, 1.0) }
        };
        let away = |crossing: &Crossing| ((crossing.place() - point) * self.scale).length_squared();
        let alone = self.moving().take(1).map(|(sample, place)| Crossing::on(sample, place));
        self.edges.iter().map(project).chain(alone).min_by(|a, b| away(a).total_cmp(&away(b)))
    }
}
