"""Files, cores, downloads, optional dependencies and Ray."""
