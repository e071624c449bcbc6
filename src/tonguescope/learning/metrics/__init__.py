"""How well predictions agree with labels. Arrays in, figures out."""
