//! The exact nearest-row search: a tree of bounding boxes, eight to a node, one in each lane.
//!
//! Rows are grouped by likeness, not by time as in Holden et al., "Learned Motion Matching"
//! (2020), which makes the boxes much tighter. A box's bound is summed in the same order as a row's
//! cost, and rounding is monotonic, so no bound exceeds the cost of a row inside it.

use super::features::{FEATURES, Features};
use crate::lanes::{self, LANES, Lanes, Row, SimdBase, SimdMask, f32x8};
use crate::{Simd, with_lanes};

/// Enough for `8^8` leaves, far more than a database may have.
const MAX_LEVELS: usize = 8;

/// Sums that run side by side, so that none waits for its last addition.
const CHAINS: usize = 3;

/// Which rows a search may return, as bits of [`super::MotionDatabase::tag`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TagFilter {
    /// A row needs all of these.
    pub required: u32,
    /// A row may have none of these.
    pub excluded: u32,
}

impl TagFilter {
    /// Whether a row with these tags passes.
    #[inline]
    pub fn admits(self, tags: u32) -> bool {
        self.may_admit(tags, tags)
    }

    #[inline]
    fn may_admit(self, on_any_row: u32, on_every_row: u32) -> bool {
        on_any_row & self.required == self.required && on_every_row & self.excluded == 0
    }
}

/// A row and its squared distance from the query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// Its position in the database.
    pub row: u32,
    /// Lower is better.
    pub cost: f32,
}

/// Eight rows. Spare lanes hold infinity.
#[derive(Clone, Debug)]
struct Leaf {
    features: [Row; FEATURES],
    rows: [u32; LANES],
    tags: [u32; LANES],
}

/// The boxes of eight leaves, or of eight nodes of the level below. Spare lanes hold infinity.
#[derive(Clone, Debug)]
struct Node {
    /// Lowest and highest value.
    bounds: [[Row; 2]; FEATURES],
    on_any_row: [u32; LANES],
    on_every_row: [u32; LANES],
}

#[derive(Clone, Debug)]
pub(super) struct Index {
    leaves: Vec<Leaf>,
    /// Level 0 bounds the leaves; the last level has one node.
    levels: Vec<Vec<Node>>,
}

/// The squared distance, with the bits that the search gives it.
#[inline]
pub(super) fn cost(query: &Features, row: &Features) -> f32 {
    let mut sums = [0.0; CHAINS];
    for feature in 0..FEATURES {
        let gap = query[feature] - row[feature];
        sums[feature % CHAINS] += gap * gap;
    }
    sums[0] + sums[1] + sums[2]
}

impl Index {
    /// An index of `rows`, which must not be empty.
    pub fn new(features: &[Features], tags: &[u32], mut rows: Vec<u32>) -> Self {
        let mut span = LANES;
        while span < rows.len() {
            span *= 2;
        }
        sort_by_likeness(features, &mut rows, span);

        let leaves = rows.chunks(LANES).map(|rows| Leaf::new(features, tags, rows)).collect();
        let mut levels: Vec<Vec<Node>> = Vec::new();
        let mut child_rows = LANES;
        while levels.last().is_none_or(|level| level.len() > 1) {
            let nodes = rows.chunks(child_rows * LANES);
            levels.push(nodes.map(|rows| Node::new(features, tags, rows, child_rows)).collect());
            child_rows *= LANES;
        }
        Self { leaves, levels }
    }

    pub fn size_in_bytes(&self) -> usize {
        let nodes: usize = self.levels.iter().map(Vec::len).sum();
        self.leaves.len() * size_of::<Leaf>() + nodes * size_of::<Node>()
    }

    /// The cheapest admitted row that costs less than `limit`; of equals, the first.
    pub fn search(
        &self,
        simd: Simd,
        query: &Features,
        filter: TagFilter,
        limit: f32,
    ) -> Option<Match> {
        let best = with_lanes!(simd, l => self.descend(l, query, filter, limit));
        (best.cost < limit).then_some(best)
    }

