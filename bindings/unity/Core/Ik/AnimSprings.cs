using System;
using System.Collections.Generic;
using static Anim.Native;

namespace Anim
{
    /// <summary>A joint that turns to follow a mass at its tail. The settings mean what they do in VRM.</summary>
    public sealed class SpringBone
    {
        /// <summary>The joint that turns.</summary>
        public int Joint { get; set; }
        /// <summary>A joint whose own motion causes no swing, or <see cref="AnimRig.None"/>.</summary>
        public int Center { get; set; } = AnimRig.None;
        /// <summary>Where the mass is, in the joint's own frame.</summary>
        public AnimVec3 Tail { get; set; }
        /// <summary>Pull towards the animated direction, in m/s gained each 1/60 s.</summary>
        public float Stiffness { get; set; } = 1;
        /// <summary>Share of its speed that the mass loses each 1/60 s, in 0..1.</summary>
        public float Drag { get; set; } = 0.5f;
        /// <summary>Pull in global space, in m/s gained each 1/60 s.</summary>
        public AnimVec3 Gravity { get; set; }
        /// <summary>Of the mass, in metres.</summary>
        public float Radius { get; set; }
        /// <summary>Indices of the colliders that stop it.</summary>
        public int[] Colliders { get; set; } = Array.Empty<int>();
    }

    public sealed unsafe partial class AnimSprings
    {
        /// <summary>Springs on these joints or, with none, those of the rig's VRM file.</summary>
        public static AnimSprings Create(
            AnimRig rig, IReadOnlyList<SpringBone> bones = null, ReadOnlySpan<AnimSpringCollider> colliders = default)
        {
            using var pins = new Pins();
            var joints = List(bones?.Count ?? 0, i => new AnimSpringJoint
            {
                Joint = bones[i].Joint, Center = bones[i].Center, Tail = bones[i].Tail, Radius = bones[i].Radius,
                Stiffness = bones[i].Stiffness, Drag = bones[i].Drag, Gravity = bones[i].Gravity,
                Colliders = pins.Add(bones[i].Colliders), ColliderCount = bones[i].Colliders?.Length ?? 0,
            });
            IntPtr springs;
            fixed (AnimSpringCollider* first = colliders)
                Check(anim_springs_create(rig, pins.Add(joints), joints.Length, first, colliders.Length, &springs));
            return new AnimSprings(springs);
        }

        /// <summary>One character's state, to keep between frames. Clear it to start again.</summary>
        public float[] CreateState()
        {
            nint size;
            Check(anim_springs_get_state_size(this, &size));
            return new float[size / sizeof(float)];
        }

        /// <summary>Advances by this many seconds, and turns the joints of the animated pose.</summary>
        public void Solve(AnimPose pose, Span<float> state, AnimMatrix world, float dt)
        {
            fixed (float* kept = state) Check(anim_springs_solve(this, pose, kept, Bytes(state), &world, dt));
        }
    }
}
