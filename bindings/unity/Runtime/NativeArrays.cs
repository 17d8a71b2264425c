using Unity.Collections;

namespace Anim.Unity
{
    /// <summary>Native arrays that are used again each frame.</summary>
    internal static class NativeArrays
    {
        /// <summary>The first <paramref name="length"/> items, after growing it by half if it is too short.</summary>
        internal static NativeArray<T> Reserve<T>(ref NativeArray<T> array, int length) where T : struct
        {
            if (!array.IsCreated || array.Length < length)
            {
                var grown = new NativeArray<T>(length + length / 2 + 1, Allocator.Persistent);
                if (array.IsCreated)
                {
                    NativeArray<T>.Copy(array, grown, array.Length);
                    array.Dispose();
                }
                array = grown;
            }
            return array.GetSubArray(0, length);
        }
    }
}
