using System;
using System.Collections.Generic;
using UnityEngine;

namespace Anim.Unity
{
    /// <summary>What passes between one <see cref="Character"/> and its crowd, but for the bones.</summary>
    internal sealed class Follower
    {
        internal readonly Character Character;

        readonly AnimCrowd crowd;
        readonly Transform root;
        readonly List<(int Morph, SkinnedMeshRenderer Mesh, int Shape)> blendShapes =
            new List<(int, SkinnedMeshRenderer, int)>();
        bool? appliesRootMotion;

        internal Follower(Character character, Stage stage)
        {
            (Character, crowd, root) = (character, stage.Crowd, character.transform);
            foreach (var mesh in character.GetComponentsInChildren<SkinnedMeshRenderer>(includeInactive: true))
            {
                for (int morph = 0; morph < stage.Rig.Morphs.Count && mesh.sharedMesh != null; morph++)
                {
                    int shape = mesh.sharedMesh.GetBlendShapeIndex(stage.Rig.Morphs[morph].Name);
                    if (shape >= 0) blendShapes.Add((morph, mesh, shape));
                }
            }
        }

        /// <summary>Gives its placement.</summary>
        internal AnimPlacement BeforeUpdate()
        {
            if (appliesRootMotion != Character.applyRootMotion)
            {
                appliesRootMotion = Character.applyRootMotion;
                crowd.SetAppliesRootMotion(Character.Id, Character.applyRootMotion);
            }
            // One character that is scaled to nothing must not stop the others.
            float scale = Mathf.Clamp(Mathf.Abs(root.lossyScale.y), 1e-5f, 1e5f);
            return new AnimPlacement(root.position.ToAnim(), root.rotation.ToAnim(), scale);
        }

        internal void AfterUpdate(in AnimPlacement placement, ReadOnlySpan<float> morphs)
        {
            if (appliesRootMotion == true)
            {
                var moved = placement.ToUnity();
                root.SetPositionAndRotation(moved.position, moved.rotation);
            }
            foreach (var (morph, mesh, shape) in blendShapes)
                if (mesh != null) mesh.SetBlendShapeWeight(shape, 100 * morphs[morph]);
        }
    }
}
