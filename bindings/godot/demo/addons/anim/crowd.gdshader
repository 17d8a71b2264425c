shader_type spatial;

#include "crowd.gdshaderinc"
