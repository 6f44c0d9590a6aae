malicl_add_sample(frame_to_tensor SOURCES clip.c settings.c sink.c
    LIBRARIES malicl::imageio frame_input)
