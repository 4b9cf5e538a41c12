FROM python:3.12-slim-bookworm AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
# Installing builds the page too, with a Node that the build brings for itself.
RUN uv venv /opt/meshcue && uv pip install --no-cache --python /opt/meshcue --compile-bytecode \
    --constraint requirements.lock --build-constraint requirements.lock ".[server]"

FROM python:3.12-slim-bookworm
# What the CAD kernel's wheel needs and does not bundle.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgl1 libx11-6 libexpat1 \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home meshcue && install -d -o meshcue -g meshcue -m 700 /data /files
COPY --from=build /opt/meshcue /opt/meshcue
ENV PATH=/opt/meshcue/bin:$PATH MESHCUE_HOME=/data
USER 10001
WORKDIR /data
EXPOSE 8765
CMD ["meshcue", "serve", "--host", "0.0.0.0", "--port", "8765"]
