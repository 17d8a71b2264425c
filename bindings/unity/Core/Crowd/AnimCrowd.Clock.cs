using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimCrowd
    {
        /// <summary>Sets clocks, in seconds. Nothing fires, travels or switches.</summary>
        public void Seek(ReadOnlySpan<AnimCharacter> characters, ReadOnlySpan<double> times)
        {
            CheckLength(nameof(times), times.Length, characters.Length);
            fixed (AnimCharacter* who = characters)
            fixed (double* from = times)
                Check(anim_crowd_seek(this, who, characters.Length, from, 0));
        }

        /// <summary>The same for one character.</summary>
        public void Seek(AnimCharacter character, double time) =>
            Check(anim_crowd_seek(this, &character, 1, &time, 0));

        /// <summary>Multiplies each character's time. 1 at first; a negative one plays in reverse.</summary>
        public void SetSpeeds(ReadOnlySpan<AnimCharacter> characters, ReadOnlySpan<float> speeds)
        {
            CheckLength(nameof(speeds), speeds.Length, characters.Length);
            fixed (AnimCharacter* who = characters)
            fixed (float* from = speeds)
                Check(anim_crowd_set_speeds(this, who, characters.Length, from, 0));
        }

        /// <summary>The same for one character.</summary>
        public void SetSpeed(AnimCharacter character, float speed) =>
            Check(anim_crowd_set_speeds(this, &character, 1, &speed, 0));

        /// <summary>Sets the numbers that staggered and random choices come from. At first the rows.</summary>
        public void SetSeeds(ReadOnlySpan<AnimCharacter> characters, ReadOnlySpan<int> seeds)
        {
            CheckLength(nameof(seeds), seeds.Length, characters.Length);
            fixed (AnimCharacter* who = characters)
            fixed (int* from = seeds)
                Check(anim_crowd_set_seeds(this, who, characters.Length, from, 0));
        }

        /// <summary>The same for one character.</summary>
        public void SetSeed(AnimCharacter character, int seed) =>
            Check(anim_crowd_set_seeds(this, &character, 1, &seed, 0));

        /// <summary>A paused character keeps its pose, which is still written.</summary>
        public void SetPaused(ReadOnlySpan<AnimCharacter> characters, bool isPaused)
        {
            fixed (AnimCharacter* who = characters)
                Check(anim_crowd_set_paused(this, who, characters.Length, isPaused ? 1 : 0));
        }

        /// <summary>The same for one character.</summary>
        public void SetPaused(AnimCharacter character, bool isPaused) =>
            Check(anim_crowd_set_paused(this, &character, 1, isPaused ? 1 : 0));

        /// <summary>A character's time, speed and pause.</summary>
        public AnimClock GetClock(AnimCharacter character)
        {
            AnimClock clock;
            Check(anim_crowd_get_clock(this, character, &clock));
            return clock;
        }

        /// <summary>Plays one of the rig's clips in a slot of the graph, fading from whatever plays there.</summary>
        public void Play(AnimCharacter character, int slot, int clip, AnimPlayOptions? options = null)
        {
            var chosen = options ?? AnimPlayOptions.Default;
            Check(anim_crowd_play(this, &character, 1, slot, clip, &chosen));
        }

        /// <summary>Fades out whatever plays in a slot, over this many seconds.</summary>
        public void Stop(AnimCharacter character, int slot, double fadeOut) =>
            Check(anim_crowd_stop(this, &character, 1, slot, fadeOut));
    }
}
