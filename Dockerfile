FROM python:3.11-slim AS site
ENV SAYSO_HOME=/data HF_HOME=/models PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1
RUN useradd --create-home --uid 1000 sayso && install -d -o sayso -m 700 /data /models
COPY . /source
RUN pip install -c /source/requirements.txt /source
USER sayso
WORKDIR /data
EXPOSE 8000
CMD ["sayso", "serve", "--host", "0.0.0.0"]

# On Linux, torch as published includes CUDA, so one image serves both kinds of worker.
FROM site AS worker
USER root
RUN pip install -c /source/requirements.txt "/source[models]"
USER sayso
CMD ["sayso", "worker"]

# Caddy's own image runs as root.
FROM caddy:2 AS proxy
RUN adduser -D -u 1000 caddy && chown -R caddy /data /config
COPY Caddyfile /etc/caddy/Caddyfile
USER caddy
