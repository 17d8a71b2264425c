//! Runs a state machine. An update looks only at the edges that leave the current state.

use bytemuck::{Pod, Zeroable};

use crate::ActiveState;
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::expr::Scalar;
use crate::nodes::{Run, Visit};
use crate::pose::Operand;
use crate::switching::{Banks, Style, Switcher};

/// Steps that add up to an exit time reach it, whatever their rounding.
const SLACK: f64 = 1e-9;

/// A state.
pub(super) struct Vertex {
    pub name: String,
    /// Among the graph's state names.
    pub name_index: u32,
    pub input: NodeIndex,
    pub curves: Vec<(u32, f32)>,
    /// The edges that leave it, in order.
    pub edges: Vec<usize>,
}

/// A transition. An earlier edge wins over a later one.
pub(super) struct Edge {
    pub to: usize,
    pub when: Scalar,
    pub exit_time: Option<f64>,
    pub style: Style,
    /// The edges before this index may interrupt it.
    pub yields_to: usize,
    pub restarts: bool,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Standing {
    /// By bank: the state's index plus 1.
    states: [f64; 2],
    /// By bank: seconds since it was entered.
    times: [f64; 2],
    /// The current state's, before and after the last update.
    progress: [f64; 2],
    loops: f64,
    /// Seconds for which the last transition still runs, and its `yields_to`.
    running: [f64; 2],
    /// Whether no edge from any state was open in the last update.
    is_settled: f64,
}

pub(crate) struct Machine {
    pub(super) vertices: Vec<Vertex>,
    pub(super) edges: Vec<Edge>,
    pub(super) from_any: Vec<usize>,
    /// All that the edges from any state read, unless that includes time.
    pub(super) watched: Option<Vec<u32>>,
    pub(super) initial: usize,
    pub(super) standing: u32,
    pub(super) switcher: Switcher,
    pub(super) banks: [Base; 2],
    pub(super) bank_size: Base,
    pub(super) node: u32,
}

pub(super) fn watched_slots(edges: &[Edge], from_any: &[usize]) -> Option<Vec<u32>> {
    let from_any = || from_any.iter().map(|&edge| &edges[edge]);
    let mut slots: Vec<u32> = from_any().flat_map(|edge| edge.when.slots()).collect();
    slots.sort_unstable();
    slots.dedup();
    from_any().all(|edge| edge.exit_time.is_none() && !edge.when.reads_state()).then_some(slots)
}

impl Run for Machine {
    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let bank = self.switcher.bank(cx, step.base);
        let standing: &Standing = cx.state(step.base, self.standing);
        match self.state_in(standing, bank) {
            None => self.start(cx, step, bank),
            Some(state) if cx.may_switch => match self.open_edge(cx, standing, bank, state) {
                (Some(edge), _) => self.switcher.switch(cx, step, edge.style, self, |cx, bank| {
                    let running = [edge.style.seconds(), edge.yields_to as f64];
                    self.enter(cx, step.base, bank, edge.to, running);
                }),
                (None, is_settled) => {
                    cx.state_mut::<Standing>(step.base, self.standing).is_settled = is_settled;
                }
            },
            Some(_) => {}
        }
        self.switcher.update(cx, step, self)
    }

    fn leaders(&self, cx: &Context<'_>, base: Base, visit: Visit<'_>) {
        self.switcher.leaders(cx, base, self, visit);
    }
}

impl Banks for Machine {
    #[inline]
    fn play(&self, cx: &mut Context<'_>, step: &Step, bank: usize, is_current: bool) -> Operand {
        let vertex = self.vertex(cx, step.base, bank);
        vertex.curves.iter().for_each(|&(curve, value)| cx.add_curve(step, curve, value));
        if cx.may_switch && !step.fading && step.share.weight > 0.0 {
            cx.notes.current_states.push(vertex.name_index);
        }
        if cx.activity.is_some() {
            self.note(cx, step, vertex, bank);
        }

        let mut inner = Step { base: self.base_of(step.base, bank), ..*step };
        inner.share.progress = 1.0;
        let outer = std::mem::take(&mut cx.tally.progress);
        let pose = cx.update(vertex.input, &inner);
        let progress = std::mem::replace(&mut cx.tally.progress, outer);

        let (may_switch, tracks_progress) = (cx.may_switch, cx.graph.tracks_progress);
        let standing: &mut Standing = cx.state_mut(step.base, self.standing);
        standing.times[bank] += step.dt.abs();
        if is_current {
            standing.running[0] = (standing.running[0] - step.dt.abs()).max(0.0);
        }
        if is_current && tracks_progress {
            // An exit time that the last update crossed stays open through this one's later parts.
            let before = if may_switch { standing.progress[1] } else { standing.progress[0] };
            standing.progress = [before, standing.progress[1] + progress.cycles()];
            standing.loops = u8::from(progress.loops()).into();
            cx.tally.add_progress(step, progress.cycles(), progress.loops());
        }
        pose
    }

