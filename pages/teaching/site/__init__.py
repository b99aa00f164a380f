"""The static edition: plans as HTML files that need no server, and a plan's handout.

computing.py   the scenes that a step shows, at each stop of its slider
markup.py      Markdown, formulas and a scene's blocks as HTML
sections.py    a step as a section of HTML, for an article and a handout alike
articles.py    the site's pages, and the data that their figures load
assets.py      the scripts, style sheets and fonts that those pages share
handout.py     a plan as one file to print
folder.py      writing a site over an earlier one
command.py     `bellman-lab site`
"""
