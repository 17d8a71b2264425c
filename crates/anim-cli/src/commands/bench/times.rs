//! The times of a run's updates, in memory that does not grow with the run.

use std::time::Duration;

/// A longer run's median is that of evenly spaced updates.
const MAX_SAMPLES: u32 = 1024;

pub struct Times {
    samples: Vec<Duration>,
    /// Updates from one sample to the next.
    spacing: u32,
    count: u32,
    total: Duration,
    worst: Duration,
}

impl Times {
    /// For this many updates.
    pub fn new(updates: u32) -> Self {
        Self {
            samples: Vec::with_capacity(MAX_SAMPLES as usize),
            spacing: updates.div_ceil(MAX_SAMPLES).max(1),
            count: 0,
            total: Duration::ZERO,
            worst: Duration::ZERO,
        }
    }

    pub fn add(&mut self, time: Duration) {
        if self.count.is_multiple_of(self.spacing) {
            self.samples.insert(self.samples.partition_point(|other| *other < time), time);
        }
        (self.count, self.total, self.worst) =
            (self.count + 1, self.total + time, self.worst.max(time));
    }

    pub fn mean(&self) -> Duration {
        self.total.checked_div(self.count).unwrap_or_default()
    }

    pub fn median(&self) -> Duration {
        self.samples.get(self.samples.len() / 2).copied().unwrap_or_default()
    }

    pub fn worst(&self) -> Duration {
        self.worst
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_update_counts_in_the_mean_and_the_worst_but_not_in_the_median() {
        let mut times = Times::new(10_000);
        (0..10_000).for_each(|update| {
            times.add(Duration::from_millis(if update == 7 { 10_002 } else { 2 }))
        });
        assert_eq!(
            [times.mean(), times.median(), times.worst()].map(|t| t.as_millis()),
            [3, 2, 10_002]
        );
        assert!(times.samples.len() <= MAX_SAMPLES as usize);
    }
}
