"""What is an action worth?"""

from pages import shell

shell.show("basics")
