// libjpeg-turbo's Neon kernels include this. Those that we compile need nothing from it.
