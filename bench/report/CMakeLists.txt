# Puts a script beside the benchmark programs, so that it travels to a board with them.
function(add_script source name)
    configure_file("../${source}" "${PROJECT_BINARY_DIR}/bench/${name}" COPYONLY)
    set_property(GLOBAL APPEND PROPERTY MALICL_SCRIPTS "${PROJECT_BINARY_DIR}/bench/${name}")
endfunction()

add_script(report/report.py report)
add_script(report/peers.py peers.py)
add_script(conv/compare_layers.py conv.py)
add_script(frame/compare_frames.py frame.py)
add_script(net/compare_networks.py net.py)
add_script(net/python_call.py python_call.py)
add_script(resize/compare.py resize.py)
