using System;
using System.Collections.Generic;
using static Anim.Native;

namespace Anim
{
    /// <summary>A joint as the host has it.</summary>
    public readonly struct JointSource
    {
        /// <summary>It may be empty or shared.</summary>
        public string Name { get; }
        /// <summary>An index of the same list, earlier or later; <see cref="AnimRig.None"/> for a root.</summary>
        public int Parent { get; }
        /// <summary>Relative to the parent.</summary>
        public AnimTransform Rest { get; }

        /// <summary>From its parts.</summary>
        public JointSource(string name, int parent, AnimTransform rest) => (Name, Parent, Rest) = (name, parent, rest);
    }

    public sealed unsafe partial class AnimBuilder
    {
        int jointCount;

        /// <summary>Starts a rig from its skeleton.</summary>
        public static AnimBuilder Create(
            string name, IReadOnlyList<JointSource> joints, IReadOnlyList<MorphInfo> morphs = null)
        {
            CheckLevel();
            using var pins = new Pins();
            var nativeJoints = List(joints.Count, i =>
                new AnimJointSource { Name = pins.Add(joints[i].Name), Parent = joints[i].Parent, Rest = joints[i].Rest });
            var nativeMorphs = List(morphs?.Count ?? 0, i =>
                new AnimMorphSource { Name = pins.Add(morphs[i].Name), Rest = morphs[i].Rest });
            IntPtr builder;
            Check(anim_builder_create(
                Utf8(name), pins.Add(nativeJoints), joints.Count, pins.Add(nativeMorphs), nativeMorphs.Length, &builder));
            return new AnimBuilder(builder) { jointCount = joints.Count };
        }

        /// <summary>The rig's index for each of the host's joints.</summary>
        public int[] GetJoints()
        {
            var joints = new int[jointCount];
            fixed (int* first = joints) Check(anim_builder_get_joints(this, first, joints.Length));
            return joints;
        }

        /// <summary>Adds the next skin. Without inverse binds, its mesh is bound in the rest pose.</summary>
        public void AddSkin(string name, ReadOnlySpan<int> joints, ReadOnlySpan<AnimMatrix> inverseBinds = default)
        {
            if (!inverseBinds.IsEmpty) CheckLength(nameof(inverseBinds), inverseBinds.Length, joints.Length);
            fixed (int* order = joints)
            fixed (AnimMatrix* binds = inverseBinds)
                Check(anim_builder_add_skin(this, Utf8(name), order, binds, joints.Length));
        }

        /// <summary>Adds an empty clip of this many seconds, and gives its index.</summary>
        public int AddClip(string name, double duration, AnimClipOptions? options = null)
        {
            var chosen = options ?? AnimClipOptions.Default;
            int clip;
            Check(anim_builder_add_clip(this, Utf8(name), duration, &chosen, &clip));
            return clip;
        }

        /// <summary>Gives a clip the keys of one channel of a joint or a morph target.</summary>
        public void AddTrack(int clip, AnimTrackKind kind, int target, ReadOnlySpan<float> times,
            ReadOnlySpan<float> values, AnimInterpolation interpolation = AnimInterpolation.Linear)
        {
            fixed (float* firstTime = times, firstValue = values)
            {
                var keys = Keys(firstTime, times.Length, firstValue, values.Length, interpolation);
                Check(anim_builder_add_track(this, clip, kind, target, &keys));
            }
        }

        /// <summary>Gives a clip a named float curve, which blends with it.</summary>
        public void AddCurve(int clip, string name, ReadOnlySpan<float> times, ReadOnlySpan<float> values,
            AnimInterpolation interpolation = AnimInterpolation.Linear)
        {
            fixed (float* firstTime = times, firstValue = values)
            {
                var keys = Keys(firstTime, times.Length, firstValue, values.Length, interpolation);
                Check(anim_builder_add_curve(this, clip, Utf8(name), &keys));
            }
        }

        /// <summary>Says how a clip gets about, in place of what would be guessed.</summary>
        public void SetClipTravel(int clip, AnimClipTravel travel) => Check(anim_builder_set_clip_travel(this, clip, &travel));

        /// <summary>Gives a clip an event: a point if the duration is 0, or else a span.</summary>
        public void AddEvent(int clip, string name, double time, double duration = 0, string payload = null) =>
            Check(anim_builder_add_event(this, clip, Utf8(name), Utf8(payload), time, duration));

        /// <summary>Gives a clip a moment that synced clips reach together.</summary>
        public void AddMarker(int clip, string name, double time) =>
            Check(anim_builder_add_marker(this, clip, Utf8(name), time));

        /// <summary>Compiles what has been added so far.</summary>
        public AnimRig Build()
        {
            IntPtr rig;
            Check(anim_builder_build(this, &rig));
            return new AnimRig(rig);
        }

        static AnimKeys Keys(float* times, int timeCount, float* values, int valueCount, AnimInterpolation between) =>
            new AnimKeys
            {
                Times = times, TimeCount = timeCount, Values = values, ValueCount = valueCount, Interpolation = between,
            };
    }
}
