using System;
using System.Collections.Generic;

namespace Anim
{
    /// <summary>A joint of a rig.</summary>
    public sealed class JointInfo
    {
        /// <summary>As the file spells it; it may be empty or shared.</summary>
        public string Name { get; }
        /// <summary><see cref="AnimRig.None"/> for a root.</summary>
        public int Parent { get; }
        /// <summary>The index of its glTF node, or <see cref="AnimRig.None"/>.</summary>
        public int Node { get; }
        /// <summary>Relative to the parent.</summary>
        public AnimTransform Rest { get; }
        /// <summary>Relative to the character.</summary>
        public AnimMatrix RestModel { get; }

        internal JointInfo(in AnimJointInfo info) => (Name, Parent, Node, Rest, RestModel) =
            (info.Name.ToString(), info.Parent, info.Node, info.Rest, info.RestModel);
    }

    /// <summary>A morph target.</summary>
    public sealed class MorphInfo
    {
        /// <summary>Its name.</summary>
        public string Name { get; }
        /// <summary>Its weight where no clip sets one.</summary>
        public float Rest { get; }

        /// <summary>For <see cref="AnimBuilder.Create"/>.</summary>
        public MorphInfo(string name, float rest) => (Name, Rest) = (name, rest);
    }

    /// <summary>The joints that a mesh is bound to, in the mesh's own order.</summary>
    public sealed class SkinInfo
    {
        /// <summary>As the file spells it.</summary>
        public string Name { get; }
        /// <summary>The rig's joint for each of the skin's.</summary>
        public IReadOnlyList<int> Joints { get; }
        /// <summary>From mesh space to each joint's.</summary>
        public IReadOnlyList<AnimMatrix> InverseBinds { get; }

        internal unsafe SkinInfo(in AnimSkinInfo info, AnimMatrix[] binds) => (Name, Joints, InverseBinds) =
            (info.Name.ToString(), new ReadOnlySpan<int>(info.Joints, info.JointCount).ToArray(), binds);
    }

    /// <summary>A clip of a rig.</summary>
    public sealed class ClipInfo
    {
        /// <summary>As the file spells it; it may be empty or shared.</summary>
        public string Name { get; }
        /// <summary>In seconds; 0 for a single pose.</summary>
        public double Duration { get; }
        /// <summary>The farthest that compression moves a joint, in model space.</summary>
        public float DistanceError { get; }
        /// <summary>The most that compression turns a joint's axis, in radians.</summary>
        public float AngleError { get; }
        /// <summary>In order of time.</summary>
        public IReadOnlyList<ClipEvent> Events { get; }

        internal ClipInfo(in AnimClipInfo info, ClipEvent[] events) =>
            (Name, Duration, DistanceError, AngleError, Events) =
            (info.Name.ToString(), info.Duration, info.DistanceError, info.AngleError, events);
    }

    /// <summary>An event that a clip carries.</summary>
    public sealed class ClipEvent
    {
        /// <summary>What the host listens for.</summary>
        public string Name { get; }
        /// <summary>Free text, such as a sound's name.</summary>
        public string Payload { get; }
        /// <summary>Seconds from the clip's start.</summary>
        public double Time { get; }
        /// <summary>Seconds; 0 for a point.</summary>
        public double Duration { get; }

        internal ClipEvent(in AnimClipEventInfo info) => (Name, Payload, Time, Duration) =
            (info.Name.ToString(), info.Payload.ToString(), info.Time, info.Duration);
    }
}
