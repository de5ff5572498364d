ostro_add_tests(engine_tests ostro_solver ostro_backend fmt::fmt ${CMAKE_DL_LIBS})
