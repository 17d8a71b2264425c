//! The databases that a rig carries.

use std::sync::Arc;

use super::{MatchingSource, MotionDatabase};
use crate::limits::MAX_MOTION_DATABASES;
use crate::portable::PortableQuat;
use crate::{Result, Rig, ensure, names};

impl Rig {
    /// The same rig with databases built from these sources, in place of any that it had. They are
    /// baked with it.
    pub fn with_databases(self, sources: &[MatchingSource]) -> Result<Self> {
        self.replace_databases(sources, MotionDatabase::build)
    }

    /// The same rig with one more database, in place of any of the same name.
    pub fn with_database(self, source: &MatchingSource) -> Result<Self> {
        let others = self.databases.iter().filter(|database| database.name() != source.name);
        let mut databases: Vec<_> = others.cloned().collect();
        check_count(databases.len() + 1)?;
        databases.push(Arc::new(MotionDatabase::build(&self, source)?));
        Ok(Self { databases: databases.into_iter().collect(), ..self })
    }

    pub(crate) fn with_stored_databases(self, stored: &[impl AsRef<[u8]>]) -> Result<Self> {
        self.replace_databases(stored, |rig, bytes| {
            let database = MotionDatabase::from_bytes(rig, bytes.as_ref())?;
            // Its rows are no use if they were made for a body that faced another way.
            let was = glam::Quat::from_rotation_y(database.rest_heading()).rotate(glam::Vec3::Z);
            match rig.humanoid().is_ok_and(|body| body.axes.forward.dot(was) < 0.7) {
                true => MotionDatabase::build(rig, &database.to_source()),
                false => Ok(database),
            }
        })
    }

    /// Its motion-matching databases.
    pub fn databases(&self) -> &[Arc<MotionDatabase>] {
        &self.databases
    }

    /// The motion-matching database with this name.
    pub fn find_database(&self, name: &str) -> Result<&Arc<MotionDatabase>> {
        let all = self.databases.iter().map(|database| database.name());
        let owner = format_args!("rig {:?}", self.skeleton.name());
        names::find(all, name, "motion database", owner).map(|index| &self.databases[index])
    }

    fn replace_databases<T>(
        self,
        inputs: &[T],
        make: impl Fn(&Self, &T) -> Result<MotionDatabase>,
    ) -> Result<Self> {
        check_count(inputs.len())?;
        let databases = inputs.iter().map(|input| make(&self, input).map(Arc::new));
        Ok(Self { databases: databases.collect::<Result<_>>()?, ..self })
    }
}

fn check_count(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_MOTION_DATABASES,
        LimitExceeded,
        "{count} motion databases; the limit is {MAX_MOTION_DATABASES}"
    );
    Ok(())
}
