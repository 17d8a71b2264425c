using System;
using System.Collections.Generic;
using System.Linq;

namespace Anim
{
    /// <summary>
    /// Ties a rig to a left-handed engine's copy of the same model. Nodes and joints pair by name,
    /// and must stand in the same rest pose; their order, axes and units may differ.
    /// </summary>
    /// <remarks>
    /// Its layouts take left-handed input and give right-handed output, so the library writes them
    /// at full speed, and one negation of X finishes the conversion.
    /// </remarks>
    public sealed class ModelBinding
    {
        /// <summary>How far apart a node and its joint may rest, as a share of the rig's reach.</summary>
        const float RestTolerance = 0.01f;

        readonly AnimRig rig;
        readonly IReadOnlyList<JointSource> nodes;
        readonly AnimMatrix3x4[] rests;
        // By node: its own bone or else its nearest ancestor's.
        readonly int[] carriers;
        readonly List<Bone> bones = new List<Bone>();

        /// <param name="rig">It must outlive the calls that create layouts.</param>
        /// <param name="nodes">The model below its root, left-handed, depth first.</param>
        public ModelBinding(AnimRig rig, IReadOnlyList<JointSource> nodes)
        {
            (this.rig, this.nodes) = (rig, nodes);
            (rests, carriers) = (new AnimMatrix3x4[nodes.Count], new int[nodes.Count]);
            // Namesakes pair in order.
            var unpaired = Enumerable.Range(0, rig.Joints.Count).GroupBy(joint => rig.Joints[joint].Name)
                .ToDictionary(group => group.Key, group => new Queue<int>(group));
            float reach = rig.Joints.Max(joint => ((AnimMatrix3x4)joint.RestModel).Translation.Length);
            // By node: from its frame to its carrier's.
            var offsets = new AnimMatrix3x4[nodes.Count];
            for (int node = 0; node < nodes.Count; node++)
            {
                int parent = nodes[node].Parent;
                if (parent < AnimRig.None || parent >= node)
                    throw Native.Invalid($"node \"{nodes[node].Name}\" does not come after its parent #{parent}");
                bool isRoot = parent == AnimRig.None;
                var local = AnimMatrix3x4.From(nodes[node].Rest);
                var above = isRoot ? AnimMatrix3x4.Identity : offsets[parent];
                rests[node] = isRoot ? local : rests[parent] * local;
                (carriers[node], offsets[node]) = (isRoot ? AnimRig.None : carriers[parent], above * local);
                if (!unpaired.TryGetValue(nodes[node].Name, out var joints) || joints.Count == 0) continue;
                bones.Add(Pair(node, joints.Dequeue(), above, Math.Max(RestTolerance * reach, 1e-5f)));
                (carriers[node], offsets[node]) = (bones.Count - 1, AnimMatrix3x4.Identity);
            }
            if (bones.Count == 0)
                throw new AnimException(AnimStatus.NotFound, $"no node is named like a joint of rig \"{rig.Name}\"");
        }

        /// <summary>The nodes that have a joint, parents first. The others ride on their parents.</summary>
        public IReadOnlyList<Bone> Bones => bones;

        /// <summary>One 3x4 matrix for each of <see cref="Bones"/>, to pass to <see cref="Bone.TryGetLocal"/>.</summary>
        public AnimLayout CreateBoneLayout() => AnimLayout.Joints(
            rig, bones.Select(bone => bone.Joint).ToArray(), bones.Select(bone => (AnimMatrix)bone.ToJoint).ToArray());

        /// <summary>
        /// 3x4 skinning matrices for the engine's mesh, given its bones' nodes and its bind poses.
        /// Negate the X of each skinned position and normal.
        /// </summary>
        public AnimLayout CreateSkinLayout(IReadOnlyList<int> skinNodes, IReadOnlyList<AnimMatrix3x4> bindPoses)
        {
            Native.CheckLength(nameof(bindPoses), bindPoses.Count, skinNodes.Count);
            var (joints, binds) = (new int[skinNodes.Count], new AnimMatrix[skinNodes.Count]);
            for (int i = 0; i < joints.Length; i++)
            {
                int node = skinNodes[i];
                if (node < 0 || node >= nodes.Count) throw Native.Invalid($"the mesh's bone #{i} is not in the model");
                if (carriers[node] == AnimRig.None)
                    throw Native.Invalid($"no joint of rig \"{rig.Name}\" moves the mesh's bone \"{nodes[node].Name}\"");
                joints[i] = bones[carriers[node]].Joint;
                binds[i] = ToJoint(node, joints[i]) * bindPoses[i];
            }
            return AnimLayout.Joints(rig, joints, binds);
        }

        Bone Pair(int node, int joint, AnimMatrix3x4 above, float tolerance)
        {
            var place = ((AnimMatrix3x4)rig.Joints[joint].RestModel).Translation;
            float apart = Handedness.Flip(place).Minus(rests[node].Translation).Length;
            if (!(apart <= tolerance))
                throw Native.Invalid($"\"{nodes[node].Name}\" rests {apart} m from its joint in rig \"{rig.Name}\"; " +
                    "the model needs the rig's pose and scale, or build the rig from the model");
            var (toJoint, toParent) = (ToJoint(node, joint), Inverse(above, node));
            // Two bones' matrices share the change of hand, which cancels between them.
            if (carriers[node] == AnimRig.None) toParent *= Handedness.Mirror;
            return new Bone(node, joint, carriers[node], toParent, toJoint, Inverse(toJoint, node));
        }

        AnimMatrix3x4 ToJoint(int node, int joint) =>
            Inverse(rig.Joints[joint].RestModel, node) * Handedness.Mirror * rests[node];

        AnimMatrix3x4 Inverse(AnimMatrix3x4 matrix, int node) => matrix.TryInvert(out var inverse)
            ? inverse
            : throw Native.Invalid($"\"{nodes[node].Name}\" has a scale of zero at rest");
    }

    /// <summary>A node that follows a joint. It holds no reference, so a job can carry it.</summary>
    public readonly struct Bone
    {
        /// <summary>Its index among the model's nodes.</summary>
        public readonly int Node;
        /// <summary>Its joint in the rig.</summary>
        public readonly int Joint;
        /// <summary>The nearest bone above it, or <see cref="AnimRig.None"/>.</summary>
        public readonly int Parent;

        internal readonly AnimMatrix3x4 ToJoint;
        readonly AnimMatrix3x4 toParent, fromJoint;

        internal Bone(int node, int joint, int parent, AnimMatrix3x4 toParent, AnimMatrix3x4 toJoint, AnimMatrix3x4 fromJoint) =>
            (Node, Joint, Parent, this.toParent, ToJoint, this.fromJoint) = (node, joint, parent, toParent, toJoint, fromJoint);

        /// <summary>
        /// The node's left-handed local transform, from one character's matrices in the bone layout.
        /// False under a parent of zero scale, where every transform looks the same.
        /// </summary>
        public bool TryGetLocal(ReadOnlySpan<AnimMatrix3x4> matrices, int bone, out AnimTransform local)
        {
            var intoParent = AnimMatrix3x4.Identity;
            bool isSound = Parent == AnimRig.None || matrices[Parent].TryInvert(out intoParent);
            local = isSound ? (toParent * intoParent * matrices[bone]).ToTransform() : AnimTransform.Identity;
            return isSound;
        }

        /// <summary>The joint's model matrix, given the node's left-handed one: the way back, for physics.</summary>
        public AnimMatrix3x4 JointMatrix(in AnimMatrix3x4 nodeMatrix) => Handedness.Mirror * nodeMatrix * fromJoint;
    }
}
