shader_type spatial;
render_mode cull_disabled;

#include "crowd.gdshaderinc"
