using System;
using System.Collections.Generic;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimCrowd
    {
        KeptGround ground;
        AnimGroundRay[] rays;

        /// <summary>That of the scene that it is in.</summary>
        internal KeptGround SceneGround;

        internal KeptGround UsedGround => ground ?? SceneGround;

        /// <summary>
        /// Answers rays during an update, on several threads at once if it has them. If it throws,
        /// its rays miss, and the update throws that when it is done. With null, as by default, use
        /// <see cref="ReadGroundRays"/> and <see cref="AnswerGround"/> between updates.
        /// </summary>
        public GroundQuery Ground
        {
            get => ground?.Query;
            set
            {
                var kept = value == null ? null : new KeptGround(value);
                Check(anim_crowd_set_ground(this, kept == null ? IntPtr.Zero : GroundCall.Function, kept == null ? null : kept.Call));
                ground = kept;
            }
        }

        /// <summary>Turns foot placement on for every character, or with null off.</summary>
        /// <param name="feet">The legs and options, which are copied.</param>
        /// <param name="states">The graph's states in which feet are placed; by default all.</param>
        /// <param name="weightCurve">A curve that gives the weight.</param>
        /// <param name="contactCurves">For each leg, a curve that is above 0.5 while it is planted.</param>
        public void SetFeet(
            AnimFeet feet, IReadOnlyList<string> states = null, string weightCurve = null, IReadOnlyList<string> contactCurves = null)
        {
            using var pins = new Pins();
            var gate = AnimFootGate.Default;
            (states, contactCurves) = (states ?? Array.Empty<string>(), contactCurves ?? Array.Empty<string>());
            (gate.StateCount, gate.ContactCurveCount) = (states.Count, contactCurves.Count);
            gate.States = pins.Add(states);
            gate.WeightCurve = pins.Add(weightCurve);
            gate.ContactCurves = pins.Add(contactCurves);
            Check(anim_crowd_set_feet(this, feet ?? new AnimFeet(IntPtr.Zero), &gate));
        }

        /// <summary>Sets the point of the world that rays and hits are measured from; by default zero.</summary>
        public void SetGroundOrigin(AnimDVec3 origin) => Check(anim_crowd_set_ground_origin(this, &origin));

        /// <summary>The rays that wait for an answer. The next call reuses the memory.</summary>
        public ReadOnlySpan<AnimGroundRay> ReadGroundRays()
        {
            int count;
            Check(anim_crowd_get_ground_rays(this, null, 0, &count));
            var waiting = Arrays.Reserve(ref rays, count);
            fixed (AnimGroundRay* to = waiting) Check(anim_crowd_get_ground_rays(this, to, count, &count));
            return waiting;
        }

        /// <summary>Answers any of those rays. One that gets no answer has missed.</summary>
        public void AnswerGround(ReadOnlySpan<AnimGroundRay> asked, ReadOnlySpan<AnimGroundHit> hits)
        {
            CheckLength(nameof(hits), hits.Length, asked.Length);
            fixed (AnimGroundRay* questions = asked)
            fixed (AnimGroundHit* answers = hits)
                Check(anim_crowd_answer_ground(this, questions, answers, asked.Length));
        }

        /// <summary>Ramps how much a character's feet are placed, at a rate of 1 in <paramref name="seconds"/>.</summary>
        public void SetFootWeight(AnimCharacter character, float weight, float seconds) =>
            Check(anim_crowd_set_foot_weight(this, &character, 1, weight, seconds));

        /// <summary>Turns spring bones on for every character, or with null off. They are copied.</summary>
        public void SetSprings(AnimSprings springs) =>
            Check(anim_crowd_set_springs(this, springs ?? new AnimSprings(IntPtr.Zero)));

        /// <summary>Whether a character's springs swing, as by default.</summary>
        public void SetSpringsEnabled(AnimCharacter character, bool isEnabled) =>
            Check(anim_crowd_set_springs_enabled(this, &character, 1, isEnabled ? 1 : 0));

        /// <summary>After a teleport: its feet snap to the ground, and its springs start again.</summary>
        public void RestartIk(AnimCharacter character) => Check(anim_crowd_restart_ik(this, &character, 1));
    }
}
