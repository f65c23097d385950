"""Text in; factors and causal relations out."""
