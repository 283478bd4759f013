# Included at the top of llama-cpp-python's build, to leave out libraries that Desktop Agent never loads.
# The project forces LLAMA_BUILD_COMMON on in the cache, so -D cannot turn it off. A plain variable can.
set(LLAMA_BUILD_COMMON OFF)
set(LLAVA_BUILD OFF)
