using System;

namespace Anim
{
    /// <summary>The two buffers that AnimSkinning.hlsl reads, for a left-handed engine.</summary>
    internal sealed class InstanceTable
    {
        readonly AnimLayout layout;
        AnimCharacter[] characters;
        AnimMatrix[] worlds;
        AnimLodOutcome[] outcomes;

        /// <summary>By row, and then in the layout's order.</summary>
        internal AnimMatrix3x4[] Bones;
        /// <summary>By row: from a skinned point to the engine's world. Zero hides the row.</summary>
        internal AnimMatrix3x4[] Placements;

        /// <param name="layout">From <see cref="ModelBinding.CreateSkinLayout"/>.</param>
        internal InstanceTable(AnimLayout layout) => (this.layout, Stride) = (layout, layout.Size / 48);

        /// <summary>Bones in a row.</summary>
        internal int Stride { get; }

        /// <summary>For the update to write.</summary>
        internal AnimBuffer Buffer(int rows) => AnimBuffer.Matrices(layout, Arrays.Reserve(ref Bones, rows * Stride));

        /// <summary>Fills <see cref="Placements"/>, after the update.</summary>
        internal void Place(AnimCrowd crowd, ReadOnlySpan<AnimCharacter> hidden)
        {
            var all = Arrays.Reserve(ref characters, crowd.Count);
            crowd.GetCharacters(all);
            crowd.GetWorldMatrices(all, Arrays.Reserve(ref worlds, all.Length));
            crowd.GetLodOutcomes(all, Arrays.Reserve(ref outcomes, all.Length));
            Arrays.Reserve(ref Placements, crowd.RowCount).Clear();
            for (int i = 0; i < all.Length; i++)
            {
                if (outcomes[i] == AnimLodOutcome.Culled) continue;
                AnimMatrix3x4 m = worlds[i];
                (m.M00, m.M01, m.M02, m.M03) = (-m.M00, -m.M01, -m.M02, -m.M03);
                Placements[all[i].Row()] = m;
            }
            foreach (var character in hidden) Placements[character.Row()] = default;
        }
    }
}
