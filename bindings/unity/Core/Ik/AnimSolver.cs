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

        /// <summary>Full-body IK for these joints or, with none, a humanoid's hands.</summary>
        /// <param name="rig">Its legs are found by themselves.</param>
        /// <param name="effectors">The joints that get targets.</param>
        /// <param name="plantsFeet">Whether the feet stay where they are animated.</param>
        /// <param name="limits">In place of a human's.</param>
        /// <param name="stiffJoints">Joints whose stiffness is set.</param>
        /// <param name="stiffnesses">How much each leaves the work to others, in 0..1.</param>
        /// <param name="priorities">How much each of the effectors counts where not all can reach.</param>
        public static AnimSolver FullBody(
            AnimRig rig, ReadOnlySpan<int> effectors = default, bool plantsFeet = true,
            ReadOnlySpan<AnimChainLimit> limits = default, ReadOnlySpan<int> stiffJoints = default,
            ReadOnlySpan<float> stiffnesses = default, ReadOnlySpan<float> priorities = default)
        {
            CheckLength(nameof(stiffnesses), stiffnesses.Length, stiffJoints.Length);
            if (!priorities.IsEmpty) CheckLength(nameof(priorities), priorities.Length, effectors.IsEmpty ? 2 : effectors.Length);
            var options = AnimFullBodyOptions.Default;
            IntPtr solver;
            fixed (int* ends = effectors, stiff = stiffJoints)
            fixed (float* amounts = stiffnesses, ranks = priorities)
            fixed (AnimChainLimit* ranges = limits)
            {
                options.PlantsFeet = plantsFeet;
                options.LimitCount = limits.Length;
                options.Limits = ranges;
                options.StiffnessCount = stiffJoints.Length;
                options.StiffJoints = stiff;
                options.Stiffnesses = amounts;
                options.Priorities = ranks;
                Check(anim_solver_create_full_body(rig, ends, effectors.Length, &options, &solver));
            }
            return new AnimSolver(solver);
        }

        /// <summary>Solves full-body IK in place, with a target for each effector. True if all are met.</summary>
        public bool Solve(AnimPose pose, ReadOnlySpan<AnimTarget> targets, AnimMatrix? world = null)
        {
            var matrix = world.GetValueOrDefault();
            int reached;
            fixed (AnimTarget* first = targets)
                Check(anim_solver_solve_many(this, pose, first, targets.Length, world.HasValue ? &matrix : null, &reached));
            return reached != 0;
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
