//! One step of damped least squares, within bounds.
//!
//! It finds the steps `d` that minimise `Σ d²/mobility + Σ (error - J d)²/damping`, through the
//! dual: a force for each row, from `(J M Jᵀ + damping) force = error`. A freedom that would pass
//! its bound is held there, and the rest are solved again: Newton's method on the dual, which is
//! concave, so a search along each of its steps makes it converge.

use anim_core::glam::Vec3;
use arrayvec::ArrayVec;

use crate::limits::{MAX_BODY_JOINTS, MAX_EFFECTORS};

/// A task is three rows: a position's, or a rotation's.
pub(super) const MAX_TASKS: usize = 2 * MAX_EFFECTORS;
pub(super) const MAX_COLUMNS: usize = 3 * MAX_BODY_JOINTS + 3;
const MAX_ROWS: usize = 3 * MAX_TASKS;
/// The most steps of Newton's method. It starts from the last forces, and mostly takes one.
const PASSES: usize = 12;
/// Halvings in the search along one.
const HALVINGS: usize = 16;
/// What a joint's stiffness gains for each unit of the torque that the last step put on it.
const LOAD_STIFFNESS: f32 = 1.5;

pub(super) struct Task {
    /// The bit of its effector.
    pub effector: u32,
    /// Where the effector is, or `None` if the task is to turn it.
    pub point: Option<Vec3>,
    pub error: Vec3,
    pub damping: f32,
}

/// A freedom, in model space.
pub(super) struct Column {
    pub axis: Vec3,
    /// What it turns about, or `None` if it slides along its axis.
    pub pivot: Option<Vec3>,
    /// The bits of the effectors that it moves.
    pub moves: u32,
    pub mobility: f32,
    pub room: [f32; 2],
}

impl Column {
    fn pull(&self, tasks: &[Task], forces: &[f32]) -> f32 {
        self.effects(tasks).map(|(row, effect)| effect.dot(Vec3::from_slice(&forces[row..]))).sum()
    }

    /// The end of its room that a pull takes it to, if it gets there.
    fn bound(&self, pull: f32) -> Option<f32> {
        let (wanted, [back, on]) = (self.mobility * pull, self.room);
        if wanted < back { Some(back) } else { (wanted > on).then_some(on) }
    }

    fn step(&self, pull: f32) -> f32 {
        self.bound(pull).unwrap_or(self.mobility * pull)
    }

    /// What a unit of it does for each task that it bears on, with that task's first row.
    fn effects<'a>(&'a self, tasks: &'a [Task]) -> impl Iterator<Item = (usize, Vec3)> + 'a {
        let own = tasks.iter().enumerate().filter(|(_, task)| task.effector & self.moves != 0);
        own.map(|(index, task)| {
            let effect = match (self.pivot, task.point) {
                (Some(pivot), Some(point)) => self.axis.cross(point - pivot),
                (None, None) => Vec3::ZERO,
                _ => self.axis,
            };
            (3 * index, effect)
        })
    }
}

/// Scratch memory, and the last step.
pub(super) struct System {
    /// The lower triangle, row by row.
    matrix: ArrayVec<f32, { MAX_ROWS * (MAX_ROWS + 1) / 2 }>,
    forces: [f32; MAX_ROWS],
    pub steps: ArrayVec<f32, MAX_COLUMNS>,
}

impl System {
    pub fn new() -> Self {
        Self { matrix: ArrayVec::new(), forces: [0.0; MAX_ROWS], steps: ArrayVec::new() }
    }

