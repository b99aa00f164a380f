from .frame import start as start
