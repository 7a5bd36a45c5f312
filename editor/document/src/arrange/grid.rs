//! Lays out a machine on a grid of the view's shape, by simulated annealing. The flow reads like text: to the right,
//! and then in the next row.

use std::cell::RefCell;
use std::collections::VecDeque;

use glam::Vec2;

use super::Frame;

/// The room for a condition between two boxes.
const GAP: Vec2 = Vec2::new(120.0, 84.0);
/// Free cells let arrows pass.
const CELLS_PER_BOX: f32 = 1.45;

// Costs, in which an arrow to the next cell is 1.
const NOT_RIGHTWARDS: f32 = 1.5;
const BRANCH_LEFTWARDS: f32 = 5.0;
const AGAINST_FLOW: f32 = 30.0;
/// For each column before the Entry box.
const LATE_START: f32 = 4.0;
const CROSSING: f32 = 6.0;
const THROUGH_BOX: f32 = 10.0;
/// Two arrows at one state with no room for a condition between them.
const NARROW_ANGLE: f32 = 2.5;
/// The square of the cosine of 35°.
const NARROW: f32 = 0.67;

const ATTEMPTS: usize = 6;
const MOST_MOVES: usize = 3000;
/// How many pairs of links an attempt may compare, which bounds the time for a dense machine.
const MOST_COMPARISONS: usize = 600_000;
const TEMPERATURES: [f32; 2] = [6.0, 0.2];

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Any,
    /// The only way on from its state.
    Chain,
    /// One of several, which may fan out upwards too.
    Branch,
}

/// The one or two arrows between two boxes.
struct Link {
    ends: [usize; 2],
    order: Order,
}

/// A machine whose boxes are numbered.
pub(super) struct Machine<'a> {
    pub sizes: &'a [Vec2],
    pub arrows: &'a [(usize, usize)],
    /// The Entry box.
    pub source: usize,
    /// The Global box, which stands beside it.
    pub companion: usize,
}

impl Machine<'_> {
    /// The boxes in the order in which the flow reaches them, and how many arrows each is from a start.
    fn flow(&self) -> (Vec<usize>, Vec<usize>) {
        let count = self.sizes.len();
        let (mut order, mut depths) = (Vec::new(), vec![None; count]);
        let beginnings = (0..count).filter(|&it| self.arrows.iter().all(|arrow| arrow.1 != it));
        for start in [self.companion, self.source].into_iter().chain(beginnings).chain(0..count) {
            // What only a global transition starts is as far on as the entry state's neighbours.
            let mut waiting = VecDeque::from([(start, if start == self.source { 0 } else { 2 })]);
            while let Some((at, depth)) = waiting.pop_front() {
                if depths[at].is_none() {
                    depths[at] = Some(depth);
                    order.push(at);
                    waiting.extend(self.arrows.iter().filter(|it| it.0 == at).map(|it| (it.1, depth + 1)));
                }
            }
        }
        (order, depths.into_iter().flatten().collect())
    }

    fn links(&self, depths: &[usize]) -> Vec<Link> {
        let mut links = vec![Link { ends: [self.source, self.companion], order: Order::Any }];
        for &(from, to) in self.arrows.iter().filter(|(from, to)| from != to) {
            let is_mutual = self.arrows.contains(&(to, from));
            let ways_on =
                self.arrows.iter().filter(|it| it.0 == from && depths[it.1] >= depths[from]).count();
            let order = match ways_on {
                _ if is_mutual || depths[to] < depths[from] => Order::Any,
                1 => Order::Chain,
                _ => Order::Branch,
            };
            if !is_mutual || from < to {
                links.push(Link { ends: [from, to], order });
            }
        }
        links
    }

    /// A frame for each box. The last answer is kept, since each edit asks again for a machine with no stored positions.
    pub fn lay_out(&self, view: Vec2) -> Vec<Frame> {
        type Question = (Vec<Vec2>, Vec<(usize, usize)>, [usize; 2], Vec2);
        thread_local!(static LAST: RefCell<(Question, Vec<Frame>)> = RefCell::default());
        let question = (self.sizes.to_vec(), self.arrows.to_vec(), [self.source, self.companion], view);
        LAST.with_borrow_mut(|(asked, frames)| {
            if *asked != question {
                (*frames, *asked) = (self.search(view), question);
            }
            frames.clone()
        })
    }

    fn search(&self, view: Vec2) -> Vec<Frame> {
        let count = self.sizes.len();
        let size = self.sizes.iter().sum::<Vec2>() / count as f32;
        let rows = |columns: usize| (count as f32 * CELLS_PER_BOX / columns as f32).ceil() as usize;
        let zoom = |columns: usize| {
            (view / (Vec2::new(columns as f32, rows(columns) as f32) * (size + GAP) - GAP)).min_element()
        };
        let columns = (2..=count).max_by(|&a, &b| zoom(a).total_cmp(&zoom(b))).unwrap_or(2);

        let (order, depths) = self.flow();
        let links = self.links(&depths);
        let mut cells = vec![[0, 0]; count];
        for (place, &at) in order.iter().enumerate() {
            cells[at] = [(place % columns) as i32, (place / columns) as i32];
        }
        let first =
            Grid { links: &links, source: self.source, cells, pitch: size + GAP, half_box: size / 2.0 };
        let mut random = Xorshift(0x9E37_79B9);
        let attempts = (0..ATTEMPTS).map(|_| first.clone().annealed([columns, rows(columns)], &mut random));
        let costed = attempts.map(|grid| (grid.cost(|_| true), grid));
        let best = costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(first.cells.clone(), |it| it.1.cells);
        self.frames(&best)
    }

    /// Each column and row is as large as its largest box, and an empty one takes no room.
    fn frames(&self, cells: &[[i32; 2]]) -> Vec<Frame> {
        let middle = |axis: usize, line: i32| {
            let extent = |line: i32| {
                let members = cells.iter().zip(self.sizes).filter(|(cell, _)| cell[axis] == line);
                members.map(|(_, size)| size[axis]).reduce(f32::max)
            };
            let before: f32 = (0..line).filter_map(extent).map(|extent| extent + GAP[axis]).sum();
            before + extent(line).unwrap_or(0.0) / 2.0
        };
        let frame = |(&[column, row], &size): (&[i32; 2], &Vec2)| Frame {
            min: (Vec2::new(middle(0, column), middle(1, row)) - size / 2.0).round(),
            size,
        };
        cells.iter().zip(self.sizes).map(frame).collect()
    }
}

