"""How hard is my world to solve, and to learn?"""

from pages import shell

shell.show("worlds")
