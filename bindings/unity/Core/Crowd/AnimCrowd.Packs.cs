using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimCrowd
    {
        /// <summary>Makes a pack available to UsePacks, in place of any of the same name.</summary>
        public void AddPack(AnimPack pack) => Check(anim_crowd_add_pack(this, pack));

        /// <summary>Takes a pack out. Characters that use it blend over to their other clips.</summary>
        public void DropPack(string name) => Check(anim_crowd_drop_pack(this, Utf8(name)));

        /// <summary>
        /// Gives a character its own clip set: these packs' clips stand in for the graph's of the same names,
        /// and slots can play them all. Its pose blends over with this half-life, in seconds.
        /// </summary>
        public void UsePacks(AnimCharacter character, string[] packs, double halfLife = 0.1)
        {
            using var pins = new Pins();
            Check(anim_crowd_use_packs(this, &character, 1, pins.Add(packs), packs.Length, halfLife));
        }

        /// <summary>The names in a character's clip set.</summary>
        public string[] GetUsedPacks(AnimCharacter character)
        {
            int count;
            Check(anim_crowd_get_used_packs(this, character, null, 0, &count));
            var used = new AnimString[count];
            fixed (AnimString* to = used) Check(anim_crowd_get_used_packs(this, character, to, used.Length, &count));
            var packs = Array.ConvertAll(used, name => name.ToString());
            GC.KeepAlive(this);
            return packs;
        }
    }
}
