using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Anim
{
    /// <summary>Keeps any number of arrays in place for one call. It allocates, so it is for set-up.</summary>
    internal sealed unsafe class Pins : IDisposable
    {
        readonly List<GCHandle> pins = new List<GCHandle>();

        internal T* Add<T>(T[] array) where T : unmanaged
        {
            if (array == null) return null;
            var pin = GCHandle.Alloc(array, GCHandleType.Pinned);
            pins.Add(pin);
            return (T*)pin.AddrOfPinnedObject();
        }

        internal byte* Add(string text) => Add(Native.Utf8(text));

        internal byte** Add(IReadOnlyList<string> texts) =>
            (byte**)Add(Native.List(texts.Count, i => (IntPtr)Add(texts[i])));

        public void Dispose()
        {
            foreach (var pin in pins) pin.Free();
            pins.Clear();
        }
    }
}
