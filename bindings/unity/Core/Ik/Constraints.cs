using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimRig
    {
        /// <summary>A rig like this one that has these constraints too. Compile graphs for the new one.</summary>
        public AnimRig WithConstraints(ReadOnlySpan<AnimConstraint> constraints)
        {
            IntPtr extended;
            fixed (AnimConstraint* first = constraints)
                Check(anim_rig_with_constraints(this, first, constraints.Length, &extended));
            return new AnimRig(extended);
        }

        /// <summary>The names of a VRM file's expressions, by index.</summary>
        public string[] ReadExpressions()
        {
            int count;
            Check(anim_rig_count_expressions(this, &count));
            var names = new string[count];
            for (var index = 0; index < count; index++)
            {
                AnimString name;
                Check(anim_rig_get_expression_name(this, index, &name));
                names[index] = name.ToString();
            }
            return names;
        }

        /// <summary>The expression of this name, as VRM 1.0 spells it.</summary>
        public int FindExpression(string name)
        {
            int expression;
            Check(anim_rig_find_expression(this, Utf8(name), &expression));
            return expression;
        }
    }

    public sealed unsafe partial class AnimCrowd
    {
        /// <summary>Sets the value of one of a character's expressions, in 0..1.</summary>
        public void SetExpression(AnimCharacter character, int expression, float value) =>
            Check(anim_crowd_set_expression(this, &character, 1, expression, &value));

        /// <summary>Sets the point of the world that a character's eyes follow, and how much, in 0..1.</summary>
        public void SetGaze(AnimCharacter character, AnimDVec3 target, float weight = 1) =>
            Check(anim_crowd_set_gaze(this, &character, 1, &target, weight));
    }
}
