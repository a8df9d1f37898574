apiVersion: v2
name: sweeps
version: 1.0.0
