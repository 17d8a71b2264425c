using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimSolver
    {
        /// <summary>Two-bone IK for an arm or a leg.</summary>
        public static AnimSolver TwoBone(AnimRig rig, AnimLimb limb, AnimTwoBoneOptions? options = null)
        {
            var chosen = options ?? AnimTwoBoneOptions.Default;
            IntPtr solver;
            Check(anim_solver_create_two_bone(rig, &limb, &chosen, &solver));
            return new AnimSolver(solver);
        }

        /// <summary>A look-at in which each joint has a share. With none, a humanoid's chest, neck and head.</summary>
        public static AnimSolver LookAt(AnimRig rig, ReadOnlySpan<int> joints = default,
            ReadOnlySpan<float> shares = default, AnimLookAtOptions? options = null)
        {
            CheckLength(nameof(shares), shares.Length, joints.Length);
            var chosen = options ?? AnimLookAtOptions.Default;
            IntPtr solver;
            fixed (int* chain = joints)
            fixed (float* parts = shares)
                Check(anim_solver_create_look_at(rig, chain, parts, joints.Length, &chosen, &solver));
            return new AnimSolver(solver);
        }

        /// <summary>A chain that bends every joint from the root to the tip's parent.</summary>
        public static AnimSolver Chain(
            AnimRig rig, int root, int tip, ReadOnlySpan<AnimChainLimit> limits = default, int iterations = 0)
        {
            IntPtr solver;
            fixed (AnimChainLimit* first = limits)
                Check(anim_solver_create_chain(rig, root, tip, first, limits.Length, iterations, &solver));
            return new AnimSolver(solver);
        }

        /// <summary>Solves in place, in character space unless given a world matrix. True if it reaches.</summary>
        public bool Solve(AnimPose pose, AnimTarget target, AnimMatrix? world = null)
        {
            var matrix = world.GetValueOrDefault();
            int reached;
            Check(anim_solver_solve(this, pose, &target, world.HasValue ? &matrix : null, &reached));
            return reached != 0;
        }
    }

    public unsafe partial struct AnimEasedTarget
    {
        /// <summary>Moves towards the wanted position and weight for this many seconds.</summary>
        public void Follow(AnimTarget wanted, float positionHalfLife, float weightHalfLife, float dt)
        {
            fixed (AnimEasedTarget* eased = &this)
                Check(anim_target_ease(&wanted, positionHalfLife, weightHalfLife, dt, eased));
        }
    }
}
