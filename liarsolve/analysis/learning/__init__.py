"""A round as an environment for reinforcement learning."""
