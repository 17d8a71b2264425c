using System;

namespace Anim
{
    /// <summary>The address of a handle, or zero for null. It stays alive until this is disposed.</summary>
    internal readonly ref struct Held
    {
        readonly AnimHandle handle;

        internal Held(AnimHandle handle)
        {
            bool isHeld = false;
            handle?.DangerousAddRef(ref isHeld);
            this.handle = handle;
        }

        internal IntPtr Address => handle?.DangerousGetHandle() ?? IntPtr.Zero;

        public void Dispose() => handle?.DangerousRelease();
    }

    /// <summary>The addresses of several handles, which stay alive until this is disposed.</summary>
    internal ref struct Held<T> where T : AnimHandle
    {
        // Shared by this thread's calls. None of them calls back, so they never nest.
        [ThreadStatic] static IntPtr[] scratch;

        readonly ReadOnlySpan<T> handles;
        int held;

        internal Held(ReadOnlySpan<T> handles)
        {
            this.handles = handles;
            held = 0;
            Arrays.Reserve(ref scratch, handles.Length);
            try
            {
                for (; held < handles.Length; held++)
                    scratch[held] = new Held(handles[held] ?? throw Native.Invalid($"entry #{held} is null")).Address;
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
            while (held > 0) handles[--held].DangerousRelease();
        }
    }
}
