"""The public functions: they check their input, and put results into words."""
