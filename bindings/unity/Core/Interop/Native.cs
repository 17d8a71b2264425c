using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

[assembly: InternalsVisibleTo("Anim.Tests"), InternalsVisibleTo("Anim.Unity")]

namespace Anim
{
    internal static unsafe partial class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "anim";
#endif

        internal static void Check(AnimStatus status)
        {
            if (status != AnimStatus.Ok) throw new AnimException(status, Text(anim_error_message()));
        }

        /// <summary>Every object descends from a rig, so whatever makes one calls this first.</summary>
        internal static void CheckLevel()
        {
            int level = anim_abi_level();
            if (level >= ANIM_ABI_LEVEL) return;
            throw new NotSupportedException(
                $"the native anim library has ABI level {level}, and this package needs {ANIM_ABI_LEVEL}");
        }

        internal static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        /// <summary>Null stays null, for the library to accept or refuse.</summary>
        internal static byte[] Utf8(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') < 0) return Encoding.UTF8.GetBytes(text + "\0");
            throw Invalid($"\"{text.Replace("\0", "\\0")}\" holds a NUL character");
        }

        /// <summary>For arrays that the library takes with one count.</summary>
        internal static void CheckLength(string name, int length, int expected)
        {
            if (length != expected) throw Invalid($"`{name}` has {length} entries where {expected} are needed");
        }

        internal static AnimException Invalid(string message) =>
            new AnimException(AnimStatus.InvalidArgument, message);

        internal static nint Bytes<T>(Span<T> span) where T : unmanaged => (nint)span.Length * sizeof(T);

        internal static T[] List<T>(int count, Func<int, T> read)
        {
            var items = new T[count];
            for (int i = 0; i < count; i++) items[i] = read(i);
            return items;
        }
    }

    internal unsafe partial struct AnimString
    {
        public override string ToString() => Encoding.UTF8.GetString(Data, (int)Length);
    }
}
