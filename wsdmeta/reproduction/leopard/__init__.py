"""The grid of Bansal et al. (2020): tasks, methods, k and samples."""
