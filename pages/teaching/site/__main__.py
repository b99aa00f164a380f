"""`python -m pages.teaching.site`, which is `bellman-lab site` in a clone."""

from pages.teaching.site.command import main

if __name__ == "__main__":
    main()
