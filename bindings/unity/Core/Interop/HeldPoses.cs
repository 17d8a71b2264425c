using System;

namespace Anim
{
    /// <summary>The addresses of several poses, which stay alive until this is disposed.</summary>
    internal ref struct HeldPoses
    {
        // Shared by this thread's calls. None of them calls back, so they never nest.
        [ThreadStatic] static IntPtr[] scratch;

        readonly ReadOnlySpan<AnimPose> poses;
        int held;

        internal HeldPoses(ReadOnlySpan<AnimPose> poses)
        {
            this.poses = poses;
            held = 0;
            if (scratch == null || scratch.Length < poses.Length) scratch = new IntPtr[2 * poses.Length];
            try
            {
                for (; held < poses.Length; held++)
                {
                    var pose = poses[held] ?? throw Native.Invalid($"pose #{held} is null");
                    bool isHeld = false;
                    pose.DangerousAddRef(ref isHeld);
                    scratch[held] = pose.DangerousGetHandle();
                }
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        internal IntPtr[] Addresses => scratch;

        public void Dispose()
        {
            while (held > 0) poses[--held].DangerousRelease();
        }
    }
}
