"""The tongue's crop, outline, regions and surface."""
