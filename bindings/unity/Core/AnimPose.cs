using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimPose
    {
        /// <summary>Marshals as NULL.</summary>
        internal static readonly AnimPose Null = new AnimPose(IntPtr.Zero);

        /// <summary>The rig's rest pose.</summary>
        public static AnimPose Create(AnimRig rig)
        {
            IntPtr pose;
            Check(anim_pose_create(rig, &pose));
            return new AnimPose(pose);
        }

        /// <summary>One joint, relative to its parent.</summary>
        public AnimTransform this[int joint]
        {
            get
            {
                AnimTransform transform;
                Check(anim_pose_get_joints(this, joint, 1, &transform, 0));
                return transform;
            }
            set => Check(anim_pose_set_joints(this, joint, 1, &value, 0));
        }

        /// <summary>Goes back to the rest pose.</summary>
        public void Reset() => Check(anim_pose_reset(this));

        /// <summary>Becomes a copy of another pose.</summary>
        public void CopyFrom(AnimPose source) => Check(anim_pose_copy(this, source));

        /// <summary>Becomes a clip's pose at a time in seconds, which is clamped to the clip.</summary>
        public void Sample(AnimRig rig, int clip, double time) => Check(anim_pose_sample(this, rig, clip, time));

        /// <summary>Becomes the weighted mean of the inputs, of which it may be one.</summary>
        public void Mix(ReadOnlySpan<AnimPose> inputs, ReadOnlySpan<float> weights)
        {
            CheckLength(nameof(weights), weights.Length, inputs.Length);
            using var held = new Held<AnimPose>(inputs);
            fixed (IntPtr* poses = held.Addresses)
            fixed (float* shares = weights)
                Check(anim_pose_mix(this, poses, shares, inputs.Length));
        }

        /// <summary>Becomes one pose blended towards another by the weight times the mask.</summary>
        public void Blend(AnimPose from, AnimPose to, float weight, AnimMask mask = null) =>
            Check(anim_pose_blend(this, from, to, weight, mask ?? AnimMask.Null));

        /// <summary>Becomes a pose plus a layer's difference from the reference, or from rest.</summary>
        public void Add(AnimPose onto, AnimPose layer, float weight, AnimPose reference = null, AnimMask mask = null) =>
            Check(anim_pose_add(this, onto, layer, reference ?? Null, weight, mask ?? AnimMask.Null));

        /// <summary>Fills the span with the joints from <paramref name="first"/> on.</summary>
        public void GetJoints(Span<AnimTransform> transforms, int first = 0)
        {
            fixed (AnimTransform* to = transforms) Check(anim_pose_get_joints(this, first, transforms.Length, to, 0));
        }

        /// <summary>Sets the joints from <paramref name="first"/> on.</summary>
        public void SetJoints(ReadOnlySpan<AnimTransform> transforms, int first = 0)
        {
            fixed (AnimTransform* from = transforms)
                Check(anim_pose_set_joints(this, first, transforms.Length, from, 0));
        }

        /// <summary>Takes every joint from its model matrix. Shear is dropped.</summary>
        public void SetModel(ReadOnlySpan<AnimMatrix> matrices)
        {
            fixed (AnimMatrix* from = matrices) Check(anim_pose_set_model(this, from, matrices.Length));
        }

        /// <summary>Copies every morph target's weight.</summary>
        public void GetMorphs(Span<float> weights)
        {
            fixed (float* to = weights) Check(anim_pose_get_morphs(this, to, weights.Length));
        }

        /// <summary>Sets every morph target's weight.</summary>
        public void SetMorphs(ReadOnlySpan<float> weights)
        {
            fixed (float* from = weights) Check(anim_pose_set_morphs(this, from, weights.Length));
        }
    }
}
