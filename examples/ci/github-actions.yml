# Save as .github/workflows/test.yml. Set the repository variables AVRIL_URL and AVRIL_SHA256
# to where you keep the tarball of `make dist`, and to its checksum.
name: test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    name: shard ${{ matrix.shard }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - name: Install avril
        env:
          URL: ${{ vars.AVRIL_URL }}
          SHA256: ${{ vars.AVRIL_SHA256 }}
        working-directory: ${{ runner.temp }}
        run: |
          curl --fail --silent --show-error --location --output avril.tar.gz "$URL"
          echo "$SHA256  avril.tar.gz" | sha256sum --check
          mkdir avril
          tar -xzf avril.tar.gz --strip-components=1 -C avril
          echo "$PWD/avril/bin" >> "$GITHUB_PATH"
      - name: Test
        env:
          # job-total is the number of shards as long as the matrix has no other dimension.
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: avril test --shard="$SHARD" --parallel --forbid-only --junit=reports/junit.xml --log-dir=reports/logs
      - name: Keep the report and the logs of failed files
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v5
        with:
          name: reports-${{ matrix.shard }}
          path: reports
