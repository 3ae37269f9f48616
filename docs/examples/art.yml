# Checks art on a pull request, publishes it to staging on a merge, and promotes it on a tag.
# Copy this to .github/workflows/. The manual's ci.md says how to set it up.
name: Art

on:
  pull_request:
    branches: [main]
  push:
    branches: [main]
    tags: ["v*"]

env:
  ART: art
  # Where you keep Spritekiln's Linux .tar.gz, and what sha256sum says of it.
  KILN_URL: https://example.com/spritekiln-linux-amd64.tar.gz
  KILN_SHA256: put-its-checksum-here
  # "true" if the [gpu] formats of your settings include astc.
  ASTC: "false"

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # It has no keys, so a pull request from a fork gets all of it.
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          # The pull request as merged, and main before it.
          fetch-depth: 2
          persist-credentials: false
      - &install
        name: Install kiln
        run: |
          cd "$RUNNER_TEMP"
          curl --fail --silent --show-error --location --output kiln.tar.gz "$KILN_URL"
          echo "$KILN_SHA256  kiln.tar.gz" | sha256sum --check
          mkdir kiln
          tar --extract --file kiln.tar.gz --directory kiln --strip-components 1
          echo "$RUNNER_TEMP/kiln/bin" >>"$GITHUB_PATH"
      - &astcenc
        name: Install astcenc
        if: env.ASTC == 'true'
        run: sudo apt-get update && sudo apt-get install --yes astcenc
      - &cache
        uses: actions/cache@v4
        with:
          path: ${{ env.ART }}/.spritekiln
          key: kiln-${{ github.sha }}
          restore-keys: kiln-
      - name: Build main, whose committed lock may be older than its art
        run: |
          mkdir "$RUNNER_TEMP/main"
          touch "$RUNNER_TEMP/main/spritekiln.lock"
          git checkout --quiet HEAD^1
          kiln build "$ART" || echo "Main does not build, so its committed lock stands for it."
          cp "$ART"/spritekiln.{lock,toml} "$RUNNER_TEMP/main" || true
          git checkout --quiet --force "$GITHUB_SHA"
      - name: Show what changes
        run: |
          kiln diff "$ART" --lock "$RUNNER_TEMP/main/spritekiln.lock" \
            --html "$RUNNER_TEMP/changes.html" --markdown >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: art-changes
          path: ${{ runner.temp }}/changes.html
      - name: Check the art
        if: ${{ !cancelled() }}
        run: kiln check "$ART" --strict

  staging:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-24.04
    environment: staging
    concurrency: staging
    permissions:
      contents: write # For the note.
    steps:
      - uses: actions/checkout@v5
        with:
          # A publish reads the history, to tell a new edit from an old copy.
          fetch-depth: 0
      - name: Stop if main has moved on, since staging may then hold later art
        run: test "$(git ls-remote origin refs/heads/main | cut -f 1)" = "$GITHUB_SHA"
      - *install
      - *astcenc
      - *cache
      - name: Publish
        env: &keys
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
        run: kiln publish "$ART" --to staging --message "Commit $GITHUB_SHA" --json | tee "$RUNNER_TEMP/published.json"
      - name: Note on the commit which release it gave
        run: |
          manifest=$(jq --exit-status --raw-output .manifest "$RUNNER_TEMP/published.json")
          git fetch --quiet origin 'refs/notes/*:refs/notes/*'
          git -c user.name=kiln -c user.email=kiln@example.invalid notes --ref art add --force --message "$manifest" "$GITHUB_SHA"
          git push --quiet origin refs/notes/art

  production:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    environment: production
    concurrency: production
    steps:
      - uses: actions/checkout@v5
      - name: Find the release of the tagged commit
        run: |
          git fetch --quiet origin 'refs/notes/*:refs/notes/*'
          git notes --ref art show HEAD >"$RUNNER_TEMP/manifest" ||
            { echo "::error::This commit has not been published to staging."; exit 1; }
      - *install
      - name: Promote it
        env: *keys
        run: |
          kiln history "$ART" --to staging --json | tee "$RUNNER_TEMP/history.json"
          release=$(jq --exit-status --arg manifest "$(cat "$RUNNER_TEMP/manifest")" \
            'first(.releases[] | select(.manifest == $manifest)).number' "$RUNNER_TEMP/history.json") ||
            { echo "::error::Staging no longer keeps this commit's release."; exit 1; }
          kiln promote "$ART" "$release" --from staging --to production --message "Tag $GITHUB_REF_NAME"
