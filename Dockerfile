# Libraries are installed before the source is copied, so a change of source downloads nothing.
FROM python:3.11-slim AS libraries
ENV SAYSO_HOME=/data HF_HOME=/models PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1
RUN useradd --create-home --uid 1000 sayso && install -d -o sayso -m 700 /data /models
COPY pyproject.toml requirements.txt /source/
RUN python -c "import tomllib; p = tomllib.load(open('/source/pyproject.toml', 'rb'))['project']; \
print(*p['dependencies'], sep='\n', file=open('/source/site.txt', 'w')); \
print(*p['optional-dependencies']['models'], sep='\n', file=open('/source/models.txt', 'w'))" \
    && pip install -c /source/requirements.txt -r /source/site.txt
WORKDIR /data

FROM libraries AS site
COPY . /source
RUN pip install --no-deps /source
USER sayso
EXPOSE 8000
CMD ["sayso", "serve", "--host", "0.0.0.0"]

# On Linux, torch as published includes CUDA, so one image serves both kinds of worker.
FROM libraries AS worker
RUN pip install -c /source/requirements.txt -r /source/models.txt
COPY . /source
RUN pip install --no-deps /source
USER sayso
CMD ["sayso", "worker"]

# Caddy's own image runs as root.
FROM caddy:2 AS proxy
RUN adduser -D -u 1000 caddy && chown -R caddy /data /config
COPY Caddyfile /etc/caddy/Caddyfile
USER caddy
