# The hash table of the trace layer, the trace reader and the report. Each takes in the object
# itself, $<TARGET_OBJECTS:malicl_dict>, so that malicl::trace installs without a private library.
add_library(malicl_dict OBJECT dict.c)
set_target_properties(malicl_dict PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(malicl_dict PUBLIC .)
malicl_set_warnings(malicl_dict)
