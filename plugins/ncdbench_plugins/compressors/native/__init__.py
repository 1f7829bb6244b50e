"""What the native coders share: compilation, the binary arithmetic coder, the range coder and bit histories."""
