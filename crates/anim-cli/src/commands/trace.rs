//! `anim trace`: what went wrong, or right, in a recorded ragdoll.

use std::path::PathBuf;

use anim_core::{Result, ensure};

use crate::console::{self, out};
use crate::limits::MAX_TRACE_BYTES;
use crate::trace::{self, Measures};
use crate::{files, picture};

#[derive(clap::Args)]
pub struct Args {
    /// JSON lines, from `anim play --trace` or from a host
    trace: PathBuf,
    /// The character to report; by default the first in the trace
    #[arg(long)]
    character: Option<u64>,
    /// Leave out the steps before this many seconds
    #[arg(long, value_name = "SECONDS")]
    from: Option<f64>,
    /// Leave out the steps after this many seconds
    #[arg(long, value_name = "SECONDS")]
    to: Option<f64>,
    /// Write charts of the run
    #[arg(long, short = 'o', value_name = "X.png")]
    plot: Option<PathBuf>,
    /// Print JSON, in metres, seconds and degrees
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let place = args.trace.display();
    let bytes = files::read(&args.trace, MAX_TRACE_BYTES)?;
    let (header, mut rows) =
        anim_json::decode(&bytes).and_then(|text| trace::parse(&text)).map_err(|e| e.at(&place))?;
    ensure!(!rows.is_empty(), BadData, "{place}: the trace has no steps");
    let character = args.character.unwrap_or(rows[0].character);
    let span = args.from.unwrap_or(f64::MIN)..=args.to.unwrap_or(f64::MAX);
    rows.retain(|row| row.character == character && span.contains(&row.time));
    ensure!(!rows.is_empty(), NotFound, "{place}: character {character} has no step in that time");
    rows.sort_by(|a, b| a.time.total_cmp(&b.time));

    if let Some(path) = &args.plot {
        picture::write_png(path, &trace::plot(&rows))?;
    }
    let measures = Measures::new(&header.bodies, &rows);
    if args.json {
        console::json(&measures);
    } else {
        out!(
            "{} steps of character {character} on {}",
            rows.len(),
            console::printable(&header.engine)
        );
        console::table(
            ["measure", "result"],
            lines(&measures).into_iter().map(|(name, text)| [name.into(), text]),
        );
    }
    Ok(())
}

fn lines(measures: &Measures) -> Vec<(&'static str, String)> {
    let list = |items: Vec<String>| if items.is_empty() { "none".into() } else { items.join(", ") };
    let states =
        measures.seconds_by_state.iter().map(|(state, seconds)| format!("{state} {seconds:.2} s"));
    let mut lines = vec![("states", list(states.collect()))];
    lines.extend(measures.sag.map(|sag| {
        ("sag", format!("mean {:.1} mm, most {:.1} mm", sag.mean * 1e3, sag.max * 1e3))
    }));
    lines.extend(
        measures
            .bounce
            .map(|b| ("bounce", format!("{:.2} mm at {:.1} Hz", b.amplitude * 1e3, b.hertz))),
    );
    lines.extend(
        measures.error.map(|e| ("error", format!("mean {:.2}°, worst {:.2}°", e.mean, e.max))),
    );
    let spikes = measures.spikes.iter();
    lines.extend(
        spikes
            .map(|s| ("error spike", format!("{:.1}° on {} at {:.2} s", s.value, s.body, s.time))),
    );
    lines.extend(measures.deepest.as_ref().map(|deepest| {
        let (millimetres, share) = (deepest.value * 1e3, measures.clipping_share * 1e2);
        let text = format!(
            "{millimetres:.1} mm by {} at {:.2} s; over 1 cm on {share:.1}% of steps",
            deepest.body, deepest.time
        );
        ("ground clipping", if millimetres > 0.0 { text } else { "none".into() })
    }));
    let mut saturated: Vec<_> =
        measures.saturation.iter().filter(|(_, share)| **share > 0.0).collect();
    saturated.sort_by(|a, b| b.1.total_cmp(a.1));
    let saturated =
        saturated.iter().take(5).map(|(body, share)| format!("{body} {:.1}%", *share * 1e2));
    lines.push(("motors at their cap", list(saturated.collect())));
    for (name, pace) in [("physics step", measures.step), ("frame time", measures.frame_time)] {
        let milliseconds = pace.map(|pace| [pace.min, pace.mean, pace.max].map(|time| time * 1e3));
        lines
            .extend(milliseconds.map(|[min, mean, max]| {
                (name, format!("{min:.2} to {max:.2} ms, mean {mean:.2}"))
            }));
    }
    lines.push(("hitches", format!("{:.1}% of frames", measures.hitch_share * 1e2)));
    lines
}
