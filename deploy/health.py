"""The container's health check: exits with 0 if the app answers on its port, under its base path."""

import os
import sys
from http.client import HTTPConnection
from pathlib import PurePosixPath

path = PurePosixPath("/", os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", ""), "_stcore/health")
connection = HTTPConnection("127.0.0.1", int(os.environ["PORT"]), timeout=8)
connection.request("GET", str(path))
sys.exit(connection.getresponse().status != 200)
