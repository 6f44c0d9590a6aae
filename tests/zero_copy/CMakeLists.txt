malicl_add_python_test(zero_copy NEEDS sample_zero_copy fake_mali)
malicl_add_python_test(dma_buf_import NEEDS sample_dma_buf_import fake_mali)

if(TARGET sample_zero_copy)
    malicl_add_oclgrind_test(zero_copy.oclgrind $<TARGET_FILE:sample_zero_copy>
        --size 21x11 --repeat 1)
endif()
