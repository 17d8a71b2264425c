using System;
using static Anim.Native;

namespace Anim
{
    public partial struct AnimEvent
    {
        /// <summary>Whether it is the end of a span that was cut short.</summary>
        public bool IsInterrupted => Kind == AnimEventKind.End && Weight == 0;
    }

    public sealed unsafe partial class AnimCrowd
    {
        AnimNotice[] notices;

        /// <summary>What the machines and slots did in the last update, by row. The next call reuses the memory.</summary>
        public ReadOnlySpan<AnimNotice> ReadNotices()
        {
            AnimNotices found;
            Check(anim_crowd_get_notices(this, &found));
            var copy = Arrays.Reserve(ref notices, Math.Max(found.Count, RowCount)).Slice(0, found.Count);
            new ReadOnlySpan<AnimNotice>(found.Notices, found.Count).CopyTo(copy);
            GC.KeepAlive(this);
            return copy;
        }

        /// <summary>Like <see cref="Play"/>, and gives the shot that its notices will have.</summary>
        public int PlayShot(AnimCharacter character, int slot, int clip, AnimPlayOptions? options = null)
        {
            var chosen = options ?? AnimPlayOptions.Default;
            int shot;
            Check(anim_crowd_play_shots(this, &character, 1, slot, clip, &chosen, &shot, 0));
            return shot;
        }

        /// <summary>Moves whatever plays in a slot to one of its clip's events or spans.</summary>
        public void JumpToSection(AnimCharacter character, int slot, int section, double fade = 0.1) =>
            Check(anim_crowd_jump_to_section(this, &character, 1, slot, section, fade));

        /// <summary>Loops a span of whatever plays in a slot, once it is reached. With -1 it plays on.</summary>
        public void LoopSection(AnimCharacter character, int slot, int section) =>
            Check(anim_crowd_loop_section(this, &character, 1, slot, section));

        /// <summary>Where each character's machine is, as of the last update.</summary>
        public void GetMachineStatuses(ReadOnlySpan<AnimCharacter> characters, int machine, Span<AnimMachineStatus> statuses)
        {
            CheckLength(nameof(statuses), statuses.Length, characters.Length);
            fixed (AnimCharacter* who = characters)
            fixed (AnimMachineStatus* to = statuses)
                Check(anim_crowd_get_machine_statuses(this, who, characters.Length, machine, to, 0));
        }

        /// <summary>The same for one character.</summary>
        public AnimMachineStatus GetMachineStatus(AnimCharacter character, int machine)
        {
            AnimMachineStatus status;
            Check(anim_crowd_get_machine_statuses(this, &character, 1, machine, &status, 0));
            return status;
        }

        /// <summary>Cross-fades a machine to a state in the next update, whatever its transitions say.</summary>
        public void ForceState(AnimCharacter character, int machine, int state, double duration = 0.2) =>
            Check(anim_crowd_force_state(this, &character, 1, machine, state, duration));

        /// <summary>Takes a machine to a state by the fewest transitions, whose conditions are not read.</summary>
        public void TravelToState(AnimCharacter character, int machine, int state) =>
            Check(anim_crowd_travel_to_state(this, &character, 1, machine, state));

        /// <summary>Whether an IK node reached its target in the last update.</summary>
        public bool HasReached(AnimCharacter character, int node)
        {
            byte reached;
            Check(anim_crowd_get_reached(this, &character, 1, node, &reached, 0));
            return reached != 0;
        }

        /// <summary>Makes a character record its machines' switches, or stop and forget them.</summary>
        public void SetRecording(AnimCharacter character, bool isRecording) =>
            Check(anim_crowd_set_recording(this, &character, 1, isRecording ? 1 : 0));

        /// <summary>A character's recorded switches, with the values that their conditions read. It allocates.</summary>
        public (double Time, int Machine, int From, int To, int Transition, AnimCause Cause, (string Name, double Value)[] Readings)[]
            GetTakenTransitions(AnimCharacter character)
        {
            AnimTakenTransitions found;
            Check(anim_crowd_get_taken_transitions(this, character, &found));
            var all = found;
            return List(all.Count, index =>
            {
                var it = all.Transitions[index];
                return (it.Time, it.Machine, it.From, it.To, it.Transition, it.Cause, Readings(it.Readings, it.ReadingCount));
            });
        }

        /// <summary>For each of a machine's transitions, whether it is open or why not. It allocates.</summary>
        public (int To, AnimVerdict Verdict, string Condition, (string Name, double Value)[] Readings)[]
            CheckTransitions(AnimCharacter character, int machine)
        {
            AnimTransitionChecks found;
            Check(anim_crowd_check_transitions(this, character, machine, &found));
            var all = found;
            return List(all.Count, index =>
            {
                var it = all.Checks[index];
                return (it.To, it.Verdict, it.Condition.ToString(), Readings(it.Readings, it.ReadingCount));
            });
        }

        (string Name, double Value)[] Readings(AnimReading* readings, int count)
        {
            var copy = new (string, double)[count];
            for (int index = 0; index < count; index++) copy[index] = (readings[index].Name.ToString(), readings[index].Value);
            GC.KeepAlive(this);
            return copy;
        }
    }
}
