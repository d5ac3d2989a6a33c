"""Every use of Numba's and LLVM's internals. Check these first after upgrading Numba."""
