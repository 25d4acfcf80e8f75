# `matrixgames run` puts this and `local` before your own profiles, so that yours win.
cores: all
