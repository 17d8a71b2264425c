//! The compiled database: scaled rows, their search tree, and each clip's path.

use std::sync::Arc;

use glam::Vec2;

use super::features::{FEATURES, Features, TRAJECTORY, Trajectory, normalize};
use super::ground_pose::{GroundPose, heading};
use super::index::{self, Index, Match, TagFilter};
use super::poses;
use super::repertoire::Repertoire;
use super::stored::{Moment, Recording, Take};
use crate::{Clip, ClipId, Result, Rig, Simd, ensure, names};

/// No search lands this close to the end of a clip that does not loop, in seconds.
const TAIL: f64 = 0.3;

/// The rows of one clip, or of its mirror image.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// The clip that it plays.
    pub clip: ClipId,
    /// Left and right are swapped.
    pub mirrored: bool,
    /// Its end leads into its start.
    pub looped: bool,
    /// Seconds, above 0 even for a single pose.
    pub duration: f64,
    take: usize,
    first_row: u32,
    steps: u32,
    rows_per_second: f64,
}

/// Moments of motion, each described by its feet, its hips and its future, for motion matching.
/// Immutable; hold it in an `Arc`.
#[derive(Clone, Debug)]
pub struct MotionDatabase {
    pub(super) recording: Recording,
    segments: Vec<Segment>,
    /// By segment: the poses in the character's frame.
    pub(super) poses: Vec<Arc<Clip>>,
    pub(super) repertoire: Repertoire,
    rows: Vec<Features>,
    scales: Features,
    index: Index,
    /// The row with the least motion, where a character starts.
    stillest: u32,
}

impl MotionDatabase {
    /// `mirrors` has each take's mirrored poses, or is empty if they are yet to be made.
    pub(super) fn assemble(
        rig: &Rig,
        recording: Recording,
        mirrors: Vec<Arc<Clip>>,
    ) -> Result<Self> {
        let (mut segments, mut rows) = (Vec::new(), Vec::new());
        let (mut tags, mut searchable) = (Vec::new(), Vec::new());
        for mirrored in [false, true].into_iter().take(1 + usize::from(recording.mirror)) {
            for (index, take) in recording.takes.iter().enumerate() {
                rig.clip(take.clip)?;
                let segment = Segment::new(index, take, mirrored, rows.len() as u32);
                let tail = if take.looped { 1 } else { (TAIL * segment.rows_per_second) as u32 };
                let last = segment.steps.saturating_sub(tail.max(1));
                searchable.extend(segment.first_row..=segment.first_row + last);
                rows.extend(take.moments.iter().map(|moment| moment.features(mirrored)));
                tags.extend(take.moments.iter().map(|moment| moment.tags));
                segments.push(segment);
            }
        }
        // Velocities and future positions.
        let motion = |row: &u32| rows[*row as usize][6..21].iter().map(|v| v * v).sum::<f32>();
        let stillest = searchable.iter().min_by(|a, b| motion(a).total_cmp(&motion(b)));
        let stillest = stillest.copied().unwrap_or(0);
        let scales = normalize(&mut rows, &recording.weights, recording.leg_length);
        let is_sound = rows.iter().flatten().all(|value| value.abs() < 1e9);
        ensure!(is_sound, BadData, "its legs have no length, or its motion is out of all scale");
        let index = Index::new(&rows, &tags, searchable);
        let poses = poses::by_segment(rig, &recording, mirrors)?;
        let repertoire = Repertoire::new(&recording);
        Ok(Self { recording, segments, poses, repertoire, rows, scales, index, stillest })
    }

    /// What a graph calls it.
    pub fn name(&self) -> &str {
        &self.recording.name
    }

    /// The number of rows, mirrored copies included.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The names of its tags.
    pub fn tags(&self) -> &[String] {
        &self.recording.tags
    }

    /// Its size in memory.
    pub fn size_in_bytes(&self) -> usize {
        let moments: usize = self.recording.takes.iter().map(|take| take.moments.len()).sum();
        let mirrors = self.poses[self.recording.takes.len()..].iter();
        moments * size_of::<Moment>()
            + size_of_val(&self.rows[..])
            + self.index.size_in_bytes()
            + mirrors.map(|clip| clip.size_in_bytes()).sum::<usize>()
    }
}

/// For the graph's node.
#[doc(hidden)]
impl MotionDatabase {
    /// The bit of a tag.
    pub fn tag(&self, name: &str) -> Result<u32> {
        let owner = format_args!("motion database {:?}", self.name());
        names::find(self.tags().iter().map(String::as_str), name, "tag", owner).map(|bit| 1 << bit)
    }

