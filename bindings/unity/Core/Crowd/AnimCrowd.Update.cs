using System;
using System.Threading;
using static Anim.Native;

namespace Anim
{
    /// <summary>Has any threads call <see cref="AnimCrowd.RunJobs"/>, and waits for them.</summary>
    public delegate void JobScheduler(AnimCrowd crowd, int jobCount);

    public sealed unsafe partial class AnimCrowd
    {
        enum Part { Whole, Animate, Finish }

        /// <summary>If set, updates run on the host's threads, not on the crowd's own.</summary>
        public JobScheduler Scheduler { get; set; }

        /// <summary>
        /// Lets <paramref name="dt"/> seconds pass for every character, and writes the buffers. With
        /// none, no pose is made, and clocks, events and root motion still run.
        /// </summary>
        public void Update(double dt, AnimBuffer a = default, AnimBuffer b = default, AnimBuffer c = default, AnimBuffer d = default) =>
            Write(Part.Whole, dt, a, b, c, d);

        /// <summary>An update before a physics step. It leaves the rows that physics drives to <see cref="Finish"/>.</summary>
        public void Animate(double dt, AnimBuffer a = default, AnimBuffer b = default, AnimBuffer c = default, AnimBuffer d = default) =>
            Write(Part.Animate, dt, a, b, c, d);

        /// <summary>After the physics step: blends it in, and writes those rows.</summary>
        public void Finish(AnimBuffer a = default, AnimBuffer b = default, AnimBuffer c = default, AnimBuffer d = default) =>
            Write(Part.Finish, 0, a, b, c, d);

        /// <summary>For a <see cref="Scheduler"/>: runs up to this many of the jobs that are left.</summary>
        public void RunJobs(int count = int.MaxValue) => Check(anim_crowd_run_jobs(this, count));

        void Write(Part part, double dt, in AnimBuffer a, in AnimBuffer b, in AnimBuffer c, in AnimBuffer d)
        {
            using Held ofA = new Held(a.Layout), ofB = new Held(b.Layout), ofC = new Held(c.Layout), ofD = new Held(d.Layout);
            var outputs = stackalloc AnimOutput[4];
            int count = 0;
            fixed (float* toA = a.Floats, toB = b.Floats, toC = c.Floats, toD = d.Floats)
            {
                if (a.IsGiven) outputs[count++] = Output(a, ofA, toA);
                if (b.IsGiven) outputs[count++] = Output(b, ofB, toB);
                if (c.IsGiven) outputs[count++] = Output(c, ofC, toC);
                if (d.IsGiven) outputs[count++] = Output(d, ofD, toD);
                var lent = UsedGround;
                lent?.Begin();
                try
                {
                    Check(Run(part, dt, outputs, count));
                }
                finally
                {
                    lent?.End();
                }
                ThrowStageFailure();
            }
        }

        static AnimOutput Output(in AnimBuffer buffer, in Held layout, float* pinned) => new AnimOutput
        {
            Kind = buffer.Kind, Layout = layout.Address, Data = pinned, Size = Bytes(buffer.Floats), Stride = buffer.Stride,
        };

        AnimStatus Run(Part part, double dt, AnimOutput* outputs, int count)
        {
            if (part == Part.Finish) return anim_crowd_finish(this, outputs, count);
            var scheduler = Scheduler;
            if (scheduler == null)
                return part == Part.Whole ? anim_crowd_update(this, dt, outputs, count) : anim_crowd_animate(this, dt, outputs, count);
            int jobCount;
            Check(part == Part.Whole
                ? anim_crowd_begin(this, dt, outputs, count, &jobCount)
                : anim_crowd_begin_animate(this, dt, outputs, count, &jobCount));
            AnimStatus status;
            try
            {
                scheduler(this, jobCount);
            }
            finally
            {
                // The buffers must stay pinned while a job runs, even if the scheduler did not wait.
                while ((status = anim_crowd_end(this)) == AnimStatus.WrongState) Thread.Yield();
            }
            return status;
        }
    }
}
