//! Runs a state machine. An update looks only at the transitions that leave the current state.

use anim_core::{Result, fields};
use bytemuck::{Pod, Zeroable};

use super::{Run, Visit};
use crate::bake::{Linked, baked};
use crate::decide::{Base, Context, NodeIndex, Step};
use crate::expr::Scalar;
use crate::link::Linker;
use crate::switching::{Banks, BlendKind, Style, Switcher};
use crate::tape::Operand;
use crate::{ActiveState, CurveId};

/// Steps that add up to an exit time reach it, whatever their rounding.
const SLACK: f64 = 1e-9;

baked! {
    pub struct State {
        pub name: String,
        pub input: NodeIndex,
        pub curves: Vec<(CurveId, f32)>,
        /// The transitions that leave it, in order.
        pub exits: Vec<u32>,
        pub linked: Linked<StateRoom>,
    }
}

#[derive(Clone, Debug, Default)]
pub struct StateRoom {
    /// Among the graph's state names.
    name: u32,
    size: Base,
    /// Where it lies in each bank.
    banks: [Base; 2],
}

baked! {
    /// An earlier one wins over a later one.
    pub struct Transition {
        pub to: u32,
        pub when: Scalar,
        pub exit_time: Option<f64>,
        pub style: Style,
        /// The transitions before this index may interrupt it.
        pub yields_to: u32,
        pub restarts: bool,
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MachineState {
    /// By bank: the state's index plus 1.
    states: [f64; 2],
    /// By bank: seconds since it was entered.
    times: [f64; 2],
    /// The current state's, before and after the last update.
    progress: [f64; 2],
    loops: f64,
    /// Seconds for which the last transition still runs, and its `yields_to`.
    running: [f64; 2],
    /// Whether no transition from any state was open in the last update.
    is_settled: f64,
}

fields!(MachineState { states, times, progress, loops, running });

baked! {
    pub struct Machine {
        pub states: Vec<State>,
        pub transitions: Vec<Transition>,
        pub from_any: Vec<u32>,
        pub initial: u32,
        pub linked: Linked<MachineRoom>,
    }
}

#[derive(Clone, Debug, Default)]
pub struct MachineRoom {
    /// All that the transitions from any state read, unless that includes time.
    watched: Option<Vec<u32>>,
    state: u32,
    switcher: Switcher,
    /// Of both banks together.
    room: Base,
    node: u32,
}

impl Run for Machine {
    fn link(&mut self, l: &mut Linker<'_>) -> Result<()> {
        let (states, transitions) = (self.states.len() as u32, self.transitions.len() as u32);
        let mut exits = self.states.iter().flat_map(|state| &state.exits).chain(&self.from_any);
        let is_sound = exits.all(|&exit| exit < transitions)
            && self.transitions.iter().all(|transition| transition.to < states);
        l.require(is_sound && self.initial < states, "a state")?;
        l.graph.needs.progress |= self.transitions.iter().any(Transition::reads_time);

        l.begin_state("state machine");
        let (state, switcher) = (l.take::<MachineState>(""), Switcher::new(l));
        let cases: Vec<_> =
            self.states.iter().map(|state| (state.name.as_str(), state.input)).collect();
        let room = self.room(l);
        let start = l.take_banks(&cases, self.initial, room);
        for state in &mut self.states {
            let (name, size) =
                (l.graph.state_names.insert_full(state.name.clone()).0, l.size_below(state.input));
            *state.linked =
                StateRoom { name: name as u32, size, banks: [start, start.plus(room.minus(size))] };
        }
        *self.linked =
            MachineRoom { watched: self.watched_slots(), state, switcher, room, node: l.node() };
        Ok(())
    }

    fn update(&self, cx: &mut Context<'_>, step: &Step) -> Operand {
        let bank = self.linked.switcher.bank(cx, step.base);
        let own: &MachineState = cx.state(step.base, self.linked.state);
        match self.state_in(own, bank) {
            None => self.start(cx, step, bank),
            Some(state) if cx.may_switch => match self.open_transition(cx, own, bank, state) {
                (Some(transition), _) => self.switch(cx, step, state, transition),
                (None, is_settled) => {
                    cx.state_mut::<MachineState>(step.base, self.linked.state).is_settled =
                        is_settled;
                }
            },
            Some(_) => {}
        }
        self.linked.switcher.update(cx, step, self)
    }

    fn leaders(&self, cx: &Context<'_>, base: Base, visit: Visit<'_>) {
        self.linked.switcher.leaders(cx, base, self, visit);
    }
}

impl Banks for Machine {
    #[inline]
    fn play(&self, cx: &mut Context<'_>, step: &Step, bank: usize, is_current: bool) -> Operand {
        let state = self.state(cx, step.base, bank);
        state.curves.iter().for_each(|&(curve, value)| cx.add_curve(step, curve.0, value));
        if cx.may_switch && !step.fading && step.share.weight > 0.0 {
            cx.notes.current_states.push(state.linked.name);
        }
        if cx.activity.is_some() {
            self.note(cx, step, state, bank);
        }

        let mut inner = Step { base: state.base(step.base, bank), ..*step };
        inner.share.progress = 1.0;
        let outer = std::mem::take(&mut cx.totals.progress);
        let pose = cx.update(state.input, &inner);
        let progress = std::mem::replace(&mut cx.totals.progress, outer);

        let (may_switch, tracks_progress) = (cx.may_switch, cx.graph.needs.progress);
        let own: &mut MachineState = cx.state_mut(step.base, self.linked.state);
        own.times[bank] += step.dt.abs();
        if is_current {
            own.running[0] = (own.running[0] - step.dt.abs()).max(0.0);
        }
        if is_current && tracks_progress {
            // An exit time that the last update crossed stays open through this one's later parts.
            let before = if may_switch { own.progress[1] } else { own.progress[0] };
            own.progress = [before, own.progress[1] + progress.cycles()];
            own.loops = u8::from(progress.loops()).into();
            cx.totals.add_progress(step, progress.cycles(), progress.loops());
        }
        pose
    }

    fn root(&self, cx: &Context<'_>, base: Base, bank: usize) -> Option<(NodeIndex, Base)> {
        Some((self.state(cx, base, bank).input, self.base_of(cx, base, bank)))
    }
}

impl Machine {
    #[inline]
    fn state_in(&self, own: &MachineState, bank: usize) -> Option<usize> {
        let state = (own.states[bank] as u32).wrapping_sub(1) as usize;
        (state < self.states.len()).then_some(state)
    }

    #[inline]
    fn state(&self, cx: &Context<'_>, base: Base, bank: usize) -> &State {
        &self.states[self
            .state_in(cx.state(base, self.linked.state), bank)
            .unwrap_or(self.initial as usize)]
    }

    #[inline]
    fn base_of(&self, cx: &Context<'_>, base: Base, bank: usize) -> Base {
        self.state(cx, base, bank).base(base, bank)
    }

    /// Room for the two largest states that can play at once. A state that fades into itself counts
    /// twice, but at one level only, or a tower of machines would double its state at each.
    fn room(&self, l: &mut Linker<'_>) -> Base {
        let mut sizes = Vec::new();
        for (state, index) in self.states.iter().zip(0..) {
            let restarts =
                self.from_any.iter().filter(|&&any| self.transitions[any as usize].restarts);
            let fades_into_itself = state.exits.iter().chain(restarts).any(|&exit| {
                let Transition { to, style, .. } = &self.transitions[exit as usize];
                *to == index && style.kind == BlendKind::Crossfade && style.duration > 0.0
            });
            let is_doubled = fades_into_itself && l.try_double(state.input);
            sizes.extend(std::iter::repeat_n(
                l.size_below(state.input),
                1 + usize::from(is_doubled),
            ));
        }
        let two_largest = |part: fn(&Base) -> u32| {
            let mut parts: Vec<u32> = sizes.iter().map(part).collect();
            parts.sort_unstable();
            parts.into_iter().rev().take(2).fold(0, u32::saturating_add)
        };
        Base { words: two_largest(|size| size.words), buffers: two_largest(|size| size.buffers) }
    }

    fn watched_slots(&self) -> Option<Vec<u32>> {
        let from_any = || self.from_any.iter().map(|&any| &self.transitions[any as usize]);
        let mut slots: Vec<u32> = from_any().flat_map(|any| any.when.slots()).collect();
        slots.sort_unstable();
        slots.dedup();
        (!from_any().any(Transition::reads_time)).then_some(slots)
    }

    /// Enters the initial state or, with no blend, the one that an open transition from it leads to.
    #[inline(never)]
    fn start(&self, cx: &mut Context<'_>, step: &Step, bank: usize) {
        let (transition, _) =
            self.open_transition(cx, &MachineState::zeroed(), bank, self.initial as usize);
        let mut own = MachineState::zeroed();
        own.states[bank] = f64::from(self.initial + 1);
        cx.store(step.base, self.linked.state, own);
        // The initial state's nodes are fresh, or hold what a reload has carried over.
        if let Some(transition) = transition {
            self.enter(cx, step.base, bank, transition.to as usize, [0.0; 2]);
        }
    }

    #[inline(never)]
    fn switch(&self, cx: &mut Context<'_>, step: &Step, from: usize, transition: &Transition) {
        let (to, mut style) = (transition.to as usize, transition.style);
        let both = self.states[from].linked.size.plus(self.states[to].linked.size);
        if style.kind == BlendKind::Crossfade && !both.fits(self.linked.room) {
            style = Style { kind: BlendKind::DeadBlend, half_life: 0.0, ..style };
        }
        self.linked.switcher.switch(cx, step, style, self, |cx, bank| {
            self.enter(cx, step.base, bank, to, [style.seconds(), transition.yields_to.into()]);
        });
    }

    fn enter(
        &self,
        cx: &mut Context<'_>,
        base: Base,
        bank: usize,
        state: usize,
        running: [f64; 2],
    ) {
        let MachineState { mut states, mut times, .. } = cx.load(base, self.linked.state);
        (states[bank], times[bank]) = ((state + 1) as f64, 0.0);
        cx.store(
            base,
            self.linked.state,
            MachineState { states, times, running, ..MachineState::zeroed() },
        );
        let state = &self.states[state];
        cx.words[state.base(base, bank).words as usize..][..state.linked.size.words as usize]
            .fill(0.0);
    }

    /// The transition to take, and the next value of `is_settled`.
    #[inline(always)]
    fn open_transition(
        &self,
        cx: &Context<'_>,
        own: &MachineState,
        bank: usize,
        state: usize,
    ) -> (Option<&Transition>, f64) {
        let allowed =
            if own.running[0] > SLACK { own.running[1] as usize } else { self.transitions.len() };
        let is_open = |transition: usize| {
            transition < allowed && self.transitions[transition].is_open(cx, own, bank)
        };
        let exit = self.states[state]
            .exits
            .iter()
            .map(|&exit| exit as usize)
            .find(|&transition| is_open(transition));
        let is_unchanged = |slots: &Vec<u32>| {
            slots.iter().all(|&slot| cx.values[slot as usize] == cx.previous[slot as usize])
        };
        if own.is_settled != 0.0 && self.linked.watched.as_ref().is_some_and(is_unchanged) {
            return (exit.map(|transition| &self.transitions[transition]), own.is_settled);
        }
        let leaves = |transition: usize| {
            self.transitions[transition].to as usize != state
                || self.transitions[transition].restarts
        };
        let any = self
            .from_any
            .iter()
            .map(|&any| any as usize)
            .find(|&transition| leaves(transition) && is_open(transition));
        let is_settled = u8::from(any.is_none() && allowed >= self.transitions.len()).into();
        let first = exit.zip(any).map(|(exit, any)| exit.min(any)).or(exit).or(any);
        (first.map(|transition| &self.transitions[transition]), is_settled)
    }

    #[inline(never)]
    fn note(&self, cx: &mut Context<'_>, step: &Step, state: &State, bank: usize) {
        let own: &MachineState = cx.state(step.base, self.linked.state);
        let time = own.times[bank];
        let (machine, weight) =
            (cx.graph.program.node_names[self.linked.node as usize].clone(), step.share.weight);
        if let Some(activity) = cx.activity.as_deref_mut() {
            activity.states.push(ActiveState {
                machine,
                state: state.name.clone(),
                time,
                weight,
                fading: step.fading,
            });
        }
    }
}

impl State {
    #[inline]
    fn base(&self, base: Base, bank: usize) -> Base {
        let own = self.linked.banks[bank];
        Base { words: base.words + own.words, buffers: base.buffers + own.buffers }
    }
}

impl Transition {
    fn reads_time(&self) -> bool {
        self.exit_time.is_some() || self.when.reads_state()
    }

    #[inline]
    fn is_open(&self, cx: &Context<'_>, own: &MachineState, bank: usize) -> bool {
        let [before, now] = own.progress;
        let is_due = self.exit_time.is_none_or(|exit| {
            let laps = |progress: f64| (progress + SLACK - exit).floor();
            laps(now) >= 0.0 && (own.loops == 0.0 || exit > 1.0 || laps(now) > laps(before))
        });
        is_due && self.when.get_in_state(cx.values, [own.times[bank], now]) != 0.0
    }
}
