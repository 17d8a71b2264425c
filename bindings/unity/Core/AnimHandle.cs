using System;
using System.Runtime.InteropServices;

namespace Anim
{
    /// <summary>A native object. Dispose them in any order: each keeps alive what it needs.</summary>
    public abstract class AnimHandle : SafeHandle
    {
        private protected AnimHandle(IntPtr owned) : base(IntPtr.Zero, ownsHandle: true) => SetHandle(owned);

        /// <inheritdoc/>
        public override bool IsInvalid => handle == IntPtr.Zero;
    }
}
