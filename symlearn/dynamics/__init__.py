"""Rules in games: their expected motion and sampled runs in floating point, their rest points, and pictures."""

from symlearn.dynamics.game_files import load_game
from symlearn.dynamics.games import Game
from symlearn.dynamics.pictures import plot
from symlearn.dynamics.records import Simulation
from symlearn.dynamics.resting import equilibria
from symlearn.dynamics.running import simulate

__all__ = ["Game", "Simulation", "equilibria", "load_game", "plot", "simulate"]
