using System;
using static Anim.Native;

namespace Anim
{
    // Who is in a crowd. Wherever a call takes a span of characters, there is one value for each.
    public sealed unsafe partial class AnimCrowd
    {
        /// <summary>An empty crowd.</summary>
        public static AnimCrowd Create(AnimGraph graph, AnimCrowdOptions? options = null)
        {
            var chosen = options ?? AnimCrowdOptions.Default;
            IntPtr crowd;
            Check(anim_crowd_create(graph, &chosen, &crowd));
            return new AnimCrowd(crowd);
        }

        /// <summary>How many characters live.</summary>
        public int Count => Info.CharacterCount;

        /// <summary>The rows that an output needs: one more than the highest in use.</summary>
        public int RowCount => Info.RowCount;

        /// <summary>Adds a character in the lowest empty row, at the origin, with its clock at 0.</summary>
        public AnimCharacter Spawn()
        {
            AnimCharacter character;
            Check(anim_crowd_spawn(this, &character, 1));
            return character;
        }

        /// <summary>Fills the span with new characters.</summary>
        public void Spawn(Span<AnimCharacter> characters)
        {
            fixed (AnimCharacter* who = characters) Check(anim_crowd_spawn(this, who, characters.Length));
        }

        /// <summary>Adds a copy of another crowd's character, which keeps what <see cref="SetGraph"/> keeps.</summary>
        public AnimCharacter SpawnFrom(AnimCrowd source, AnimCharacter original)
        {
            AnimCharacter character;
            Check(anim_crowd_spawn_from(this, source, original, &character));
            return character;
        }

        /// <summary>Removes a character. Updates leave its row of the outputs as it is.</summary>
        public void Despawn(AnimCharacter character) => Check(anim_crowd_despawn(this, &character, 1));

        /// <summary>Removes characters.</summary>
        public void Despawn(ReadOnlySpan<AnimCharacter> characters)
        {
            fixed (AnimCharacter* who = characters) Check(anim_crowd_despawn(this, who, characters.Length));
        }

        /// <summary>Whether the character lives.</summary>
        public bool Contains(AnimCharacter character)
        {
            int lives;
            Check(anim_crowd_contains(this, character, &lives));
            return lives != 0;
        }

        /// <summary>Lists all <see cref="Count"/> characters, by row.</summary>
        public void GetCharacters(Span<AnimCharacter> characters)
        {
            fixed (AnimCharacter* who = characters) Check(anim_crowd_get_characters(this, who, characters.Length));
        }

        /// <summary>Makes buffers for this many transitions at once, ahead of need.</summary>
        public void ReserveTransitions(int count) => Check(anim_crowd_reserve_transitions(this, count));

        /// <summary>
        /// Replaces the graph, which may be for another rig. Characters keep their ids and, by name, all
        /// their state; see <see cref="DroppedState"/>. Find the ids of parameters and the like again.
        /// </summary>
        public void SetGraph(AnimGraph graph) => Check(anim_crowd_set_graph(this, graph));

        /// <summary>
        /// Writes every character's state, for a saved game, to the start of <paramref name="buffer"/>,
        /// which is replaced if it is null or too small, and gives the size in bytes.
        /// </summary>
        public int Save(ref byte[] buffer) => Save(default, ref buffer, isWhole: true, isLean: false);

        /// <summary>The same for one character.</summary>
        public int Save(AnimCharacter character, ref byte[] buffer) => Save(character, ref buffer, isWhole: false, isLean: false);

        /// <summary>The state alone, for rollback. It opens with the same graph, rig and stages, or in this crowd.</summary>
        public int SaveLean(ref byte[] buffer) => Save(default, ref buffer, isWhole: true, isLean: true);

        /// <summary>The same for one character.</summary>
        public int SaveLean(AnimCharacter character, ref byte[] buffer) => Save(character, ref buffer, isWhole: false, isLean: true);

        /// <summary>Becomes the crowd that was saved. After a change of graph or rig, state carries over by name.</summary>
        public void Restore(ReadOnlySpan<byte> saved)
        {
            fixed (byte* bytes = saved) Check(anim_crowd_restore(this, bytes, saved.Length));
        }

        /// <summary>Gives a character the state that was saved for any one.</summary>
        public void Restore(AnimCharacter character, ReadOnlySpan<byte> saved)
        {
            fixed (byte* bytes = saved) Check(anim_crowd_restore_character(this, character, bytes, saved.Length));
        }

        /// <summary>What the last restore, copy, or change of graph or stages found no place for, in words.</summary>
        public string[] DroppedState()
        {
            int count;
            Check(anim_crowd_get_dropped_state(this, null, 0, &count));
            var lines = new AnimString[count];
            fixed (AnimString* to = lines) Check(anim_crowd_get_dropped_state(this, to, lines.Length, &count));
            var texts = Array.ConvertAll(lines, line => line.ToString());
            GC.KeepAlive(this);
            return texts;
        }

        AnimCrowdInfo Info
        {
            get
            {
                AnimCrowdInfo info;
                Check(anim_crowd_get_info(this, &info));
                return info;
            }
        }

        int Save(AnimCharacter character, ref byte[] buffer, bool isWhole, bool isLean)
        {
            AnimStatus Write(byte[] into, nint* written)
            {
                int capacity = into?.Length ?? 0;
                fixed (byte* bytes = into)
                {
                    if (isWhole)
                        return isLean ? anim_crowd_save_lean(this, bytes, capacity, written) : anim_crowd_save(this, bytes, capacity, written);
                    return isLean
                        ? anim_crowd_save_character_lean(this, character, bytes, capacity, written)
                        : anim_crowd_save_character(this, character, bytes, capacity, written);
                }
            }
            nint size;
            if (buffer?.Length > 0 && Write(buffer, &size) == AnimStatus.Ok) return (int)size;
            Check(Write(null, &size));
            // It grows while characters are in transitions.
            buffer = new byte[size + size / 2];
            Check(Write(buffer, &size));
            return (int)size;
        }
    }

    /// <summary>What a character's id holds.</summary>
    public static class AnimCharacterExtensions
    {
        /// <summary>Its row in every output, for as long as it lives.</summary>
        public static int Row(this AnimCharacter character) => unchecked((int)character);
    }
}
