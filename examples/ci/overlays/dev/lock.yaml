# Written by `katib-hydrate lock`: what hydration added to each Experiment that may be live.
# Do not edit it. After a git conflict, run: katib-hydrate lock FILE -o FILE
# The numbered lines keep the entries of two branches apart, so that git can merge them.
apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrateLock
metadata:
  name: katib-hydrate
  annotations:
    config.kubernetes.io/local-config: "true"
experiments:
  # 1
  # 2
  # 3
  # 4
  # 5
  # 6
  # 7
  # 8
  # 9
  # 10
  # 11
  # 12
  # 13
  # 14
  # 15
  # 16
  # 17
  # 18
  # 19
  # 20
  # 21
  # 22
  # 23
  # 24
  # 25
  # 26
  # 27
  # 28
  # 29
  # 30
  # 31
  # 32
scripts:
  # 1
  # 2
  # 3
  # 4
  # 5
  # 6
  # 7
  # 8
  # 9
  # 10
  # 11
  # 12
  # 13
  # 14
  # 15
  # 16
  # 17
  # 18
  # 19
  # 20
  # 21
  # 22
  # 23
  # 24
  # 25
  # 26
  # 27
  # 28
  # 29
  # 30
  # 31
  # 32
version: 2
