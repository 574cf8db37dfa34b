# A GitHub Actions workflow. Copy it to .github/workflows/.
# It expects kappabench among the project's dev dependencies, and a scenario in bench/pipeline.yaml.
name: Performance gate
on: pull_request

permissions:
  contents: read

jobs:
  compare:
    # Both runs are in one job, since two hosted runners can differ by more than the tolerance.
    runs-on: ubuntu-latest
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with: { path: new, persist-credentials: false }
      - uses: actions/checkout@v4
        with: { path: base, ref: "${{ github.event.pull_request.base.sha }}", persist-credentials: false }
      - uses: actions/setup-node@v4
        with: { node-version: 26 }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 25 }
      - run: npm ci
        working-directory: new

      # 1 is a bad trial and 3 is a missed goal. The run is stored either way, and compare judges it.
      - name: Measure both
        working-directory: new
        run: |
          for side in base new; do
            npx kappabench run "../$side/bench/pipeline.yaml" --set runtime=process --out "../runs/$side" ||
              [[ $? == [13] ]]
          done

      # Fails with 3 on a regression, and with 4 if it cannot tell.
      - name: Compare
        working-directory: new
        run: npx kappabench compare ../runs/base ../runs/new | tee -a "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: kappabench-runs, path: runs }
