# One image for the coordinator, every agent and the `reach` command. See docs/deployment.md.
FROM python:3.11-slim-trixie AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY shared shared
COPY agents agents
COPY coordinator coordinator
COPY cli cli
COPY cards cards
COPY skills skills
RUN python -m venv /opt/reach \
    && /opt/reach/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres,pdf,otel]"

FROM python:3.11-slim-trixie
# The sandbox for skills, Latin and Chinese fonts for PDF, and pg_dump for backups.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        bubblewrap fonts-liberation fonts-noto-cjk libseccomp2 postgresql-client tzdata \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --create-home reach \
    && install -d -o reach -g reach -m 0700 /var/lib/reach /var/cache/reach \
    && install -d /srv/reach/documents
COPY --from=build /opt/reach /opt/reach
ENV PATH=/opt/reach/bin:$PATH \
    REACH_HOME=/var/lib/reach \
    REACH_MODEL_CACHE=/var/cache/reach/models \
    HF_HOME=/var/cache/reach/hub \
    REACH_LOG_STDERR=1
USER 10001:10001
WORKDIR /srv/reach
EXPOSE 8800
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
    CMD ["python", "-m", "reachnet_cli.launcher.health"]
CMD ["reach", "up", "--host", "0.0.0.0"]
