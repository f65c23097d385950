"""What words mean: the maritime concepts, the causal cues and the English word classes, as data files."""
