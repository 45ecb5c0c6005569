"""What a model folder says of itself, and what training and inference must agree on."""
