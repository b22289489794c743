# Deploys release web, and first frees it if an earlier run died holding it.
name: deploy
on:
  push:
    branches: [main]
permissions:
  contents: read
  id-token: write
# Cancelling a run kills its Helm, which is what leaves a release locked.
concurrency:
  group: deploy-web
  cancel-in-progress: false
jobs:
  deploy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          role-to-assume: ${{ vars.DEPLOY_ROLE }}
          aws-region: us-east-1
      - run: aws eks update-kubeconfig --name demo
      - uses: azure/setup-helm@v4
        with:
          version: v3.19.0
      - run: helm plugin install https://github.com/eksfix/eksfix --version v0.1.0
      - name: Free the release, then deploy
        env:
          # The journal holds Helm's records, and so your values. The runner wipes
          # this directory; never upload it as an artifact or put it in a cache.
          EKSFIX_STATE_DIR: ${{ runner.temp }}/eksfix
        # Keep --stale-after (15m) above the longest that one step of Helm may wait.
        run: |
          helm eksfix unlock web -n shop --wait-idle --ignore-not-found --yes
          helm upgrade --install web ./charts/app -n shop --wait --timeout 10m
      - name: Say why it failed
        if: failure()
        run: |
          helm eksfix scan -n shop -o markdown --fail-on never >> "$GITHUB_STEP_SUMMARY"
