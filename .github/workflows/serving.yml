# Runs the serving tests against the real TF Serving, as well as the embedded server.
name: serving

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tf-serving:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      IMAGE: tensorflow/serving:2.20.0
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install keras-gec
        run: pip install -e ".[dev]"
      - name: Take the server from the official image
        run: |
          mkdir "$RUNNER_TEMP/bin"
          container=$(docker create "$IMAGE")
          docker cp "$container:/usr/bin/tensorflow_model_server" "$RUNNER_TEMP/bin/"
          docker rm "$container"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - name: Install grpcurl
        run: GOBIN="$RUNNER_TEMP/bin" go install github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.9.3
      # The tests would skip what needs a missing program.
      - name: Check that both programs run
        run: |
          tensorflow_model_server --version
          grpcurl -version
      - name: Test
        run: pytest tests/serving
