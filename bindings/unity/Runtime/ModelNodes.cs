using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using UnityEngine;

[assembly: InternalsVisibleTo("Anim.Unity.Editor")]

namespace Anim.Unity
{
    /// <summary>The transforms below a model's root, depth first.</summary>
    internal sealed class ModelNodes
    {
        internal readonly List<Transform> Transforms = new List<Transform>();
        /// <summary>As they stood when this was made.</summary>
        internal readonly List<JointSource> Sources = new List<JointSource>();

        internal ModelNodes(Transform root) => AddChildren(root, AnimRig.None);

        /// <summary>The bones in a copy of the model, which may have gained other children.</summary>
        internal Transform[] FindBones(Transform root, IReadOnlyList<Bone> bones)
        {
            var (found, taken) = (new Transform[Sources.Count], new HashSet<Transform>());
            for (int node = 0; node < found.Length; node++)
            {
                var source = Sources[node];
                var parent = source.Parent == AnimRig.None ? root : found[source.Parent];
                if (parent == null) continue;
                found[node] = parent.Cast<Transform>().FirstOrDefault(child => child.name == source.Name && taken.Add(child));
            }
            foreach (var bone in bones.Where(bone => found[bone.Node] == null))
                throw new ArgumentException($"\"{root.name}\" lacks the model's bone \"{Sources[bone.Node].Name}\"");
            return bones.Select(bone => found[bone.Node]).ToArray();
        }

        void AddChildren(Transform parent, int index)
        {
            foreach (Transform child in parent)
            {
                Transforms.Add(child);
                Sources.Add(new JointSource(child.name, index, UnitySpace.Local(child)));
                AddChildren(child, Sources.Count - 1);
            }
        }
    }
}
