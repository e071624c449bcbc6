"""How well answers agree with labels. Arrays in, figures out."""
