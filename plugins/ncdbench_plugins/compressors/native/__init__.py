"""What the native coders share: compilation, a binary coder, a range coder and bit histories."""
