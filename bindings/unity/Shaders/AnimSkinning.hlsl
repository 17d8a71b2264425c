// Skinning from the buffers of a Crowd, for any render pipeline's vertex stage.
#ifndef ANIM_SKINNING_INCLUDED
#define ANIM_SKINNING_INCLUDED

// A 3x4 matrix as the runtime writes it.
struct AnimRows
{
    float4 x, y, z;
};

// Each slot's skinning matrices, which give right-handed points.
StructuredBuffer<AnimRows> _AnimBones;
// Each slot's place in the world. It also negates X, and is zero for a slot that is not drawn.
StructuredBuffer<AnimRows> _AnimPlacements;
// Matrices for each slot, where this mesh's start among them, and its influences on a vertex.
int _AnimStride, _AnimOffset, _AnimInfluences;

float3x4 AnimMatrix(AnimRows rows)
{
    return float3x4(rows.x, rows.y, rows.z);
}

// Takes a vertex from the mesh to the world. The normal is not normalised.
void AnimSkin(uint slot, uint4 bones, float4 weights, inout float3 position, inout float3 normal)
{
    // A mesh stores only the influences that it needs, and with one it stores no weight.
    if (_AnimInfluences == 1) weights.x = 1;
    uint first = slot * _AnimStride + _AnimOffset;
    float3x4 skin = AnimMatrix(_AnimBones[first + bones.x]) * weights.x;
    if (_AnimInfluences > 1) skin += AnimMatrix(_AnimBones[first + bones.y]) * weights.y;
    if (_AnimInfluences > 2) skin += AnimMatrix(_AnimBones[first + bones.z]) * weights.z;
    if (_AnimInfluences > 3) skin += AnimMatrix(_AnimBones[first + bones.w]) * weights.w;
    float3x4 placement = AnimMatrix(_AnimPlacements[slot]);
    position = mul(placement, float4(mul(skin, float4(position, 1)), 1));
    normal = mul(placement, float4(mul(skin, float4(normal, 0)), 0));
}

#endif
