apiVersion: v1
kind: Namespace
metadata:
  name: team-vision
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-speech
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-ranking
---
apiVersion: v1
kind: Namespace
metadata:
  name: batch
