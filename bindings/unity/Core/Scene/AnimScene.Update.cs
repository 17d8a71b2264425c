using System;
using System.Runtime.ExceptionServices;
using System.Threading;
using static Anim.Native;

namespace Anim
{
    /// <summary>Has any threads call <see cref="AnimScene.RunJobs"/>, and waits for them.</summary>
    public delegate void SceneJobScheduler(AnimScene scene, int jobCount);

    public sealed unsafe partial class AnimScene
    {
        enum Part { Whole, Animate, Finish }

        AnimSceneEvent[] events;

        /// <summary>If set, updates run on the host's threads, not on the scene's own.</summary>
        public SceneJobScheduler Scheduler { get; set; }

        /// <summary>Whether a character had too many events in the update that was last read.</summary>
        public bool HasDroppedEvents { get; private set; }

        /// <summary>Lets <paramref name="dt"/> seconds pass for every character of every crowd, and writes the outputs.</summary>
        public void Update(double dt, AnimSceneOutputs outputs = null) => Write(Part.Whole, dt, outputs);

        /// <summary>An update before a physics step. It leaves the rows that physics drives to <see cref="Finish"/>.</summary>
        public void Animate(double dt, AnimSceneOutputs outputs = null) => Write(Part.Animate, dt, outputs);

        /// <summary>After the physics step: blends it in, and writes those rows.</summary>
        public void Finish(AnimSceneOutputs outputs = null) => Write(Part.Finish, 0, outputs);

        /// <summary>For a <see cref="Scheduler"/>: runs up to this many of the jobs that are left.</summary>
        public void RunJobs(int count = int.MaxValue) => Check(anim_scene_run_jobs(this, count));

        /// <summary>The last update's events, crowd by crowd. The next call reuses the memory.</summary>
        public ReadOnlySpan<AnimSceneEvent> ReadEvents()
        {
            AnimSceneEvents found;
            Check(anim_scene_get_events(this, &found));
            HasDroppedEvents = found.HasDropped;
            var copy = Arrays.Reserve(ref events, Math.Max(found.Count, 256)).Slice(0, found.Count);
            new ReadOnlySpan<AnimSceneEvent>(found.Events, found.Count).CopyTo(copy);
            GC.KeepAlive(this);
            return copy;
        }

        void Write(Part part, double dt, AnimSceneOutputs outputs)
        {
            bool wasInUse = outputs?.IsInUse ?? false;
            Exception failure = null;
            if (outputs != null) outputs.IsInUse = true;
            foreach (var member in crowds) member.Crowd.UsedGround?.Begin();
            try
            {
                var all = outputs?.All;
                fixed (AnimSceneOutput* first = all) Check(Run(part, dt, first, outputs?.Count ?? 0));
            }
            finally
            {
                if (outputs != null) outputs.IsInUse = wasInUse;
                // Every ground must end, even if one throws what its query did.
                foreach (var member in crowds)
                {
                    try
                    {
                        member.Crowd.UsedGround?.End();
                    }
                    catch (Exception thrown)
                    {
                        failure ??= thrown;
                    }
                }
            }
            if (failure != null) ExceptionDispatchInfo.Capture(failure).Throw();
            foreach (var member in crowds) member.Crowd.ThrowStageFailure();
        }

        AnimStatus Run(Part part, double dt, AnimSceneOutput* outputs, int count)
        {
            if (part == Part.Finish) return anim_scene_finish(this, outputs, count);
            var scheduler = Scheduler;
            if (scheduler == null)
                return part == Part.Whole ? anim_scene_update(this, dt, outputs, count) : anim_scene_animate(this, dt, outputs, count);
            int jobCount;
            Check(part == Part.Whole
                ? anim_scene_begin(this, dt, outputs, count, &jobCount)
                : anim_scene_begin_animate(this, dt, outputs, count, &jobCount));
            AnimStatus status;
            try
            {
                scheduler(this, jobCount);
            }
            finally
            {
                // The buffers must stay pinned while a job runs, even if the scheduler did not wait.
                while ((status = anim_scene_end(this)) == AnimStatus.WrongState) Thread.Yield();
            }
            return status;
        }
    }
}
