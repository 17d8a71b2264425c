using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimFeet
    {
        /// <summary>Foot placement for these legs or, with none, for the detected ones.</summary>
        public static AnimFeet Create(AnimRig rig, ReadOnlySpan<AnimLimb> legs = default, AnimFootOptions? options = null)
        {
            var chosen = options ?? AnimFootOptions.Default;
            IntPtr feet;
            fixed (AnimLimb* first = legs) Check(anim_feet_create(rig, first, legs.Length, &chosen, &feet));
            return new AnimFeet(feet);
        }

        /// <summary>In the order of <see cref="AnimGroundRay.Leg"/>.</summary>
        public AnimLimb[] GetLegs()
        {
            int count;
            Check(anim_feet_get_legs(this, null, 0, &count));
            var legs = new AnimLimb[count];
            fixed (AnimLimb* first = legs) Check(anim_feet_get_legs(this, first, legs.Length, &count));
            return legs;
        }

        /// <summary>One character's state, to keep between frames.</summary>
        public float[] CreateState()
        {
            nint size;
            Check(anim_feet_get_state_size(this, &size));
            return new float[size / sizeof(float)];
        }

        /// <summary>
        /// Places the feet of one animated pose. If the query throws, its rays miss, and the
        /// exception is thrown again from here. A contact is above 0.5 while that leg is planted.
        /// </summary>
        public void Place(
            AnimPose pose, Span<float> state, AnimFootStep step, GroundQuery ground, ReadOnlySpan<float> contacts = default)
        {
            var call = new GroundCall(ground ?? throw new ArgumentNullException(nameof(ground)));
            try
            {
                fixed (float* kept = state, planted = contacts)
                {
                    step.Contacts = planted;
                    step.ContactCount = contacts.Length;
                    Check(anim_feet_place(this, pose, kept, Bytes(state), &step, GroundCall.Function, &call));
                }
            }
            finally
            {
                call.End();
            }
        }
    }
}
