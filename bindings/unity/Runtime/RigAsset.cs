using UnityEngine;

namespace Anim.Unity
{
    /// <summary>An imported .animrig file.</summary>
    [PreferBinarySerialization]
    public sealed class RigAsset : ScriptableObject
    {
        [SerializeField, HideInInspector] internal byte[] content;

        /// <summary>Loads it. Dispose the result.</summary>
        public AnimRig Load() => AnimRig.FromMemory((name + ".anim", content));
    }
}
