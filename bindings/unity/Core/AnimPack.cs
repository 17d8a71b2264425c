using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimPack
    {
        /// <summary>Loads the clips of a .anim file that was baked for a rig's skeleton.</summary>
        public static AnimPack Load(AnimRig rig, string path)
        {
            IntPtr pack;
            Check(anim_pack_load(rig, Utf8(path), &pack));
            return new AnimPack(pack);
        }

        /// <summary>The same, from a file in memory.</summary>
        public static AnimPack FromMemory(AnimRig rig, ReadOnlySpan<byte> content)
        {
            IntPtr pack;
            fixed (byte* data = content) Check(anim_pack_load_memory(rig, data, content.Length, &pack));
            return new AnimPack(pack);
        }

        /// <summary>A pack of some of a rig's clips, whose frames it shares.</summary>
        public static AnimPack Create(AnimRig rig, string name, ReadOnlySpan<int> clips)
        {
            IntPtr pack;
            fixed (int* first = clips) Check(anim_pack_create(rig, Utf8(name), first, clips.Length, &pack));
            return new AnimPack(pack);
        }

        /// <summary>What crowds and snapshots know it by.</summary>
        public string Name
        {
            get
            {
                AnimPackInfo info;
                Check(anim_pack_get_info(this, &info));
                string name = info.Name.ToString();
                GC.KeepAlive(this);
                return name;
            }
        }

        /// <summary>The names of its clips.</summary>
        public string[] GetClipNames()
        {
            AnimPackInfo info;
            Check(anim_pack_get_info(this, &info));
            var names = new string[info.ClipCount];
            for (int i = 0; i < names.Length; i++)
            {
                AnimClipInfo clip;
                Check(anim_pack_get_clip(this, i, &clip));
                names[i] = clip.Name.ToString();
            }
            GC.KeepAlive(this);
            return names;
        }

        /// <summary>Writes it as a .anim file.</summary>
        public void Save(string path) => Check(anim_pack_save(this, Utf8(path)));
    }
}
