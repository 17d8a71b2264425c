using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimRig
    {
        /// <summary>
        /// A rig like this humanoid that also has a motion database of these clips, for a graph's
        /// motion_matching node. A tag labels a stretch of one of them, in seconds.
        /// </summary>
        public AnimRig WithDatabase(string name, ReadOnlySpan<int> databaseClips, AnimDatabaseOptions? options = null,
            params (string Name, int Clip, double Start, double End)[] tags)
        {
            using var pins = new Pins();
            var native = List(tags.Length, i => new AnimMatchingTag
            {
                Name = pins.Add(tags[i].Name), Clip = tags[i].Clip, Start = tags[i].Start, End = tags[i].End,
            });
            var chosen = options ?? AnimDatabaseOptions.Default;
            IntPtr rig;
            fixed (int* first = databaseClips)
                Check(anim_rig_with_database(this, Utf8(name), first, databaseClips.Length, pins.Add(native), tags.Length, &chosen, &rig));
            return new AnimRig(rig);
        }
    }
}
