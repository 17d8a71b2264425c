using System;
using System.Threading;
using static Anim.Native;

namespace Anim
{
    /// <summary>Has any threads call <see cref="AnimCrowd.RunJobs"/>, and waits for them.</summary>
    public delegate void JobScheduler(AnimCrowd crowd, int jobCount);

    public sealed unsafe partial class AnimCrowd
    {
        /// <summary>If set, updates run on the host's threads, not on the crowd's own.</summary>
        public JobScheduler Scheduler { get; set; }

        /// <summary>
        /// Lets <paramref name="dt"/> seconds pass for every character, and writes the buffers. With
        /// none, no pose is made, and clocks, events and root motion still run.
        /// </summary>
        public void Update(double dt, AnimBuffer a = default, AnimBuffer b = default, AnimBuffer c = default, AnimBuffer d = default)
        {
            var outputs = stackalloc AnimOutput[4];
            int count = 0;
            var (holdsA, holdsB, holdsC, holdsD) = (false, false, false, false);
            fixed (float* toA = a.Floats, toB = b.Floats, toC = c.Floats, toD = d.Floats)
            {
                try
                {
                    if (a.IsGiven) outputs[count++] = Hold(a, toA, ref holdsA);
                    if (b.IsGiven) outputs[count++] = Hold(b, toB, ref holdsB);
                    if (c.IsGiven) outputs[count++] = Hold(c, toC, ref holdsC);
                    if (d.IsGiven) outputs[count++] = Hold(d, toD, ref holdsD);
                    Run(dt, outputs, count);
                }
                finally
                {
                    if (holdsA) a.Layout.DangerousRelease();
                    if (holdsB) b.Layout.DangerousRelease();
                    if (holdsC) c.Layout.DangerousRelease();
                    if (holdsD) d.Layout.DangerousRelease();
                }
            }
        }

        /// <summary>For a <see cref="Scheduler"/>: runs up to this many of the jobs that are left.</summary>
        public void RunJobs(int count = int.MaxValue) => Check(anim_crowd_run_jobs(this, count));

        static AnimOutput Hold(in AnimBuffer buffer, float* pinned, ref bool holdsLayout)
        {
            buffer.Layout?.DangerousAddRef(ref holdsLayout);
            return new AnimOutput
            {
                Kind = buffer.Kind,
                Layout = buffer.Layout?.DangerousGetHandle() ?? IntPtr.Zero,
                Data = pinned,
                Size = Bytes(buffer.Floats),
                Stride = buffer.Stride,
            };
        }

        void Run(double dt, AnimOutput* outputs, int count)
        {
            var scheduler = Scheduler;
            if (scheduler == null)
            {
                Check(anim_crowd_update(this, dt, outputs, count));
                return;
            }
            int jobCount;
            Check(anim_crowd_begin(this, dt, outputs, count, &jobCount));
            try
            {
                scheduler(this, jobCount);
            }
            finally
            {
                // The buffers must stay pinned while a job runs, even if the scheduler did not wait.
                AnimStatus status;
                while ((status = anim_crowd_end(this)) == AnimStatus.WrongState) Thread.Yield();
                Check(status);
            }
        }
    }
}
