using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Anim
{
    /// <summary>Answers a batch of rays. There are as many hits, and they start as misses.</summary>
    public delegate void GroundQuery(ReadOnlySpan<AnimGroundRay> rays, Span<AnimGroundHit> hits);

    /// <summary>
    /// Lends a query to the library for one call: pass <see cref="Function"/> and this struct's
    /// address. An exception must not cross native frames, so it waits for <see cref="End"/>.
    /// </summary>
    internal unsafe struct GroundCall
    {
        // IL2CPP calls back only static methods, and the delegate must outlive its pointer.
        static readonly AnimGroundFn Callback = Answer;
        internal static readonly IntPtr Function = Marshal.GetFunctionPointerForDelegate(Callback);

        GCHandle query;
        IntPtr firstFailure;

        internal GroundCall(GroundQuery query)
        {
            this.query = GCHandle.Alloc(query);
            firstFailure = IntPtr.Zero;
        }

        internal void End()
        {
            query.Free();
            if (firstFailure == IntPtr.Zero) return;
            var failure = GCHandle.FromIntPtr(firstFailure);
            var exception = (Exception)failure.Target;
            failure.Free();
            ExceptionDispatchInfo.Capture(exception).Throw();
        }

        [AOT.MonoPInvokeCallback(typeof(AnimGroundFn))]
        static void Answer(void* user, AnimGroundRay* rays, AnimGroundHit* hits, int count)
        {
            var call = (GroundCall*)user;
            var answers = new Span<AnimGroundHit>(hits, count);
            try
            {
                ((GroundQuery)call->query.Target)(new ReadOnlySpan<AnimGroundRay>(rays, count), answers);
            }
            catch (Exception exception)
            {
                answers.Clear();
                var failure = GCHandle.Alloc(exception);
                var earlier = Interlocked.CompareExchange(ref call->firstFailure, (IntPtr)failure, IntPtr.Zero);
                if (earlier != IntPtr.Zero) failure.Free();
            }
        }
    }
}

namespace AOT
{
    /// <summary>IL2CPP finds this attribute by its name, so the core needs no reference to Unity.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
}
