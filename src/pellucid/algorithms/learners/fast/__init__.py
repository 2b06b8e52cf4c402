"""What makes the algorithms quick: kernels and factorisations. None is needed to follow an algorithm."""