    #[inline(always)]
    fn descend<L: Lanes>(&self, l: L, query: &Features, filter: TagFilter, limit: f32) -> Match {
        // Row 0 wins every tie, so nothing that merely equals the limit replaces this.
        let mut best = Match { row: 0, cost: limit };
        // Boxes yet to open: bound, level of the node that holds the box, and its child's index.
        let mut pending = [(0.0_f32, 0_u32, 0_u32); MAX_LEVELS * LANES];
        pending[0] = (0.0, self.levels.len() as u32, 0);
        let mut count = 1;
        while count > 0 {
            count -= 1;
            let (bound, level, child) = pending[count];
            if bound > best.cost {
                continue;
            }
            let Some(level) = level.checked_sub(1) else {
                self.leaves[child as usize].improve(l, query, filter, &mut best);
                continue;
            };
            let node = &self.levels[level as usize][child as usize];
            let bounds = node.lower_bounds(l, query);
            let (mut open, bounds, first) =
                (within(l, bounds, best.cost), bounds.to_array(), count);
            while open != 0 {
                let lane = open.trailing_zeros() as usize % LANES;
                open &= open - 1;
                if filter.may_admit(node.on_any_row[lane], node.on_every_row[lane]) {
                    pending[count] = (bounds[lane], level, child * LANES as u32 + lane as u32);
                    // The nearest box stays on top: it is the likeliest to lower the limit.
                    if count > first && pending[count - 1].0 < bounds[lane] {
                        pending.swap(count - 1, count);
                    }
                    count += 1;
                }
            }
        }
        best
    }
}

/// One bit for each lane that is finite and at most `limit`.
#[inline(always)]
fn within<L: Lanes>(l: L, values: f32x8<L>, limit: f32) -> u64 {
    values.simd_le(lanes::splat(l, limit.min(f32::MAX))).to_bitmask()
}

impl Leaf {
    fn new(features: &[Features], tags: &[u32], rows: &[u32]) -> Self {
        let mut leaf = Self {
            features: [Row([f32::INFINITY; LANES]); FEATURES],
            rows: [0; LANES],
            tags: [0; LANES],
        };
        for (lane, &row) in rows.iter().enumerate() {
            (leaf.rows[lane], leaf.tags[lane]) = (row, tags[row as usize]);
            for (column, value) in leaf.features.iter_mut().zip(features[row as usize]) {
                column.0[lane] = value;
            }
        }
        leaf
    }

    #[inline(always)]
    fn improve<L: Lanes>(&self, l: L, query: &Features, filter: TagFilter, best: &mut Match) {
        let mut sums = [lanes::splat(l, 0.0); CHAINS];
        for (columns, query) in self.features.chunks_exact(CHAINS).zip(query.chunks_exact(CHAINS)) {
            for chain in 0..CHAINS {
                let gap =
                    lanes::splat(l, query[chain]) - f32x8::load_array_ref(l, &columns[chain].0);
                sums[chain] += gap * gap;
            }
        }
        let costs = sums[0] + sums[1] + sums[2];
        let (mut open, costs) = (within(l, costs, best.cost), costs.to_array());
        while open != 0 {
            let lane = open.trailing_zeros() as usize % LANES;
            open &= open - 1;
            let (cost, row) = (costs[lane], self.rows[lane]);
            if (cost, row) < (best.cost, best.row) && filter.admits(self.tags[lane]) {
                *best = Match { row, cost };
            }
        }
    }
}

impl Node {
    fn new(features: &[Features], tags: &[u32], rows: &[u32], child_rows: usize) -> Self {
        let mut node = Self {
            bounds: [[Row([f32::INFINITY; LANES]); 2]; FEATURES],
            on_any_row: [0; LANES],
            on_every_row: [u32::MAX; LANES],
        };
        for (lane, rows) in rows.chunks(child_rows).enumerate() {
            node.bounds.iter_mut().for_each(|[_, high]| high.0[lane] = f32::NEG_INFINITY);
            for &row in rows {
                node.on_any_row[lane] |= tags[row as usize];
                node.on_every_row[lane] &= tags[row as usize];
                for ([low, high], value) in node.bounds.iter_mut().zip(features[row as usize]) {
                    (low.0[lane], high.0[lane]) = (low.0[lane].min(value), high.0[lane].max(value));
                }
            }
        }
        node
    }

    #[inline(always)]
    fn lower_bounds<L: Lanes>(&self, l: L, query: &Features) -> f32x8<L> {
        let mut sums = [lanes::splat(l, 0.0); CHAINS];
        for (bounds, query) in self.bounds.chunks_exact(CHAINS).zip(query.chunks_exact(CHAINS)) {
            for chain in 0..CHAINS {
                let ([low, high], wanted) =
                    (lanes::load(l, &bounds[chain]), lanes::splat(l, query[chain]));
                // The square hides which zero `min` and `max` pick.
                let gap = wanted - wanted.max(low).min(high);
                sums[chain] += gap * gap;
            }
        }
        sums[0] + sums[1] + sums[2]
    }
}

