using System;

namespace Anim
{
    /// <summary>Arrays that are used again each frame.</summary>
    internal static class Arrays
    {
        /// <summary>The first <paramref name="length"/> items, after growing it by half if it is too short.</summary>
        internal static Span<T> Reserve<T>(ref T[] array, int length)
        {
            if (array == null || array.Length < length) Array.Resize(ref array, Math.Max(length + length / 2, 1));
            return array.AsSpan(0, length);
        }
    }
}
