ostro_add_tests(validation_tests ostro_solver ostro_io_case)

# Runs cases/<name>.yaml through the program, which fails if an `expect` entry does. Further arguments are --set
# overrides that shrink the case to seconds.
function(ostro_test_case name)
  list(TRANSFORM ARGN PREPEND --set=)
  add_test(NAME Cases.${name}
           COMMAND ostro run ${PROJECT_SOURCE_DIR}/cases/${name}.yaml --out ${CMAKE_CURRENT_BINARY_DIR}/out/${name}
                   --overwrite --threads 1 --set=output.fields=[] --set=checkpoint=false ${ARGN})
  set_tests_properties(Cases.${name} PROPERTIES LABELS validation)
  set_property(DIRECTORY APPEND PROPERTY tested_cases ${name})
endfunction()

# As shipped.
foreach(name couette couette_inlet poiseuille still_fluid taylor_couette taylor_green voxel_slit)
  ostro_test_case(${name})
endforeach()

# On coarser grids. Where a tolerance is replaced, it grows by no more than the square of the cell size.
ostro_test_case(cavity_2d parameters.N=128 parameters.margin=0.008 run.until=70)
ostro_test_case(oblique_pipe parameters.N=20)
ostro_test_case(sphere_array parameters.N=32)
ostro_test_case(square_duct parameters.N=40)
ostro_test_case(womersley parameters.N=24)
ostro_test_case(schafer_turek_2d1 parameters.N=20
                parameters.cd_margin=0.6% parameters.cl_margin=8% parameters.pressure_margin=2%)
ostro_test_case(schafer_turek_2d2 parameters.N=20 numerics.lattice_velocity=0.04 run.until=10 statistics.from=8
                parameters.cd_margin=5% parameters.cl_margin=4% parameters.strouhal_margin=2%)
ostro_test_case(schafer_turek_3d1z parameters.N=10 numerics.lattice_velocity=0.08 run.until=8 parameters.margin=2%)
ostro_test_case(vortex_street parameters.N=12 numerics.lattice_velocity=0.08 parameters.cd_margin=12%)

# Also cut down to a half and a quarter, with slip faces as planes of symmetry.
ostro_test_case(cavity_3d "domain={size: [1, 1, 0.5], cells: [48, 48, 24]}" boundaries.z_max=slip
                numerics.magic=1/4 run.until=25 parameters.margin=0.07)
ostro_test_case(sphere_drag "domain={origin: [-4*D, 0, 0], size: [8*D, 3*D, 3*D], spacing: D/10}"
                reference.area=pi*D^2/16 run.until=10 statistics.from=7 parameters.margin=12%)

get_property(tested_cases DIRECTORY PROPERTY tested_cases)
add_test(NAME Cases.HavePresetsAndTests
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} "-DTESTED=${tested_cases}"
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/presets_test.cmake)
