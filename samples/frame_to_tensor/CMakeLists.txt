malicl_add_sample(frame_to_tensor SOURCES check.c clip.c settings.c sink.c source.c speed.c y4m.c
    LIBRARIES malicl::frame malicl::imageio frame_reference)
