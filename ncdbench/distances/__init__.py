"""Direct, signature and baseline distances, behind one interface."""
