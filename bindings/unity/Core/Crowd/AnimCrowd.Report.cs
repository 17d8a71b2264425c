using System;
using static Anim.Native;

namespace Anim
{
    public sealed unsafe partial class AnimCrowd
    {
        AnimEvent[] events;

        /// <summary>Whether a character had too many events in the update that was last read.</summary>
        public bool HasDroppedEvents { get; private set; }

        /// <summary>
        /// The last update's events, by row. The next call reuses the memory. You may change the
        /// crowd while you go through them.
        /// </summary>
        public ReadOnlySpan<AnimEvent> ReadEvents()
        {
            AnimEvents found;
            Check(anim_crowd_get_events(this, &found));
            HasDroppedEvents = found.HasDropped;
            var copy = Arrays.Reserve(ref events, Math.Max(found.Count, RowCount)).Slice(0, found.Count);
            new ReadOnlySpan<AnimEvent>(found.Events, found.Count).CopyTo(copy);
            GC.KeepAlive(this);
            return copy;
        }

        /// <summary>A curve's value in the last update; 0 if nothing that played has it.</summary>
        public void GetCurves(ReadOnlySpan<AnimCharacter> characters, int curve, Span<float> values)
        {
            CheckLength(nameof(values), values.Length, characters.Length);
            fixed (AnimCharacter* who = characters)
            fixed (float* to = values)
                Check(anim_crowd_get_curves(this, who, characters.Length, curve, to, 0));
        }

        /// <summary>The same for one character.</summary>
        public float GetCurve(AnimCharacter character, int curve)
        {
            float value;
            Check(anim_crowd_get_curves(this, &character, 1, curve, &value, 0));
            return value;
        }

        /// <summary>Works a character's last pose out again. For many, give the update a buffer.</summary>
        public void GetPose(AnimCharacter character, AnimPose pose) => Check(anim_crowd_get_pose(this, character, pose));

        /// <summary>A socket's matrix in the world, culled or not. For many, give the update a buffer.</summary>
        public AnimMatrix GetSocket(AnimCharacter character, int socket)
        {
            AnimMatrix matrix;
            Check(anim_crowd_get_sockets(this, &character, 1, socket, &matrix, 0));
            return matrix;
        }

        /// <summary>A box in the world that holds a character's meshes, culled or not. For many, give the update a buffer.</summary>
        public AnimBounds GetBounds(AnimCharacter character)
        {
            AnimBounds bounds;
            Check(anim_crowd_get_bounds(this, &character, 1, &bounds, 0));
            return bounds;
        }

        /// <summary>Lays a character's pose over yours: channels that the graph does not set stay.</summary>
        public void OverlayPose(AnimCharacter character, AnimPose pose) =>
            Check(anim_crowd_overlay_pose(this, character, pose));

        /// <summary>For each joint, the channels that the graph sets in a character's pose.</summary>
        public void GetOwnership(AnimCharacter character, Span<AnimChannels> joints)
        {
            fixed (AnimChannels* to = joints) Check(anim_crowd_get_ownership(this, character, to, joints.Length, null, 0));
        }

        /// <summary>The states that count in a character's pose, for debugging. It allocates.</summary>
        public (string Machine, string State, double Time, float Weight)[] GetActiveStates(AnimCharacter character)
        {
            var activity = GetActivity(character);
            return List(activity.StateCount, index =>
            {
                var active = activity.States[index];
                var state = (active.Machine.ToString(), active.State.ToString(), active.Time, active.Weight);
                GC.KeepAlive(this);
                return state;
            });
        }

        /// <summary>The clips that count in a character's pose, for debugging. It allocates.</summary>
        public (string Node, int Clip, double Time, float Weight)[] GetActiveClips(AnimCharacter character)
        {
            var activity = GetActivity(character);
            return List(activity.ClipCount, index =>
            {
                var active = activity.Clips[index];
                var clip = (active.Node.ToString(), active.Clip, active.Time, active.Weight);
                GC.KeepAlive(this);
                return clip;
            });
        }

        AnimActivity GetActivity(AnimCharacter character)
        {
            AnimActivity activity;
            Check(anim_crowd_get_activity(this, character, &activity));
            return activity;
        }
    }
}
