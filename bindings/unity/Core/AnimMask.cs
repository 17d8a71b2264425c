using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimMask
    {
        /// <summary>Marshals as NULL.</summary>
        internal static readonly AnimMask Null = new AnimMask(IntPtr.Zero);

        /// <summary>A mask with every joint, and every morph target, at this weight.</summary>
        public static AnimMask Create(AnimRig rig, float weight = 0)
        {
            IntPtr mask;
            Check(anim_mask_create(rig, weight, &mask));
            return new AnimMask(mask);
        }

        /// <summary>One joint's weight.</summary>
        public float this[int joint]
        {
            get
            {
                float weight;
                Check(anim_mask_get(this, joint, &weight));
                return weight;
            }
            set => Check(anim_mask_set(this, joint, value));
        }

        /// <summary>Overwrites the weights of a joint and its descendants.</summary>
        public void SetSubtree(int joint, float weight) => Check(anim_mask_set_subtree(this, joint, weight));

        /// <summary>Adds to one joint's weight, saturating at 1.</summary>
        public void Add(int joint, float weight) => Check(anim_mask_add(this, joint, weight));

        /// <summary>Adds to the weights of a joint and its descendants, saturating at 1.</summary>
        public void AddSubtree(int joint, float weight) => Check(anim_mask_add_subtree(this, joint, weight));
    }
}
