using System;
using System.Runtime.InteropServices;
using static Anim.Native;

namespace Anim
{
    /// <summary>The native library's log: a line for each failed call and each warning.</summary>
    public static unsafe class AnimLog
    {
        // IL2CPP calls back only static methods, and the delegate must outlive its pointer.
        static readonly AnimLogFn Callback = Forward;
        static Action<AnimLogLevel, string> listener;

        /// <summary>Sets what hears of each line, while no other call runs. Set null before scripts reload.</summary>
        public static void Set(Action<AnimLogLevel, string> log)
        {
            Check(anim_set_log(log == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(Callback), null));
            listener = log;
        }

        [AOT.MonoPInvokeCallback(typeof(AnimLogFn))]
        static void Forward(void* user, AnimLogLevel level, byte* line)
        {
            // An exception must not cross native frames, and there is nowhere left to report it.
            try { listener?.Invoke(level, Text(line)); }
            catch (Exception) { }
        }
    }
}
