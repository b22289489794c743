apiVersion: v2
name: app
version: 1.0.0
description: A small application whose values choose how its deploy goes wrong.
