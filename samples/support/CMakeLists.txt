# Projects made from the template of release 0.1.0 add this folder. Its code is in support/.
add_subdirectory(../../support support)
