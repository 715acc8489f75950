//! Dense symmetric kernels on OpenBLAS, with a verified definiteness test.