/// Orders rows so that each aligned run of a power of two lies close together. `span` is such a
/// power, no less than the count.
fn sort_by_likeness(features: &[Features], rows: &mut [u32], span: usize) {
    if rows.len() <= LANES {
        return;
    }
    if rows.len() > span / 2 {
        let axis = main_axis(features, rows);
        let along = |row: u32| dot(&axis, &features[row as usize]);
        let mut keyed: Vec<(f32, u32)> = rows.iter().map(|&row| (along(row), row)).collect();
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        rows.iter_mut().zip(keyed).for_each(|(row, (_, sorted))| *row = sorted);
    }
    rows.chunks_mut(span / 2).for_each(|half| sort_by_likeness(features, half, span / 2));
}

/// Roughly the direction in which the rows spread most, by power iteration.
fn main_axis(features: &[Features], rows: &[u32]) -> Features {
    let mut mean = [0.0; FEATURES];
    for &row in rows {
        add_scaled(&mut mean, &features[row as usize], 1.0 / rows.len() as f32);
    }
    let centred = rows.iter().map(|&row| {
        let mut row = features[row as usize];
        add_scaled(&mut row, &mean, -1.0);
        row
    });
    let farthest = centred.clone().max_by(|a, b| dot(a, a).total_cmp(&dot(b, b)));
    let mut axis = farthest.unwrap_or(mean);
    for _ in 0..3 {
        let mut next = [0.0; FEATURES];
        let length = dot(&axis, &axis).sqrt().max(1e-12);
        centred.clone().for_each(|row| add_scaled(&mut next, &row, dot(&axis, &row) / length));
        axis = next;
    }
    axis
}

fn dot(a: &Features, b: &Features) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_scaled(sum: &mut Features, row: &Features, factor: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * factor);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rows that wander as motion does. A coarse grid makes many exact ties.
    fn wandering(random: &mut fastrand::Rng, count: usize, grid: f32) -> Vec<Features> {
        let mut at = [0.0_f32; FEATURES];
        let mut next = || {
            at = at.map(|value| value * 0.95 + (random.f32() - 0.5) * 0.6);
            at.map(|value| (value / grid).round() * grid)
        };
        (0..count).map(|_| next()).collect()
    }

    #[test]
    fn pruned_search_returns_what_brute_force_returns() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut found = 0;
        for count in [1, 2, 7, 8, 9, 63, 64, 65, 511, 513, 1500, 4200] {
            for grid in [1e-4, 2.0] {
                let features = wandering(&mut random, count, grid);
                let tags: Vec<u32> = (0..count).map(|row| (row as u32 / 37) % 8).collect();
                let rows: Vec<u32> =
                    (0..count as u32).filter(|&row| row == 0 || random.u8(..10) > 0).collect();
                let index = Index::new(&features, &tags, rows.clone());
                for _ in 0..60 {
                    let noise = [0.0, 0.3, 5.0][random.usize(..3)];
                    let query =
                        features[random.usize(..count)].map(|v| v + (random.f32() - 0.5) * noise);
                    let mut bits = || random.u32(..8) & random.u32(..8) & random.u32(..8);
                    let filter = TagFilter { required: bits(), excluded: bits() };
                    let some_cost = cost(&query, &features[random.usize(..count)]);
                    let limit = if random.bool() { f32::INFINITY } else { some_cost };

                    let expected = (rows.iter())
                        .filter(|&&row| tags[row as usize] & filter.required == filter.required)
                        .filter(|&&row| tags[row as usize] & filter.excluded == 0)
                        .map(|&row| Match { row, cost: cost(&query, &features[row as usize]) })
                        .filter(|candidate| candidate.cost < limit)
                        .min_by(|a, b| a.cost.total_cmp(&b.cost));
                    for simd in [Simd::auto(), Simd::baseline()] {
                        assert_eq!(index.search(simd, &query, filter, limit), expected);
                    }
                    found += usize::from(expected.is_some());
                }
            }
        }
        assert!(found > 700, "only {found} queries had an answer");
    }

    #[test]
    fn a_query_that_is_not_finite_finds_nothing() {
        let features = wandering(&mut fastrand::Rng::with_seed(1), 100, 1e-4);
        let index = Index::new(&features, &[0; 100], (0..100).collect());
        for value in [f32::NAN, f32::INFINITY, 1e30] {
            let query = [value; FEATURES];
            assert_eq!(
                index.search(Simd::auto(), &query, TagFilter::default(), f32::INFINITY),
                None
            );
        }
    }
}
