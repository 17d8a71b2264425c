//! Ragdoll traces: reading them, measuring them and plotting them.

mod measures;
mod plot;

use anim_core::{Result, ensure, error};
use anim_physics::{TraceHeader, TraceRow};

pub use self::measures::Measures;
pub use self::plot::plot;

/// Reads the JSON lines of a trace. An error names its line.
pub fn parse(text: &str) -> Result<(TraceHeader, Vec<TraceRow>)> {
    let mut lines = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    let at = |line: &str| {
        let before = &text[..line.as_ptr().addr() - text.as_ptr().addr()];
        format!("line {}", before.matches('\n').count() + 1)
    };
    let first = lines.next().ok_or_else(|| error!(BadData, "the trace is empty"))?;
    let header: TraceHeader = anim_json::parse(first.as_bytes())
        .map_err(|e| e.at("no trace header (`anim play --trace` writes one)").at(at(first)))?;
    let (version, known) = (header.anim_trace, TraceHeader::VERSION);
    ensure!(version == known, BadData, "trace version {version} is not supported; {known} is");
    let read = |line: &str| {
        let row: TraceRow = anim_json::parse(line.as_bytes())?;
        let (given, named) = (row.bodies.len(), header.bodies.len());
        ensure!(given == named, BadData, "it has {given} bodies, and the header {named}");
        ensure!(row.lowest_body < named, BadData, "lowest_body {} does not exist", row.lowest_body);
        ensure!(row.dt >= 0.0, BadData, "dt is {}", row.dt);
        Ok(row)
    };
    let rows = lines.map(|line| read(line).map_err(|e| e.at(at(line)))).collect::<Result<_>>()?;
    Ok((header, rows))
}
