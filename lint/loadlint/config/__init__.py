"""Read and validate `.loadlint.yaml`."""
