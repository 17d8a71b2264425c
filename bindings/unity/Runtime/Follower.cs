using System;
using System.Collections.Generic;
using UnityEngine;

namespace Anim.Unity
{
    /// <summary>What passes between one <see cref="Character"/> and its crowd.</summary>
    internal sealed class Follower
    {
        internal readonly Character Character;
        /// <summary>In the order of <see cref="ModelBinding.Bones"/>.</summary>
        internal readonly Transform[] Bones;

        readonly Stage stage;
        readonly Transform root;
        readonly List<(int Morph, SkinnedMeshRenderer Mesh, int Shape)> blendShapes =
            new List<(int, SkinnedMeshRenderer, int)>();
        bool? appliesRootMotion;
        Ragdoll ragdoll;
        bool hasPhysicsPose;

        internal Follower(Character character, Stage stage)
        {
            (Character, this.stage, root) = (character, stage, character.transform);
            Bones = stage.Nodes.FindBones(root, stage.Binding.Bones);
            foreach (var mesh in character.GetComponentsInChildren<SkinnedMeshRenderer>(includeInactive: true))
            {
                for (int morph = 0; morph < stage.Rig.Morphs.Count && mesh.sharedMesh != null; morph++)
                {
                    int shape = mesh.sharedMesh.GetBlendShapeIndex(stage.Rig.Morphs[morph].Name);
                    if (shape >= 0) blendShapes.Add((morph, mesh, shape));
                }
            }
        }

        internal Ragdoll Ragdoll
        {
            get
            {
                if (Character.ragdoll == null) throw new InvalidOperationException($"\"{Character.name}\" has no ragdoll");
                return ragdoll?.Root == Character.ragdoll ? ragdoll : ragdoll = new Ragdoll(Character.ragdoll, stage);
            }
        }

        /// <summary>Gives its placement.</summary>
        internal AnimPlacement BeforeUpdate()
        {
            if (appliesRootMotion != Character.applyRootMotion)
            {
                appliesRootMotion = Character.applyRootMotion;
                stage.Crowd.SetAppliesRootMotion(Character.Id, Character.applyRootMotion);
            }
            bool isSimulated = Character.ragdoll != null && Character.ragdoll.gameObject.activeInHierarchy;
            if (isSimulated) Ragdoll.HandOver(stage.Crowd, Character);
            else if (hasPhysicsPose) stage.Crowd.ClearPhysicsPose(Character.Id);
            hasPhysicsPose = isSimulated;
            // One character that is scaled to nothing must not stop the others.
            float scale = Mathf.Clamp(Mathf.Abs(root.lossyScale.y), 1e-5f, 1e5f);
            return new AnimPlacement(root.position.ToAnim(), root.rotation.ToAnim(), scale);
        }

        internal void AfterUpdate(in AnimPlacement placement)
        {
            if (appliesRootMotion != true) return;
            var moved = placement.ToUnity();
            root.SetPositionAndRotation(moved.position, moved.rotation);
        }

        internal void SetBlendShapes(ReadOnlySpan<float> morphs)
        {
            foreach (var (morph, mesh, shape) in blendShapes)
                if (mesh != null) mesh.SetBlendShapeWeight(shape, 100 * morphs[morph]);
        }
    }
}