#[derive(Clone)]
struct Grid<'a> {
    links: &'a [Link],
    source: usize,
    /// Each box's column and row.
    cells: Vec<[i32; 2]>,
    pitch: Vec2,
    half_box: Vec2,
}

/// Twice the signed area of a triangle.
fn turn(a: [i32; 2], b: [i32; 2], c: [i32; 2]) -> i32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

impl Grid<'_> {
    fn annealed(mut self, [columns, rows]: [usize; 2], random: &mut Xorshift) -> Self {
        let per_move = 8 * self.links.len().pow(2) / self.cells.len();
        let moves = MOST_MOVES.min(MOST_COMPARISONS / per_move.max(1));
        let [hot, cold] = TEMPERATURES;
        for step in 0..moves {
            let temperature = hot * (cold / hot).powf(step as f32 / moves as f32);
            let moved = random.below(self.cells.len());
            let (from, to) = (self.cells[moved], [random.below(columns) as i32, random.below(rows) as i32]);
            let displaced = self.cells.iter().position(|&cell| cell == to).unwrap_or(moved);
            let is_moved = |at: usize| at == moved || at == displaced;
            let before = self.cost(is_moved);
            self.cells[displaced] = from;
            self.cells[moved] = to;
            if random.fraction() >= ((before - self.cost(is_moved)) / temperature).exp() {
                self.cells[displaced] = to;
                self.cells[moved] = from;
            }
        }
        self
    }

    /// The part of the cost that depends on where some of the boxes stand.
    fn cost(&self, counts: impl Fn(usize) -> bool) -> f32 {
        let touches = |link: &Link| counts(link.ends[0]) || counts(link.ends[1]);
        let counted: Vec<usize> = (0..self.cells.len()).filter(|&at| counts(at)).collect();
        let mut cost = LATE_START * self.cells[self.source][0] as f32;
        for (index, link) in self.links.iter().enumerate() {
            if !touches(link) {
                cost += counted.iter().map(|&at| self.passing_cost(link, at)).sum::<f32>();
                continue;
            }
            cost += self.own_cost(link)
                + (0..self.cells.len()).map(|at| self.passing_cost(link, at)).sum::<f32>();
            for (other_index, other) in self.links.iter().enumerate() {
                if other_index > index || !touches(other) {
                    cost += self.meeting_cost(link, other);
                }
            }
        }
        cost
    }

    fn own_cost(&self, link: &Link) -> f32 {
        let (from, to) = (self.cells[link.ends[0]], self.cells[link.ends[1]]);
        let (right, down) = (to[0] - from[0], to[1] - from[1]);
        let direction = match link.order {
            Order::Any => 0.0,
            Order::Chain if right > 0 && down == 0 => 0.0,
            Order::Branch if right > 0 => 0.0,
            Order::Branch if right < 0 && down > 0 => BRANCH_LEFTWARDS,
            _ if down > 0 => NOT_RIGHTWARDS,
            _ => AGAINST_FLOW,
        };
        (right as f32).hypot(down as f32) + direction
    }

    fn passing_cost(&self, link: &Link, at: usize) -> f32 {
        let (from, to, cell) = (self.cells[link.ends[0]], self.cells[link.ends[1]], self.cells[at]);
        let is_between = |axis: usize| (cell[axis] - from[axis]) * (cell[axis] - to[axis]) <= 0;
        if cell == from || cell == to || !is_between(0) || !is_between(1) {
            return 0.0;
        }
        let reach = (to[0] - from[0]).abs() as f32 * self.half_box.y / self.pitch.y
            + (to[1] - from[1]).abs() as f32 * self.half_box.x / self.pitch.x;
        if (turn(from, to, cell).abs() as f32) < reach { THROUGH_BOX } else { 0.0 }
    }

    fn meeting_cost(&self, one: &Link, other: &Link) -> f32 {
        let ([a, b], [c, d]) = (one.ends, other.ends);
        let (shared, first, second) = if a == c || a == d {
            (a, b, c + d - a)
        } else if b == c || b == d {
            (b, a, c + d - b)
        } else {
            let (a, b, c, d) = (self.cells[a], self.cells[b], self.cells[c], self.cells[d]);
            let crosses = turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
            return if crosses { CROSSING } else { 0.0 };
        };
        let way = |end: usize| {
            let (from, to) = (self.cells[shared], self.cells[end]);
            ((to[0] - from[0]) as f32 * self.pitch.x, (to[1] - from[1]) as f32 * self.pitch.y)
        };
        let ((x, y), (u, v)) = (way(first), way(second));
        let dot = x * u + y * v;
        if dot > 0.0 && dot * dot > NARROW * (x * x + y * y) * (u * u + v * v) { NARROW_ANGLE } else { 0.0 }
    }
}

/// Its seed is fixed, so that the same machine always gets the same layout.
struct Xorshift(u32);

impl Xorshift {
    fn fraction(&mut self) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    fn below(&mut self, end: usize) -> usize {
        (self.fraction() * end as f32) as usize % end
    }
}
