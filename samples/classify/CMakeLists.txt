malicl_add_sample(classify SOURCES answers.c labels.c model.c settings.c shapes.c
    KERNELS ../../assets/shapes.onnx LIBRARIES malicl::net malicl::imageio frame_input)
