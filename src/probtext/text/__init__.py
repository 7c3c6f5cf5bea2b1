"""From text to tokens, term weights and classes."""