    pub fn solve(&mut self, tasks: &[Task], columns: &mut [Column]) {
        // A joint under load is stiffer, as a taut rope is. Without that it would overshoot.
        let loads: ArrayVec<f32, MAX_TASKS> = self
            .forces
            .chunks(3)
            .take(tasks.len())
            .map(|it| Vec3::from_slice(it).length())
            .collect();
        for column in &mut *columns {
            let Some(pivot) = column.pivot else { continue };
            let own =
                tasks.iter().zip(&loads).filter(|(task, _)| task.effector & column.moves != 0);
            let torque: f32 = own
                .map(|(task, load)| load * task.point.map_or(0.0, |it| it.distance(pivot)))
                .sum();
            column.mobility /= 1.0 + column.mobility * torque * LOAD_STIFFNESS;
        }
        let columns = &*columns;
        let pulls = |forces: &[f32]| -> ArrayVec<f32, MAX_COLUMNS> {
            columns.iter().map(|column| column.pull(tasks, forces)).collect()
        };
        let mut now = pulls(&self.forces);
        for _ in 0..PASSES {
            let forces = self.newton_step(tasks, columns, &now);
            let next = pulls(&forces);
            let changes = || columns.iter().zip(now.iter().zip(&next));
            if changes().all(|(column, (&now, &next))| column.bound(now) == column.bound(next)) {
                (self.forces, now) = (forces, next);
                break;
            }
            // The dual's slope along the step is `gain - share * loss`, less what the freedoms do.
            let (mut gain, mut loss) = (0.0, 0.0);
            for (index, task) in tasks.iter().enumerate() {
                let [from, to] =
                    [&self.forces, &forces].map(|it| Vec3::from_slice(&it[3 * index..]));
                gain += (to - from).dot(task.error - from * task.damping);
                loss += (to - from).length_squared() * task.damping;
            }
            let (mut low, mut high) = (0.0, 1.0);
            for _ in 0..HALVINGS {
                let share = 0.5 * (low + high);
                let work = changes()
                    .map(|(it, (now, next))| (next - now) * it.step(now + (next - now) * share));
                *(if gain - share * loss > work.sum::<f32>() { &mut low } else { &mut high }) =
                    share;
            }
            let pairs = self.forces.iter_mut().zip(&forces).chain(now.iter_mut().zip(&next));
            pairs.for_each(|(from, to)| *from += (to - *from) * high);
        }
        self.steps = columns.iter().zip(now).map(|(column, pull)| column.step(pull)).collect();
    }

    /// The forces, were the freedoms that these pulls take to their bounds to stay there.
    fn newton_step(
        &mut self,
        tasks: &[Task],
        columns: &[Column],
        pulls: &[f32],
    ) -> [f32; MAX_ROWS] {
        let (rows, mut errors) = (3 * tasks.len(), [0.0; MAX_ROWS]);
        self.matrix.clear();
        self.matrix.extend(std::iter::repeat_n(0.0, start(rows)));
        for (index, task) in tasks.iter().enumerate() {
            task.error.write_to_slice(&mut errors[3 * index..]);
            (3 * index..3 * index + 3).for_each(|row| self.matrix[start(row) + row] = task.damping);
        }
        for (column, &pull) in columns.iter().zip(pulls) {
            let held = column.bound(pull);
            let mut entries = ArrayVec::<(usize, f32), MAX_ROWS>::new();
            for (row, effect) in column.effects(tasks) {
                entries.extend((row..).zip(effect.to_array()));
            }
            for (count, &(row, effect)) in entries.iter().enumerate() {
                if let Some(bound) = held {
                    errors[row] -= effect * bound;
                    continue;
                }
                let (line, scaled) = (&mut self.matrix[start(row)..], effect * column.mobility);
                entries[..=count].iter().for_each(|&(other, value)| line[other] += scaled * value);
            }
        }
        solve_symmetric(&mut self.matrix, &mut errors[..rows]);
        errors
    }
}

/// Where a row of a lower triangle begins.
fn start(row: usize) -> usize {
    row * (row + 1) / 2
}

/// By Cholesky's method, in place, in a fixed order so that its bits are the same everywhere.
fn solve_symmetric(matrix: &mut [f32], values: &mut [f32]) {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    for row in 0..values.len() {
        let (above, line) = matrix.split_at_mut(start(row));
        for column in 0..row {
            let other = &above[start(column)..][..=column];
            line[column] = (line[column] - dot(&line[..column], other)) / other[column];
        }
        // Rounding can take a row that depends on the others to zero.
        line[row] = (line[row] - dot(&line[..row], line)).max(1e-6 * line[row]).sqrt();
        values[row] = (values[row] - dot(&line[..row], values)) / line[row];
    }
    for row in (0..values.len()).rev() {
        let (line, value) = (&matrix[start(row)..][..=row], values[row]);
        values[row] = value / line[row];
        (0..row).for_each(|column| values[column] -= line[column] * (value / line[row]));
    }
}
