FROM python:3.11-slim-bookworm AS build
ARG PIP_INDEX_URL
RUN python -m venv /opt/insight
WORKDIR /source
COPY . .
RUN /opt/insight/bin/pip install --no-cache-dir --constraint requirements.lock ".[otel]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home insight && install -d -o insight -g insight -m 700 /data /models
COPY --from=build /opt/insight /opt/insight
ENV PATH=/opt/insight/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    INSIGHT_HOME=/data \
    HF_HOME=/models \
    UVICORN_HOST=0.0.0.0 \
    UVICORN_PORT=8000
USER 10001
WORKDIR /home/insight
EXPOSE 8000
CMD ["uvicorn", "insight.asgi:application"]
