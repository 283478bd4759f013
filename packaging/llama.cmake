# Included at the top of llama-cpp-python's build.

# Leave out libraries that Desktop Agent never loads.
# The project forces LLAMA_BUILD_COMMON on in the cache, so -D cannot turn it off. A plain variable can.
set(LLAMA_BUILD_COMMON OFF)
set(LLAVA_BUILD OFF)

# GCC takes AMX's tile configuration to be eight bytes long, and drops the stores to the rest as dead. The model then
# dies of an illegal instruction on any processor that has AMX.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-fno-dse -fno-tree-dse)
endif()
