"""The parts of Features, Evaluate and Predict."""
