using System;
using System.Collections.Generic;
using System.Text;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimRagdollRig
    {
        BodyInfo[] bodies;

        /// <summary>The ragdoll of any rig, for characters of this scale.</summary>
        public static AnimRagdollRig Create(AnimRig rig, float scale = 1)
        {
            IntPtr made;
            Check(anim_ragdoll_rig_create(rig, scale, &made));
            return new AnimRagdollRig(made);
        }

        /// <summary>A ragdoll from its definition.</summary>
        public static AnimRagdollRig Compile(AnimRig rig, string json) => Compile(rig, Encoding.UTF8.GetBytes(json));

        /// <summary>A ragdoll from the bytes of its definition: JSON, or an X.ragdoll file.</summary>
        public static AnimRagdollRig Compile(AnimRig rig, byte[] definition)
        {
            IntPtr made;
            Check(anim_ragdoll_rig_compile(rig, definition, definition.Length, &made));
            return new AnimRagdollRig(made);
        }

        /// <summary>A copy that gets up with these clips, from the back and from the front. A name may be null.</summary>
        public AnimRagdollRig WithGetUpClips(AnimRig rig, string faceUp, string faceDown, float faceUpSpeed = 1, float faceDownSpeed = 1)
        {
            IntPtr made;
            Check(anim_ragdoll_rig_with_get_up_clips(this, rig, Utf8(faceUp), faceUpSpeed, Utf8(faceDown), faceDownSpeed, &made));
            return new AnimRagdollRig(made);
        }

        /// <summary>Whether two bodies of one limp ragdoll collide.</summary>
        public bool BodiesCollide(int first, int second)
        {
            int collide;
            Check(anim_ragdoll_rig_bodies_collide(this, first, second, &collide));
            return collide != 0;
        }

        /// <summary>Its definition, to edit and compile.</summary>
        public string Json
        {
            get
            {
                string json = Info.Json.ToString();
                GC.KeepAlive(this);
                return json;
            }
        }

        /// <summary>The pelvis first, and each parent before its children.</summary>
        public IReadOnlyList<BodyInfo> Bodies => bodies ??= List(Info.BodyCount, ReadBody);

        /// <summary>The body of this name, such as "left_hand".</summary>
        public int FindBody(string name)
        {
            int body;
            Check(anim_ragdoll_rig_find_body(this, Utf8(name), &body));
            return body;
        }

        AnimRagdollRigInfo Info
        {
            get
            {
                AnimRagdollRigInfo info;
                Check(anim_ragdoll_rig_get_info(this, &info));
                return info;
            }
        }

        BodyInfo ReadBody(int body)
        {
            AnimBodyInfo info;
            Check(anim_ragdoll_rig_get_body(this, body, &info));
            return new BodyInfo(info);
        }
    }

    /// <summary>One rigid body, and the ball joint at its origin.</summary>
    public sealed class BodyInfo
    {
        readonly AnimBodyInfo info;

        internal BodyInfo(in AnimBodyInfo info) => (this.info, Name) = (info, info.Name.ToString());

        /// <summary>As the definition spells it.</summary>
        public string Name { get; }
        /// <summary>The skeleton's joint that it drives.</summary>
        public int Joint => info.Joint;
        /// <summary>An earlier body, or <see cref="AnimRig.None"/> for the pelvis.</summary>
        public int Parent => info.Parent;
        /// <summary>In kg.</summary>
        public float Mass => info.Mass;
        /// <summary>About every axis through the centre of mass, in kg m^2.</summary>
        public float Inertia => info.Inertia;
        /// <summary>What it collides as.</summary>
        public AnimShape Shape => info.Shape;
        /// <summary>Half of each side of the box around the shape.</summary>
        public AnimVec3 HalfExtents => info.HalfExtents;
        /// <summary>The shape in the body's frame. Its position is the centre of mass.</summary>
        public AnimFrame ShapeFrame => info.ShapeFrame;
        /// <summary>The joint's axes in the body's frame. X is flexion, and Y runs along the bone.</summary>
        public AnimQuat Frame => info.Frame;
        /// <summary>The joint in the parent's frame.</summary>
        public AnimFrame ParentFrame => info.ParentFrame;
        /// <summary>The lowest angle about each of the joint's axes.</summary>
        public AnimVec3 MinAngles => info.MinAngles;
        /// <summary>The highest.</summary>
        public AnimVec3 MaxAngles => info.MaxAngles;
        /// <summary>The body in the rest pose, for a character at the origin.</summary>
        public AnimFrame Rest => info.Rest;
        /// <summary>Whether it may collide with the rest of its limp ragdoll.</summary>
        public bool IsExtremity => info.IsExtremity;
    }
}
