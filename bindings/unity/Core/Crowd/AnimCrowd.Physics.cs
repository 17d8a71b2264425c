using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimCrowd
    {
        AnimCharacter[] simulated;

        /// <summary>Each joint's model matrix as the last update showed it. Start a ragdoll's bodies from these.</summary>
        public void GetDisplayedPose(AnimCharacter character, Span<AnimMatrix> joints)
        {
            fixed (AnimMatrix* to = joints) Check(anim_crowd_get_displayed_poses(this, &character, 1, to, joints.Length, 0));
        }

        /// <summary>The same from before the physics blend. Aim motors at these.</summary>
        public void GetAnimatedPose(AnimCharacter character, Span<AnimMatrix> joints)
        {
            fixed (AnimMatrix* to = joints) Check(anim_crowd_get_animated_poses(this, &character, 1, to, joints.Length, 0));
        }

        /// <summary>
        /// Sets a model matrix and a weight for each joint, which every update blends in until they
        /// are cleared. A joint at weight 0 rides on its parent.
        /// </summary>
        public void SetPhysicsPose(AnimCharacter character, ReadOnlySpan<AnimMatrix> joints, ReadOnlySpan<float> weights)
        {
            CheckLength(nameof(weights), weights.Length, joints.Length);
            fixed (AnimMatrix* from = joints)
            fixed (float* shares = weights)
                Check(anim_crowd_set_physics_poses(this, &character, 1, from, shares, joints.Length, 0, 0));
        }

        /// <summary>Blends back to the animation over half a second, or as a transition does that begins in the next update.</summary>
        public void ClearPhysicsPose(AnimCharacter character) => Check(anim_crowd_clear_physics_poses(this, &character, 1));

        /// <summary>The same over this many seconds. With 0 it goes back at once.</summary>
        public void ClearPhysicsPose(AnimCharacter character, float seconds) =>
            Check(anim_crowd_clear_physics_poses_over(this, &character, 1, seconds));

        /// <summary>Whether a transition starts from the pose with physics in it, as by default.</summary>
        public void SetPhysicsHistory(AnimCharacter character, bool feedsHistory) =>
            Check(anim_crowd_set_physics_history(this, &character, 1, feedsHistory ? 1 : 0));

        /// <summary>Gives each character a powered ragdoll, which is only animated until something hits it.</summary>
        public void AttachRagdolls(ReadOnlySpan<AnimCharacter> characters, AnimRagdollRig rig)
        {
            fixed (AnimCharacter* who = characters) Check(anim_crowd_attach_ragdolls(this, who, characters.Length, rig));
        }

        /// <summary>Takes away any ragdolls that these characters have.</summary>
        public void DetachRagdolls(ReadOnlySpan<AnimCharacter> characters)
        {
            fixed (AnimCharacter* who = characters) Check(anim_crowd_detach_ragdolls(this, who, characters.Length));
        }

        /// <summary>A handle to a character's ragdoll. Keep it, and dispose it.</summary>
        public AnimRagdoll GetRagdoll(AnimCharacter character)
        {
            IntPtr ragdoll;
            Check(anim_crowd_get_ragdoll(this, character, &ragdoll));
            return new AnimRagdoll(ragdoll);
        }

        /// <summary>Whose ragdolls have bodies in this physics step. The next call reuses the memory.</summary>
        public ReadOnlySpan<AnimCharacter> ReadSimulated()
        {
            int count;
            var room = Arrays.Reserve(ref simulated, Count);
            fixed (AnimCharacter* to = room) Check(anim_crowd_get_simulated(this, to, room.Length, &count));
            return room.Slice(0, count);
        }

        /// <summary>The most ragdolls that have bodies at once, or null for no limit.</summary>
        public void SetRagdollBudget(int? maxActive) => Check(anim_crowd_set_ragdoll_budget(this, maxActive ?? ANIM_NONE));

        /// <summary>Lets saved state with ragdolls of this rig be restored. Attaching one does so too.</summary>
        public void AddRagdollRig(AnimRagdollRig rig) => Check(anim_crowd_add_ragdoll_rig(this, rig));
    }
}
