using System;
using System.Collections.Generic;
using System.Linq;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimRig
    {
        /// <summary>The human body. Without one it throws, and says which part is missing.</summary>
        public AnimHumanoid GetHumanoid()
        {
            AnimHumanoid humanoid;
            Check(anim_rig_get_humanoid(this, &humanoid));
            return humanoid;
        }

        /// <summary>The joint in a role, named as in VRM ("upperChest"), or <see cref="None"/>.</summary>
        public int FindHumanJoint(string role)
        {
            int joint;
            Check(anim_rig_find_human_joint(this, Utf8(role), &joint));
            return joint;
        }

        /// <summary>A rig like this in which these roles have these joints. Detection fills in the rest.</summary>
        public AnimRig WithHumanJoints(IReadOnlyDictionary<string, int> roles)
        {
            using var pins = new Pins();
            IntPtr rig;
            Check(anim_rig_with_human_joints(
                this, pins.Add(roles.Keys.ToArray()), pins.Add(roles.Values.ToArray()), roles.Count, &rig));
            return new AnimRig(rig);
        }

        /// <summary>A rig like this whose body is taken to face this way, in the library's model space.</summary>
        public AnimRig WithFacing(AnimVec3 facing)
        {
            IntPtr rig;
            Check(anim_rig_with_facing(this, &facing, &rig));
            return new AnimRig(rig);
        }
    }
}
