"""Small pieces that every layer may use, and that know none."""
