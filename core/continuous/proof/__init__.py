"""The proof of Theorem 3.2, built and measured: leaves, construction, bounds, certificate and sweeps."""
