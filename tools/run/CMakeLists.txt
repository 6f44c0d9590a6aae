if(TARGET malicl::net)
    malicl_add_command(run "run an ONNX model, time it, and check its outputs"
        SOURCES inputs.c outputs.c run.c LIBRARIES malicl::net sample_support)
endif()
