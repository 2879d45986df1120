"""Small experiments, each drawn beside the measurements where there are any."""
