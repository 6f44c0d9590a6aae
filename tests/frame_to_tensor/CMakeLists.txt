malicl_add_python_test(frame_to_tensor_streams NEEDS sample_frame_to_tensor)
malicl_add_python_test(frame_to_tensor_usage NEEDS sample_frame_to_tensor fake_mali)

# These need many programs, and small frames. Oclgrind builds one ten times as fast as PoCL does.
set(quick LABELS slow)
if(MALICL_OCLGRIND_DRIVER)
    list(APPEND quick ENVIRONMENT "OCL_ICD_VENDORS=${MALICL_OCLGRIND_DRIVER}" MALICL_DEVICE=
        MALICL_CHOOSE_AS=t860 OCLGRIND_NUM_THREADS=1)
endif()
foreach(name frame_to_tensor frame_to_tensor_ffmpeg frame_peers)
    malicl_add_python_test(${name} NEEDS sample_frame_to_tensor ${quick})
endforeach()
