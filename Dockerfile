ARG NODE_IMAGE=node:24-alpine
# For the argocd target: your version of Argo CD, and a Node built for its C library.
ARG ARGOCD_IMAGE=quay.io/argoproj/argocd:v3.4.7
ARG GLIBC_NODE_IMAGE=node:24-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY schemas schemas
COPY fn fn
RUN npm run build -- --no-types

FROM ${GLIBC_NODE_IMAGE} AS glibc-node

# The plugin sidecar. Argo CD's image brings Git, and the kustomize and Helm that it would run itself.
FROM ${ARGOCD_IMAGE} AS argocd
COPY --from=glibc-node /usr/local/bin/node /usr/local/bin/node
COPY --from=build /src/dist/katib-hydrate.js /usr/local/bin/katib-hydrate
COPY examples/argocd/plugin.yaml /home/argocd/cmp-server/config/plugin.yaml
# Helm keeps a cache, and the sidecar can write only there.
ENV HOME=/tmp
USER 999:999
# Fails the build if this Node cannot run on this base.
RUN katib-hydrate --version

# The function and the command. It comes last, to be the default target.
FROM ${NODE_IMAGE}
COPY --from=build /src/dist/katib-hydrate.js /usr/local/bin/katib-hydrate
# nobody, by number so that runAsNonRoot can verify it. It needs no network and writes no file.
USER 65534:65534
ENTRYPOINT ["katib-hydrate"]
