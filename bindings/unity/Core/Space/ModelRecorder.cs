using System;
using System.Collections.Generic;
using System.Linq;

namespace Anim
{
    /// <summary>Builds a rig from a left-handed engine's model, by watching the engine play its clips.</summary>
    public sealed class ModelRecorder : IDisposable
    {
        /// <summary>The most frames that one clip is sampled at: ten minutes at 120 Hz.</summary>
        public const int MaxFrames = 72_000;

        /// <summary>Gives each node's left-handed local transform at a time in seconds.</summary>
        public delegate void Sampler(float time, AnimTransform[] locals);

        readonly IReadOnlyList<JointSource> nodes;

        /// <param name="name">The rig's name.</param>
        /// <param name="nodes">The model below its root, left-handed, at rest.</param>
        public ModelRecorder(string name, IReadOnlyList<JointSource> nodes)
        {
            this.nodes = nodes;
            Builder = AnimBuilder.Create(
                name, nodes.Select(node => new JointSource(node.Name, node.Parent, Handedness.Flip(node.Rest))).ToArray());
        }

        /// <summary>For adding events, markers and curves, and for building the rig.</summary>
        public AnimBuilder Builder { get; }

        /// <summary>Records a clip, ends included, and gives its index. Channels at rest get no track.</summary>
        public int Record(string name, float duration, float frameRate, Sampler sample)
        {
            double wanted = Math.Round((double)duration * frameRate);
            if (!(duration >= 0 && frameRate > 0 && wanted <= MaxFrames))
                throw Native.Invalid($"clip \"{name}\" lasts {duration} s at {frameRate} Hz; the limit is {MaxFrames} frames");
            int steps = duration > 0 ? Math.Max((int)wanted, 1) : 0;
            var times = Native.List(steps + 1, frame => frame == 0 ? 0 : (float)((double)duration * frame / steps));
            var frames = Native.List(times.Length, frame =>
            {
                var locals = new AnimTransform[nodes.Count];
                sample(times[frame], locals);
                return locals;
            });
            int clip = Builder.AddClip(name, duration);
            var kinds = new[] { AnimTrackKind.Translation, AnimTrackKind.Rotation, AnimTrackKind.Scale };
            for (int node = 0; node < nodes.Count; node++)
            {
                foreach (var kind in kinds)
                {
                    var rest = Channel(nodes[node].Rest, kind);
                    var keys = frames.Select(frame => Channel(frame[node], kind)).ToArray();
                    if (keys.All(key => key.SequenceEqual(rest))) continue;
                    Builder.AddTrack(clip, kind, node, times, keys.SelectMany(key => key).ToArray());
                }
            }
            return clip;
        }

        /// <inheritdoc/>
        public void Dispose() => Builder.Dispose();

        static float[] Channel(AnimTransform leftHanded, AnimTrackKind kind)
        {
            var local = Handedness.Flip(leftHanded);
            var (v, q) = (kind == AnimTrackKind.Scale ? local.Scale : local.Translation, local.Rotation);
            return kind == AnimTrackKind.Rotation ? new[] { q.X, q.Y, q.Z, q.W } : new[] { v.X, v.Y, v.Z };
        }
    }
}
