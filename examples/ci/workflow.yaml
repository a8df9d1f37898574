# For GitHub Actions: copy it to .github/workflows/.
name: sweeps
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest # has Node and kustomize
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: |
          npm install --prefix "$RUNNER_TEMP" git+https://git.example/katib-hydrate.git#COMMIT
          echo "$RUNNER_TEMP/node_modules/.bin" >>"$GITHUB_PATH"
      - run: ./check-overlays "origin/$GITHUB_BASE_REF" --format github
