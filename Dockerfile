# FLAVOR=cuda adds the CUDA libraries from PyPI; the driver comes from the host. FLAVOR=cpu leaves them out.
# MODEL names the model to serve. With base, which cuda serves unless told otherwise, the build downloads its encoder.
ARG PYTHON_IMAGE=python:3.11.14-slim-bookworm
ARG FLAVOR=cuda

FROM ${PYTHON_IMAGE} AS cuda
ARG MODEL=base
ENV ZHTAG_MODEL=$MODEL

FROM ${PYTHON_IMAGE} AS cpu
ARG MODEL=
ENV ZHTAG_MODEL=$MODEL

FROM ${FLAVOR} AS build
ARG FLAVOR
ENV VENV=/opt/zhtag PIP_NO_CACHE_DIR=1
WORKDIR /src
COPY deploy/requirements-*.txt deploy/
RUN python -m venv "$VENV" && "$VENV/bin/pip" install --no-deps --requirement "deploy/requirements-$FLAVOR.txt"
COPY pyproject.toml README.md ./
COPY models models
COPY export export
COPY app app
RUN "$VENV/bin/pip" install --no-deps . && "$VENV/bin/pip" check
# What makes `base` goes into an environment of its own, which the image leaves behind.
RUN if [ "$ZHTAG_MODEL" = base ]; then python -m venv .export && .export/bin/pip install --constraint deploy/requirements-cpu.txt ".[export]" && ZHTAG_CACHE="$VENV/cache" .export/bin/zhtag export base; fi

FROM ${FLAVOR}
COPY --from=build /opt/zhtag /opt/zhtag
ENV PATH=/opt/zhtag/bin:$PATH ZHTAG_HOST=0.0.0.0 ZHTAG_PORT=8000 NVIDIA_DRIVER_CAPABILITIES=compute,utility
ENV ZHTAG_CACHE=/opt/zhtag/cache
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['ZHTAG_PORT'])); c.request('GET', '/health/ready'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["zhtag"]
CMD ["serve"]
