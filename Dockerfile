# docs/docker.md says how to build and run this.
ARG NODE_IMAGE=docker.io/library/node:24-bookworm-slim

FROM ${NODE_IMAGE} AS packages
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --omit=dev --ignore-scripts

FROM packages AS build
RUN npm ci --ignore-scripts
COPY . .
RUN node scripts/catalog/build.ts && node scripts/dashboard/build.ts && npx tsc \
 && mkdir /package && npm pack --ignore-scripts --loglevel=error --pack-destination /tmp \
 && tar --extract --file /tmp/tollgate-*.tgz --directory /package --strip-components 1

# What an agent finds in its sandbox: bubblewrap lends it this /usr, and on Kubernetes it runs in this image.
FROM ${NODE_IMAGE} AS sandbox
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      bubblewrap ca-certificates chromium curl fonts-liberation git git-lfs perl-base procps python3 tini \
 && rm -rf /var/lib/apt/lists/* /var/cache/apt/* \
 && usermod --login agent --home /home/agent --move-home node && groupmod --new-name agent node \
 && install -d -o agent -g agent -m 700 /data \
 && mkdir -p /opt/tollgate/bin && ln -s /usr/local/bin/node /opt/tollgate/bin/node \
 && ln -s /app/bin/tollgate.js /usr/local/bin/tollgate
USER 1000:1000

FROM sandbox AS server
COPY --from=packages /app/node_modules /app/node_modules
COPY --from=build /package /app
ENV TOLLGATE_DATA_DIR=/data
EXPOSE 4700
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["curl", "--fail", "--silent", "http://127.0.0.1:4700/healthz"]
ENTRYPOINT ["tini", "--", "tollgate"]
CMD ["serve", "--host", "0.0.0.0"]
