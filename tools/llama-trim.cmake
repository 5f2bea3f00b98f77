# llama-cpp-python forces llama.cpp's "common" library on, though it never loads it.
# A normal variable set inside llama.cpp's own project() shadows that cache entry.
set(LLAMA_BUILD_COMMON OFF)
