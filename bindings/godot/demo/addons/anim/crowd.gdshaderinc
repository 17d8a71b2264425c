// What an AnimMultiMesh draws with, where a surface has no ShaderMaterial of its own.

#include "anim_skinning.gdshaderinc"

uniform vec4 albedo : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white;

void vertex() {
	ANIM_SKIN
}

void fragment() {
	ALBEDO = COLOR.rgb * albedo.rgb * texture(albedo_texture, UV).rgb;
}
