// Skinning from an AnimCrowd's bone texture. Include this, and start vertex() with ANIM_SKIN.

uniform highp sampler2D anim_bones;
// Matrices for each character, and where this mesh's start among them.
uniform int anim_stride;
uniform int anim_offset;

// One matrix is three texels, and a row of the texture holds 1024 matrices.
mat4 anim_rows(int character, uint bone) {
	int index = character * anim_stride + anim_offset + int(bone);
	ivec2 texel = ivec2(index % 1024 * 3, index / 1024);
	return mat4(
		texelFetch(anim_bones, texel, 0),
		texelFetch(anim_bones, texel + ivec2(1, 0), 0),
		texelFetch(anim_bones, texel + ivec2(2, 0), 0),
		vec4(0.0, 0.0, 0.0, 1.0));
}

mat4 anim_skinning(int character, uvec4 bones, vec4 weights) {
	return transpose(
		anim_rows(character, bones.x) * weights.x + anim_rows(character, bones.y) * weights.y
		+ anim_rows(character, bones.z) * weights.z + anim_rows(character, bones.w) * weights.w);
}

#define ANIM_SKIN \
	mat4 anim_matrix = anim_skinning(INSTANCE_ID, BONE_INDICES, BONE_WEIGHTS); \
	VERTEX = (anim_matrix * vec4(VERTEX, 1.0)).xyz; \
	NORMAL = normalize(mat3(anim_matrix) * NORMAL);
