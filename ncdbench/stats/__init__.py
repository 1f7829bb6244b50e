"""From distances to scores, and how far those can be trusted."""
