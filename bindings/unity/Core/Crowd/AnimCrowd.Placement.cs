using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimCrowd
    {
        /// <summary>Places characters in the world. Their matrices stay in model space.</summary>
        public void SetPlacements(ReadOnlySpan<AnimCharacter> characters, ReadOnlySpan<AnimPlacement> placements)
        {
            CheckLength(nameof(placements), placements.Length, characters.Length);
            fixed (AnimCharacter* who = characters)
            fixed (AnimPlacement* from = placements)
                Check(anim_crowd_set_placements(this, who, characters.Length, from, 0));
        }

        /// <summary>The same for one character.</summary>
        public void SetPlacement(AnimCharacter character, AnimPlacement placement) =>
            Check(anim_crowd_set_placements(this, &character, 1, &placement, 0));

        /// <summary>Where characters are.</summary>
        public void GetPlacements(ReadOnlySpan<AnimCharacter> characters, Span<AnimPlacement> placements)
        {
            CheckLength(nameof(placements), placements.Length, characters.Length);
            fixed (AnimCharacter* who = characters)
            fixed (AnimPlacement* to = placements)
                Check(anim_crowd_get_placements(this, who, characters.Length, to, 0));
        }

        /// <summary>The same for one character.</summary>
        public AnimPlacement GetPlacement(AnimCharacter character)
        {
            AnimPlacement placement;
            Check(anim_crowd_get_placements(this, &character, 1, &placement, 0));
            return placement;
        }

        /// <summary>The placements as matrices.</summary>
        public void GetWorldMatrices(ReadOnlySpan<AnimCharacter> characters, Span<AnimMatrix> matrices)
        {
            CheckLength(nameof(matrices), matrices.Length, characters.Length);
            fixed (AnimCharacter* who = characters)
            fixed (AnimMatrix* to = matrices)
                Check(anim_crowd_get_world_matrices(this, who, characters.Length, to, 0));
        }

        /// <summary>The same for one character.</summary>
        public AnimMatrix GetWorldMatrix(AnimCharacter character)
        {
            AnimMatrix matrix;
            Check(anim_crowd_get_world_matrices(this, &character, 1, &matrix, 0));
            return matrix;
        }

        /// <summary>The last update's root motion, whether it was applied or not.</summary>
        public void GetRootMotions(ReadOnlySpan<AnimCharacter> characters, Span<AnimRootMotion> motions)
        {
            CheckLength(nameof(motions), motions.Length, characters.Length);
            fixed (AnimCharacter* who = characters)
            fixed (AnimRootMotion* to = motions)
                Check(anim_crowd_get_root_motions(this, who, characters.Length, to, 0));
        }

        /// <summary>The same for one character.</summary>
        public AnimRootMotion GetRootMotion(AnimCharacter character)
        {
            AnimRootMotion motion;
            Check(anim_crowd_get_root_motions(this, &character, 1, &motion, 0));
            return motion;
        }

        /// <summary>Whether updates move these characters' placements by their root motion.</summary>
        public void SetAppliesRootMotion(ReadOnlySpan<AnimCharacter> characters, bool applies)
        {
            fixed (AnimCharacter* who = characters)
                Check(anim_crowd_set_applies_root_motion(this, who, characters.Length, applies ? 1 : 0));
        }

        /// <summary>The same for one character.</summary>
        public void SetAppliesRootMotion(AnimCharacter character, bool applies) =>
            Check(anim_crowd_set_applies_root_motion(this, &character, 1, applies ? 1 : 0));
    }
}
