using System;
using System.Collections.Generic;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimRig
    {
        /// <summary>The index that stands for no joint.</summary>
        public const int None = ANIM_NONE;

        JointInfo[] joints;
        MorphInfo[] morphs;
        SkinInfo[] skins;
        ClipInfo[] clips;
        string[] warnings;

        /// <summary>The native library's version.</summary>
        public static string LibraryVersion => Text(anim_version());

        /// <summary>Loads source or baked files. The first gives the skeleton, the others add clips.</summary>
        public static AnimRig Load(params string[] paths)
        {
            CheckLevel();
            using var pins = new Pins();
            IntPtr rig;
            Check(anim_rig_load(pins.Add(paths), paths.Length, &rig));
            return new AnimRig(rig);
        }

        /// <summary>Loads files from memory. Each name stands for a path in messages and clip names.</summary>
        public static AnimRig FromMemory(params (string Name, byte[] Content)[] files)
        {
            CheckLevel();
            using var pins = new Pins();
            var native = List(files.Length, i => new AnimFile
            {
                Name = pins.Add(files[i].Name),
                Data = pins.Add(files[i].Content),
                Size = files[i].Content?.Length ?? 0,
            });
            IntPtr rig;
            Check(anim_rig_load_memory(pins.Add(native), files.Length, &rig));
            return new AnimRig(rig);
        }

        /// <summary>The built-in humanoid, with clips such as "idle", "walk" and "jog".</summary>
        public static AnimRig Mannequin()
        {
            CheckLevel();
            IntPtr rig;
            Check(anim_rig_create_mannequin(&rig));
            return new AnimRig(rig);
        }

        /// <summary>Writes a baked file, which loads faster and needs no importers.</summary>
        public void Save(string path) => Check(anim_rig_save(this, Utf8(path)));

        /// <summary>Writes a baked file with these graphs of the rig, under these names.</summary>
        public void Save(string path, ReadOnlySpan<AnimGraph> graphs, string[] names)
        {
            CheckLength(nameof(names), names.Length, graphs.Length);
            using var pins = new Pins();
            using var held = new Held<AnimGraph>(graphs);
            fixed (IntPtr* all = held.Addresses)
                Check(anim_rig_save_with_graphs(this, Utf8(path), all, pins.Add(names), graphs.Length));
        }

        /// <summary>A rig like this humanoid that also has these clips of another, after its own.</summary>
        public AnimRig Retarget(AnimRig source, ReadOnlySpan<int> sourceClips, AnimRetargetOptions? options = null)
        {
            var chosen = options ?? AnimRetargetOptions.Default;
            IntPtr rig;
            fixed (int* first = sourceClips)
                Check(anim_rig_retarget(this, source, first, sourceClips.Length, &chosen, &rig));
            return new AnimRig(rig);
        }

        /// <summary>The skeleton's name.</summary>
        public string Name
        {
            get
            {
                string name = Info.Name.ToString();
                GC.KeepAlive(this);
                return name;
            }
        }

        /// <summary>The joint that root motion comes from by default, or <see cref="None"/>.</summary>
        public int MotionRoot => Info.MotionRoot;

        /// <summary>Depth first, so a parent comes before its children.</summary>
        public IReadOnlyList<JointInfo> Joints => joints ??= ReadJoints();

        /// <summary>The morph targets.</summary>
        public IReadOnlyList<MorphInfo> Morphs => morphs ??= List(Info.MorphCount, ReadMorph);

        /// <summary>The skins.</summary>
        public IReadOnlyList<SkinInfo> Skins => skins ??= List(Info.SkinCount, ReadSkin);

        /// <summary>The clips, in the order of the files.</summary>
        public IReadOnlyList<ClipInfo> Clips => clips ??= List(Info.ClipCount, ReadClip);

        /// <summary>What loading skipped or approximated.</summary>
        public IReadOnlyList<string> Warnings => warnings ??= List(Info.WarningCount, ReadWarning);

        /// <summary>The joint of this name. If there is none, the exception lists the nearest.</summary>
        public int FindJoint(string name)
        {
            int joint;
            Check(anim_rig_find_joint(this, Utf8(name), &joint));
            return joint;
        }

        /// <summary>The morph target of this name.</summary>
        public int FindMorph(string name)
        {
            int morph;
            Check(anim_rig_find_morph(this, Utf8(name), &morph));
            return morph;
        }

        /// <summary>The clip of this name; "#3" means clip 3.</summary>
        public int FindClip(string name)
        {
            int clip;
            Check(anim_rig_find_clip(this, Utf8(name), &clip));
            return clip;
        }

        /// <summary>For each joint, the channels that have keys in a clip.</summary>
        public void GetClipChannels(int clip, Span<AnimChannels> channels)
        {
            fixed (AnimChannels* first = channels)
                Check(anim_rig_get_clip_channels(this, clip, first, channels.Length));
        }

        /// <summary>One joint of a clip, relative to its parent.</summary>
        public AnimTransform SampleJoint(int clip, int joint, double time)
        {
            AnimTransform transform;
            Check(anim_rig_sample_joint(this, clip, joint, time, &transform));
            return transform;
        }

        AnimRigInfo Info
        {
            get
            {
                AnimRigInfo info;
                Check(anim_rig_get_info(this, &info));
                return info;
            }
        }

        JointInfo[] ReadJoints() => List(Info.JointCount, joint =>
        {
            AnimJointInfo info;
            Check(anim_rig_get_joint(this, joint, &info));
            return new JointInfo(info);
        });

        MorphInfo ReadMorph(int morph)
        {
            AnimMorphInfo info;
            Check(anim_rig_get_morph(this, morph, &info));
            return new MorphInfo(info.Name.ToString(), info.Rest);
        }

        SkinInfo ReadSkin(int skin)
        {
            AnimSkinInfo info;
            Check(anim_rig_get_skin(this, skin, &info));
            var binds = new AnimMatrix[info.JointCount];
            fixed (AnimMatrix* first = binds) Check(anim_rig_get_inverse_binds(this, skin, first, binds.Length));
            return new SkinInfo(info, binds);
        }

        /// <summary>A clip's velocity, and what root motion does with it. It samples the clip, so keep the result.</summary>
        public AnimClipTravel GetClipTravel(int clip)
        {
            AnimClipTravel travel;
            Check(anim_rig_get_clip_travel(this, clip, &travel));
            return travel;
        }

        ClipInfo ReadClip(int clip)
        {
            AnimClipInfo info;
            Check(anim_rig_get_clip(this, clip, &info));
            return new ClipInfo(info, List(info.EventCount, index =>
            {
                AnimClipEventInfo found;
                Check(anim_rig_get_clip_event(this, clip, index, &found));
                return new ClipEvent(found);
            }));
        }

        string ReadWarning(int index)
        {
            AnimString warning;
            Check(anim_rig_get_warning(this, index, &warning));
            return warning.ToString();
        }
    }
}
