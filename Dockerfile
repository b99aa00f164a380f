FROM python:3.11-slim-bookworm

# Charts saved as pictures are drawn on the server, and need a font with mathematical signs.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-dejavu-core \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 lab

# Hugging Face Spaces runs every container as user 1000.
USER 1000
ENV HOME=/home/lab
ENV PATH=$HOME/venv/bin:$PATH PORT=8501 BELLMAN_LAB_STORE=$HOME/store/store.sqlite3
# A new volume takes its owner from the folder that it is mounted on.
RUN mkdir "$HOME/store"
WORKDIR $HOME/app

ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY requirements.txt ./
RUN python -m venv "$HOME/venv" \
    && pip install --no-cache-dir --no-deps --index-url "$TORCH_INDEX" --constraint requirements.txt torch \
    && pip install --no-cache-dir --requirement requirements.txt

COPY --chown=1000 . ./

EXPOSE 8501
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s CMD ["python", "deploy/health.py"]
CMD ["sh", "-c", "exec streamlit run app.py --server.port=\"$PORT\" --server.address=0.0.0.0 --server.headless=true"]
