using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimCrowd
    {
        /// <summary>Sets a float or an int. It shows from the next update on.</summary>
        public void Set(AnimCharacter character, int parameter, double value) =>
            Check(anim_crowd_set_parameter(this, character, parameter, value));

        /// <summary>Sets a bool, or fires a trigger.</summary>
        public void Set(AnimCharacter character, int parameter, bool value) => Set(character, parameter, value ? 1 : 0);

        /// <summary>Sets a vector.</summary>
        public void Set(AnimCharacter character, int parameter, AnimVec3 value) =>
            Check(anim_crowd_set_parameters(this, &character, 1, parameter, &value.X, 3, 0));

        /// <summary>Sets a vector that is far from the origin.</summary>
        public void Set(AnimCharacter character, int parameter, AnimDVec3 value) =>
            Check(anim_crowd_set_parameters_f64(this, &character, 1, parameter, &value.X, 3, 0));

        /// <summary>Sets a rotation.</summary>
        public void Set(AnimCharacter character, int parameter, AnimQuat value) =>
            Check(anim_crowd_set_parameters(this, &character, 1, parameter, &value.X, 4, 0));

        /// <summary>Sets a float, an int, a bool or a trigger of each character.</summary>
        public void Set(ReadOnlySpan<AnimCharacter> characters, int parameter, ReadOnlySpan<float> values) =>
            SetEach(characters, parameter, values);

        /// <summary>Sets a vector of each character.</summary>
        public void Set(ReadOnlySpan<AnimCharacter> characters, int parameter, ReadOnlySpan<AnimVec3> values) =>
            SetEach(characters, parameter, values);

        /// <summary>Sets a rotation of each character.</summary>
        public void Set(ReadOnlySpan<AnimCharacter> characters, int parameter, ReadOnlySpan<AnimQuat> values) =>
            SetEach(characters, parameter, values);

        /// <summary>A float, an int, a bool or a trigger as it was last set.</summary>
        public double Get(AnimCharacter character, int parameter)
        {
            double value;
            Check(anim_crowd_get_parameter(this, character, parameter, &value, 1));
            return value;
        }

        /// <summary>Any parameter's 1, 3 or 4 numbers as they were last set.</summary>
        public void Get(AnimCharacter character, int parameter, Span<double> numbers)
        {
            fixed (double* to = numbers) Check(anim_crowd_get_parameter(this, character, parameter, to, numbers.Length));
        }

        /// <summary>Puts every parameter back to its default.</summary>
        public void ResetParameters(AnimCharacter character) => Check(anim_crowd_reset_parameters(this, &character, 1));

        /// <summary>Sets a velocity input, with one velocity for each joint, until it is replaced or cleared.</summary>
        public void SetVelocities(AnimCharacter character, int input, ReadOnlySpan<AnimVelocity> joints)
        {
            fixed (AnimVelocity* from = joints)
                Check(anim_crowd_set_velocities(this, &character, 1, input, from, joints.Length, 0));
        }

        /// <summary>Clears one velocity input or, by default, all of them.</summary>
        public void ClearVelocities(AnimCharacter character, int input = AnimRig.None) =>
            Check(anim_crowd_clear_velocities(this, &character, 1, input));

        /// <summary>Copies a pose into a host_pose node, until it is replaced. Null clears it.</summary>
        public void SetHostPose(AnimCharacter character, int input, AnimPose pose)
        {
            using var held = new Held(pose);
            var address = held.Address;
            Check(anim_crowd_set_host_poses(this, &character, 1, input, &address));
        }

        void SetEach<T>(ReadOnlySpan<AnimCharacter> characters, int parameter, ReadOnlySpan<T> values) where T : unmanaged
        {
            CheckLength(nameof(values), values.Length, characters.Length);
            int width = sizeof(T) / sizeof(float);
            fixed (AnimCharacter* who = characters)
            fixed (T* from = values)
                Check(anim_crowd_set_parameters(this, who, characters.Length, parameter, (float*)from, width, 0));
        }
    }
}
