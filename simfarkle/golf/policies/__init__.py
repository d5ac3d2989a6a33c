"""The built-in policies, and their kernels."""
