ARG NODE_IMAGE=node:24-alpine

FROM ${NODE_IMAGE} AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY schemas schemas
COPY fn fn
RUN npm run build

FROM ${NODE_IMAGE}
COPY --from=build /src/dist/katib-hydrate.js /usr/local/bin/katib-hydrate
# nobody, by number so that runAsNonRoot can verify it. It needs no network and writes no file.
USER 65534:65534
ENTRYPOINT ["katib-hydrate"]
