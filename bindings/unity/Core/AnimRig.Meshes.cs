using System;
using static Anim.Native;

namespace Anim
{
    /// <summary>Triangles of one material. An array of a vertex attribute is null if the file has none.</summary>
    public sealed class MeshData
    {
        /// <summary>As the file spells it. The parts of one object share it.</summary>
        public string Name { get; internal set; }
        /// <summary>The rig's skin, whose matrices draw it.</summary>
        public int Skin { get; internal set; }
        /// <summary>Three vertices for each triangle, counter-clockwise from outside.</summary>
        public int[] Indices { get; internal set; }
        /// <summary>3 floats a vertex, in mesh space.</summary>
        public float[] Positions { get; internal set; }
        /// <summary>3 floats a vertex. They are made if the file has none.</summary>
        public float[] Normals { get; internal set; }
        /// <summary>4 floats a vertex: a direction, and the sign of the bitangent.</summary>
        public float[] Tangents { get; internal set; }
        /// <summary>4 floats a vertex: linear RGBA.</summary>
        public float[] Colors { get; internal set; }
        /// <summary>For each set, 2 floats a vertex, with (0, 0) at an image's top left.</summary>
        public float[][] Uvs { get; internal set; }
        /// <summary>For each vertex, as many of the skin's joints as were asked for, the strongest first.</summary>
        public int[] Joints { get; internal set; }
        /// <summary>One for each of <see cref="Joints"/>. A vertex's sum to 1.</summary>
        public float[] Weights { get; internal set; }
        /// <summary>The rig's morph targets that move it, with what each adds to every vertex. Normals may be null.</summary>
        public (int Morph, AnimVec3[] Positions, AnimVec3[] Normals)[] Morphs { get; internal set; }
        /// <summary>What it looks like.</summary>
        public MaterialData Material { get; internal set; }
    }

    /// <summary>A surface in glTF's metallic-roughness model. Each factor multiplies its texture.</summary>
    public sealed class MaterialData
    {
        /// <summary>As the file spells it.</summary>
        public string Name { get; internal set; }
        /// <summary>The same for all meshes that share it, or <see cref="AnimRig.None"/>.</summary>
        public int Id { get; internal set; }
        /// <summary>Linear RGB.</summary>
        public AnimVec3 BaseColor { get; internal set; }
        /// <summary>Of the base colour.</summary>
        public float Alpha { get; internal set; }
        /// <summary>Linear RGB.</summary>
        public AnimVec3 Emissive { get; internal set; }
        /// <summary>In 0..1.</summary>
        public float Metallic { get; internal set; }
        /// <summary>In 0..1.</summary>
        public float Roughness { get; internal set; }
        /// <summary>What <see cref="Alpha"/> does.</summary>
        public AnimAlphaMode AlphaMode { get; internal set; }
        /// <summary>Under a mask, the least alpha that is drawn.</summary>
        public float AlphaCutoff { get; internal set; }
        /// <summary>Whether the backs of triangles are drawn too.</summary>
        public bool IsDoubleSided { get; internal set; }
        /// <summary>By <see cref="AnimTextureRole"/>. One that is absent has the image <see cref="AnimRig.None"/>.</summary>
        public AnimTextureInfo[] Textures { get; internal set; }
    }

    public sealed unsafe partial class AnimRig
    {
        const int TextureRoles = (int)AnimTextureRole.Occlusion + 1;

        /// <summary>A baked file has meshes only if it was baked with them.</summary>
        public int MeshCount
        {
            get
            {
                int count;
                Check(anim_rig_count_meshes(this, &count));
                return count;
            }
        }

        /// <summary>The images of the meshes' materials.</summary>
        public int ImageCount
        {
            get
            {
                int count;
                Check(anim_rig_count_images(this, &count));
                return count;
            }
        }

        /// <summary>Copies a mesh, with this many joints for each vertex.</summary>
        public MeshData ReadMesh(int mesh, int jointsPerVertex = 4)
        {
            AnimMeshInfo info;
            Check(anim_rig_get_mesh(this, mesh, &info));
            int count = info.VertexCount, shares = checked(count * Math.Max(jointsPerVertex, 0));
            var data = new MeshData
            {
                Name = info.Name.ToString(),
                Skin = info.Skin,
                Indices = new ReadOnlySpan<int>(info.Indices, info.IndexCount).ToArray(),
                Positions = ReadVertices(mesh, AnimVertexAttribute.Position, count, 3),
                Normals = ReadVertices(mesh, AnimVertexAttribute.Normal, count, 3),
                Tangents = info.HasTangents ? ReadVertices(mesh, AnimVertexAttribute.Tangent, count, 4) : null,
                Colors = info.HasColors ? ReadVertices(mesh, AnimVertexAttribute.Color, count, 4) : null,
                Uvs = List(info.UvSetCount, set => ReadVertices(mesh, AnimVertexAttribute.Uv + (uint)set, count, 2)),
                Joints = new int[shares],
                Weights = new float[shares],
                Morphs = List(info.MorphCount, index => ReadMeshMorph(mesh, index, count)),
                Material = ReadMaterial(mesh),
            };
            fixed (int* bones = data.Joints)
            fixed (float* weights = data.Weights)
                Check(anim_rig_get_weights(this, mesh, jointsPerVertex, bones, weights, count, 0));
            return data;
        }

        /// <summary>Copies an image's file, not decoded. It is empty if none was found at its path.</summary>
        public (string Name, string Path, string MediaType, byte[] Bytes) ReadImage(int image)
        {
            AnimImageInfo info;
            Check(anim_rig_get_image(this, image, &info));
            var content = new ReadOnlySpan<byte>(info.Bytes, (int)info.ByteCount).ToArray();
            var read = (info.Name.ToString(), info.Path.ToString(), info.MediaType.ToString(), content);
            GC.KeepAlive(this);
            return read;
        }

        float[] ReadVertices(int mesh, AnimVertexAttribute attribute, int count, int width)
        {
            var values = new float[count * width];
            fixed (float* first = values) Check(anim_rig_get_vertices(this, mesh, attribute, first, count, 0));
            return values;
        }

        (int, AnimVec3[], AnimVec3[]) ReadMeshMorph(int mesh, int index, int count)
        {
            AnimMeshMorph found;
            Check(anim_rig_get_mesh_morph(this, mesh, index, &found));
            var normals = found.Normals == null ? null : new ReadOnlySpan<AnimVec3>(found.Normals, count).ToArray();
            return (found.Morph, new ReadOnlySpan<AnimVec3>(found.Positions, count).ToArray(), normals);
        }

        MaterialData ReadMaterial(int mesh)
        {
            AnimMaterialInfo info;
            Check(anim_rig_get_material(this, mesh, &info));
            var textures = new AnimTextureInfo[TextureRoles];
            fixed (AnimTextureInfo* first = textures)
                for (int role = 0; role < TextureRoles; role++)
                    Check(anim_rig_get_texture(this, mesh, (AnimTextureRole)role, first + role));
            return new MaterialData
            {
                Name = info.Name.ToString(), Id = info.Id, BaseColor = info.BaseColor, Alpha = info.Alpha,
                Emissive = info.Emissive, Metallic = info.Metallic, Roughness = info.Roughness, AlphaMode = info.AlphaMode,
                AlphaCutoff = info.AlphaCutoff, IsDoubleSided = info.IsDoubleSided, Textures = textures,
            };
        }
    }
}