    /// Every clip, then every mirrored copy.
    #[inline]
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The way that the rig faces at rest, as a yaw from +Z. The player's frame is model space
    /// turned by this.
    #[inline]
    pub fn rest_heading(&self) -> f32 {
        self.recording.rest_heading
    }

    /// By segment: its poses in the character's frame, mirrored if it is. Events and curves are
    /// those of [`Segment::clip`].
    pub fn poses(&self) -> &[Arc<Clip>] {
        &self.poses
    }

    /// A row's scaled features.
    #[inline]
    pub fn row(&self, row: u32) -> &Features {
        &self.rows[row as usize]
    }

    /// The cheapest row that passes the filter and costs less than `limit`; of equals, the first.
    #[inline]
    pub fn search(
        &self,
        simd: Simd,
        query: &Features,
        filter: TagFilter,
        limit: f32,
    ) -> Option<Match> {
        self.index.search(simd, query, filter, limit)
    }

    /// What a row costs for a query.
    #[inline]
    pub fn cost(&self, query: &Features, row: u32) -> f32 {
        index::cost(query, self.row(row))
    }
}

impl MotionDatabase {
    pub(super) fn horizons(&self) -> [f32; 3] {
        self.recording.horizons
    }

    pub(super) fn leg_length(&self) -> f32 {
        self.recording.leg_length
    }

    pub(super) fn stillest(&self) -> u32 {
        self.stillest
    }

    /// The pose of a row, with another future.
    pub(super) fn query(&self, row: u32, future: &Trajectory) -> Features {
        let mut query = *self.row(row);
        future.write(&mut query);
        (TRAJECTORY..FEATURES).for_each(|feature| query[feature] *= self.scales[feature]);
        query
    }

    /// The segment of a row, and its time there.
    pub(super) fn locate(&self, row: u32) -> (u32, f64) {
        let index = self.segments.partition_point(|segment| segment.first_row <= row) - 1;
        let segment = &self.segments[index];
        (index as u32, f64::from(row - segment.first_row) / segment.rows_per_second)
    }

    /// The tags at a time, and whether the left and the right foot are down.
    #[inline]
    pub(super) fn labels(&self, segment: &Segment, time: f64) -> (u32, [bool; 2]) {
        let index = segment.nearest_row(time) - segment.first_row;
        let moment = &self.recording.takes[segment.take].moments[index as usize];
        let is_down = |side: u8| moment.contacts >> (side ^ u8::from(segment.mirrored)) & 1 != 0;
        (moment.tags, [is_down(0), is_down(1)])
    }

    /// The radians that a segment turns between a time and the last horizon.
    pub(super) fn coming_turn(&self, segment: &Segment, time: f64) -> f32 {
        let index = segment.nearest_row(time) - segment.first_row;
        let moment = &self.recording.takes[segment.take].moments[index as usize];
        heading(moment.trajectory.facings[2]) * if segment.mirrored { -1.0 } else { 1.0 }
    }

    /// The character's step from one time to another, `laps` loops later.
    #[inline]
    pub(super) fn travel(&self, segment: &Segment, from: f64, to: f64, laps: u64) -> GroundPose {
        let moments = &self.recording.takes[segment.take].moments;
        let at = |time: f64| {
            let sample = time * segment.rows_per_second;
            let index = (sample as usize).min(moments.len() - 2);
            moments[index].place.lerp(moments[index + 1].place, (sample - index as f64) as f32)
        };
        let step = if laps == 0 {
            at(from).step_to(at(to))
        } else {
            let (first, last) = (moments[0].place, moments[moments.len() - 1].place);
            let whole = first.step_to(last).repeated(laps - 1);
            at(from).step_to(last).then(whole).then(first.step_to(at(to)))
        };
        match segment.mirrored {
            true => GroundPose { position: step.position * Vec2::new(-1.0, 1.0), yaw: -step.yaw },
            false => step,
        }
    }
}

impl Segment {
    fn new(index: usize, take: &Take, mirrored: bool, first_row: u32) -> Self {
        let Take { clip, looped, duration, .. } = *take;
        let steps = take.moments.len() as u32 - 1;
        let rows_per_second = f64::from(steps) / duration;
        Self { clip, mirrored, looped, duration, take: index, first_row, steps, rows_per_second }
    }

    #[inline]
    pub(super) fn nearest_row(&self, time: f64) -> u32 {
        self.first_row + ((time * self.rows_per_second + 0.5) as u32).min(self.steps)
    }
}

impl Moment {
    fn features(&self, mirrored: bool) -> Features {
        let mut row = [0.0; FEATURES];
        if mirrored { self.body.mirrored() } else { self.body }.write(&mut row);
        if mirrored { self.trajectory.mirrored() } else { self.trajectory }.write(&mut row);
        row
    }
}
