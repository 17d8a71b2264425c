using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.Rendering;

namespace Anim.Unity
{
    /// <summary>A model's skinned meshes, and the graphics buffers that pose them.</summary>
    internal sealed class Instances : IDisposable
    {
        static readonly int BonesId = Shader.PropertyToID("_AnimBones"), PlacementsId = Shader.PropertyToID("_AnimPlacements");

        readonly List<(Mesh Mesh, int Submesh, MaterialPropertyBlock Properties)> parts =
            new List<(Mesh, int, MaterialPropertyBlock)>();
        readonly AnimLayout layout;
        readonly InstanceTable table;
        GraphicsBuffer bones, placements;
        int rows;

        internal Instances(GameObject model, ModelNodes nodes, ModelBinding binding)
        {
            var (skinNodes, bindPoses) = (new List<int>(), new List<AnimMatrix3x4>());
            foreach (var skin in model.GetComponentsInChildren<SkinnedMeshRenderer>())
            {
                if (!skin.enabled || skin.sharedMesh == null || skin.bones.Length == 0) continue;
                for (int submesh = 0; submesh < skin.sharedMesh.subMeshCount; submesh++)
                    parts.Add((skin.sharedMesh, submesh, Properties(skin, submesh, skinNodes.Count)));
                skinNodes.AddRange(skin.bones.Select(bone => nodes.Transforms.IndexOf(bone)));
                bindPoses.AddRange(skin.sharedMesh.bindposes.Select(pose => UnitySpace.Copy(pose)));
            }
            if (parts.Count == 0) throw new InvalidOperationException($"model \"{model.name}\" has no skinned mesh to draw");
            layout = binding.CreateSkinLayout(skinNodes, bindPoses);
            table = new InstanceTable(layout);
            foreach (var part in parts) part.Properties.SetInt("_AnimStride", table.Stride);
        }

        internal AnimBuffer Buffer(int rowCount) => table.Buffer(rowCount);

        internal void Upload(AnimCrowd crowd, ReadOnlySpan<AnimCharacter> hidden)
        {
            rows = crowd.RowCount;
            if (rows == 0) return;
            table.Place(crowd, hidden);
            Upload(ref bones, BonesId, table.Bones, rows * table.Stride);
            Upload(ref placements, PlacementsId, table.Placements, rows);
        }

        internal void Draw(CrowdRenderer renderer)
        {
            if (rows == 0 || renderer.material == null) return;
            var how = new RenderParams(renderer.material)
            {
                worldBounds = renderer.bounds,
                layer = renderer.gameObject.layer,
                shadowCastingMode = renderer.shadows,
                receiveShadows = true,
            };
            foreach (var (mesh, submesh, properties) in parts)
            {
                how.matProps = properties;
                Graphics.RenderMeshPrimitives(how, mesh, submesh, rows);
            }
        }

        public void Dispose()
        {
            bones?.Dispose();
            placements?.Dispose();
            layout.Dispose();
        }

        void Upload(ref GraphicsBuffer buffer, int property, AnimMatrix3x4[] matrices, int count)
        {
            if (buffer == null || buffer.count < count)
            {
                buffer?.Dispose();
                buffer = new GraphicsBuffer(GraphicsBuffer.Target.Structured, matrices.Length, 12 * sizeof(float));
                foreach (var part in parts) part.Properties.SetBuffer(property, buffer);
            }
            buffer.SetData(matrices, 0, 0, count);
        }

        static MaterialPropertyBlock Properties(SkinnedMeshRenderer skin, int submesh, int offset)
        {
            var properties = new MaterialPropertyBlock();
            properties.SetInt("_AnimOffset", offset);
            properties.SetInt("_AnimInfluences", skin.sharedMesh.GetVertexAttributeDimension(VertexAttribute.BlendIndices));
            var own = skin.sharedMaterials.ElementAtOrDefault(submesh);
            if (own == null) return properties;
            // The built-in pipeline's names, and then those of the others.
            if ((own.HasProperty("_MainTex") || own.HasProperty("_BaseMap")) && own.mainTexture != null)
                properties.SetTexture("_MainTex", own.mainTexture);
            if (own.HasProperty("_Color") || own.HasProperty("_BaseColor")) properties.SetColor("_Color", own.color);
            return properties;
        }
    }
}
