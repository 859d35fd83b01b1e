# FLAVOR=cuda adds the CUDA libraries from PyPI; the driver comes from the host. FLAVOR=cpu leaves them out.
# MODEL names the model to serve. With base, which cuda serves unless told otherwise, the build downloads its encoder.
# DEBIAN_MIRROR, PIP_INDEX_URL and HF_ENDPOINT name mirrors for the build. The image does not keep them.
ARG PYTHON_IMAGE=python:3.11.14-slim-bookworm
ARG FLAVOR=cuda

FROM ${PYTHON_IMAGE} AS cuda
ARG MODEL=base
ENV ZHTAG_MODEL=$MODEL NVIDIA_DRIVER_CAPABILITIES=compute,utility
# Google Kubernetes Engine mounts the driver here, and leaves it to the image to look.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64

FROM ${PYTHON_IMAGE} AS cpu
ARG MODEL=
ENV ZHTAG_MODEL=$MODEL

FROM ${FLAVOR} AS build
ARG DEBIAN_MIRROR
# Debian drops a package's old versions, so a pinned one would soon fail.
# hadolint ignore=DL3008
RUN if [ -n "$DEBIAN_MIRROR" ]; then \
        find /etc/apt -regex '.*\.\(sources\|list\)' -exec sed -Ei "s|https?://[^/]+|${DEBIAN_MIRROR%/}|" {} +; \
    fi \
    && apt-get update && apt-get install --yes --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/*
ARG FLAVOR
ARG PIP_INDEX_URL
ENV PATH=/opt/zhtag/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /src
COPY deploy/requirements-*.txt deploy/
RUN python -m venv /opt/zhtag && pip install --no-deps --requirement "deploy/requirements-$FLAVOR.txt"
# onnxruntime opens this library, which is most of its size, only to use a GPU.
RUN if [ "$FLAVOR" = cpu ]; then find /opt/zhtag -name libonnxruntime_providers_cuda.so -delete; fi
COPY . .
RUN pip wheel --no-deps --wheel-dir dist . && pip install --no-deps dist/*.whl && pip check

# The libraries that make `base` stay behind in this stage.
FROM build AS models
ARG PIP_INDEX_URL
ARG HF_ENDPOINT
ARG HF_HUB_DISABLE_XET
# hadolint ignore=DL3013
RUN mkdir /cache && if [ "$ZHTAG_MODEL" = base ]; then \
        pip install --no-compile "$(ls dist/*.whl)[export]" && ZHTAG_CACHE=/cache zhtag export base; \
    fi

FROM ${FLAVOR}
COPY --from=build /opt/zhtag /opt/zhtag
COPY --from=models /cache /opt/zhtag/cache
COPY LICENSE /usr/share/doc/zhtag/
COPY models/README.md /usr/share/doc/zhtag/MODEL_CARD.md
ENV PATH=/opt/zhtag/bin:$PATH ZHTAG_HOST=0.0.0.0 ZHTAG_PORT=8000 ZHTAG_CACHE=/opt/zhtag/cache
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['ZHTAG_PORT'])); c.request('GET', '/health/ready'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["zhtag"]
CMD ["serve"]
