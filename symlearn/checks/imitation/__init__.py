"""The properties of an imitation rule (Schlag), each as a list of conditions."""
