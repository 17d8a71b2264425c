using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimWorld
    {
        /// <summary>An empty world. It needs a library that was built with the feature `rapier`.</summary>
        public static AnimWorld Create()
        {
            IntPtr world;
            Check(anim_world_create(&world));
            return new AnimWorld(world);
        }

        /// <summary>Adds an endless level floor, and gives its id.</summary>
        public ulong AddFloor(float height)
        {
            ulong shape;
            Check(anim_world_add_floor(this, height, &shape));
            return shape;
        }

        /// <summary>Adds a fixed box, and gives its id.</summary>
        public ulong AddBox(AnimFrame frame, AnimVec3 halfExtents)
        {
            ulong shape;
            Check(anim_world_add_box(this, &frame, &halfExtents, &shape));
            return shape;
        }

        /// <summary>Adds fixed triangles, counter-clockwise from the open side, and gives their id.</summary>
        public ulong AddMesh(ReadOnlySpan<AnimVec3> vertices, ReadOnlySpan<int> indices)
        {
            CheckLength(nameof(indices), indices.Length, indices.Length / 3 * 3);
            ulong shape;
            fixed (AnimVec3* points = vertices)
            fixed (int* corners = indices)
                Check(anim_world_add_mesh(this, points, vertices.Length, corners, indices.Length / 3, &shape));
            return shape;
        }

        /// <summary>Takes a shape out again.</summary>
        public void RemoveShape(ulong shape) => Check(anim_world_remove_shape(this, shape));

        /// <summary>Simulates these crowds' ragdolls, between their Animate and Finish.</summary>
        public void Step(ReadOnlySpan<AnimCrowd> crowds, double dt)
        {
            using var held = new Held<AnimCrowd>(crowds);
            fixed (IntPtr* all = held.Addresses) Check(anim_world_step(this, all, crowds.Length, dt));
        }
    }
}
