using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Anim
{
    /// <summary>A <see cref="GroundCall"/> at an address that a crowd can keep between updates.</summary>
    internal sealed unsafe class KeptGround
    {
        internal readonly GroundQuery Query;
        internal readonly GroundCall* Call = (GroundCall*)Marshal.AllocHGlobal(sizeof(GroundCall));

        int depth;

        internal KeptGround(GroundQuery query) => Query = query;

        ~KeptGround() => Marshal.FreeHGlobal((IntPtr)Call);

        // Only for an update's time, so that a query which refers to its crowd does not keep it alive.
        internal void Begin()
        {
            if (Interlocked.Increment(ref depth) == 1) *Call = new GroundCall(Query);
        }

        // An update inside another is refused, and must leave the outer one's call alone.
        internal void End()
        {
            if (Interlocked.Decrement(ref depth) == 0) Call->End();
            GC.KeepAlive(this);
        }
    }
}