    fn root(&self, cx: &Context<'_>, base: Base, bank: usize) -> Option<(NodeIndex, Base)> {
        Some((self.vertex(cx, base, bank).input, self.base_of(base, bank)))
    }
}

impl Machine {
    #[inline]
    fn state_in(&self, standing: &Standing, bank: usize) -> Option<usize> {
        let state = (standing.states[bank] as u32).wrapping_sub(1) as usize;
        (state < self.vertices.len()).then_some(state)
    }

    #[inline]
    fn vertex(&self, cx: &Context<'_>, base: Base, bank: usize) -> &Vertex {
        &self.vertices[self.state_in(cx.state(base, self.standing), bank).unwrap_or(self.initial)]
    }

    #[inline]
    fn base_of(&self, base: Base, bank: usize) -> Base {
        Base {
            words: base.words + self.banks[bank].words,
            buffers: base.buffers + self.banks[bank].buffers,
        }
    }

    /// Enters the initial state or, with no blend, the one that an open edge from it leads to.
    #[inline(never)]
    fn start(&self, cx: &mut Context<'_>, step: &Step, bank: usize) {
        let memory = cx.recall(self.node, "machine");
        let recalled = memory.and_then(|memory| {
            Some((
                self.vertices.iter().position(|vertex| vertex.name == memory.label)?,
                memory.numbers,
            ))
        });
        let (state, [time, progress]) = recalled.unwrap_or_else(|| {
            let (edge, _) = self.open_edge(cx, &Standing::zeroed(), bank, self.initial);
            (edge.map_or(self.initial, |edge| edge.to), [0.0; 2])
        });
        let mut standing = Standing { progress: [progress; 2], ..Standing::zeroed() };
        (standing.states[bank], standing.times[bank]) = ((state + 1) as f64, time);
        cx.store(step.base, self.standing, standing);
    }

    fn enter(
        &self,
        cx: &mut Context<'_>,
        base: Base,
        bank: usize,
        state: usize,
        running: [f64; 2],
    ) {
        let Standing { mut states, mut times, .. } = cx.load(base, self.standing);
        (states[bank], times[bank]) = ((state + 1) as f64, 0.0);
        cx.store(base, self.standing, Standing { states, times, running, ..Standing::zeroed() });
        cx.words[self.base_of(base, bank).words as usize..][..self.bank_size.words as usize]
            .fill(0.0);
    }

    /// The edge to take, and the next value of `is_settled`.
    #[inline(always)]
    fn open_edge(
        &self,
        cx: &Context<'_>,
        standing: &Standing,
        bank: usize,
        state: usize,
    ) -> (Option<&Edge>, f64) {
        let allowed = if standing.running[0] > SLACK {
            standing.running[1] as usize
        } else {
            self.edges.len()
        };
        let is_open = |edge: usize| edge < allowed && self.edges[edge].is_open(cx, standing, bank);
        let own = self.vertices[state].edges.iter().copied().find(|&edge| is_open(edge));
        let is_unchanged = |slots: &Vec<u32>| {
            slots.iter().all(|&slot| cx.values[slot as usize] == cx.previous[slot as usize])
        };
        if standing.is_settled != 0.0 && self.watched.as_ref().is_some_and(is_unchanged) {
            return (own.map(|edge| &self.edges[edge]), standing.is_settled);
        }
        let leaves = |edge: usize| self.edges[edge].to != state || self.edges[edge].restarts;
        let any = self.from_any.iter().copied().find(|&edge| leaves(edge) && is_open(edge));
        let is_settled = u8::from(any.is_none() && allowed >= self.edges.len()).into();
        let first = own.zip(any).map(|(own, any)| own.min(any)).or(own).or(any);
        (first.map(|edge| &self.edges[edge]), is_settled)
    }

    #[inline(never)]
    fn note(&self, cx: &mut Context<'_>, step: &Step, vertex: &Vertex, bank: usize) {
        let standing: &Standing = cx.state(step.base, self.standing);
        let (time, progress) = (standing.times[bank], standing.progress[1]);
        cx.remember(step, self.node, "machine", &vertex.name, [time, progress]);
        let (machine, weight) =
            (cx.graph.node_names[self.node as usize].clone(), step.share.weight);
        if let Some(activity) = cx.activity.as_deref_mut() {
            activity.states.push(ActiveState {
                machine,
                state: vertex.name.clone(),
                time,
                weight,
                fading: step.fading,
            });
        }
    }
}

impl Edge {
    #[inline]
    fn is_open(&self, cx: &Context<'_>, standing: &Standing, bank: usize) -> bool {
        let [before, now] = standing.progress;
        let is_due = self.exit_time.is_none_or(|exit| {
            let laps = |progress: f64| (progress + SLACK - exit).floor();
            laps(now) >= 0.0 && (standing.loops == 0.0 || exit > 1.0 || laps(now) > laps(before))
        });
        is_due && self.when.get_in_state(cx.values, [standing.times[bank], now]) != 0.0
    }
}
