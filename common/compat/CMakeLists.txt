add_library(malicl_compat INTERFACE)
target_link_libraries(malicl_compat INTERFACE malicl::common)
malicl_publish_library(compat)
# Installed apart, so that only programs that ask for it see a header with so plain a name.
set_property(TARGET malicl_compat PROPERTY INTERFACE_MALICL_HEADER_FOLDER /malicl/compat)
