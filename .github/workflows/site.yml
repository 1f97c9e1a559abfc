# Publishes the course on GitHub Pages. docs/site.md says how to turn it on.
name: Publish the site

on: workflow_dispatch

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # With Binder's pins, the site shows the numbers that a student gets there.
      - run: pip install --constraint binder/requirements.txt .
      - run: mlmap --site _site --binder "https://mybinder.org/v2/gh/$GITHUB_REPOSITORY/$GITHUB_SHA"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
