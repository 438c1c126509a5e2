"""Simulation and pictures: a rule's expected motion, and sampled runs of the rule itself, in floating point."""

from symlearn.dynamics.game_files import load_game
from symlearn.dynamics.games import Game
from symlearn.dynamics.pictures import plot
from symlearn.dynamics.records import Simulation
from symlearn.dynamics.running import simulate

__all__ = ["Game", "Simulation", "load_game", "plot", "simulate"]
