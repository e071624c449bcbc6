"""The parts of the HTTP API: what a request may hold, the words that an answer gains, and the schema."""
